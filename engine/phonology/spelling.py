"""A guess at a pronunciation from its spelling.

A graphone is a letter with the phonemes that it spells, from none to two. The dictionary is shipped as a
stream of graphones, and the guess is the likeliest sequence under a Kneser-Ney n-gram of that stream. The
n-grams are sorted numbers, so the counts after any context are one slice and no model is stored.
"""

from functools import cache, lru_cache

import numpy as np

from aphascope.engine.phonology.dictionary import FOLDER
from aphascope.engine.phonology.variants import Phones

_ORDER = 7
_BITS = 9  # of a graphone's number; seven fit in one integer
MAX_GRAPHONES = (1 << _BITS) - 1
_BEAM = 24
_DISCOUNTS = np.array([0.0, 0.8, 1.25, 1.6])  # for a count of 0, 1, 2, and 3 or more


class Speller:
    """`stream` holds each word's graphones from its last letter to its first, then a 0.

    Endings settle stress and vowel length in English, so the guess reads from the right too.
    """

    def __init__(self, graphones: list[str], stream: np.ndarray) -> None:
        self._phones = [tuple(graphone.split()[1:]) for graphone in graphones]
        self._stresses = [graphone.count("1") for graphone in graphones]
        self._of_letter: dict[str, list[int]] = {}
        for number, graphone in enumerate(graphones):
            self._of_letter.setdefault(graphone[:1], []).append(number)
        self._grams = _grams(stream)
        self._next = lru_cache(maxsize=2048)(self._probabilities)

    def guess(self, word: str) -> Phones:
        """The likeliest pronunciation, with one main stress if any has that."""
        beam: list[tuple[float, tuple[int, ...], int]] = [(1.0, (0,) * _ORDER, 0)]
        for letter in reversed(word):
            longer = []
            for probability, path, stresses in beam:
                after = self._next(path[1 - _ORDER :])
                for number in self._of_letter[letter]:
                    if (total := stresses + self._stresses[number]) <= 1:
                        longer.append((probability * after.item(number), (*path, number), total))
            beam = sorted(longer, reverse=True)[:_BEAM]
        _, path, _ = max(beam, key=lambda one: (one[2], one[0] * self._next(one[1][1 - _ORDER :])[0]))
        return tuple(phone for number in reversed(path) for phone in self._phones[number])

    def _probabilities(self, context: tuple[int, ...]) -> np.ndarray:
        lower = self._next(context[1:]) if context else np.full(MAX_GRAPHONES, 1 / MAX_GRAPHONES)
        first = 0
        for number in context:
            first = (first | number) << _BITS
        grams = self._grams[len(context)]
        start, stop = grams.searchsorted((first, first + MAX_GRAPHONES))
        if start == stop:
            return lower
        counts = np.bincount(grams[start:stop] - first, minlength=MAX_GRAPHONES)
        discounts = _DISCOUNTS[np.minimum(counts, 3)]
        return (counts - discounts + discounts.sum() * lower) / (stop - start)


def _grams(stream: np.ndarray) -> list[np.ndarray]:
    """Sorted n-grams for each n. The longest come once a use, the others once a graphone before them."""
    stream = stream.astype(np.int64)
    ends = np.flatnonzero(stream == 0)
    place = np.arange(len(stream)) - np.repeat(np.r_[0, ends[:-1] + 1], np.diff(ends, prepend=-1))
    longest = stream.copy()
    for back in range(1, _ORDER):
        longest |= (np.roll(stream, back) * (place >= back)) << back * _BITS
    grams = [np.sort(longest)]
    for length in range(_ORDER - 1, 0, -1):
        distinct = grams[0][np.r_[True, grams[0][1:] != grams[0][:-1]]]
        grams.insert(0, np.sort(distinct & ((1 << length * _BITS) - 1)))
    return grams


@cache
def shipped_speller() -> Speller:
    """The speller that has learned from the whole dictionary."""
    with (FOLDER / "graphones.npz").open("rb") as file, np.load(file) as saved:
        return Speller(saved["graphones"].tolist(), saved["stream"])
