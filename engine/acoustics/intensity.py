"""Loudness over time."""

import numpy as np

from aphascope.engine.acoustics.frames import Track, frame_times, frames

_HEARING_THRESHOLD = 2e-5  # Pa; as in Praat, a sample of 1 is taken for 1 Pa


def intensity(samples: np.ndarray, rate: int, floor: float = 100.0) -> Track:
    """Intensity in dB, smoothed just enough to hide the pulses of a voice at `floor` Hz."""
    window = 6.4 / floor
    times = frame_times(len(samples), rate, window, 0.8 / floor)
    if not len(times):
        return Track(times, np.zeros(0))
    size = min(len(samples), 2 * int(window * rate / 2) + 1)
    weights = np.kaiser(size, 2 * np.pi**2 + 0.5)
    power = [
        np.einsum("fs,s->f", (batch - batch.mean(1, keepdims=True, dtype=float)) ** 2, weights)
        for batch in frames(samples, times * rate, size)
    ]
    ratio = np.concatenate(power) / weights.sum() / _HEARING_THRESHOLD**2
    return Track(times, 10 * np.log10(np.maximum(ratio, 1e-30)))
