"""Sound files made on the spot, in any format that FFmpeg writes."""

from fractions import Fraction

import av
import numpy as np

# At a constant bit rate, the MP3 encoder of PyAV 19.2 fails to finish a stereo file.
_ENCODING = {"vorbis": {"strict": "-2"}, "aac": {"aac_pns": "0"}, "libmp3lame": {"abr": "1", "b": "128000"}}


def sweep(seconds, rate):
    """A tone that never repeats its pitch for long, so that a shift of one sample shows."""
    t = np.arange(round(seconds * rate)) / rate
    return (0.4 * np.sin(2 * np.pi * (700 * t + 40 * np.sin(1.7 * t) + 90 * np.sin(0.31 * t)))).astype("f4")


def tone(seconds, rate, hertz=440, level=0.5):
    return (level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype("f4")


def encode(path, samples, rate, codec="pcm_s16le", *, repeats=1, video_lead=None, options=None):
    """Write mono or [channel, sample]. With `video_lead`, pictures start that long before the sound."""
    samples = np.atleast_2d(samples).astype("f4")
    layout = {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}[len(samples)]
    with av.open(str(path), "w", options=options or {}) as file:
        video = None if video_lead is None else file.add_stream("mpeg4", rate=25, width=32, height=32)
        stream = file.add_stream(codec, rate=rate, layout=layout, options=_ENCODING.get(codec, {}))
        if video:
            for index in range(round(25 * (video_lead + samples.shape[1] / rate))):
                picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), "u1"))
                picture.pts = index
                file.mux(video.encode(picture))
            file.mux(video.encode())
        at = round((video_lead or 0) * rate)
        for first in list(range(0, samples.shape[1], rate)) * repeats:
            packed = np.ascontiguousarray(samples[:, first : first + rate].T).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(packed, "flt", layout)
            frame.sample_rate, frame.pts, frame.time_base = rate, at, Fraction(1, rate)
            at += frame.samples
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path
