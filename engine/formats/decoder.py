"""Samples from any place in a sound or video file, through FFmpeg."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain, islice
from pathlib import Path
from statistics import median_low
from typing import Any

import av
import numpy as np

from aphascope.engine.problems import Problem

# Playlists, which name other files and addresses, are left out.
_CONTAINERS = "wav,w64,aiff,au,caf,nistsphere,flac,mp3,aac,ogg,amr,mov,matroska,avi,asf,mpeg,mpegts"
_SAMPLE_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}
_WARM_UP = 0.25  # seconds that a lossy codec decodes after a jump before its output is right
_OGG_PAGE = 256 * 1024  # samples in a full page
_LOUDEST = 2.0**16  # some programs write floats on the scale of 16-bit integers
_CLOCK_SLACK = 0.05  # a time stamp further than this from the count of samples marks a real gap


class Decoder:
    """One reading position in a file, for one thread at a time. Positions count samples from time 0."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._moved = False
        self._damaged_at: float | None = None
        self._open()
        codec = self._stream.codec_context
        self.rate: int = codec.sample_rate
        self.channels: int = codec.channels
        if not self.rate or not self.channels:
            raise Problem(f"{path}: the sound in this file is damaged or cut off")
        self._warm_up = 0 if codec.name.startswith(("pcm_", "flac", "alac")) else round(_WARM_UP * self.rate)
        self._tick = float(self._stream.time_base or 1 / self.rate)
        self._first = (self._stream.start_time or 0) * self._tick
        # In a video, time 0 is the first picture or the first sound, whichever is earlier.
        pictures = [v for v in self._container.streams.video if v.start_time is not None and v.average_rate]
        self._origin = min(
            [self._first, *(float((v.start_time or 0) * (v.time_base or 0)) for v in pictures)]
        )

    def _open(self) -> None:
        options = {"protocol_whitelist": "file", "format_whitelist": _CONTAINERS}
        try:
            self._container = av.open(str(self._path.absolute()), options=options)
        except av.FFmpegError as error:
            cause = (
                error.strerror if isinstance(error, OSError) else "not a sound file, or damaged or cut off"
            )
            raise Problem(f"{self._path}: {cause}") from error
        streams = [stream for stream in self._container.streams.audio if stream.codec_context]
        if not streams:
            raise Problem(f"{self._path}: the file holds no sound")
        self._stream = streams[0]
        self._kind = self._container.format.name.split(",")[0]

    def close(self) -> None:
        self._container.close()

    @property
    def stated_seconds(self) -> float:
        """The length that FFmpeg reads or estimates from the header; 0 if there is none."""
        if self._stream.duration:
            return self._first - self._origin + self._stream.duration * self._tick
        return (self._container.duration or 0) / av.time_base

    @property
    def jumps_exactly(self) -> bool:
        """Whether positions are right after a jump: to the sample, or in Matroska to the millisecond."""
        if self._kind in ("wav", "w64", "caf", "aiff", "au"):
            return self._stream.codec_context.name.startswith("pcm_")
        return self._kind not in ("mpeg", "mpegts", "asf", "avi")

    def without_padding(self, length: int) -> int:
        """A decoded length, less the samples that only fill the last packet."""
        stated = round(self.stated_seconds * self.rate)
        return stated if self._kind == "mov" and 0 < length - stated < 4096 else length

    def fault(self, seconds: float) -> str:
        """Words for the user if these decoded seconds are not all that the file should hold, else ""."""
        promised, slack = 0.0, 0.15  # lossy codecs count their padding
        if self._kind == "wav":
            promised, slack = _wav_seconds(self._path), 0.005
        elif self._kind in ("flac", "aiff", "mov") or (self._kind == "mp3" and self._first > 0):
            promised = self.stated_seconds  # an MP3 with a lead-in has a header that counts its frames
        elif self._kind == "matroska" and len(self._container.streams) == 1:
            promised = self.stated_seconds - max(0.0, self._first)
        elif self._kind == "ogg" and _ogg_page_broken(self._path):
            return f"the file is cut off after {seconds:.2f} s"
        if promised - seconds > slack:
            return f"the file is cut off: it holds {seconds:.2f} s of {promised:.2f} s"
        return (
            ""
            if self._damaged_at is None
            else f"the file is damaged: sound is lost near {self._damaged_at:.2f} s"
        )

    def blocks(self, start: int = 0, size: int = 1 << 16) -> Iterator[tuple[int, np.ndarray]]:
        """Positions and float32 [channel, sample] blocks, from `start` or a little earlier to the end."""
        fifo, shape, position = av.AudioFifo(), None, None
        frames = self._frames(start)
        if self._stream.codec_context.name == "vorbis" and self._jump_target(start) is not None:
            # Vorbis stamps are off where short and long packets meet, so the first few frames vote.
            head = list(islice(frames, 15))
            counts = accumulate((frame.samples for frame in head), initial=0)
            votes = [(self._stamp(frame) or 0) - count for frame, count in zip(head, counts, strict=False)]
            position, frames = median_low(votes or [0]), chain(head, frames)
        for frame in frames:
            stamp = self._stamp(frame)
            if position is None:
                position = stamp or 0
            if frame.sample_rate != self.rate:
                raise Problem(f"{self._path}: the sample rate changes within the file")
            jumped = stamp is not None and stamp - position - fifo.samples > _CLOCK_SLACK * self.rate
            if (now := (frame.format.name, frame.layout.name)) != shape or jumped:
                if fifo.samples:
                    block = self._array(fifo.read())
                    yield position, block
                    position += block.shape[1]
                fifo, shape = av.AudioFifo(), now
                position = stamp if jumped and stamp else position
            frame.pts = None
            fifo.write(frame)
            if fifo.samples >= size:
                block = self._array(fifo.read())
                yield position, block
                position += block.shape[1]
        if fifo.samples:
            yield position or 0, self._array(fifo.read())

    def _stamp(self, frame: av.AudioFrame) -> int | None:
        return None if frame.pts is None else round((frame.pts * self._tick - self._origin) * self.rate)

    def _jump_target(self, start: int) -> int | None:
        """The time stamp to jump to, or None to read from the beginning."""
        target = (start - self._warm_up) / self.rate + self._origin
        if self._kind == "ogg":  # a jump into the last page gives wrong time stamps
            target = min(target, self.stated_seconds + self._origin - _OGG_PAGE / self.rate)
        return int(target / self._tick) if target > self._first + _WARM_UP else None

    def _frames(self, start: int) -> Iterator[av.AudioFrame]:
        jumped = self._jump(start)
        heard = lost = False
        try:
            for packet in self._container.demux(self._stream):
                try:
                    frames = packet.decode()
                except av.FFmpegError:
                    lost = heard and not jumped  # junk before the sound is normal, and so are tags after it
                    continue
                for frame in frames:
                    if lost and self._damaged_at is None:
                        self._damaged_at = (self._stamp(frame) or 0) / self.rate
                    heard = True
                    yield frame
        except av.FFmpegError as error:
            if isinstance(error, OSError):
                raise Problem(f"{self._path}: can't be read: {error.strerror}") from error

    def _jump(self, start: int) -> bool:
        """Go to a little before `start`, or else to the beginning and return False."""
        moved, self._moved = self._moved, True
        if (target := self._jump_target(start)) is not None:
            with suppress(av.FFmpegError):
                self._container.seek(target, stream=self._stream)
                return True
        if moved or target is not None:  # only a fresh start drops the encoder's lead-in alike each time
            self.close()
            self._open()
        return False

    def _array(self, frame: av.AudioFrame | None) -> np.ndarray:
        assert frame is not None
        kind = np.dtype(_SAMPLE_TYPES[frame.format.packed.name])
        channels = frame.layout.nb_channels
        planes: Any = frame.planes  # buffers, though their type stubs don't say so
        if frame.format.is_planar:
            raw = np.stack([np.frombuffer(plane, kind, frame.samples) for plane in planes[:channels]])
        else:
            raw = np.frombuffer(planes[0], kind, frame.samples * channels).reshape(-1, channels).T
        if kind.kind == "f" and not -_LOUDEST < raw.min() <= raw.max() < _LOUDEST:
            raw = np.where((raw > -_LOUDEST) & (raw < _LOUDEST), raw, 0)  # NaN and its like are no sound
        block = raw.astype(np.float32, order="C")
        if kind.kind != "f":
            block *= 2.0 ** (1 - 8 * kind.itemsize)
            if kind.kind == "u":
                block -= 1
        return block if channels == self.channels else np.tile(block.mean(0), (self.channels, 1))


def _ogg_page_broken(path: Path) -> bool:
    """Whether the file ends inside a page. Ogg states no length to compare with."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - (1 << 16)))
        page = file.read().rpartition(b"OggS\0")[2]
    return len(page) < 22 or len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]])


def _wav_seconds(path: Path) -> float:
    """The length in a WAV header, which FFmpeg silently shortens to what the file holds."""
    per_second = 0
    with path.open("rb") as file:
        kind = file.read(12)[:4]
        if kind == b"RIFX":  # FFmpeg decodes its samples in the wrong byte order
            raise Problem(f"{path}: a big-endian WAV file; save it as an ordinary WAV or as FLAC")
        while kind == b"RIFF" and len(head := file.read(20)) >= 8:
            name, size = struct.unpack_from("<4sI", head)
            if name == b"fmt " and len(head) == 20:
                code, _, _, per_second = struct.unpack_from("<HHII", head, 8)
                per_second *= code in (1, 3, 6, 7, 0xFFFE)  # only these have a fixed size per sample
            elif name == b"data":
                unknown = size >= 0xFFFF0000 or 0x7FFF0000 <= size <= 0x80000000  # written to a pipe
                return size / per_second if per_second and not unknown else 0.0
            file.seek(size + size % 2 + 8 - len(head), 1)
    return 0.0
