from copy import deepcopy
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aphascope.engine.document import operations
from aphascope.engine.document.document import Document
from aphascope.engine.document.history import History
from aphascope.engine.document.item import Error
from aphascope.engine.document.labels import error_of, mark_of, tier_of
from aphascope.engine.document.tiers import Interval

TIMES = st.one_of(st.floats(-1, 11), st.integers(0, 10).map(float))
MOVES = st.tuples(
    st.sampled_from(
        ["place", "remove", "split", "join", "start", "end", "both", "relabel", "erase", "aq", "tier"]
    ),
    st.sampled_from(["words", "deletions"]),
    TIMES,
    TIMES,
)


def make(document, name, key, one, other):
    track = document[key]
    index, (start, end) = track.index_at(one), sorted(min(max(time, 0), 10) for time in (one, other))
    if name == "place":
        operations.place(document, key, Interval(start, end, "x"))
    elif name == "erase":
        operations.overwrite(document, key, start, end)
    elif name == "aq":
        operations.set_details(document, aq=start)
    elif name == "tier":
        operations.rename_tier(document, operations.add_tier(document, "own", track.points), "mine")
    elif index is None:
        return
    elif name == "remove":
        operations.remove(document, key, track.intervals[index])
    elif name == "relabel":
        operations.relabel(document, key, index, "y")
    elif name in ("start", "both") or track.points:
        operations.shift(document, key, index, other, other if name == "both" else None)
    elif name == "end":
        operations.shift(document, key, index, None, other)
    else:
        (operations.split(document, key, one) if name == "split" else operations.join(document, key, index))


@settings(max_examples=300)
@given(st.lists(MOVES, max_size=25))
def test_no_edit_breaks_a_tier_and_each_undoes_and_redoes(moves):
    document = Document(0, 10)
    history, states = History(document), [deepcopy(document)]
    for move in moves:
        with history.step("edit"):
            make(document, *move)
        states += [deepcopy(document)] * (len(history.done) + 1 - len(states))
        words, points = document["words"].intervals, document["deletions"].intervals
        assert (words[0].start, words[-1].end) == (0, 10)
        assert all(word.end > word.start for word in words)
        assert all(one.end == other.start for one, other in pairwise(words))
        assert all(0 <= point.start == point.end <= 10 for point in points)
        assert all(one.start < other.start for one, other in pairwise(points))
    for state in reversed(states):
        assert document == state
        history.undo()
    assert not history.modified
    for state in states:
        assert document == state
        history.redo()


def test_a_boundary_stops_short_of_a_labelled_neighbour_and_closes_an_empty_one():
    document = Document(0, 10)
    for mark in (Interval(1, 2, "a"), Interval(3, 4, "b"), Interval(4, 5, "c")):
        operations.place(document, "words", mark)
    operations.shift(document, "words", 1, None, 3.5)
    operations.shift(document, "words", 2, None, 9)
    assert document["words"].marks(0, 10) == [(1, 3, "a"), (3, 4.999, "b"), (4.999, 5, "c")]


def test_a_failed_step_changes_nothing():
    history = History(Document(0, 10))
    with pytest.raises(ZeroDivisionError), history.step("edit"):
        operations.split(history.document, "words", 5)
        raise ZeroDivisionError
    assert history.document == Document(0, 10) and not history.done


def test_a_run_is_one_step_but_never_across_a_save():
    history = History(Document(0, 10))
    for aq in (1, 2, 3, 4):
        with history.step("AQ", run="aq"):
            operations.set_details(history.document, aq=aq)
        if aq == 2:
            history.mark_saved()
    assert history.modified
    history.undo()
    assert history.document.details.aq == 2 and not history.modified


@pytest.mark.parametrize(
    ("error", "label"),
    [
        (Error("sub", 1, 2, "K", "D"), "sub K>D"),
        (Error("ins", 1, 2, None, "ER"), "ins ER"),
        (Error("dist", 1, 2, "S"), "dist S"),
        (Error("del", 1, 1, "S T"), "del S T"),
        (Error("pause", 1, 2), "pause"),
        (Error("gap", 1, 2), "gap"),
    ],
)
def test_errors_are_labelled_as_the_manual_says(error, label):
    assert mark_of(error).label == label
    assert error_of(tier_of(error.kind), mark_of(error)) == error


@given(st.text())
def test_any_label_counts_as_its_tiers_kind_of_error(label):
    kinds = [
        error_of(tier, Interval(1, 2, label)).kind for tier in ("pauses", "deletions", "boundary-errors")
    ]
    assert kinds == ["pause", "del", "gap"]
    assert error_of("mispronunciations", Interval(1, 2, label)).kind in ("sub", "ins", "dist")
