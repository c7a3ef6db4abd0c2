"""One naming trial: what was said, and where it departs from the target."""

from dataclasses import dataclass
from typing import Literal

from aphascope.engine.document.tiers import Interval

ErrorKind = Literal["sub", "ins", "del", "dist", "pause", "gap"]
PHONE_ERRORS: tuple[ErrorKind, ...] = ("sub", "ins", "del", "dist")


@dataclass(frozen=True)
class Error:
    """A departure from a fluent, correct response. A deletion is a point: `start` equals `end`."""

    kind: ErrorKind
    start: float
    end: float
    expected: str | None = None  # ARPAbet; a deleted cluster is "S T"
    said: str | None = None
    word: int | None = None  # index in the target phrase
    position: int | None = None  # index in that word's pronunciation
    confidence: float = 1.0


@dataclass(frozen=True)
class Item:
    """A response judged against its target. With no target, nothing is scored."""

    target: str | None
    start: float
    end: float
    words: tuple[Interval, ...] = ()  # fillers, carrier words and every attempt
    phones: tuple[Interval, ...] = ()  # empty for no response
    errors: tuple[Error, ...] = ()
    attempt: Interval | None = None  # the stretch that was judged
    expected: tuple[tuple[str, ...], ...] = ()  # for each target word, the pronunciation judged against
    correct: bool | None = None
    p_correct: float | None = None
