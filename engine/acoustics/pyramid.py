"""The lowest and highest sample of every stretch of a recording, at lengths that double."""

import numpy as np

BLOCK = 64  # samples in the shortest stretch


class Pyramid:
    """Filled from the start by one thread, while others read the part that is done."""

    def __init__(self, length: int) -> None:
        sizes = [-(-length // BLOCK)]
        while sizes[-1] > 1:
            sizes.append(-(-sizes[-1] // 2))
        # Row 0 holds the lowest sample negated, so that one maximum serves both rows.
        self._levels = [np.zeros((2, size + size % 2), np.float32) for size in sizes]

    def put(self, first: int, samples: np.ndarray) -> None:
        """Take in the samples from `first`, a multiple of BLOCK."""
        cuts = np.arange(0, len(samples), BLOCK)
        low, high = first // BLOCK, first // BLOCK + len(cuts)
        self._levels[0][:, low:high] = -np.minimum.reduceat(samples, cuts), np.maximum.reduceat(samples, cuts)
        for finer, level in zip(self._levels, self._levels[1:], strict=False):
            low, high = low // 2, -(-high // 2)
            level[:, low:high] = np.maximum(
                finer[:, 2 * low : 2 * high : 2], finer[:, 2 * low + 1 : 2 * high : 2]
            )

    def _cut(self, edges: np.ndarray) -> tuple[int, np.ndarray]:
        """A level with 4 to 8 stretches between edges, or the finest, and the edges in its stretches."""
        span = (edges[1] - edges[0]) / BLOCK
        depth = min(len(self._levels) - 1, max(0, int(np.log2(span / 4))))
        return depth, (edges // (BLOCK << depth)).astype(int).clip(0, self._levels[depth].shape[1] - 1)

    def extremes(self, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and highest sample between evenly spaced edges, which count samples."""
        depth, cuts = self._cut(edges)
        low, high = np.maximum.reduceat(
            self._levels[depth][:, cuts[0] : cuts[-1] + 1], cuts[:-1] - cuts[0], 1
        )
        return -low, high

    def loudest(self, edges: np.ndarray) -> np.ndarray:
        """Where the sound swings most between evenly spaced edges, in samples."""
        depth, cuts = self._cut(edges)
        choices = cuts[:-1, None] + np.arange(max(1, np.diff(cuts).max()))
        choices = np.minimum(choices, np.maximum(cuts[:-1], cuts[1:] - 1)[:, None])
        low, high = self._levels[depth]
        at = choices[np.arange(len(choices)), (low[choices] + high[choices]).argmax(1)]
        for low, high in reversed(self._levels[:depth]):
            at = np.minimum(2 * at, len(low) - 2)
            at += low[at + 1] + high[at + 1] > low[at] + high[at]
        return (at + 0.5) * BLOCK
