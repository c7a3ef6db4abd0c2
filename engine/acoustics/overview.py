"""The waveform and spectrogram of a recording of any length, at any zoom, in about the same short time.

One pass over the sound fills a pyramid of extremes and a 16 kHz copy. Until it is through, a close view is
read from the file, and a wide one is sketched from short probes.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from aphascope.engine.acoustics.pyramid import BLOCK, Pyramid
from aphascope.engine.acoustics.spectrogram import Picture, SpectrogramSettings, picture, window_size

_COPY_RATE = 16_000
_COPY_TOP = 7_300  # Hz; the resampler fades what is higher
_COPY_GAIN = 1024  # lifts very quiet sound clear of the coarse end of float16
_AT_ONCE = 60.0  # seconds; a recording up to this long needs no `scan`
_CLOSE = 20.0  # seconds; a view up to this wide can be read from the file
_PROBES = 512
_PROBE_SECONDS = 0.1
_PAGE = 1 << 15
_CHUNK = 1 << 19
_STANDARD = SpectrogramSettings()


class Sound(Protocol):
    """What is needed of `formats.audio.Audio`."""

    rate: int
    length: int
    duration: float

    def samples(self, first: int, last: int) -> np.ndarray: ...

    def stream(self) -> Iterator[np.ndarray]: ...


class Envelope(NamedTuple):
    """The lowest and highest sample around each time. Close up they are equal: the samples themselves."""

    times: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Overview:
    """Any thread may draw from it while one runs `scan`."""

    def __init__(self, sound: Sound) -> None:
        self._sound = sound
        self._page = lru_cache(128)(lambda index: sound.samples(index * _PAGE, (index + 1) * _PAGE))
        self._pyramid = Pyramid(sound.length)
        self._rate = min(sound.rate, _COPY_RATE)
        short = sound.duration <= _AT_ONCE
        self._copy = np.zeros(math.ceil(sound.duration * self._rate) + 1, np.float32 if short else np.float16)
        self._probes = np.zeros((0 if short else _PROBES, round(_PROBE_SECONDS * self._rate)), np.float32)
        self._probe_extremes = np.zeros((2, _PROBES), np.float32)
        self._scanned = 0.0  # seconds
        self.peak = 0.0  # the largest sample met so far
        if short:
            self.scan()

    @property
    def complete(self) -> bool:
        return self._scanned == math.inf

    def scan(self, progress: Callable[[float], None] = lambda fraction: None) -> None:
        """Go through the sound. `progress` gets the fraction done as there is more to draw, and may raise."""
        if self.complete:
            return
        self._probe(progress)
        sound, done, copied = self._sound, 0, 0
        resampler = soxr.ResampleStream(sound.rate, self._rate, 1)
        for chunk, last in _chunks(sound.stream()):
            if len(chunk):
                self._pyramid.put(done, chunk)
                self.peak = max(self.peak, float(chunk.max()), -float(chunk.min()))
            done += len(chunk)
            copy = resampler.resample_chunk(chunk, last)[: len(self._copy) - copied] * _COPY_GAIN
            self._copy[copied : copied + len(copy)] = copy.clip(-6e4, 6e4) if len(self._probes) else copy
            copied += len(copy)
            self._scanned = math.inf if last else copied / self._rate
            progress(1.0 if last else done / sound.length)

    def _probe(self, progress: Callable[[float], None]) -> None:
        sound = self._sound
        for index, probe in enumerate(self._probes):
            first = int((index + 0.5) / _PROBES * sound.length)
            samples = sound.samples(first, first + round(_PROBE_SECONDS * sound.rate))
            self._probe_extremes[:, index] = samples.min(), samples.max()
            self.peak = max(self.peak, float(np.abs(samples).max()))
            samples = soxr.resample(samples, sound.rate, self._rate, "LQ")[: len(probe)]
            probe[: len(samples)] = samples * _COPY_GAIN
            if index % 64 == 63:
                progress(0.0)

    def envelope(self, start: float, end: float, width: int) -> Envelope:
        """The waveform between two times, for `width` pixels."""
        sound = self._sound
        edges = self._edges(start, end, width, 1 / sound.rate) * sound.rate
        times = (edges[:-1] + edges[1:]) / 2 / sound.rate
        if not len(times):
            return Envelope(times, times, times)
        if edges[1] - edges[0] < BLOCK or (end > self._scanned and end - start <= _CLOSE):
            cuts = np.round(edges).astype(int)
            samples, cuts = self._read(cuts[0], cuts[-1]), cuts[:-1] - cuts[0]
            return Envelope(times, np.minimum.reduceat(samples, cuts), np.maximum.reduceat(samples, cuts))
        low, high = self._pyramid.extremes(edges)
        sketched, probes = self._sketch(times)
        low[sketched], high[sketched] = self._probe_extremes[:, probes]
        return Envelope(times, low, high)

    def spectrogram(
        self, start: float, end: float, width: int, settings: SpectrogramSettings = _STANDARD
    ) -> Picture:
        """The spectrogram between two times, in about `width` columns or fewer."""
        sound = self._sound
        edges = self._edges(start, end, width, settings.window / 10)
        times = (edges[:-1] + edges[1:]) / 2
        if not len(times):
            return Picture(np.zeros((1, 1), np.uint8), start, end, 0.0, settings.top)
        wants_file = end > self._scanned or (settings.top > _COPY_TOP and sound.rate > self._rate)
        from_file = wants_file and (end - start <= _CLOSE or sound.duration <= _AT_ONCE)
        centres = times
        if edges[1] - edges[0] > 4 * settings.window and not (from_file and end > self._scanned):
            centres = (
                self._pyramid.loudest(edges * sound.rate) / sound.rate
            )  # so that no short sound is missed
        rate = sound.rate if from_file else self._rate
        size = window_size(settings, rate)
        firsts = np.round(centres * rate).astype(int) - size // 2
        if from_file:
            low = firsts.min()
            columns = _windows(self._read(low, firsts.max() + size), firsts - low, size)
        else:
            columns = _windows(self._copy, firsts, size)
            sketched, probes = self._sketch(times)
            if len(probes) and (spare := self._probes.shape[1] - size) >= 0:
                columns[sketched] = self._probes[probes, spare // 2 :][:, :size]
        return picture(columns, rate, settings, edges[0], edges[-1])

    def _edges(self, start: float, end: float, width: int, finest: float) -> np.ndarray:
        """Column edges on a grid that starts at time 0, so that panning only moves the picture."""
        step = float(f"{(end - start) / max(1, width):.6g}")
        step = step if step > 2 * finest else finest
        first = math.floor(max(0.0, start) / step)
        last = math.ceil(min(self._sound.duration, end) / step - 1e-6)
        return np.arange(first, max(first, last) + 1) * step

    def _sketch(self, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of these times are not scanned yet, and the probe for each. A near view would be a lie."""
        duration = self._sound.duration
        sketched = (times > self._scanned) & (times[-1] - times[0] > duration / 8)
        return sketched, (times[sketched] / duration * _PROBES).astype(int).clip(0, _PROBES - 1)

    def _read(self, first: int, last: int) -> np.ndarray:
        """Samples from the file, with silence before its start and after its end."""
        samples = np.zeros(last - first, np.float32)
        for index in range(max(0, first) // _PAGE, (last - 1) // _PAGE + 1):
            offset = index * _PAGE - first
            page = self._page(index)[max(0, -offset) : last - index * _PAGE]
            samples[max(0, offset) :][: len(page)] = page
        return samples


def _windows(samples: np.ndarray, firsts: np.ndarray, size: int) -> np.ndarray:
    """Float32 [window, sample], with silence outside the samples."""
    inside = (firsts >= 0) & (firsts <= len(samples) - size)
    if inside.all():
        return sliding_window_view(samples, size)[firsts].astype(np.float32, copy=False)
    windows = np.zeros((len(firsts), size), np.float32)
    if inside.any():
        windows[inside] = sliding_window_view(samples, size)[firsts[inside]]
    places = firsts[~inside, None] + np.arange(size)
    windows[~inside] = samples.take(places, mode="clip") * ((places >= 0) & (places < len(samples)))
    return windows


def _chunks(blocks: Iterator[np.ndarray]) -> Iterator[tuple[np.ndarray, bool]]:
    """The same samples in multiples of BLOCK, but for the last chunk, which is marked."""
    waiting = [np.zeros(0, np.float32)]
    for block in blocks:
        waiting.append(block)
        if sum(map(len, waiting)) >= _CHUNK:
            chunk = np.concatenate(waiting)
            whole = len(chunk) - len(chunk) % BLOCK
            waiting = [chunk[whole:]]
            yield chunk[:whole], False
    yield np.concatenate(waiting), True
