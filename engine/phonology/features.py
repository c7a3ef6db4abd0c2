"""The 24 distinctive features, after Hayes (2009), and what it costs to change one phoneme into another."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

# A diphthong's moving feature is "+-" or "-+", and counts as half of the value that it starts from.
_NUMBER = {"+": 1.0, "+-": 0.5, "0": 0.0, "-+": -0.5, "-": -1.0}
_HEADER, *_ROWS = [
    line.split("\t")
    for line in (files("aphascope.resources") / "phonology/features.tsv").read_text("utf-8").splitlines()
]
FEATURES: tuple[str, ...] = tuple(_HEADER[1:])
VALUES: dict[str, tuple[str, ...]] = {row[0]: tuple(row[1:]) for row in _ROWS}


class Change(NamedTuple):
    """A feature that differs. Its value is None on the side that has no phoneme."""

    feature: str
    expected: str | None
    said: str | None
    cost: float


@cache
def changes(expected: str | None, said: str | None) -> tuple[Change, ...]:
    """The features that differ. An insertion (no `expected`) or a deletion (no `said`) changes them all."""
    absent = (None,) * len(FEATURES)
    values = zip(
        FEATURES, VALUES[expected] if expected else absent, VALUES[said] if said else absent, strict=True
    )
    return tuple(Change(name, a, b, _value_cost(a, b)) for name, a, b in values if a != b)


@cache
def edit_cost(expected: str | None, said: str | None) -> float:
    """The cost of a substitution, an insertion (no `expected`) or a deletion (no `said`)."""
    return sum((change.cost for change in changes(expected, said)), 0.0)


def signed(feature: str, value: str | None) -> str:
    """A feature with its value, such as "−voice"."""
    return (value or "").replace("-", "−") + feature


def _value_cost(a: str | None, b: str | None) -> float:
    if a and b:
        return abs(_NUMBER[a] - _NUMBER[b]) / 2
    return 0.5 if "0" in (a, b) else 1.0
