"""Cutting samples into overlapping frames, placed where Praat places them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_BATCH = 1 << 17  # samples worked on at once, which bounds memory and keeps other threads running


class Track(NamedTuple):
    """Values at times counted from the first sample. NaN means that there is none at that time."""

    times: np.ndarray
    values: np.ndarray


def frame_times(length: int, rate: int, window: float, step: float) -> np.ndarray:
    """The centres of as many whole windows as fit, with equal margins at both ends."""
    duration = length * (1 / rate)  # rounded as Praat rounds it, so that a frame that just fits counts alike
    count = max(0, int(np.floor((duration - window) / step)) + 1)
    return duration / 2 + (np.arange(count) - (count - 1) / 2) * step


def frames(samples: np.ndarray, centres: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """Batches of [frame, sample] around centres given in samples, where sample n lasts from n to n + 1."""
    firsts = np.floor(centres - size / 2 + 0.5 + 1e-6).astype(int).clip(0, len(samples) - size)
    windows = sliding_window_view(samples, size)
    batch = max(1, _BATCH // size)
    for at in range(0, len(firsts), batch):
        yield windows[firsts[at : at + batch]]


def gaussian(size: int) -> np.ndarray:
    """A Gaussian window that falls to zero at its ends. Its effective length is half of `size`."""
    phase = (np.arange(size) - (size - 1) / 2) / (size + 1)
    edge = np.exp(-12.0)
    return (np.exp(-48 * phase**2) - edge) / (1 - edge)
