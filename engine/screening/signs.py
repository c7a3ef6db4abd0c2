"""The signs that an arc is a word said well, a paraphasia of one, or no word. Each is about as large as 1."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from aphascope.engine.phonology.inventory import VOWELS
from aphascope.engine.screening.arcs import NOISE, UNKNOWN, Arcs
from aphascope.engine.screening.head import BEGINS, GOES_ON, KIND, STRONG
from aphascope.engine.screening.moves import TALLIES
from aphascope.engine.screening.slots import Slots
from aphascope.engine.screening.vocabulary import Vocabulary

PAUSE = 0.25  # seconds of silence after which the word before is little guide
_NONE = 24.0  # the cost of a word where there is none
_AROUND = 31  # slots that tell how clear the recording is
_IN_NATS = {"cost", "doubt", "far", "by_frames", "stress", "distance"}


def exact_costs(arcs: Arcs, vocabulary: Vocabulary) -> np.ndarray:
    """For each arc, the cost of the commonest word that has just the phones of its span; infinite for none."""
    changes = [TALLIES.index(name) for name in ("replaced", "added", "dropped", "shared", "loose")]
    exact = (arcs.entry >= 0) & ~arcs.tallies[:, changes].any(axis=1)
    return _least_in_span(arcs, np.where(exact, vocabulary.costs[vocabulary.word_of(arcs.entry)], np.inf))


def changed_shares(arcs: Arcs, vocabulary: Vocabulary) -> np.ndarray:
    """The share of each arc's phones that are replaced, added or dropped."""
    edits = arcs.tallies[:, [TALLIES.index(name) for name in ("replaced", "added", "dropped")]].sum(axis=1)
    return edits / np.maximum(arcs.last - arcs.first, _lengths_meant(arcs, vocabulary))


def parting_costs(slots: Slots, arcs: Arcs) -> np.ndarray:
    """By the recogniser's hints: that a word begins where the arc does, and nowhere within it."""
    begins, goes_on = slots.hints[:, BEGINS].clip(-6), slots.hints[:, GOES_ON].clip(-6)
    return -begins[arcs.first] - _sums(goes_on, arcs.first + 1, arcs.last)


def signs(slots: Slots, arcs: Arcs, exact: np.ndarray, vocabulary: Vocabulary) -> dict[str, np.ndarray]:
    first, last, known, hints = arcs.first, arcs.last, arcs.entry >= 0, slots.hints
    length, costs = last - first, vocabulary.costs[vocabulary.word_of(arcs.entry)]
    times = np.array([phone[:2] for phone in slots.phones])
    vowel = np.isin(slots.labels, list(VOWELS))
    doubt = np.log(np.exp(-slots.instead).sum(axis=1))
    margin = np.sort(slots.instead, axis=1)[:, 1]
    begins = np.r_[hints[:, BEGINS] - hints[:, GOES_ON], 8.0]
    paused = np.minimum(slots.silence / PAUSE, 1)
    changed = changed_shares(arcs, vocabulary)
    nearest = _least_in_span(arcs, np.where(known, arcs.cost, _NONE))
    likeliest = _least_in_span(arcs, np.where(known, arcs.cost + costs, 2 * _NONE))
    strangeness = vocabulary.strangeness(slots.symbols, first, last)
    tallies = {
        name: _soft(column) if name in _IN_NATS else column * (8 if name == "seconds" else 1)
        for name, column in zip(TALLIES, arcs.tallies.T, strict=True)
    }
    kinds = {
        f"{name}_{number}": sign
        for number, column in enumerate(hints[:, KIND].T)
        for name, sign in (
            ("kind", _soft(_sums(column, first, last) / length * 3)),
            ("kind_slots", _sums(np.exp(column), first, last) / 4),
        )
    }
    return (
        tallies
        | kinds
        | {
            "unknown": arcs.entry == UNKNOWN,
            "noise": arcs.entry == NOISE,
            "unchanged": known & (changed == 0),
            "share_changed": 3 * changed,
            "rarity": (costs - 9) * known / 4,
            "unused": (costs - 15).clip(0) / 2,
            "exact": (np.minimum(exact, _NONE) - 16) / 6,
            "nearest": _soft(nearest),
            "likeliest": (likeliest - 16) / 8,
            "phones": np.log(length / 4),
            "long": (length - 7).clip(0) / 3,
            "short_word": _lengths_meant(arcs, vocabulary) < 4,
            "vowels": _sums(vowel, first, last) / 2 - 1,
            "stresses": _sums(vowel * np.exp(hints[:, STRONG]), first, last) - 1,
            "strangeness": (strangeness / (length + 1) - 2.7) * (length > 1),
            "pace": np.log((times[last - 1, 1] - times[first, 0]).clip(0.01) / length / 0.09),
            "pause_before": paused[first],
            "pause_after": paused[last],
            "alone": paused[first] * paused[last],
            "pause_within": _sums(paused, first + 1, last),
            "begins": _soft(begins[first]),
            "next_begins": _soft(begins[last]),
            "parting": _soft(2 * parting_costs(slots, arcs)),
            "unsure": _sums(doubt, first, last),
            "shaky": _sums(np.exp(-margin / 3), first, last),
            "unsure_around": 5 * uniform_filter1d(doubt, _AROUND)[(first + last) // 2],
        }
    )


def _lengths_meant(arcs: Arcs, vocabulary: Vocabulary) -> np.ndarray:
    return np.where(arcs.entry >= 0, vocabulary.lengths[arcs.entry], arcs.last - arcs.first)


def _sums(values: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    totals = np.r_[0, np.cumsum(values)]
    return totals[last] - totals[first]


def _least_in_span(arcs: Arcs, values: np.ndarray) -> np.ndarray:
    """The arcs must be in order of their spans."""
    opens = np.r_[True, (np.diff(arcs.first) != 0) | (np.diff(arcs.last) != 0)]
    return np.minimum.reduceat(values, np.flatnonzero(opens))[opens.cumsum() - 1]


def _soft(nats: np.ndarray) -> np.ndarray:
    return np.arcsinh(nats / 3)
