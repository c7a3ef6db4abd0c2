"""A-CAM, Equations 1 to 13 of the AQFormer paper. tests/reference_acam.py is the literal version."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from aphascope.engine.explain.methods import Kernels
from aphascope.engine.explain.passes import Passes, Stream
from aphascope.engine.explain.subject import Subject


@dataclass(frozen=True)
class AcamSettings:
    """Noise is relative to the clip's standard deviation, and lengths are in frames of 20 ms."""

    perturbations: int = 8
    sigma: float = 0.1
    step: float = 0.25
    most_sigma: float = 0.3
    segment: int = 2
    overlap: float = 0.5
    dual_filtering: bool = True


DEFAULTS = AcamSettings()


def explain(
    passes: Passes, subjects: Sequence[Subject], settings: AcamSettings = DEFAULTS
) -> Iterator[list[Kernels]]:
    """The clean pass gives a first map. It also stands in for each later gradient in Equation 4, so that every
    sigma is known beforehand and the perturbed passes can run together."""
    clean = passes.run([(subject, subject.listening.convolved) for subject in subjects])
    totals = [[stream.gradients for stream in one] for one in clean]

    def kernels() -> list[Kernels]:
        return [
            Kernels(
                *(kernel(Stream(s.features, total), settings) for s, total in zip(one, sums, strict=True))
            )
            for one, sums in zip(clean, totals, strict=True)
        ]

    yield kernels()
    strengths = [one.prediction.gradients.abs().mean() for one in clean]
    frames = sum(len(subject.listening.convolved) for subject in subjects)
    together = min(max(passes.batch_frames // frames, 2), 8)
    for first in range(0, settings.perturbations, together):
        last = min(first + together, settings.perturbations)
        jobs = []
        for subject, strength in zip(subjects, strengths, strict=True):
            wave = subject.listening.wave
            numbers = torch.arange(first, last, device=wave.device)[:, None]
            sigmas = (settings.sigma + numbers * settings.step * strength).clamp(max=settings.most_sigma)
            noisy = wave + sigmas * noise(settings.perturbations, len(wave), wave.device)[first:last]
            jobs += [(subject, convolved) for convolved in passes.convolve(noisy)]
        for index, one in enumerate(passes.run(jobs)):
            sums = totals[index // (last - first)]
            sums[:] = [total + stream.gradients for total, stream in zip(sums, one, strict=True)]
        yield kernels()


def noise(rows: int, samples: int, device: torch.device) -> Tensor:
    """Seeded Gaussian noise, the same on every device and in every batch."""
    return _noise(rows, 1 << max(samples, 1 << 16).bit_length(), device)[:, :samples]


@lru_cache(maxsize=2)
def _noise(rows: int, samples: int, device: torch.device) -> Tensor:
    drawn = np.random.default_rng(0).standard_normal(
        (samples, rows), np.float32
    )  # a longer draw starts alike
    return torch.from_numpy(drawn.T.copy()).to(device)


def kernel(stream: Stream, settings: AcamSettings) -> np.ndarray:
    """What the gradient at each nearby frame adds to a frame's relevance, through the segments that hold both."""
    features, gradients = stream
    gradients = gradients / (gradients.square().mean() + 1e-5).sqrt()
    if settings.dual_filtering:
        gradients = gradients.relu() * (features > 0)
    length = min(settings.segment, len(features))
    nearby = functional.pad(gradients, (0, 0, length - 1, length - 1)).unfold(0, 2 * length - 1, 1)
    products = (features[:, None] @ nearby)[:, 0]
    return products.cpu().numpy() * _segment_shares(len(features), length, settings.overlap)


def _segment_shares(frames: int, length: int, overlap: float) -> np.ndarray:
    """Equations 11 and 13: a segment averages its gradients, and a frame averages the segments that cover it."""
    starts = np.unique(
        [*range(0, frames - length + 1, max(1, round(length * (1 - overlap)))), frames - length]
    )
    shares, inside = np.zeros((frames, 2 * length - 1), np.float32), np.arange(length)
    for place in inside:
        shares[(starts + place)[:, None], inside - place + length - 1] += 1
    return shares / shares.sum(axis=1, keepdims=True)
