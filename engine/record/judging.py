"""An item as its tiers hold it, completed with what follows from its phones."""

from collections.abc import Iterable
from dataclasses import replace

from aphascope.engine.document.item import PHONE_ERRORS, Error, Item
from aphascope.engine.document.settings import Settings
from aphascope.engine.document.tiers import Interval
from aphascope.engine.naming.judge import judge
from aphascope.engine.phonology.inventory import parse_phones
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.problems import Problem
from aphascope.engine.record.trials import Trial


def spread(phones: tuple[str, ...], start: float, end: float) -> list[Interval]:
    """Phones of equal length that fill a stretch."""
    times = [start + (end - start) * index / len(phones) for index in range(len(phones))]
    return [Interval(*timed) for timed in zip(times, [*times[1:], end], phones, strict=False)]


def readable_phones(marks: Iterable[Interval]) -> list[Interval]:
    """Labels typed in Praat or written by an aligner, as ARPAbet. Silences and remarks are left out."""
    phones = []
    for mark in marks:
        try:
            phones += spread(parse_phones(mark.label), mark.start, mark.end)
        except Problem:
            continue
    return phones


def from_phones(item: Item, lexicon: Lexicon, settings: Settings) -> Item:
    """The words and errors that an item's phones imply, whatever its other tiers say."""
    return judge(item.target, readable_phones(item.phones), item.start, item.end, lexicon, settings)


def judged(trial: Trial, lexicon: Lexicon, settings: Settings) -> Item:
    """The trial's item with its attempt, its pronunciation and each error's place in the target.

    The error tiers have the last word, unless a person changed the phones elsewhere and left the errors as
    the machine wrote them.
    """
    item = trial.item
    if trial.status == "new":
        return item
    implied = from_phones(item, lexicon, settings)
    errors = [_placed(error, implied.errors) for error in item.errors]
    if trial.stale:
        errors = [error for error in errors if error.kind not in PHONE_ERRORS]
        errors += [error for error in implied.errors if error.kind in PHONE_ERRORS]
        if item.target and not trial.paraphasia:
            item = replace(item, correct=implied.correct, p_correct=float(bool(implied.correct)))
    if item.correct and implied.attempt is None and not trial.paraphasia:  # fillers alone are no response
        item = replace(item, correct=False, p_correct=0.0)
    errors.sort(key=lambda error: error.start)
    return replace(item, errors=tuple(errors), attempt=implied.attempt, expected=implied.expected)


def _placed(error: Error, implied: Iterable[Error]) -> Error:
    alike = [e for e in implied if (e.kind, e.expected, e.said) == (error.kind, error.expected, error.said)]
    if not alike:
        return error
    nearest = min(alike, key=lambda other: abs(other.start - error.start))
    return replace(error, word=nearest.word, position=nearest.position)
