"""Where a speaker's errors fall: by phoneme, by kind of sound, by feature and by position in the word."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from aphascope.engine.phonology.alignment import Step
from aphascope.engine.phonology.articulation import describe, traits
from aphascope.engine.phonology.features import FEATURES, VALUES, changes, signed
from aphascope.engine.phonology.inventory import VOWELS, to_ipa
from aphascope.engine.phonology.rates import Comparison

POSITIONS = ("initial", "medial", "final")
GROUPINGS = ("phoneme", "place", "manner", "voicing", "vowel height", "vowel backness", "feature")
_TRAITS = {"vowel height": "height", "vowel backness": "backness"}

Edit = tuple[str | None, str | None]  # expected and said; None where a phoneme was added or omitted


@dataclass
class Tally:
    """How often one kind of sound was aimed at, and how often it came out wrong, at each position."""

    name: str
    chances: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)  # what it became

    def count(self, position: str, outcome: str | None, times: int) -> None:
        self.chances[position] += times
        if outcome:
            self.errors[position] += times
            self.outcomes[outcome] += times


class Profile:
    """The steps of many comparisons, counted. `naming` leaves out those far from their target."""

    def __init__(self, comparisons: Sequence[Comparison], naming: bool = False) -> None:
        counted = [one for one in comparisons if not naming or _aimed_at_target(one)]
        self.left_out = len(comparisons) - len(counted)
        self._counts = Counter(
            (step.expected, step.said, position) for one in counted for step, position in _placed(one)
        )

    def confusions(self) -> Counter[Edit]:
        """How often each phoneme was heard as each other, itself included."""
        counts: Counter[Edit] = Counter()
        for (expected, said, _), times in self._counts.items():
            counts[expected, said] += times
        return counts

    def overall(self) -> Tally:
        """Every reference phoneme, wrong if it was replaced or omitted."""
        tally = Tally("all sounds")
        for (expected, said, position), times in self._counts.items():
            if expected:
                kind = "vowel" if expected in VOWELS else "consonant"
                outcome = describe(expected, said) if said else f"{kind} omitted"
                tally.count(position, outcome, times)
        return tally

    def by(self, grouping: str) -> list[Tally]:
        """Tallies for one of `GROUPINGS`, most errors first.

        A sound is wrong in a grouping when it was omitted or lost what the grouping is about: /k/ said as /g/
        is an error of voicing, and none of place.
        """
        tallies: dict[str, Tally] = {}
        for (expected, said, position), times in self._counts.items():
            for name, outcome in _outcomes(grouping, expected, said) if expected else ():
                tallies.setdefault(name, Tally(name)).count(position, outcome, times)
        return sorted(tallies.values(), key=lambda tally: (-tally.errors.total(), tally.name))

    def additions(self) -> Counter[str]:
        """Phonemes added, by position."""
        counts: Counter[str] = Counter()
        for (expected, _, position), times in self._counts.items():
            counts[position] += 0 if expected else times
        return counts


def _aimed_at_target(comparison: Comparison) -> bool:
    """Whether a third of the phonemes are right. "sofa" for "bench" says nothing of a speaker's sounds."""
    return 3 * sum(step.kind == "same" for step in comparison.steps) >= len(comparison.reference)


def _outcomes(grouping: str, expected: str, said: str | None) -> Iterator[tuple[str, str | None]]:
    """The groups that `expected` belongs to, each with what went wrong for it or None."""
    if grouping == "phoneme":
        outcome = None if said == expected else f"/{to_ipa([said])}/" if said else "omitted"
        yield f"/{to_ipa([expected])}/ {expected}", outcome
    elif grouping == "feature":
        changed = {
            c.feature: signed(c.feature, c.said) if said else "omitted" for c in changes(expected, said)
        }
        for feature, value in zip(FEATURES, VALUES[expected], strict=True):
            if value != "0":
                yield f"[{signed(feature, value)}]", changed.get(feature)
    elif (trait := _TRAITS.get(grouping, grouping)) in traits(expected):
        value = traits(expected)[trait]
        became = traits(said).get(trait, "vowel" if said in VOWELS else "consonant") if said else "omitted"
        yield value, None if became == value else became


def _placed(comparison: Comparison) -> Iterator[tuple[Step, str]]:
    """Each step with its position in its word. Initial and final cover a whole consonant cluster."""
    positions = [position for word in comparison.words for position in _positions(word)]
    starts = {sum(map(len, comparison.words[:count])) for count in range(len(comparison.words))}
    for step in comparison.steps:
        if step.expected:
            yield step, positions[step.reference_index]
        elif step.reference_index == len(positions):
            yield step, "final"
        else:
            yield step, "initial" if step.reference_index in starts else "medial"


def _positions(word: tuple[str, ...]) -> list[str]:
    vowels = [i for i, phone in enumerate(word) if phone in VOWELS] or [1]
    return [
        "initial" if i < max(vowels[0], 1) else "final" if i > vowels[-1] or i == len(word) - 1 else "medial"
        for i in range(len(word))
    ]
