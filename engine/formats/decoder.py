"""Samples from any place in a sound or video file, through FFmpeg."""

import struct
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from aphascope.engine.problems import Problem

# Playlists, which name other files and addresses, are left out.
_CONTAINERS = "wav,w64,aiff,au,caf,nistsphere,flac,mp3,aac,ogg,amr,mov,matroska,avi,asf,mpeg,mpegts"
_SAMPLE_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}
_WARM_UP = 0.25  # seconds that a lossy codec decodes after a jump before its output is right
_CLOCK_SLACK = 0.05  # a time stamp further than this from the count of samples marks a real gap
_BLOCK = 1 << 16


class Decoder:
    """One reading position in a file, for one thread at a time. Positions count samples from time 0."""

    def __init__(self, path: Path) -> None:
        self._path = path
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
            self._container = av.open(str(self._path.absolute()), options=options, metadata_errors="ignore")
        except av.FFmpegError as error:
            cause = (
                error.strerror if isinstance(error, OSError) else "not a sound file, or damaged or cut off"
            )
            raise Problem(f"{self._path}: {cause}") from error
        streams = [stream for stream in self._container.streams.audio if stream.codec_context]
        if not streams:
            raise Problem(f"{self._path}: the file holds no sound")
        self._stream = streams[0]
        self._moved = False

    def close(self) -> None:
        self._container.close()

    @property
    def stated_seconds(self) -> float:
        """The length that FFmpeg reads or estimates from the header; 0 if there is none."""
        if self._stream.duration:
            return self._first - self._origin + self._stream.duration * self._tick
        return (self._container.duration or 0) / av.time_base

    @property
    def promised_seconds(self) -> float:
        """The length that the header vouches for; 0 where it is only a guess."""
        kind = self._container.format.name
        if kind == "wav":
            return _wav_seconds(self._path)
        counted = kind in ("flac", "aiff") or kind.startswith("mov") or (kind == "mp3" and self._first > 0)
        return self.stated_seconds if counted else 0.0

    def blocks(self, start: int = 0, size: int = _BLOCK) -> Iterator[tuple[int, np.ndarray]]:
        """Positions and float32 [channel, sample] blocks, from `start` or a little earlier to the end."""
        fifo, shape, position = av.AudioFifo(), None, None
        for frame in self._frames(start):
            stamp = None if frame.pts is None else round((frame.pts * self._tick - self._origin) * self.rate)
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

    def _frames(self, start: int) -> Iterator[av.AudioFrame]:
        target = (start - self._warm_up) / self.rate + self._origin
        if target > self._first + _WARM_UP:
            try:
                self._container.seek(int(target / self._tick), stream=self._stream)
            except av.FFmpegError:
                return
        elif self._moved:  # only a fresh start drops the encoder's lead-in the same way each time
            self.close()
            self._open()
        self._moved = True
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    continue  # a damaged packet becomes a gap
        except av.FFmpegError as error:
            if isinstance(error, OSError):
                raise Problem(f"{self._path}: can't be read: {error.strerror}") from error

    def _array(self, frame: av.AudioFrame | None) -> np.ndarray:
        assert frame is not None
        kind = np.dtype(_SAMPLE_TYPES[frame.format.packed.name])
        channels = frame.layout.nb_channels
        if frame.format.is_planar:
            raw = np.stack([np.frombuffer(plane, kind, frame.samples) for plane in frame.planes[:channels]])
        else:
            raw = np.frombuffer(frame.planes[0], kind, frame.samples * channels).reshape(-1, channels).T
        block = raw.astype(np.float32, order="C")
        if kind.kind == "f":
            if not np.isfinite(block).all():
                np.nan_to_num(block, copy=False, posinf=0.0, neginf=0.0)
        else:
            block *= 2.0 ** (1 - 8 * kind.itemsize)
            if kind.kind == "u":
                block -= 1
        return block if channels == self.channels else np.tile(block.mean(0), (self.channels, 1))


def _wav_seconds(path: Path) -> float:
    """The length in a WAV header, which FFmpeg silently shortens to what the file holds."""
    per_second = 0
    with path.open("rb") as file:
        if file.read(12)[:4] != b"RIFF":
            return 0.0
        while len(head := file.read(20)) == 20:
            name, size = struct.unpack_from("<4sI", head)
            if name == b"fmt ":
                code, _, _, per_second = struct.unpack_from("<HHII", head, 8)
                per_second *= code in (1, 3, 6, 7, 0xFFFE)  # only these have a fixed size per sample
            elif name == b"data":
                unknown = size >= 0xFFFF0000 or 0x7FFF0000 <= size <= 0x80000000  # written to a pipe
                return size / per_second if per_second and not unknown else 0.0
            file.seek(size + size % 2 - 12, 1)
    return 0.0
