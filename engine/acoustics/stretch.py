"""Changing speed with the pitch kept, by waveform-similarity overlap-add (Verhelst and Roelands, 1993)."""

from collections.abc import Callable, Iterator

import numpy as np

_HOP = 0.015  # seconds between pieces, each twice as long
_REACH = 0.008  # how far a piece may move to fit the one before: half the period of a very low voice
_PIECES = 16  # in each block


def stretch(samples: np.ndarray, rate: int, speed: float) -> np.ndarray:
    """The same sound, 1 / `speed` times as long."""
    blocks = stretched_blocks(lambda first, last: samples[first:last], len(samples), rate, speed)
    return np.concatenate([np.zeros(0, np.float32), *blocks])


def stretched_blocks(
    read: Callable[[int, int], np.ndarray], length: int, rate: int, speed: float
) -> Iterator[np.ndarray]:
    """`stretch` in consecutive blocks, of `length` samples that `read(first, last)` fetches as needed."""
    if speed == 1:
        yield from (read(first, min(length, first + rate)) for first in range(0, length, rate))
        return
    hop, reach, total = round(_HOP * rate), round(_REACH * rate), round(length / speed)
    rise = (np.sin(np.pi / 2 * (np.arange(hop) + 0.5) / hop) ** 2).astype(np.float32)
    tail = None  # what would naturally follow the piece before
    for done in range(0, total, _PIECES * hop):
        places = [round(at * speed) for at in range(done, min(total, done + _PIECES * hop), hop)]
        first, last = places[0] - reach, places[-1] + reach + 2 * hop
        source = np.zeros(last - first, np.float32)
        part = read(max(0, first), min(length, last))
        source[max(0, -first) :][: len(part)] = part
        block = []
        for place in places:
            near = source[place - reach - first : place + reach + 2 * hop - first]
            if tail is None:
                tail = near[reach : reach + hop]
            at = _best_fit(near[:-hop], tail)
            block.append(tail + (near[at : at + hop] - tail) * rise)
            tail = near[at + hop : at + 2 * hop]
        yield np.concatenate(block)[: total - done]


def _best_fit(near: np.ndarray, wanted: np.ndarray) -> int:
    """Where in `near` the shape is most like `wanted`; the middle when nothing is."""
    running = np.concatenate([[0], np.cumsum(np.square(near, dtype=float))])
    energy = running[len(wanted) :] - running[: -len(wanted)]
    likeness = np.correlate(near, wanted) / np.sqrt(energy + 1e-6 * running[-1] + 1e-30)
    return int(likeness.argmax()) if likeness.max() > 0 else len(likeness) // 2
