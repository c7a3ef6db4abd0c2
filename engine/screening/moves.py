"""The steps by which a word's sounds are matched with the phones heard: what each costs, and what sort it is."""

from functools import cache
from typing import NamedTuple

import numpy as np

from aphascope.engine.models.evidence import INDEX, SYMBOLS
from aphascope.engine.phonology.features import edit_cost
from aphascope.engine.phonology.inventory import VOWELS
from aphascope.engine.screening.head import STRONG, WEAK
from aphascope.engine.screening.slots import Slots
from aphascope.engine.screening.vocabulary import SOUNDS, SYMBOL_OF

# What is summed over a word's moves. `cost` guides the search, and `doubt` is the recogniser's own share of it.
TALLIES = (
    *("cost", "doubt", "far", "by_frames", "stress", "replaced", "added", "dropped", "shared", "doubled"),
    *("distance", "near", "loose", "weak", "strong", "t_or_d", "glide", "seconds", "at_start", "at_end"),
    "swapped",
)
_TRUST = 0.8  # in the recogniser, whose scores are too sure
_WRONG, _PER_FEATURE = 5.5, 0.3  # the cost of saying one sound for another
_ADDED, _DROPPED = 7.0, 6.0
_SHARED = 3.0  # of one sound that ends a word and begins the next
_LOOSE = 1.5  # the most that a change costs which healthy speakers make all the time
_SURE = 5.0  # nats of doubt, beyond which they count as `far`

_MEANT = [sound.rstrip("0") for sound in SOUNDS]
_WEAK = np.array([sound.endswith("0") for sound in SOUNDS])
_STRONG = np.isin(SOUNDS, list(VOWELS))
_GLIDES = ["L", "R", "W", "Y", "HH"]


class Moves(NamedTuple):
    """The last axis of each is `TALLIES`."""

    matched: np.ndarray  # [slots, SOUNDS]: a word's sound came out as this phone
    added: np.ndarray  # [slots]: this phone is no sound of the word
    dropped: np.ndarray  # [slots + 1, SOUNDS]: a word's sound went unheard just before this phone


def moves_of(slots: Slots) -> Moves:
    symbols, labels = slots.symbols, np.array(slots.labels)
    costs, distances = _confusions()
    weak, vowel = slots.hints[:, WEAK], np.isin(labels, list(VOWELS))
    seconds = np.array([end - start for start, end, _ in slots.phones]).clip(max=0.3)
    changed, loose = symbols[:, None] != SYMBOL_OF, costs[symbols] <= _LOOSE
    stress = -(weak[:, None] * _WEAK + slots.hints[:, STRONG, None] * _STRONG) * vowel[:, None]
    matched = _table(
        changed & ~loose,
        slots.instead[:, SYMBOL_OF],
        cost=-np.log(np.exp(-_TRUST * slots.instead) @ np.exp(-costs)),
        stress=stress.clip(max=5),
        loose=changed & loose,
        only_changed={
            "replaced": 1,
            "by_frames": slots.by_frames[:, SYMBOL_OF],
            "distance": distances[symbols],
            "near": distances[symbols] <= 1.25,
            "weak": _WEAK,
            "strong": _STRONG,
            "t_or_d": np.isin(labels, ["T", "D"])[:, None] & np.isin(_MEANT, ["T", "D"]),
            "seconds": seconds[:, None],
        },
    )
    added = _table(
        np.ones(len(symbols), bool),
        slots.instead[:, 0],
        cost=np.minimum(_TRUST * slots.instead[:, 0], _ADDED),
        only_changed={
            "added": 1,
            "doubled": np.r_[False, symbols[1:] == symbols[:-1]],
            "weak": vowel * np.exp(weak),
            "strong": vowel * (1 - np.exp(weak)),
            "t_or_d": np.isin(labels, ["T", "D"]),
            "glide": np.isin(labels, _GLIDES),
            "seconds": seconds,
        },
    )
    beside = (np.r_[0, symbols][:, None] == SYMBOL_OF) | (np.r_[symbols, 0][:, None] == SYMBOL_OF)
    dropped = _table(
        ~beside,
        slots.missed[:, SYMBOL_OF] * ~beside,
        cost=np.where(beside, _SHARED, np.minimum(_TRUST * slots.missed[:, SYMBOL_OF], _DROPPED)),
        shared=beside,
        only_changed={
            "dropped": 1,
            "weak": _WEAK,
            "strong": _STRONG,
            "t_or_d": np.isin(_MEANT, ["T", "D"]),
            "glide": np.isin(_MEANT, _GLIDES),
        },
    )
    return Moves(matched, added, dropped)


def _table(
    changed: np.ndarray, doubt: np.ndarray, only_changed: dict[str, np.ndarray | int], **always: np.ndarray
) -> np.ndarray:
    table = np.zeros((*changed.shape, len(TALLIES)), np.float32)
    counted = only_changed | {"doubt": doubt, "far": (doubt - _SURE).clip(0), "at_start": 1, "at_end": 1}
    for name, values in ({name: values * changed for name, values in counted.items()} | always).items():
        table[..., TALLIES.index(name)] = values
    return table


@cache
def _confusions() -> tuple[np.ndarray, np.ndarray]:
    """[SYMBOLS, SOUNDS]: the cost that a sound comes out as a phone, by slip, accent or paraphasia; and how many
    features part the two."""
    costs, distances = np.full((2, len(SYMBOLS), len(SOUNDS)), 30.0)
    for said in SYMBOLS[1:]:
        for column, meant in enumerate(_MEANT[1:], 1):
            distances[INDEX[said], column] = distance = edit_cost(meant, said)
            cost = _WRONG + _PER_FEATURE * distance + 3 * ((meant in VOWELS) != (said in VOWELS))
            if _WEAK[column] and said in VOWELS:
                cost = _LOOSE if said in ("AH", "IH") else 4.5
            if {meant, said} == {"AA", "AO"}:
                cost = 1.0
            if (meant, said) == ("T", "D"):
                cost = 4.0
            costs[INDEX[said], column] = 0.0 if meant == said else cost
    return costs, distances
