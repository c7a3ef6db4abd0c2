"""The frozen encoders' output for augmented speech, computed once and kept on disk for many epochs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import torch
from torch import Tensor

from aphascope.engine.document.tiers import Interval
from aphascope.engine.models.backbone import standardised
from aphascope.engine.models.evidence import INDEX
from aphascope.engine.models.frames import FINE_HOP, STRIDE
from aphascope.engine.models.layers import LIMIT, Standardise
from aphascope.engine.models.model import Model
from aphascope.engine.training.material import Response

_STEPS_PER_DEVIATION = 127 / LIMIT  # of int8


class Clip(TypedDict):
    """A plain dictionary, so that torch can map a file of them into memory without unpickling code."""

    features: Tensor  # int8, [frames, features], standardised
    frames: Tensor  # the symbol of each half frame
    phones: list[int]
    word: int  # AQFormer's class
    aq: float


@torch.no_grad()
def raw_features(model: Model, samples: Sequence[np.ndarray]) -> list[Tensor]:
    """Clips of equal length share a pass, so nothing is padded."""
    by_length = defaultdict(list)
    features: dict[int, Tensor] = {}
    for index, clip in enumerate(samples):
        by_length[len(clip)].append(index)
    for length, indices in by_length.items():
        for batch in torch.tensor(indices).split(max(1, model.device.batch_frames * STRIDE // length)):
            waves = standardised(
                torch.from_numpy(np.stack([samples[i] for i in batch])).to(model.device.torch)
            )
            convolved = torch.cat([model.backbone.convolve(wave[None]) for wave in waves])
            heard = torch.cat(model.backbone.encode(convolved) + model.side_features(waves), dim=2)
            features.update(zip(batch.tolist(), heard, strict=True))
    return [features[index] for index in range(len(samples))]


def extract(model: Model, responses: Sequence[Response]) -> list[Clip]:
    """The recogniser's `standardise` must have been fitted."""
    clips = []
    features = raw_features(model, [response.utterance.samples for response in responses])
    for response, heard in zip(responses, features, strict=True):
        phones = response.utterance.phones
        words, aimed = model.config.words, response.target.split()
        clips.append(
            Clip(
                features=compact(heard, model.recogniser.standardise),
                frames=frame_labels(phones, len(heard)),
                phones=[INDEX[phone.label] for phone in phones],
                word=next((words.index(word) for word in aimed if word in words), len(words)),
                aq=response.aq,
            )
        )
    return clips


def compact(features: Tensor, standardise: Standardise) -> Tensor:
    """Standardised, in int8."""
    scale = standardise.scale * _STEPS_PER_DEVIATION
    return (
        torch.addcmul(-standardise.mean * scale, features, scale)
        .round_()
        .clamp_(-127, 127)
        .to("cpu", torch.int8)
    )


def frame_labels(phones: Sequence[Interval], frames: int) -> Tensor:
    """The symbol of each half frame."""
    labels = torch.zeros(2 * frames, dtype=torch.uint8)
    for start, end, label in phones:
        labels[max(round(start / FINE_HOP), 0) : round(end / FINE_HOP)] = INDEX[label]
    return labels


def stacked(clips: Sequence[Clip], columns: slice, dropout: float, dtype: torch.dtype) -> Tensor:
    return thinned(torch.stack([clip["features"][:, columns] for clip in clips]), dropout, dtype)


def thinned(features: Tensor, dropout: float, dtype: torch.dtype) -> Tensor:
    """From `compact` back to standardised features, of which each clip loses a random share throughout."""
    kept = torch.rand(len(features), 1, features.shape[2]) >= dropout
    return features.to(dtype).mul_((kept / (1 - dropout) / _STEPS_PER_DEVIATION).to(dtype))
