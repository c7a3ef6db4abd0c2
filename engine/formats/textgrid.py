"""Praat's TextGrid files. All four layouts are read; the long text layout is written, in UTF-8."""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

from aphascope.engine.document.tiers import Grid, Interval, Tier
from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.formats.files import read_bytes, to_text
from aphascope.engine.formats.praat_values import BinaryValues, TextValues
from aphascope.engine.problems import Problem

MAX_BYTES = 100 * 10**6
SHORTEST = 1e-4  # seconds given to a label that has no room, because Praat would drop it or its neighbour
_ROUNDING = 1e-3  # an overlap up to this is another program's rounding
_SLIVER = 1e-9  # a gap up to this is arithmetic's

_Values = TextValues | BinaryValues
_Found = list[tuple[Interval, int]]  # each with its place in the file


def read_textgrid(path: Path | str) -> Grid:
    """The tiers of a file, with their empty intervals."""
    return parse_textgrid(read_bytes(Path(path), MAX_BYTES), path)


def parse_textgrid(data: bytes, name: Path | str) -> Grid:
    """The tiers in a file's bytes. `name` is for messages."""
    if data.startswith(BinaryValues.SIGNATURE):
        return _by_tier(BinaryValues(data, str(name)))
    values = TextValues(to_text(data), str(name))
    kind = values.text() if values.has_text() else ""
    if kind.startswith("Praat chronological TextGrid"):
        return _by_time(values)
    if kind.startswith("ooTextFile"):
        return _by_tier(values)
    raise Problem(f"{name}, line 1: not a TextGrid")


def _by_tier(values: _Values) -> Grid:
    if (kind := values.kind()) != "TextGrid":
        raise values.problem(f"a Praat {kind[:40]!r}, not a TextGrid")
    start, end = values.number(), values.number()
    declared = values.count() if values.flag() else 0
    tiers: list[Tier] = []
    # Other programs miscount, so whatever follows the declared number is read too.
    while len(tiers) < declared or values.has_text():
        name, points = _tier_head(values)
        size = values.count()
        found: _Found = []
        while len(found) < size or values.has_number():
            if values.has_text():
                raise values.problem(f"tier {name!r} holds {len(found)} of the {size} entries it declares", 1)
            found.append(_entry(values, points))
        tiers.append(_tier(values, name, points, found))
    return _grid(values, start, end, tiers)


def _by_time(values: TextValues) -> Grid:
    start, end = values.number(), values.number()
    heads = [_tier_head(values) for _ in range(values.count())]
    found: list[_Found] = [[] for _ in heads]
    while values.has_number():
        index = values.count() - 1
        if not 0 <= index < len(heads):
            raise values.problem(f"there is no tier {index + 1}")
        found[index].append(_entry(values, heads[index][1]))
    return _grid(values, start, end, [_tier(values, *head, f) for head, f in zip(heads, found, strict=True)])


def _tier_head(values: _Values) -> tuple[str, bool]:
    if (kind := values.kind()) not in ("IntervalTier", "TextTier"):
        raise values.problem(f"expected IntervalTier or TextTier, found {kind[:40]!r}")
    name, _, _ = values.text(), values.number(), values.number()
    return name, kind == "TextTier"


def _entry(values: _Values, points: bool) -> tuple[Interval, int]:
    start, place = values.number(), values.place
    end = start if points else values.number()
    if end < start:
        raise values.problem(f"an interval ends at {end:g} s, before its start at {start:g} s")
    return Interval(start, end, values.text()), place


def _tier(values: _Values, name: str, points: bool, found: _Found) -> Tier:
    found.sort(key=lambda entry: entry[0][:2])
    reached = -math.inf
    for (start, end, _), place in found:
        if start < reached - _ROUNDING:
            raise values.problem(
                f"in tier {name!r}, two intervals overlap at {start:g} s", place - values.place
            )
        reached = max(reached, end)
    return Tier(name, tuple(_spaced((interval for interval, _ in found), points)), points)


def _grid(values: _Values, start: float, end: float, tiers: list[Tier]) -> Grid:
    values.finish()
    return Grid(*_span(start, end, tiers), tuple(tiers))


def _span(start: float, end: float, tiers: list[Tier]) -> tuple[float, float]:
    filled = [tier.intervals for tier in tiers if tier.intervals]
    start = min([start, *(intervals[0].start for intervals in filled)])
    end = max([end, *(intervals[-1].end for intervals in filled)])
    return start, end if end > start else start + SHORTEST


def _spaced(intervals: Iterable[Interval], points: bool) -> Iterator[Interval]:
    """Sorted intervals with every label kept, none overlapping and none of zero length."""
    reached = -math.inf
    for interval in intervals:
        start, end, label = interval
        if points:
            reached = start if start > reached else reached + SHORTEST
            yield Interval(reached, reached, label)
        elif end > start >= reached:
            reached = end
            yield interval
        elif label or end > max(start, reached):
            start = max(start, reached)
            reached = end if end > start else start + SHORTEST
            yield Interval(start, reached, label)


def _filled(intervals: tuple[Interval, ...], start: float, end: float) -> list[Interval]:
    filled = []
    for interval in intervals:
        if interval.start - start > _SLIVER:
            filled.append(Interval(start, interval.start))
        elif interval.start != start:
            interval = interval._replace(start=start)
        filled.append(interval)
        start = interval.end
    if end - start > _SLIVER or not filled:
        return [*filled, Interval(start, end)]
    return [*filled[:-1], filled[-1]._replace(end=end)]


def format_textgrid(grid: Grid) -> str:
    """The text of a file in which every interval tier runs unbroken from the start to the end."""
    tiers = [
        Tier(tier.name, tuple(_spaced(sorted(tier.intervals, key=lambda i: i[:2]), tier.points)), tier.points)
        for tier in grid.tiers
    ] or [Tier("words")]  # Praat can't work on a TextGrid without a tier
    start, end = _span(grid.start, grid.end, tiers)
    xmin, xmax = f"xmin = {_number(start)} \n", f"xmax = {_number(end)} \n"
    parts = ['File type = "ooTextFile"\nObject class = "TextGrid"\n\n', xmin, xmax]
    parts.append(f"tiers? <exists> \nsize = {len(tiers)} \nitem []: \n")
    one, two, three = " " * 4, " " * 8, " " * 12
    for number, tier in enumerate(tiers, 1):
        kind = "TextTier" if tier.points else "IntervalTier"
        parts.append(f'{one}item [{number}]:\n{two}class = "{kind}" \n{two}name = {_quoted(tier.name)} \n')
        parts.append(f"{two}{xmin}{two}{xmax}")
        if tier.points:
            parts.append(f"{two}points: size = {len(tier.intervals)} \n")
            parts += (
                f"{two}points [{n}]:\n{three}number = {_number(time)} \n{three}mark = {_quoted(label)} \n"
                for n, (time, _, label) in enumerate(tier.intervals, 1)
            )
        else:
            intervals = _filled(tier.intervals, start, end)
            times = [_number(time) for time in (start, *(interval.end for interval in intervals))]
            parts.append(f"{two}intervals: size = {len(intervals)} \n")
            parts += (
                f"{two}intervals [{n}]:\n{three}xmin = {times[n - 1]} \n{three}xmax = {times[n]} \n"
                f"{three}text = {_quoted(interval.label)} \n"
                for n, interval in enumerate(intervals, 1)
            )
    return "".join(parts)


def write_textgrid(path: Path | str, grid: Grid) -> None:
    """Save the tiers, replacing the file in one step."""
    write_atomically(path, format_textgrid(grid).encode(errors="replace"))


def _number(value: float) -> str:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a time")
    text = repr(float(value) + 0.0)
    return format(Decimal(text), "f") if "e" in text else text.removesuffix(".0")  # some readers refuse 1e-05


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""').replace("\0", "") + '"'
