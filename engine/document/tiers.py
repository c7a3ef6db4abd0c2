"""Tiers of labelled times, in seconds."""

from dataclasses import dataclass
from typing import NamedTuple


class Interval(NamedTuple):
    """A labelled stretch. On a point tier, `start` equals `end`."""

    start: float
    end: float
    label: str = ""


@dataclass(frozen=True)
class Tier:
    """Intervals or points in order of time, none overlapping."""

    name: str
    intervals: tuple[Interval, ...] = ()
    points: bool = False


@dataclass(frozen=True)
class Grid:
    """The tiers of one recording, as a file holds them. Names may repeat."""

    start: float
    end: float
    tiers: tuple[Tier, ...] = ()
