"""Arcs laid end to end: how likely each is to lie on the true path, over all paths (forward-backward)."""

from collections.abc import Callable

import numpy as np

# From the arcs that arrive at a slot and those that leave it, to the odds of each pair. Arc -1 is the start.
Pairing = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
_NEVER = -1e9


class Lattice:
    """The arcs must be in order of `first`, and some path must lead from slot 0 to the end."""

    def __init__(self, first: np.ndarray, last: np.ndarray, pairing: Pairing | None = None) -> None:
        count, by_end = int(last.max()), np.argsort(last, kind="stable")
        leaving = np.searchsorted(first, np.arange(count + 1))
        arriving = np.split(by_end, np.searchsorted(last[by_end], np.arange(1, count + 1)))
        arriving[0], self._final = np.array([-1]), arriving.pop()
        self._joints = [
            (before, after, pairing(before, np.r_[after], slot) if pairing else None)
            for slot, before in enumerate(arriving)
            if len(before) and (after := slice(*leaving[slot : slot + 2])).stop > after.start
        ]

    def weigh(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row of [rows, arcs] log-odds: the log of all paths' odds, and of each arc's share of them."""
        scores = np.pad(scores.astype(np.float64), ((0, 0), (0, 1)))
        forward, backward = np.full((2, *scores.shape), _NEVER)
        forward[:, -1] = backward[:, self._final] = 0
        for before, after, odds in self._joints:
            forward[:, after] = scores[:, after] + _through(forward[:, before], odds)
        for before, after, odds in reversed(self._joints):
            backward[:, before] = _through(
                backward[:, after] + scores[:, after], None if odds is None else odds.T
            )
        return backward[:, -1], (forward + backward - backward[:, -1:])[:, :-1]


def _through(scores: np.ndarray, odds: np.ndarray | None) -> np.ndarray:
    top = scores.max(axis=1, keepdims=True)
    shares = np.exp(scores - top)
    return top + np.log(shares.sum(axis=1, keepdims=True) if odds is None else shares @ odds)


def best_cuts(first: np.ndarray, last: np.ndarray, worth: np.ndarray) -> list[int]:
    """The run of these spans, in order of `first`, from slot 0 to the end whose worth adds up to most."""
    totals, chosen = {0: 0.0}, {}
    for span, (begin, end, own) in enumerate(zip(first.tolist(), last.tolist(), worth.tolist(), strict=True)):
        if begin in totals and totals[begin] + own > totals.get(end, -np.inf):
            totals[end], chosen[end] = totals[begin] + own, span
    path = [chosen[max(chosen)]]
    while first[path[-1]]:
        path.append(chosen[first[path[-1]]])
    return path[::-1]
