"""Syllables, by giving each the longest onset that English allows."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from aphascope.engine.phonology.inventory import VOWELS, without_stress
from aphascope.engine.phonology.variants import Phones

_CLUSTERS = """P R, P L, P Y, B R, B L, B Y, T R, T W, D R, D W, K R, K L, K W, K Y, G R, G L, G W, G Y,
    F R, F L, F Y, V Y, TH R, TH W, SH R, HH Y, M Y, S P, S T, S K, S F, S M, S N, S L, S W,
    S P R, S P L, S P Y, S T R, S K R, S K W, S K Y"""
_ONSETS = frozenset(tuple(cluster.split()) for cluster in _CLUSTERS.split(","))


class Syllable(NamedTuple):
    """`vowel` is empty only for a stretch that has none."""

    onset: Phones
    vowel: Phones
    coda: Phones


def syllables(phones: Sequence[str]) -> list[Syllable]:
    """Split a word into syllables. Stress digits are dropped."""
    plain = without_stress(phones)
    vowels = [i for i, phone in enumerate(plain) if phone in VOWELS]
    if not vowels:
        return [Syllable(plain, (), ())] if plain else []
    starts = [0]
    for before, vowel in pairwise(vowels):
        starts.append(next(i for i in range(before + 1, vowel + 1) if _is_onset(plain[i:vowel])))
    return [
        Syllable(plain[start:vowel], plain[vowel : vowel + 1], plain[vowel + 1 : stop])
        for start, vowel, stop in zip(starts, vowels, [*starts[1:], len(plain)], strict=True)
    ]


def _is_onset(consonants: Phones) -> bool:
    return consonants in _ONSETS or (len(consonants) < 2 and consonants != ("NG",))
