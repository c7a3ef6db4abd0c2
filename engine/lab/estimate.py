"""How long a backbone of its own would take to train on this CPU, told before it is even downloaded."""

import json
import time

import torch
from torch import nn

from aphascope.engine.hub import PublicModel
from aphascope.engine.lab.dataset import Dataset
from aphascope.engine.lab.recipes import Recipe
from aphascope.engine.models.device import best_device
from aphascope.engine.models.frames import HOP

_LARGE = {"hidden_size": 1024, "num_hidden_layers": 24}  # the shape assumed of a backbone that isn't here yet
_CONVOLUTIONS = 50e6  # multiplications for a frame
_LEARNING = 4.0  # a layer's backward pass and update beside its forward pass: about three times more


def seconds_needed(dataset: Dataset, recipe: Recipe) -> tuple[float, float]:
    """With the earliest stop and with every epoch: the multiplications, at the pace of one layer timed now."""
    folder = PublicModel(recipe.backbone or "").find()
    shape = _LARGE | (json.loads((folder / "config.json").read_bytes()) if folder else {})
    width = shape["hidden_size"]
    layer = 12 * width**2
    pace = _seconds_a_frame(width) / layer
    frames = (
        sum(one.end - one.start for one in dataset.train)
        / HOP
        * (recipe.copies_for(len(dataset.train)) + 1.5)
    )
    once = _CONVOLUTIONS + layer * (shape["num_hidden_layers"] - recipe.tuned_layers)
    epoch = _LEARNING * layer * (recipe.tuned_layers + 1.5)  # the head is as large as a layer and a half
    fewest = min(recipe.patience + 1, recipe.epochs)
    return pace * frames * (once + fewest * epoch), pace * frames * (once + recipe.epochs * epoch)


def in_words(seconds: float) -> str:
    if seconds > 2 * 3600:
        return f"{seconds / 3600:.0f} hours"
    return f"{seconds / 60:.0f} minutes" if seconds > 90 else "1 minute"


@torch.no_grad()
def _seconds_a_frame(width: int) -> float:
    dtype, frames = best_device().dtype, 400
    layer = nn.Sequential(
        *(nn.Linear(width, width) for _ in range(4)), nn.Linear(width, 4 * width), nn.GELU()
    )
    layer = layer.append(nn.Linear(4 * width, width)).to(dtype)
    hidden = torch.ones(frames, width, dtype=dtype)
    layer(hidden)
    began, passes = time.perf_counter(), 0
    while (spent := time.perf_counter() - began) < 0.5:
        layer(hidden)
        passes += 1
    return spent / passes / frames
