"""Every known word: its sounds in a tree of shared beginnings, and how likely it is after another word.

Costs are negative natural logarithms of probabilities.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from aphascope.engine.models.evidence import INDEX, SYMBOLS
from aphascope.engine.phonology.inventory import PHONEMES, VOWELS
from aphascope.engine.phonology.variants import Phones
from aphascope.resources import FOLDER

FILE = FOLDER / "screening" / "vocabulary.npz"
EDGE = "#"  # word 0: the start or the end of an utterance
LONGEST = 18  # phonemes in a word
STEP = 0.125  # nats, in the file
# A phoneme as a word has it: an unstressed vowel is a sound of its own. 0 ends a word.
SOUNDS = ("", *PHONEMES, *(vowel + "0" for vowel in sorted(VOWELS)))
SYMBOL_OF = np.array([INDEX[sound.rstrip("0")] for sound in SOUNDS])  # as the recogniser writes each
_NUMBER = {sound: number for number, sound in enumerate(SOUNDS)}
RAREST = 16.0  # the most that a word in use costs; a rare name costs more
_OWN_WORD = 10.0  # the cost of a word that the user added
SWAP = 7.0  # the cost of two consonants changing places, as in "ephelant"
_SWAPPABLE = 14.5  # rarer words get no such entries, which would double the tree
_SMOOTHING = 150  # counts that a pair of phones borrows from its second one


def encode(pronunciations: Sequence[Phones]) -> np.ndarray:
    """[pronunciations, LONGEST + 1] numbers of `SOUNDS`."""
    table = np.zeros((len(pronunciations), LONGEST + 1), np.uint8)
    for row, phones in zip(table, pronunciations, strict=True):
        row[: len(phones)] = [_NUMBER[phone.rstrip("12")] for phone in phones]
    return table


class Vocabulary:
    """Node 0 is the tree's root. The children of a node are `first_child[node]` up to `first_child[node + 1]`, and
    the entries that end there are `first_entry[node]` up to `first_entry[node + 1]`, commonest first.
    An entry is a pronunciation, or one with two consonants `swapped`."""

    def __init__(self, own: Sequence[tuple[str, Phones]] = ()) -> None:
        """`own` are the user's words."""
        own = [(word, phones) for word, phones in own if len(phones) <= LONGEST]
        with np.load(FILE) as file:
            shipped = file["words"].tobytes().decode().split()
            self.words = [*shipped, *(word for word, _ in own), ""]
            self.unknown = len(self.words) - 1  # stands for any string that is no word
            self.costs = np.r_[file["costs"] * STEP, np.full(len(own), _OWN_WORD), 0]
            self._backoff = np.r_[file["backoff"] * STEP, np.zeros(len(own) + 1)]
            self._pairs, self._pair_costs = file["pair_steps"].cumsum(), file["pair_costs"] * STEP
            owners = np.r_[file["owner_steps"].cumsum(dtype=int), len(shipped) + np.arange(len(own))]
            sounds = np.r_[file["sounds"], encode([phones for _, phones in own])]
        self._triples = _triples(sounds[self.costs[owners] <= RAREST])
        usual = np.flatnonzero(self.costs[owners] < _SWAPPABLE)
        source, jumbled = _swaps(sounds[usual])
        swapped = np.repeat([False, True], [len(sounds), len(jumbled)])
        owners, sounds = np.r_[owners, owners[usual[source]]], np.r_[sounds, jumbled]
        ends = self._grow(sounds, self.costs[owners] + SWAP * swapped)
        order = np.lexsort((self.costs[owners], ends))
        self.owners, self.sounds, self.swapped = owners[order], sounds[order], swapped[order]
        self.lengths = np.count_nonzero(self.sounds, axis=1)
        self.first_entry = np.searchsorted(ends[order], np.arange(len(self.sound) + 1))

    def word_of(self, entries: np.ndarray) -> np.ndarray:
        """`unknown` for a negative entry."""
        return np.where(entries < 0, self.unknown, self.owners[entries])

    def strangeness(self, symbols: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The cost of each run of these symbols as a new English word. It holds for runs of two or more."""
        costs, symbols = self._triples, np.r_[symbols, 0]
        within = np.r_[0, 0, 0, costs[symbols[:-2], symbols[1:-1], symbols[2:]].cumsum()]
        begun = costs[0, 0, symbols[first]] + costs[0, symbols[first], symbols[first + 1]]
        return begun + within[last] - within[first + 2] + costs[symbols[last - 2], symbols[last - 1], 0]

    def cost_after(self, previous: np.ndarray, words: np.ndarray) -> np.ndarray:
        """The cost of each word after each previous one. The arrays broadcast."""
        keys = previous << 20 | words
        places = np.searchsorted(self._pairs, keys).clip(max=len(self._pairs) - 1)
        alone = self._backoff[previous] + self.costs[words]
        return np.where(self._pairs[places] == keys, np.minimum(self._pair_costs[places], alone), alone)

    def _grow(self, sounds: np.ndarray, costs: np.ndarray) -> np.ndarray:
        """Builds the tree level by level, and returns the node where each pronunciation ends."""
        at, count = np.zeros(len(sounds), int), 1
        keys, cheapest = [np.array([-1])], [np.zeros(1)]
        for column in sounds.T:
            going = np.flatnonzero(column)
            level, which = np.unique(at[going] * len(SOUNDS) + column[going], return_inverse=True)
            least = np.full(len(level), np.inf)
            np.minimum.at(least, which, costs[going])
            at[going], count = count + which, count + len(level)
            keys.append(level)
            cheapest.append(least)
        parents, self.sound = np.divmod(np.concatenate(keys), len(SOUNDS))
        self.first_child = np.searchsorted(parents, np.arange(count + 1))
        self.cheapest = np.concatenate(cheapest)  # the cost of the commonest word below each node
        return at


def _swaps(sounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each way for two consonants before vowels to change places: the row that it comes from, and its sounds."""
    vowel = np.isin(SYMBOL_OF, [INDEX[one] for one in VOWELS])[sounds]
    onset = ~vowel[:, :-1] & vowel[:, 1:]
    rows, first, second = np.nonzero(np.triu(onset[:, :, None] & onset[:, None], 1))
    jumbled, each = sounds[rows], np.arange(len(rows))
    jumbled[each, first], jumbled[each, second] = sounds[rows, second], sounds[rows, first]
    differs = sounds[rows, first] != sounds[rows, second]
    return rows[differs], jumbled[differs]


def _triples(sounds: np.ndarray) -> np.ndarray:
    """[SYMBOLS] * 3: the cost of a phone after two others within a word, with 0 for its edge."""
    symbols, size = SYMBOL_OF[np.pad(sounds, ((0, 0), (2, 0)))], len(SYMBOLS)
    pairs = symbols[:, 1:-1] * size + symbols[:, 2:]
    counts = np.bincount((symbols[:, :-2] * size**2 + pairs)[pairs > 0], minlength=size**3).reshape(
        (size,) * 3
    )
    after_one = counts.sum(axis=0) + 2.0
    smoothed = counts + _SMOOTHING * after_one / after_one.sum(axis=1, keepdims=True)
    return -np.log(smoothed / smoothed.sum(axis=2, keepdims=True))


@lru_cache(maxsize=1)
def vocabulary(own: tuple[tuple[str, Phones], ...] = ()) -> Vocabulary:
    return Vocabulary(own)
