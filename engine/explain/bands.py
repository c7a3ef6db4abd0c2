"""Relevance over time and frequency: integrated gradients through a mask on the short-time spectrum."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from scipy.ndimage import gaussian_filter
from torch import Tensor
from torch.nn import functional

from aphascope.engine.explain.methods.acam import noise
from aphascope.engine.explain.subject import Subject, scores
from aphascope.engine.models.backbone import standardised
from aphascope.engine.models.frames import RATE, STRIDE
from aphascope.engine.models.model import Model

EDGES = np.array(
    [0, 250, 500, 750, 1000, 1300, 1650, 2000, 2400, 2900, 3500, 4200, 5000, 6300, RATE / 2]
)  # Hz
STEPS = 12
_SIZE, _HOP = STRIDE, STRIDE // 4
_FLOOR = (
    0.02  # the noise that stands in for a removed cell: without it, scaling all cells alike would do nothing
)


def masked(wave: Tensor, masks: Tensor) -> Tensor:
    """The wave under each mask of [frames, bands], where 1 keeps a cell and 0 leaves only faint noise."""
    window = torch.hann_window(_SIZE, device=wave.device)
    sound, floor = torch.stft(
        torch.stack([wave, _FLOOR * noise(1, len(wave), wave.device)[0]]),
        _SIZE,
        _HOP,
        window=window,
        return_complex=True,
    )
    band = np.searchsorted(EDGES[1:-1], np.fft.rfftfreq(_SIZE, 1 / RATE), side="right")
    frame = np.minimum(np.arange(sound.shape[1]) * _HOP // STRIDE, masks.shape[1] - 1)
    cells = masks[:, frame][:, :, band].mT
    return torch.istft(floor + cells * (sound - floor), _SIZE, _HOP, window=window, length=len(wave))


@torch.enable_grad()
def band_relevance(wave: Tensor, score: Callable[[Tensor], Tensor], check: Callable[[], None]) -> np.ndarray:
    """What each cell adds to `score`, as the sound rises out of the noise. Steps crowd the quiet end of the path,
    since hearing is logarithmic."""
    edges = np.linspace(0, 1, STEPS + 1) ** 3
    total = torch.zeros(len(wave) // STRIDE, len(EDGES) - 1, device=wave.device)
    for level, width in zip((edges[:-1] + edges[1:]) / 2, np.diff(edges), strict=True):
        check()
        mask = torch.full_like(total, level, requires_grad=True)
        total += width * torch.autograd.grad(score(masked(wave, mask[None])).sum(), mask)[0]
    # Neighbouring cells stand in for each other, so one cell's share alone understates its region.
    return gaussian_filter(functional.avg_pool1d(total.T, 3, 1, 1).T.relu().cpu().numpy(), 1)


def score_of(model: Model, subject: Subject) -> Callable[[Tensor], Tensor]:
    """The subject's score as a function of waves, through all that the model hears."""

    def score(waves: Tensor) -> Tensor:
        waves = standardised(waves)
        sides = [] if subject.classes else model.side_features(waves)
        subjects = [
            replace(subject, listening=replace(subject.listening, side=[side[row] for side in sides]))
            for row in range(len(waves))
        ]
        return scores(model, model.backbone.encode(model.backbone.convolve(waves)), None, subjects)

    return score
