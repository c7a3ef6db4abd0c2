"""Relevance maps that follow an edited filter with no model pass.

Before it is rectified, Equations 9 to 13 make a map linear in the filter, and a frame feels the filter only within
a segment's length. So a stream is kept as that band of a matrix, its kernel.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from aphascope.engine.explain.filter import HOP

SMOOTHING = 1.0  # the Gaussian's standard deviation, in frames


def relevance(kernel: np.ndarray, gate: np.ndarray | None = None, smoothing: float = SMOOTHING) -> np.ndarray:
    """`kernel[t, d]` is what the gate `d - reach` frames away adds to frame t. No gate means ones."""
    width = kernel.shape[1]
    gated = kernel if gate is None else kernel * sliding_window_view(np.pad(gate, width // 2), width)
    rectified = np.maximum(gated.sum(axis=1), 0)
    if not smoothing:
        return rectified
    radius = round(3 * smoothing)
    bell = np.exp(-0.5 * (np.arange(-radius, radius + 1) / smoothing) ** 2)
    return np.convolve(np.pad(rectified, radius, mode="symmetric"), bell / bell.sum(), mode="valid")


def scaled(values: np.ndarray) -> np.ndarray:
    return values / peak if (peak := values.max()) > 0 else values


@dataclass(frozen=True, eq=False)
class Maps:
    """Both streams for one word, a frame each `hop` seconds from `start`."""

    start: float
    word: str
    source: str  # whose score is explained: "aqformer", or "recogniser" for a word outside its classes
    prediction: np.ndarray  # from 0 to 1
    kernel: np.ndarray  # of the impairment stream
    bands: np.ndarray | None = None  # time-frequency relevance, [frames, bands], from 0 to 1
    band_edges: np.ndarray | None = None  # in Hz
    hop: float = HOP

    def impairment(self, aphasia_filter: np.ndarray) -> np.ndarray:
        """From 0 to 1, where 1 is the peak that a filter of 1 everywhere would give: a faint map stays faint."""
        return np.minimum(relevance(self.kernel, aphasia_filter) / self._full_strength, 1)

    @cached_property
    def _full_strength(self) -> float:
        return float(relevance(self.kernel).max()) or 1.0
