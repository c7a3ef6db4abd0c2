"""Recordings as mono samples. A short one is held in memory; a long one is read where it is needed."""

import hashlib
import io
import os
import re
import threading
import wave
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import soxr

from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.formats.files import checked_size, reading
from aphascope.engine.problems import Problem

SUFFIXES = (
    *(".wav", ".flac", ".mp3", ".m4a", ".aac", ".ogg", ".oga", ".opus", ".aif", ".aiff", ".aifc", ".wma"),
    *(".w64", ".caf", ".au", ".sph", ".amr"),
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".mpg", ".mts", ".3gp"),
)
MAX_HOURS = 4
MAX_BYTES = 64 * 10**9
MAX_CHANNELS = 32
RATES = (2_000, 384_000)
_HELD_SECONDS = 60


class CutOff(Problem):
    """The file holds less than its header says. `open_audio(..., partial=True)` opens what is there."""


def open_audio(path: Path | str, channel: int | None = None, *, partial: bool = False) -> "Audio":
    """Open a recording. `channel` counts from 1; None mixes them all so that none cancels another."""
    audio = Audio(Path(path), channel)
    if audio.notice and not partial:
        raise CutOff(f"{path}: {audio.notice}")
    return audio


class Audio:
    """One channel of a recording, or their mix. Safe to read from several threads."""

    def __init__(self, path: Path, channel: int | None) -> None:
        from aphascope.engine.formats.decoder import Decoder  # FFmpeg loads with the first recording

        self.path = path
        self.channel = channel
        self._size = checked_size(path, MAX_BYTES)
        self._decoder = Decoder(path)
        self._lock = threading.Lock()
        self._held: np.ndarray | None = None
        self.rate = self._decoder.rate
        self.channels = self._decoder.channels
        self._check_limits(self._decoder.stated_seconds)
        self.length = self._measure()  # in samples
        self.duration = self.length / self.rate
        self._check_limits(self.duration)
        if not self.length:
            raise Problem(f"{path}: the file holds no sound; it is empty or cut off")
        promised = self._decoder.promised_seconds
        slack = 0.005 if path.suffix.lower() == ".wav" else 0.15  # lossy codecs count their padding
        self.notice = ""  # plain words for the user when the file is cut off
        if promised - self.duration > slack:
            self.notice = f"the file is cut off: it holds {self.duration:.2f} s of {promised:.2f} s"
        self._weights = self._mix_weights()
        if self.duration <= _HELD_SECONDS:
            self._held = self._mix(self._whole if self._whole is not None else self._decode(0, self.length))
            self._decoder.close()
        # The largest sample. That of a long recording is known once `stream` has been through it.
        self.peak = None if self._held is None else float(np.abs(self._held).max())
        self._whole: np.ndarray | None = None

    def _check_limits(self, seconds: float) -> None:
        if seconds > MAX_HOURS * 3600 + 1:
            raise Problem(f"{self.path}: {seconds / 3600:.2f} hours long; the limit is {MAX_HOURS} hours")
        if not RATES[0] <= self.rate <= RATES[1]:
            raise Problem(
                f"{self.path}: the sample rate, {self.rate} Hz, is outside {RATES[0]} to {RATES[1]}"
            )
        if self.channels > MAX_CHANNELS:
            raise Problem(f"{self.path}: {self.channels} channels; the limit is {MAX_CHANNELS}")
        if self.channel is not None and not 1 <= self.channel <= self.channels:
            raise Problem(f"{self.path}: there is no channel {self.channel}; the file has {self.channels}")

    def _measure(self) -> int:
        """Find the true end by decoding up to it, since headers can be absent, estimated or wrong."""
        stated = self._decoder.stated_seconds
        start = round((stated - 1) * self.rate) if stated > _HELD_SECONDS else 0
        step, end, kept = self.rate, 0, []
        while True:
            for position, block in self._decoder.blocks(start):
                end = position + block.shape[1]
                self._check_limits(end / self.rate)
                if not start and end <= _HELD_SECONDS * self.rate:
                    kept.append((position, block))
            if end or not start:
                break
            start, step = max(0, start - step), step * 2
        whole = not start and 0 < end <= _HELD_SECONDS * self.rate
        self._whole = _join(iter(kept), 0, end, self.channels) if whole else None
        return max(end, 0)

    def _mix_weights(self) -> np.ndarray:
        if self.channel is not None or self.channels == 1:
            return np.eye(self.channels, dtype=np.float32)[(self.channel or 1) - 1]
        sample = self._whole
        if sample is None:
            places = np.linspace(0, max(0, self.length - self.rate // 2), 24).astype(int).tolist()
            sample = np.hstack([self._decode(at, at + self.rate // 2) for at in places])
        centred = sample - sample.mean(1, keepdims=True)
        products = (centred @ centred.T).astype(float)
        power = products.diagonal()
        loudest = power.argmax()
        opposed = products[loudest] < -0.2 * np.sqrt(power * power[loudest])
        return np.where(opposed, -1, 1).astype(np.float32) / self.channels

    def _mix(self, block: np.ndarray) -> np.ndarray:
        return block[0] if self.channels == 1 else np.einsum("c,cs->s", self._weights, block)

    def _decode(self, first: int, last: int) -> np.ndarray:
        with self._lock:
            size = min(last - first, 1 << 16)
            return _join(self._decoder.blocks(first, size), first, last, self.channels)

    @cached_property
    def digest(self) -> str:
        """A hash of the file: of all of a small one, and of 64 evenly spaced pieces of a large one."""
        piece = 1 << 16
        digest = hashlib.sha256(str(self._size).encode())
        with reading(self.path), self.path.open("rb") as file:
            if self._size <= 128 * piece:
                digest.update(file.read())
            else:
                for index in range(64):
                    file.seek((self._size - piece) * index // 63)
                    digest.update(file.read(piece))
        return digest.hexdigest()[:16]

    def samples(self, first: int, last: int) -> np.ndarray:
        """Samples `first` up to `last`, as far as the recording has them."""
        first, last = max(0, first), min(last, self.length)
        if last <= first:
            return np.zeros(0, np.float32)
        if self._held is not None:
            return self._held[first:last].copy()
        return self._mix(self._decode(first, last))

    def read(self, start: float = 0.0, end: float | None = None, rate: int | None = None) -> np.ndarray:
        """Float32 samples between two times, at the file's rate or at `rate`."""
        samples = self.samples(
            round(start * self.rate), self.length if end is None else round(end * self.rate)
        )
        return samples if rate in (None, self.rate) else soxr.resample(samples, self.rate, rate)

    def stream(self) -> Iterator[np.ndarray]:
        """The whole recording in consecutive blocks, without holding up other readers."""
        if self._held is not None:
            yield self._held.copy()
            return
        decoder, done, peak = type(self._decoder)(self.path), 0, 0.0
        try:
            for position, block in decoder.blocks():
                while done < min(position, self.length):
                    gap = min(position, self.length, done + self.rate) - done
                    yield np.zeros(gap, np.float32)
                    done += gap
                block = block[:, done - position : self.length - position]
                done += block.shape[1]
                if block.size:
                    mixed = self._mix(block)
                    peak = max(peak, float(mixed.max()), -float(mixed.min()))
                    yield mixed
            self.peak = peak
        finally:
            decoder.close()


def _join(blocks: Iterator[tuple[int, np.ndarray]], first: int, last: int, channels: int) -> np.ndarray:
    joined = np.zeros((channels, last - first), np.float32)
    for position, block in blocks:
        low, high = max(first, position), min(last, position + block.shape[1])
        if low < high:
            joined[:, low - first : high - first] = block[:, low - position : high - position]
        if high >= last:
            break
    return joined


def find_recordings(folder: Path | str) -> list[Path]:
    """The recordings in a folder and those below it, hidden ones aside, with item2 before item10."""
    with reading(Path(folder)):
        os.scandir(folder).close()
    found: list[Path] = []
    for root, folders, names in os.walk(folder):
        folders[:] = sorted((name for name in folders if not name.startswith(".")), key=_natural)
        parent = Path(root)
        names = [name for name in names if name.lower().endswith(SUFFIXES) and not name.startswith(".")]
        found += [parent / name for name in sorted(names, key=_natural)]
    return found


def _natural(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name.casefold()), name


def write_wav(path: Path | str, samples: np.ndarray, rate: int) -> None:
    """Write mono samples from -1 to 1 as a 16-bit WAV file."""
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.clip(np.round(np.asarray(samples) * 32768), -32768, 32767).astype("i2").tobytes())
    write_atomically(path, data.getvalue())
