"""Targets one phoneme away from what was said, to see whether an error would be caught."""

from collections import defaultdict
from functools import cache

import numpy as np

from aphascope.engine.phonology import dictionary
from aphascope.engine.phonology.alignment import phoneme_edits
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.phonology.lexicon import Lexicon

Phones = tuple[str, ...]


def near_miss(word: str, lexicon: Lexicon, rng: np.random.Generator) -> str | None:
    """A random dictionary word one substitution, insertion or deletion away, for which no way to say `word` is
    correct. Words in use are preferred to names. None where the dictionary has no such word."""
    phones = lexicon.accepted(word)[0]
    near = {
        other
        for key in _shortened(phones)
        for other, own in _index().get(key, ())
        if phoneme_edits(phones, own) == 1
    }
    listed = [without_stress(one) for one in lexicon.pronunciations(word)]
    shuffled = rng.permutation(sorted(near)).tolist()
    for other in sorted(shuffled, key=lambda other: dictionary.usage(other) is None):
        if not any(lexicon.accepts(other, one) for one in listed) and not lexicon.accepts(
            word, lexicon.accepted(other)[0]
        ):
            return other
    return None


def _shortened(phones: Phones) -> list[Phones]:
    return [phones, *(phones[:i] + phones[i + 1 :] for i in range(len(phones)))]


@cache
def _index() -> dict[Phones, list[tuple[str, Phones]]]:
    """Two words one edit apart share a form with at most one phone dropped from each."""
    index = defaultdict(list)
    for word in dictionary.entries():
        if word.isalpha() and len(word) > 1:
            phones = without_stress(dictionary.look_up(word)[0])
            for key in _shortened(phones):
                index[key].append((word, phones))
    return index
