"""The ways to say one dictionary pronunciation that are no error: flaps, reduced vowels and mergers."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from aphascope.engine.phonology.inventory import VOWELS, without_stress

Phones = tuple[str, ...]
Slot = tuple[Phones, ...]  # what may be said at one place in a word, the dictionary's own form first

_REDUCIBLE = frozenset({"AA", "AE", "AH", "AO", "EH", "IH", "IY", "OW", "UH", "UW"})
_MERGED = {"AA": "AO", "AO": "AA"}
_MERGED_BEFORE_R = {"IH": "IY", "IY": "IH"}  # the dictionary writes "ear" with one and "deer" with the other


def slots(pronunciation: Phones) -> list[Slot]:
    """The choices at each place of a pronunciation with stress digits."""
    plain = without_stress(pronunciation)
    result: list[Slot] = []
    for i, phone in enumerate(plain):
        choices = [(other,) for other in dict.fromkeys([phone, *_alternatives(pronunciation, plain, i)])]
        if phone == "R" and i and pronunciation[i - 1] in ("AH0", "IH0"):
            result.append((*[(*vowel, "R") for vowel in result.pop()], ("ER",)))
        elif pronunciation[i] == "ER0" and i + 1 < len(plain) and plain[i + 1] in VOWELS:
            result.append((("ER",), ("AH", "R")))
        else:
            result.append(tuple(choices))
    return result


def _alternatives(stressed: Phones, plain: Phones, i: int) -> Iterator[str]:
    phone, before, after = plain[i], plain[i - 1] if i else "", plain[i + 1] if i + 1 < len(plain) else ""
    if phone in ("T", "D") and (before in VOWELS or before == "R") and after in VOWELS:
        weak_ending = i + 2 == len(plain) and stressed[-1] in ("OW2", "IY2")  # potato
        if stressed[i + 1].endswith("0") or weak_ending:
            yield "DX"
    # An unstressed vowel keeps its colour at the end of a word and before another vowel: happy, radio.
    ends_stem = not after or (plain[i + 1 :] == ("Z",) and phone in ("IY", "OW", "UW"))
    if stressed[i].endswith("0") and phone in _REDUCIBLE and not ends_stem and after not in VOWELS:
        yield "AH"
        if phone in ("AE", "AH", "EH", "IY"):
            yield "IH"
    merged = _MERGED_BEFORE_R if after == "R" else _MERGED
    if phone in merged:
        yield merged[phone]


def fits(choices: Sequence[Slot], phones: Phones) -> bool:
    """Whether `phones` is one of the forms that these slots allow."""
    reached = {0}
    for slot in choices:
        reached = {at + len(form) for at in reached for form in slot if phones[at : at + len(form)] == form}
        if not reached:
            return False
    return len(phones) in reached


def forms(choices: Sequence[Slot], changed: int) -> Iterator[Phones]:
    """The forms that depart from the dictionary's in exactly `changed` places."""
    for places in combinations([i for i, slot in enumerate(choices) if len(slot) > 1], changed):
        for picked in product(*[slot[1:] if i in places else slot[:1] for i, slot in enumerate(choices)]):
            yield tuple(phone for form in picked for phone in form)
