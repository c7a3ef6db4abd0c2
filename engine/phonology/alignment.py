"""The alignment of two transcripts that changes the fewest features."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from aphascope.engine.phonology.features import VALUES, edit_cost


class Step(NamedTuple):
    """One column of an alignment.

    The side that has no phoneme has None for it, and as its index that of the phoneme that comes next,
    which is the transcript's length at its end.
    """

    kind: Literal["same", "sub", "ins", "del"]
    expected: str | None
    said: str | None
    reference_index: int
    heard_index: int
    cost: float


def align(reference: Sequence[str], heard: Sequence[str]) -> list[Step]:
    """The cheapest steps from `reference` to `heard`, both in ARPAbet without stress."""
    table = _cost_table(reference, heard)
    steps = []
    i, j = len(reference), len(heard)
    while i or j:
        expected, said = reference[i - 1] if i else None, heard[j - 1] if j else None
        if i and j and table[i][j] == table[i - 1][j - 1] + edit_cost(expected, said):
            i, j = i - 1, j - 1
            steps.append(
                Step("same" if expected == said else "sub", expected, said, i, j, edit_cost(expected, said))
            )
        elif i and table[i][j] == table[i - 1][j] + edit_cost(expected, None):
            i -= 1
            steps.append(Step("del", expected, None, i, j, edit_cost(expected, None)))
        else:
            j -= 1
            steps.append(Step("ins", None, said, i, j, edit_cost(None, said)))
    return steps[::-1]


def distance(reference: Sequence[str], heard: Sequence[str]) -> float:
    """The total cost of `align(reference, heard)`."""
    return _cost_table(reference, heard)[-1][-1]


def phoneme_edits(reference: Sequence[str], heard: Sequence[str]) -> int:
    """The fewest phonemes to replace, add or drop, by the bit-parallel method of Myers (1999)."""
    places: dict[str, int] = {}
    for index, phone in enumerate(reference):
        places[phone] = places.get(phone, 0) | 1 << index
    rising = mask = (1 << len(reference)) - 1
    falling = 0
    for phone in heard:
        matches = places.get(phone, 0)
        level = ((matches & rising) + rising ^ rising) | matches | falling
        up = (falling | ~(level | rising)) << 1 | 1
        rising, falling = ((rising & level) << 1 | ~(level | up)) & mask, level & up & mask
    return len(heard) + rising.bit_count() - falling.bit_count()


@cache
def _costs_from(expected: str | None) -> dict[str, float]:
    return {said: edit_cost(expected, said) for said in VALUES}


def _cost_table(reference: Sequence[str], heard: Sequence[str]) -> list[list[float]]:
    """Costs between all prefixes. They are multiples of a quarter, so sums compare exactly."""
    gap = _costs_from(None)
    row = [0.0]
    for said in heard:
        row.append(row[-1] + gap[said])
    table = [row]
    for expected in reference:
        above, replace, drop = row, _costs_from(expected), gap[expected]
        best = above[0] + drop
        row = [best]
        for said, diagonal, up in zip(heard, above, above[1:], strict=False):
            best += gap[said]
            if (cost := diagonal + replace[said]) < best:
                best = cost
            if (cost := up + drop) < best:
                best = cost
            row.append(best)
        table.append(row)
    return table
