"""What an annotator does to a tier. None of these leaves a gap, an overlap or an interval of no length."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from aphascope.engine.document.document import Document, without_gaps
from aphascope.engine.document.edits import SetDetails, SetTracks, Splice
from aphascope.engine.document.tiers import Interval

SHORTEST = 0.001  # seconds: no gesture makes a labelled interval shorter, or brings two points closer


def _splice(document: Document, key: str, indexes: range, new: Iterable[Interval]) -> None:
    old, new = tuple(document[key].intervals[indexes.start : indexes.stop]), tuple(new)
    if old != new:
        document.apply(Splice(key, indexes.start, old, new))


def overwrite(document: Document, key: str, start: float, end: float, marks: Sequence[Interval] = ()) -> None:
    """Make `marks` all that this stretch holds. An interval that reaches outside it keeps its outer part."""
    track = document[key]
    found = track.overlapping(start, end)
    if track.points:
        _splice(document, key, found, marks)
        return
    if end <= start or not found:
        return
    first, last = found.start, found.stop - 1
    if first > 0 and track.intervals[first].start == start and not track.intervals[first - 1].label:
        first -= 1
    if last + 1 < len(track.intervals) and track.intervals[last].end == end:
        last += not track.intervals[last + 1].label
    before, after = track.intervals[first], track.intervals[last]
    head = [before._replace(end=start)] if before.label and before.start < start else []
    tail = [after._replace(start=end)] if after.label and after.end > end else []
    new = without_gaps([*head, *marks, *tail], before.start, after.end)
    _splice(document, key, range(first, last + 1), new)


def place(document: Document, key: str, mark: Interval) -> None:
    """Add an interval over whatever was there, or a point."""
    if document[key].points:
        found = document[key].overlapping(mark.start - SHORTEST / 2, mark.start + SHORTEST / 2)
        _splice(document, key, found, [mark._replace(end=mark.start)])
    else:
        start, end = max(mark.start, document.start), min(mark.end, document.end)
        overwrite(document, key, start, end, [Interval(start, end, mark.label)])


def remove(document: Document, key: str, mark: Interval) -> None:
    """Delete a point, or make an interval part of the unlabelled time around it."""
    track = document[key]
    if not track.points:
        overwrite(document, key, mark.start, mark.end)
    elif (index := track.index_at(mark.start)) is not None:
        _splice(document, key, range(index, index + 1), ())


def relabel(document: Document, key: str, index: int, label: str) -> None:
    _splice(document, key, range(index, index + 1), [document[key].intervals[index]._replace(label=label)])


def split(document: Document, key: str, time: float) -> None:
    """Add a boundary. The label stays on its left, as in Praat."""
    index = document[key].index_at(time)
    if index is not None:
        whole = document[key].intervals[index]
        if whole.start + SHORTEST <= time <= whole.end - SHORTEST:
            _splice(
                document, key, range(index, index + 1), [whole._replace(end=time), Interval(time, whole.end)]
            )


def join(document: Document, key: str, index: int, label: str | None = None) -> None:
    """Remove the boundary at the start of an interval. Both labels are kept unless `label` is given."""
    if 0 < index < len(document[key].intervals):
        left, right = document[key].intervals[index - 1 : index + 1]
        label = " ".join(filter(None, (left.label, right.label))) if label is None else label
        _splice(document, key, range(index - 1, index + 1), [Interval(left.start, right.end, label)])


def shift(document: Document, key: str, index: int, start: float | None, end: float | None) -> Interval:
    """Move an interval's start, its end or both, or a point, as far as its neighbours allow."""
    track = document[key]
    old = track.intervals[index]
    before = track.intervals[index - 1] if index else None
    after = track.intervals[index + 1] if index + 1 < len(track.intervals) else None
    low = min(before.start + _room(before, track.points), old.start) if before else document.start
    high = max(after.end - _room(after, track.points), old.end) if after else document.end
    if start is not None and (end is not None or track.points):
        length = old.end - old.start
        start = max(min(start, high - length), low)
        end = start if track.points else min(start + length, high)
    elif start is not None:
        start, end = max(min(start, max(old.end - SHORTEST, old.start)), low), old.end
    else:
        start = old.start
        end = min(max(old.end if end is None else end, min(old.start + SHORTEST, old.end)), high)
    new = Interval(start, end, old.label)
    if track.points:
        _splice(document, key, range(index, index + 1), [new])
        return new
    head = (before or Interval(document.start, start))._replace(end=start)
    tail = (after or Interval(end, document.end))._replace(start=end)
    around = range(index - bool(before), index + 1 + bool(after))
    _splice(document, key, around, [part for part in (head, new, tail) if part.end > part.start])
    return new


def _room(neighbour: Interval, point: bool) -> float:
    """An unlabelled interval may be squeezed out; anything else keeps a little room."""
    return SHORTEST if point or neighbour.label else 0.0


def set_details(document: Document, **changes: Any) -> None:
    new = replace(document.details, **changes)
    if new != document.details:
        document.apply(SetDetails(document.details, new))


def add_tier(document: Document, name: str, points: bool) -> str:
    """Add a tier of the user's own, and return its key."""
    taken = {track.key for track in document.tracks}
    key = next(f"#{number}" for number in count() if f"#{number}" not in taken)
    document.apply(SetTracks(document.tracks, (*document.tracks, document.new_track(key, name, points))))
    return key


def rename_tier(document: Document, key: str, name: str) -> None:
    renamed = replace(document[key], name=name, intervals=list(document[key].intervals))
    document.apply(SetTracks(document.tracks, tuple(renamed if t.key == key else t for t in document.tracks)))


def remove_tier(document: Document, key: str) -> None:
    document.apply(SetTracks(document.tracks, tuple(track for track in document.tracks if track.key != key)))
