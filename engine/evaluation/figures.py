"""A measured figure with its 95% confidence interval."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


class Figure(NamedTuple):
    value: float
    low: float
    high: float
    size: int  # of the clips or words behind it


Figures = dict[str, Figure | None]  # None where the data can't give it


def rate(outcomes: Sequence[bool]) -> Figure | None:
    """With Wilson's interval."""
    if not outcomes:
        return None
    test = stats.binomtest(int(sum(outcomes)), len(outcomes))
    low, high = test.proportion_ci(method="wilson")
    return Figure(float(test.statistic), float(low), float(high), len(outcomes))


def resampled(rows: ArrayLike, statistic: Callable[[np.ndarray], float]) -> Figure | None:
    """A statistic of rows, one for each clip, with a percentile bootstrap over the clips."""
    table = np.asarray(rows, float)
    if not len(table):
        return None
    rng = np.random.default_rng(0)
    with np.errstate(all="ignore"):
        value = statistic(table)
        draws = np.array([statistic(table[rng.integers(len(table), size=len(table))]) for _ in range(1000)])
    if not np.isfinite(value):
        return None
    low, high = np.percentile(draws[np.isfinite(draws)], [2.5, 97.5])
    return Figure(float(value), float(low), float(high), len(table))


def mean(values: ArrayLike) -> Figure | None:
    return resampled(values, np.mean)


def ratio(pairs: ArrayLike) -> Figure | None:
    """The sum of the first column over the sum of the second."""
    return resampled(pairs, lambda rows: rows[:, 0].sum() / rows[:, 1].sum())
