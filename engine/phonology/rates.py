"""Feature error rate (FER) and phoneme error rate (PER), of one pair of transcripts or of many."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from aphascope.engine.phonology.alignment import Step, align, distance, phoneme_edits
from aphascope.engine.phonology.features import FEATURES
from aphascope.engine.phonology.variants import Phones
from aphascope.engine.problems import Problem

MAX_PHONEMES = 2000  # in one transcript: alignment grows with the product of the two lengths


class Rates(NamedTuple):
    """A rate is None where something was heard against an empty reference."""

    feature_distance: float
    phoneme_edits: int
    reference_length: int

    @property
    def fer(self) -> float | None:
        return _share(self.feature_distance, len(FEATURES) * self.reference_length)

    @property
    def per(self) -> float | None:
        return _share(self.phoneme_edits, self.reference_length)


@dataclass
class Comparison:
    """What was heard, against a reference that is given word by word."""

    words: tuple[Phones, ...]
    heard: Phones

    def __post_init__(self) -> None:
        self.reference: Phones = tuple(chain.from_iterable(self.words))
        check_length(max(self.reference, self.heard, key=len))

    @cached_property
    def steps(self) -> list[Step]:
        return align(self.reference, self.heard)

    @cached_property
    def rates(self) -> Rates:
        """PER counts the fewest edits, which may be fewer than the steps that change the fewest features."""
        if self.reference == self.heard:
            return Rates(0.0, 0, len(self.reference))
        cost = (
            sum(s.cost for s in self.steps) if "steps" in vars(self) else distance(self.reference, self.heard)
        )
        return Rates(cost, phoneme_edits(self.reference, self.heard), len(self.reference))


def check_length(phones: Sequence[str]) -> None:
    if len(phones) > MAX_PHONEMES:
        raise Problem(f"a transcript is longer than the limit of {MAX_PHONEMES:,} phonemes")


def total(comparisons: Iterable[Comparison]) -> Rates:
    """The pooled rates: all errors over all reference phonemes, so a long utterance weighs more."""
    rates: Sequence[Rates] = [comparison.rates for comparison in comparisons]
    return Rates(
        sum((one.feature_distance for one in rates), 0.0),
        sum(one.phoneme_edits for one in rates),
        sum(one.reference_length for one in rates),
    )


def percent(rate: float | None) -> str:
    """A rate for people to read."""
    return "n/a" if rate is None else f"{rate:.1%}"


def _share(errors: float, size: int) -> float | None:
    return errors / size if size else None if errors else 0.0
