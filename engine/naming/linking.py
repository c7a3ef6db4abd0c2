"""What fluent speakers drop where two words of a phrase meet, which is no error."""

from collections.abc import Sequence
from itertools import pairwise

from aphascope.engine.phonology.inventory import VOWELS
from aphascope.engine.phonology.lexicon import Lexicon

Phones = tuple[str, ...]
_VOICELESS = {"B": "P", "D": "T", "G": "K", "V": "F", "DH": "TH", "Z": "S", "ZH": "SH"}


def accepted_in_phrase(words: Sequence[str], lexicon: Lexicon) -> list[tuple[Phones, ...]]:
    """For each word, its accepted pronunciations, then those that the next word allows besides."""
    accepted = [lexicon.accepted(word) for word in words]
    for index, (forms, following) in enumerate(pairwise(list(accepted))):
        shorter = [form[:-1] for form in forms if _may_drop_last(form, following[0][0])]
        accepted[index] = tuple(dict.fromkeys([*forms, *shorter]))
    return accepted


def _may_drop_last(form: Phones, following: str) -> bool:
    last = form[-1]
    if len(form) < 2 or last in VOWELS or following in VOWELS:
        return False
    merges = _VOICELESS.get(last, last) == _VOICELESS.get(following, following)  # gas stove
    return merges or (last in ("T", "D") and form[-2] not in VOWELS)  # toast rack
