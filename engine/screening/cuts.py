"""Where to part a long sound."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import uniform_filter1d

PASSAGE = 1100  # the most frames that are heard at once
_PIECE, _CONTEXT = 300, 10  # frames that wav2vec 2.0 takes at once, and those added on each side
_PAUSE = 13  # frames


def quiet_cut(frames: np.ndarray, longest: int) -> int:
    """How many frames to take: all if they fit, or up to the quietest place in the second half of `longest`."""
    if len(frames) <= longest:
        return len(frames)
    power = uniform_filter1d(frames[: longest + _PAUSE].var(axis=1), _PAUSE)
    return longest // 2 + int(power[longest // 2 : longest].argmin())


def pieces(frames: np.ndarray) -> Iterator[tuple[np.ndarray, slice]]:
    """Each with its context, and which of those frames are its own."""
    first = 0
    while first < len(frames):
        length, lead = quiet_cut(frames[first:], _PIECE), min(first, _CONTEXT)
        yield frames[first - lead : first + length + _CONTEXT], slice(lead, lead + length)
        first += length
