"""Training the two heads on cached features."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from aphascope.engine.models.aqformer import pool
from aphascope.engine.models.device import Device
from aphascope.engine.models.evidence import SYMBOLS, log_likelihoods
from aphascope.engine.models.model import Model
from aphascope.engine.training.features import Clip, stacked

BATCH_FRAMES = 3600
RATE = 2e-3  # of learning, at its peak
Batch = TypeVar("Batch")


def train_recogniser(model: Model, clips: Sequence[Clip], epochs: int) -> None:
    """CTC teaches which phones were said, and the frames' labels when."""
    head, device = model.recogniser, model.device
    last_layer = model.backbone.width * len(model.backbone.layers)

    def loss(batch: Sequence[Clip]) -> Tensor:
        features = stacked(batch, slice(None), 0.2, device.dtype).to(device.torch)
        for row in features if model.listener else ():
            # Now and then one encoder is withheld, so that the head learns all that each can tell.
            if (draw := random.random()) < 0.16:
                row[:, slice(last_layer) if draw < 0.08 else slice(last_layer, None)] = 0
        sequence, frames = head(features)
        phones = -log_likelihoods(sequence, [clip["phones"] for clip in batch], finite=True).sum()
        times = functional.nll_loss(frames.flatten(0, 1), _labels(batch, frames).flatten(), reduction="sum")
        return (5 * phones + times / 2) / BATCH_FRAMES

    with on_standardised(head):
        fit(device, head, loss, _batches(clips, epochs), "Recogniser")


def train_aqformer(model: Model, clips: Sequence[Clip], epochs: int) -> None:
    """A throwaway layer also names each frame's phone, so that the head learns sounds and not voices."""
    head, device, width = model.aqformer, model.device, model.backbone.width
    columns = slice(width * (len(model.backbone.layers) - 1), width * len(model.backbone.layers))
    scales = model.recogniser.standardise
    head.standardise.mean, head.standardise.scale = (
        scales.mean[columns].clone(),
        scales.scale[columns].clone(),
    )
    phones = nn.Linear(model.config.aqformer_width, len(SYMBOLS)).to(device.torch)

    def loss(batch: Sequence[Clip]) -> Tensor:
        hidden = head.refine(stacked(batch, columns, 0.2, device.dtype).to(device.torch))
        aq, words = (
            torch.tensor([clip[name] for clip in batch], device=device.torch) for name in ("aq", "word")
        )
        logits = head.classify(pool(hidden), aq.float()).float()
        naming = functional.cross_entropy(logits, words, label_smoothing=0.02, reduction="sum")
        labels = _labels(batch, hidden)[:, ::2].flatten()
        sounds = functional.cross_entropy(phones(hidden).float().flatten(0, 1), labels, reduction="sum")
        return (60 * naming + sounds / 2) / BATCH_FRAMES

    with on_standardised(head):
        fit(device, nn.ModuleList([head, phones]), loss, _batches(clips, epochs), "AQFormer")


def _labels(batch: Sequence[Clip], like: Tensor) -> Tensor:
    return torch.stack([clip["frames"] for clip in batch]).to(like.device, torch.long)


@contextmanager
def on_standardised(head: nn.Module) -> Iterator[None]:
    """The cached features are standardised already."""
    own, head.standardise = head.standardise, nn.Identity()
    head.requires_grad_(True).train()
    try:
        yield
    finally:
        head.standardise = own
        head.requires_grad_(False).eval()


def _batches(clips: Sequence[Clip], epochs: int) -> list[list[Clip]]:
    return [batch for _ in range(epochs) for batch in _epoch(clips)]


def _epoch(clips: Sequence[Clip]) -> list[list[Clip]]:
    by_length = defaultdict(list)
    for clip in random.sample(clips, len(clips)):
        by_length[len(clip["features"])].append(clip)
    sizes = {length: max(1, BATCH_FRAMES // length) for length in by_length}
    batches = [own[i : i + sizes[n]] for n, own in by_length.items() for i in range(0, len(own), sizes[n])]
    return random.sample(batches, len(batches))


def fit(
    device: Device, head: nn.Module, loss: Callable[[Batch], Tensor], batches: Sequence[Batch], name: str
) -> None:
    optimiser = torch.optim.AdamW(head.parameters(), RATE, betas=(0.9, 0.98), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 60, 1, 1.2 * (1 - step / len(batches)))
    )
    recent = 0.0
    for batch in (bar := tqdm(batches, name, mininterval=5)):
        with torch.autocast(device.torch.type, torch.bfloat16, enabled=device.dtype == torch.bfloat16):
            value = loss(batch)
        value.backward()
        nn.utils.clip_grad_norm_(head.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent += 0.02 * (value.item() - recent)
        bar.set_postfix(loss=f"{recent:.3f}", refresh=False)
