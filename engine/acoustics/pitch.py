"""Fundamental frequency by the autocorrelation method of Boersma (1993), with Praat's standard settings."""

import numpy as np

from aphascope.engine.acoustics.frames import Track, frame_times, frames

_PERIODS = 3
_CANDIDATES = 14  # voiced ones, beside the one that says "unvoiced"
_SILENCE = 0.03
_VOICING = 0.45
_OCTAVE_COST = 0.01
_JUMP_COST = 0.35
_SWITCH_COST = 0.14
_LAG_RATE = 32_000  # lags are interpolated to at least this many a second before a parabola finds the top


def pitch(samples: np.ndarray, rate: int, floor: float = 75.0, ceiling: float = 600.0) -> Track:
    """Pitch in Hz, NaN where there is no voice. Silence is judged against the loudest of these samples."""
    step = _PERIODS / floor / 4
    times = frame_times(len(samples), rate, _PERIODS / floor, step)
    loudest = np.abs(samples - samples.mean()).max() if len(times) else 0
    if not loudest:
        return Track(times, np.full(len(times), np.nan))
    size = 2 * (int(_PERIODS / floor * rate) // 2 - 1)
    found = [
        _candidates(batch / loudest, rate, floor, ceiling) for batch in frames(samples, times * rate, size)
    ]
    hertz, strengths = (np.concatenate(parts) for parts in zip(*found, strict=True))
    return Track(times, _best_path(hertz, strengths, 0.01 / step))


def _candidates(batch: np.ndarray, rate: int, floor: float, ceiling: float) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies and strengths as [frame, candidate]. Candidate 0, with a frequency of NaN, is unvoiced."""
    size = batch.shape[1]
    middle, period = size // 2, int(rate / floor)
    window = np.hanning(size + 2)[1:-1].astype(np.float32)
    batch = (batch - batch[:, middle - period : middle + period].mean(1, keepdims=True)) * window
    level = np.abs(batch[:, middle - period // 2 - 1 : middle + period // 2 + 1]).max(1)
    unvoiced = _VOICING + np.maximum(0, 2 - level * (1 + _VOICING) / _SILENCE)

    finer = -(-_LAG_RATE // rate)
    lags = (size // _PERIODS + 2) * finer + 1
    curve = _autocorrelation(batch, finer, lags) / _autocorrelation(window[None], finer, lags)
    before, here, after = curve[:, :-2], curve[:, 1:-1], curve[:, 2:]
    frame, lag = np.nonzero((here > _VOICING / 2) & (here > before) & (here >= after))
    before, here, after = (part[frame, lag].astype(float) for part in (before, here, after))
    shift = (after - before) / (2 * (2 * here - before - after))
    height = here + (after - before) * shift / 4
    height = np.minimum(height, 1 / height)  # a short window can give more than 1
    frequency = rate * finer / (lag + 1 + shift)
    strength = height - _OCTAVE_COST * np.log2(ceiling / frequency)

    order = np.lexsort((-strength, frame))
    frame, frequency, strength = frame[order], frequency[order], strength[order]
    rank = np.arange(len(frame)) - np.searchsorted(frame, frame)
    keep = (rank < _CANDIDATES) & (frequency < ceiling)
    hertz = np.full((len(batch), _CANDIDATES + 1), np.nan)
    strengths = np.full(hertz.shape, -np.inf)
    strengths[:, 0] = unvoiced
    hertz[frame[keep], rank[keep] + 1] = frequency[keep]
    strengths[frame[keep], rank[keep] + 1] = strength[keep]
    return hertz, strengths


def _autocorrelation(batch: np.ndarray, finer: int, lags: int) -> np.ndarray:
    size = 1 << int(1.5 * batch.shape[1]).bit_length()
    spectrum = np.fft.rfft(batch, size)
    curve = np.fft.irfft(spectrum.real**2 + spectrum.imag**2, size * finer)[:, :lags]
    return curve / np.maximum(curve[:, :1], 1e-30)


def _best_path(hertz: np.ndarray, strengths: np.ndarray, cost_scale: float) -> np.ndarray:
    """The strongest run of candidates, less the costs of octave jumps and of voicing turning on or off."""
    octaves = np.nan_to_num(np.log2(hertz)) * _JUMP_COST * cost_scale
    came_from = np.zeros(hertz.shape, int)
    best = strengths[0]
    for frame in range(1, len(hertz)):
        costs = np.abs(octaves[frame, :, None] - octaves[frame - 1])
        costs[0, 1:] = costs[1:, 0] = _SWITCH_COST * cost_scale
        scores = best - costs
        came_from[frame] = scores.argmax(1)
        best = scores.max(1) + strengths[frame]
    path = [int(best.argmax())]
    for choices in came_from[:0:-1]:
        path.append(choices[path[-1]])
    return hertz[np.arange(len(hertz)), path[::-1]]
