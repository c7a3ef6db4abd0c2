"""Training the screening recogniser's head on cached passages."""

import random
from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from aphascope.engine.models.device import Device
from aphascope.engine.screening.head import ENCODER_WIDTHS, Head, Heard
from aphascope.engine.screening.learning.lessons import Taught
from aphascope.engine.training.features import thinned
from aphascope.engine.training.heads import fit, on_standardised

_BATCH = 2400  # frames, or a passage more
_ROUND = 128  # a batch's frames are padded to a multiple of this, since each new shape needs new kernels
_DROPOUT = 0.25
_WITHHELD = 0.1  # the chance of each encoder, so that the head learns all that the others can tell


def train(head: Head, passages: Sequence[Taught], epochs: int, device: Device) -> None:
    def loss(batch: Sequence[Taught]) -> Tensor:
        features = torch.cat([hampered(one["features"], _DROPOUT, device.dtype) for one in batch]).to(
            device.torch
        )
        count = len(features)
        hidden = head.refine(functional.pad(features, (0, 0, 0, -count % _ROUND))[None])
        (sequence, frames), hints = head.phones(hidden), head.hints(hidden)
        lengths, said = zip(*(lesson for one in batch for lesson in one["lessons"]), strict=True)
        steps, symbols = pad_sequence(sequence[0, :count].split(lengths)), torch.tensor([*chain(*said)])
        sizes = torch.tensor(lengths), torch.tensor([*map(len, said)])
        phones = functional.ctc_loss(steps, symbols, *sizes, reduction="sum", zero_infinity=True)
        labels = torch.cat([one["frames"] for one in batch]), *torch.cat([one["marks"] for one in batch]).T
        rest = sum(
            functional.nll_loss(scores[0, : len(own)], own.to(device.torch, torch.long), reduction="sum")
            for scores, own in zip((frames, *hints), labels, strict=True)
        )
        return (5 * phones + rest / 2) / count

    batches: list[list[Taught]] = [[]]
    for passage in chain(*(random.sample(passages, len(passages)) for _ in range(epochs))):
        if sum(len(one["features"]) for one in batches[-1]) >= _BATCH:
            batches.append([])
        batches[-1].append(passage)
    with on_standardised(head):
        fit(device, head, loss, batches, "Recogniser")


def hampered(features: Tensor, dropout: float, dtype: torch.dtype) -> Tensor:
    """Standardised, without a random share of the features and now and then without one encoder."""
    features, withheld = thinned(features[None], dropout, dtype)[0], int(random.random() / _WITHHELD)
    for own in features.split(ENCODER_WIDTHS, dim=1)[withheld : withheld + 1]:
        own.zero_()
    return features


def heard_twice(head: Head, passage: Taught, device: Device) -> list[Heard]:
    """As it is, and hampered: the head hears the voices that it learned from better than it will hear others."""
    whole = thinned(passage["features"][None], 0, torch.float32)[0]
    with on_standardised(head):
        return [
            head.hear(one.to(device.torch))
            for one in (whole, hampered(passage["features"], 0.5, torch.float32))
        ]
