"""Resonances of the vocal tract, from the poles of Burg's linear prediction, set as in Praat."""

import math

import numpy as np

from aphascope.engine.acoustics.frames import Track, frame_times, frames, gaussian

_WINDOW = 0.025  # effective seconds; the Gaussian is twice as long
_EMPHASIS_FROM = 50.0  # Hz
_MARGIN = 50.0  # Hz; poles this near to 0 or to the ceiling are the slope of the spectrum


def formants(samples: np.ndarray, rate: int, ceiling: float = 5500.0, count: int = 5) -> Track:
    """Formants in Hz as [frame, formant], lowest first. The ceiling suits a woman; use 5000 for a man."""
    times = frame_times(len(samples), rate, 2 * _WINDOW, _WINDOW / 4)
    if not len(times):
        return Track(times, np.zeros((0, count)))
    new_rate = 2 * round(ceiling)
    signal = _resampled(samples, rate, new_rate)
    signal[1:] -= math.exp(-2 * math.pi * _EMPHASIS_FROM / new_rate) * signal[:-1]
    size = min(len(signal), int(2 * _WINDOW * new_rate))
    centres = (times - len(samples) / rate / 2) * new_rate + len(signal) / 2
    window = gaussian(size)
    hertz = np.concatenate(
        [_poles(_burg(batch * window, 2 * count)) for batch in frames(signal, centres, size)]
    )
    hertz *= new_rate / (2 * np.pi)
    hertz[(hertz < _MARGIN) | (hertz > ceiling - _MARGIN)] = np.nan
    return Track(times, np.sort(hertz, axis=1)[:, :count])


def _resampled(samples: np.ndarray, rate: int, new_rate: int) -> np.ndarray:
    """Resampled about the middle with a sheer cut-off, since the prediction would spend poles on a slope."""
    unit = rate // math.gcd(rate, new_rate)
    size = unit << ((len(samples) + 2000) // unit).bit_length()
    new_size, length = size * new_rate // rate, round(len(samples) * new_rate / rate)
    spectrum = np.fft.rfft(samples.astype(float), size)[: new_size // 2 + 1]
    offset = (len(samples) - 1) / rate / 2 - (length - 1) / new_rate / 2
    spectrum *= np.exp(2j * np.pi * np.arange(len(spectrum)) * rate / size * offset)
    return np.fft.irfft(spectrum, new_size)[:length]


def _burg(batch: np.ndarray, order: int) -> np.ndarray:
    """Each frame's prediction polynomial, leading 1 included."""
    polynomial = np.zeros((len(batch), order + 1))
    polynomial[:, 0] = 1
    forward = backward = batch
    for stage in range(1, order + 1):
        forward, backward = forward[:, 1:], backward[:, :-1]
        energy = np.einsum("fs,fs->f", forward, forward) + np.einsum("fs,fs->f", backward, backward)
        reflection = (-2 * np.einsum("fs,fs->f", forward, backward) / np.maximum(energy, 1e-300))[:, None]
        forward, backward = forward + reflection * backward, backward + reflection * forward
        polynomial[:, : stage + 1] += reflection * polynomial[:, stage::-1]
    return polynomial


def _poles(polynomial: np.ndarray) -> np.ndarray:
    """The angles of the roots."""
    order = polynomial.shape[1] - 1
    companion = np.tile(np.eye(order, k=-1), (len(polynomial), 1, 1))
    companion[:, 0] = -polynomial[:, 1:]
    return np.angle(np.linalg.eigvals(companion))
