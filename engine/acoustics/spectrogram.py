"""Spectra as shades, drawn the way Praat draws them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aphascope.engine.acoustics.frames import gaussian

_ROWS = 160  # at least, so that the picture is smooth
_BATCH = 1 << 16


@dataclass(frozen=True)
class SpectrogramSettings:
    """Praat's standard view."""

    top: float = 5000.0  # Hz
    window: float = 0.005  # effective seconds of the Gaussian
    dynamic_range: float = 70.0  # dB below the strongest point in view
    pre_emphasis: float = 6.0  # dB per octave


class Picture(NamedTuple):
    """uint8 [frequency, time], low frequencies first, 255 the strongest, and the rectangle that it fills."""

    pixels: np.ndarray
    start: float
    end: float
    bottom: float
    top: float


def window_size(settings: SpectrogramSettings, rate: int) -> int:
    """The number of samples that one column needs."""
    return max(4, 2 * round(settings.window * rate))


def picture(
    columns: np.ndarray, rate: int, settings: SpectrogramSettings, start: float, end: float
) -> Picture:
    """The spectra of [column, sample], which stand side by side from `start` to `end`."""
    top = min(settings.top, rate / 2)
    size = 1 << (max(columns.shape[1], min(2048, int(_ROWS * rate / top))) - 1).bit_length()
    rows = min(size // 2, int(np.ceil(top * size / rate))) + 1
    window = gaussian(columns.shape[1]).astype(np.float32)
    level = np.empty((len(columns), rows), np.float32)
    batch = max(1, _BATCH // size)  # small enough to stay in the processor's cache
    padded = np.zeros((batch, size), np.float32)
    for at in range(0, len(columns), batch):
        part = columns[at : at + batch]
        np.multiply(part, window, out=padded[: len(part), : len(window)])
        np.abs(np.fft.rfft(padded[: len(part)], norm="forward")[:, :rows], out=level[at : at + batch])
    silent = not level.any()
    per_db = 255 / settings.dynamic_range
    np.log10(np.maximum(level, 1e-30, out=level), out=level)
    level *= 20 * per_db
    level += settings.pre_emphasis * per_db * np.log2(np.arange(rows, dtype=np.float32) + 1e-3)
    level -= np.inf if silent else level.max() - 255.5
    pixels = np.ascontiguousarray(level.clip(0, 255, out=level).astype(np.uint8).T)
    return Picture(pixels, start, end, -0.5 * rate / size, (rows - 0.5) * rate / size)
