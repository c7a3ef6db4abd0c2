"""Every way to read a run of phones: as a known word, said well or not, as a string that is no word, or as noise."""

from typing import NamedTuple

import numpy as np

from aphascope.engine.phonology.inventory import VOWELS
from aphascope.engine.screening.moves import TALLIES, Moves
from aphascope.engine.screening.slots import Slots
from aphascope.engine.screening.vocabulary import LONGEST, SWAP, Vocabulary

UNKNOWN, NOISE = -1, -2  # in place of an entry of the vocabulary
_UNKNOWN, _UNKNOWN_PHONE = 3.0, 0.9  # the cost of a string that is no word, and the weight of its sounds' own
_NOISE = 6.0
_LONG = 8  # phones; each one more costs a nat in a string that is no word
_BREAK = 50.0  # for each second of silence within a word, beyond a stop's closure
_COMMON = 13.0  # the cost of a word that is said twice in a million
_AT_START, _AT_END = TALLIES.index("at_start"), TALLIES.index("at_end")

_SWAPPED = np.array(
    [{"cost": SWAP, "replaced": 1, "swapped": 1}.get(name, 0) for name in TALLIES], np.float32
)


class Arcs(NamedTuple):
    """Each reads the slots from `first` up to `last`."""

    first: np.ndarray
    last: np.ndarray
    entry: np.ndarray
    tallies: np.ndarray  # [arcs, TALLIES]

    @property
    def cost(self) -> np.ndarray:
        return self.tallies[:, 0]

    def chosen(self, which: np.ndarray) -> "Arcs":
        return Arcs(*(column[which] for column in self))


def arcs_of(slots: Slots, moves: Moves, vocabulary: Vocabulary) -> Arcs:
    crossing = np.minimum(_BREAK * (slots.silence - 0.06).clip(0), 6 + 8 * slots.silence)
    parts = zip(
        _known(moves, vocabulary, crossing), _unknown(slots, moves, vocabulary, crossing), strict=True
    )
    return Arcs(*map(np.concatenate, parts))


def _known(moves: Moves, vocabulary: Vocabulary, crossing: np.ndarray) -> Arcs:
    """Walks down the vocabulary's tree from every slot at once, and gives up a branch once it costs too much."""
    count, sounds = moves.matched.shape[:2]
    beyond = np.full((1, sounds, len(TALLIES)), np.inf, np.float32)  # no phone follows the last
    # Rows of `table` for each slot: every sound matched, every sound dropped, the phone added, and no move at all.
    added = np.r_[moves.added[:, None], beyond[:, :1]]
    table = np.hstack([np.r_[moves.matched, beyond], moves.dropped, added, np.zeros_like(added)])
    costs = table[..., 0].copy()
    first, at, node = np.arange(count), np.arange(count), np.zeros(count, int)
    tallies, found = np.zeros((count, len(TALLIES)), np.float32), []

    def advance(way: np.ndarray, move: np.ndarray, onto: np.ndarray) -> None:
        """Each of these ways makes its move, and the hopeful ones go on; of those that meet, the cheapest."""
        nonlocal first, at, node, tallies
        begun, here = first[way], at[way]
        takes = (move < sounds) | (move == 2 * sounds)
        cost = tallies[way, 0] + costs[here, move] + (crossing[at] * (at > first))[way] * takes
        length = here + takes - begun
        fair = (cost <= np.minimum(7.5 + 1.3 * length, 17)) & (
            cost + vocabulary.cheapest[onto] <= 17 + 3 * length
        )
        order = np.flatnonzero(fair)[cost[fair].argsort()]
        keys = (onto[order] * (count + 2) + length[order]) * count + begun[order]
        best = order[np.unique(keys, return_index=True)[1]]
        made, before = table[here[best], move[best]], tallies[way[best]]
        made[:, _AT_START] *= node[way[best]] == 0
        before[:, _AT_END] *= move[best] > 2 * sounds
        tallies = before + made
        tallies[:, 0] = cost[best]
        first, at, node = begun[best], begun[best] + length[best], onto[best]

    while len(node):
        each = np.arange(len(node))
        advance(np.r_[each, each], np.repeat([2 * sounds, 2 * sounds + 1], len(each)), np.r_[node, node])
        way, entry = _spread(vocabulary.first_entry, node)
        found.append(Arcs(first[way], at[way], entry, tallies[way]).chosen(at[way] > first[way]))
        way, child = _spread(vocabulary.first_child, node)
        sound = vocabulary.sound[child]
        advance(np.r_[way, way], np.r_[sound, sound + sounds], np.r_[child, child])
    arcs = Arcs(*map(np.concatenate, zip(*found, strict=True)))
    arcs.tallies[vocabulary.swapped[arcs.entry]] += _SWAPPED
    return arcs


def _spread(starts: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number from `starts[node]` up to `starts[node + 1]`, after the index of its node."""
    counts = starts[nodes + 1] - starts[nodes]
    which = np.repeat(np.arange(len(nodes)), counts)
    return which, np.arange(len(which)) + (starts[nodes] - counts.cumsum() + counts)[which]


def _unknown(slots: Slots, moves: Moves, vocabulary: Vocabulary, crossing: np.ndarray) -> Arcs:
    """Any three phones or more with a vowel may be no word, and any one phone may be a noise."""
    count = len(slots.phones)
    vowels = np.r_[0, np.cumsum([phone in VOWELS for phone in slots.labels])]
    first, length = (grid.ravel() for grid in np.meshgrid(np.arange(count), np.arange(3, LONGEST)))
    fits = (first + length <= count) & (vowels[np.minimum(first + length, count)] > vowels[first])
    first, last, breaks = first[fits], (first + length)[fits], crossing.cumsum()
    tallies, noises = np.zeros((len(first), len(TALLIES)), np.float32), moves.added.copy()
    tallies[:, 0] = _UNKNOWN + (last - first - _LONG).clip(0) + breaks[last - 1] - breaks[first]
    tallies[:, 0] += _UNKNOWN_PHONE * vocabulary.strangeness(slots.symbols, first, last)
    noises[:, 0] += _NOISE
    each = np.arange(count)
    entries = np.repeat([UNKNOWN, NOISE], [len(first), count])
    return Arcs(np.r_[first, each], np.r_[last, each + 1], entries, np.r_[tallies, noises])


def nearest_by_sound(moves: Moves, first: int, last: int, vocabulary: Vocabulary) -> np.ndarray:
    """For a string far from every word: the entries of the common words of about its length, nearest first."""
    costs, lengths = vocabulary.costs[vocabulary.owners], vocabulary.lengths
    fits = np.abs(lengths - min(last - first, 12)) <= 1
    entries = np.flatnonzero((costs < _COMMON) & fits & ~vocabulary.swapped)
    said_as, gap = moves.matched[first:last, :, 0], moves.added[:, 0].max()
    rows = [np.repeat(gap * np.arange(len(said_as) + 1)[:, None], len(entries), axis=1)]
    for sound in vocabulary.sounds[entries, : lengths[entries].max()].T:
        row = rows[-1] + gap
        for place, heard in enumerate(said_as):
            row[place + 1] = np.minimum.reduce(
                [row[place + 1], row[place] + gap, rows[-1][place] + heard[sound]]
            )
        rows.append(row)
    totals = np.array([row[-1] for row in rows])[lengths[entries], np.arange(len(entries))]
    return entries[np.argsort(totals + costs[entries] / 2)]
