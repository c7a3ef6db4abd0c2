from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aphascope.engine.screening.lattice import Lattice, best_cuts

SLOTS = 5
spans = st.lists(st.tuples(st.integers(0, SLOTS - 1), st.integers(1, 3)), max_size=9).map(
    lambda own: np.array(sorted([(0, 2), (2, SLOTS), *((a, min(a + n, SLOTS)) for a, n in own)])).T
)


def paths(first, last, slot=0):
    if slot == SLOTS:
        return [[]]
    return [[arc, *rest] for arc in np.flatnonzero(first == slot) for rest in paths(first, last, last[arc])]


@given(spans, st.integers(0, 99), st.booleans())
def test_each_arc_s_share_is_that_of_the_paths_through_it(arcs, seed, paired):
    rng, count = np.random.default_rng(seed), arcs.shape[1]
    scores, pairs = rng.normal(-300, 3, count), rng.normal(0, 1, (count + 1, count)) * paired
    pairing = (lambda before, after, slot: np.exp(pairs[before[:, None], after])) if paired else None
    (total,), (shares,) = Lattice(*arcs, pairing).weigh(scores[None])
    every = paths(*arcs)
    odds = np.array(
        [scores[path].sum() + sum(pairs[pair] for pair in pairwise([-1, *path])) for path in every]
    )
    assert total == pytest.approx(np.logaddexp.reduce(odds))
    through = [np.exp(odds - total)[[arc in path for path in every]].sum() for arc in range(count)]
    assert np.exp(shares) == pytest.approx(through, abs=1e-9)


@given(spans, st.integers(0, 99))
def test_the_best_cuts_are_the_best_of_all(arcs, seed):
    worth = np.random.default_rng(seed).random(arcs.shape[1])
    assert best_cuts(*arcs, worth) == max(paths(*arcs), key=lambda path: worth[path].sum())
