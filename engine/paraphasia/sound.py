"""Whether a response sounds like its target: by the Philadelphia Naming Test's rule, and by CHAT's."""

from collections import Counter

from aphascope.engine.phonology.inventory import VOWELS, to_ipa, without_stress
from aphascope.engine.phonology.syllables import syllables
from aphascope.engine.phonology.variants import Phones


def shared_sounds(target: Phones, response: Phones) -> list[str]:
    """What two words with stress digits share by the PNT's rule, in words. Empty if they are unrelated."""
    target, response = _merged(target), _merged(response)
    aimed, said = without_stress(target), without_stress(response)
    shared = []
    if aimed[0] == said[0]:
        shared.append("the first phoneme")
    if {p for p in target if p.endswith("1")} & set(response):
        shared.append("the stressed vowel")
    if aimed[-1] == said[-1]:
        shared.append("the last phoneme")
    if shared:
        return shared
    anywhere = Counter(_full(target)) & Counter(_full(response))
    if anywhere.total() > 1:
        return [listed([f"/{to_ipa([phone])}/" for phone in anywhere.elements()])]
    for one, other in zip(syllables(target), syllables(response), strict=False):
        for part, other_part in zip(one, other, strict=True):
            for phone in anywhere.keys() & part & set(other_part):
                return [f"/{to_ipa([phone])}/ in the same place"]
    return []


def chat_sound_error(target: Phones, response: Phones) -> str | None:
    """Two phonemes exchanged are "metathesis", and one changed part of one syllable is "phonological"."""
    aimed, said = without_stress(_merged(target)), without_stress(_merged(response))
    if sorted(aimed) == sorted(said) and sum(a != b for a, b in zip(aimed, said, strict=True)) == 2:
        return "metathesis"
    ours, theirs = syllables(aimed), syllables(said)
    if len(ours) != len(theirs):
        return None
    # One phoneme changed can move a syllable's edge (ba.sket, bal.ket), and is one changed part all the same.
    if len(aimed) == len(said) and sum(a != b for a, b in zip(aimed, said, strict=True)) == 1:
        return "phonological"
    parts = [pair for one, other in zip(ours, theirs, strict=True) for pair in zip(one, other, strict=True)]
    return "phonological" if sum(a != b for a, b in parts) <= 1 else None


def stressed_like(target: Phones, said: Phones) -> Phones:
    """A non-word with a likely stress, and its flaps as stops.

    The stress is the target's if the syllables match up, and else on the first vowel that is never a schwa.
    """
    vowels = [i for i, phone in enumerate(said) if phone in VOWELS]
    pattern = [phone[-1] for phone in target if phone[-1].isdigit()]
    if len(pattern) != len(vowels):
        main = next((i for i in vowels if said[i] not in ("AH", "IH", "ER")), vowels[0] if vowels else None)
        pattern = ["1" if i == main else "0" if said[i] in ("AH", "IH", "ER", "IY") else "2" for i in vowels]
    stress = dict(zip(vowels, pattern, strict=True))
    stop = "T" if "T" in target else "D"
    return tuple(stop if phone == "DX" else phone + stress.get(i, "") for i, phone in enumerate(said))


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _full(phones: Phones) -> Phones:
    return without_stress(phone for phone in phones if not phone.endswith("0"))


def _merged(phones: Phones) -> Phones:
    """With one vowel for "cot" and "caught"."""
    following = (*phones[1:], "")
    return tuple(
        p if after == "R" else p.replace("AO", "AA") for p, after in zip(phones, following, strict=True)
    )
