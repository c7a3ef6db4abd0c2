"""Phonemes, and the differences between them, in a clinician's words."""

from functools import cache

from aphascope.engine.phonology.features import FEATURES, VALUES
from aphascope.engine.phonology.inventory import VOWELS

_GROUPS = {
    "place": {
        "bilabial": "P B M W",
        "labiodental": "F V",
        "dental": "TH DH",
        "alveolar": "T D S Z N L DX",
        "postalveolar": "SH ZH CH JH R",
        "palatal": "Y",
        "velar": "K G NG",
        "glottal": "HH",
    },
    "manner": {
        "stop": "P B T D K G",
        "fricative": "F V TH DH S Z SH ZH HH",
        "affricate": "CH JH",
        "nasal": "M N NG",
        "liquid": "L R",
        "glide": "W Y",
        "flap": "DX",
    },
    "height": {"high": "IY IH UH UW", "mid": "EY EH AH ER OW AO OY", "low": "AE AA AY AW"},
    "backness": {"front": "IY IH EY EH AE", "central": "AH ER AY AW", "back": "UW UH OW AO OY AA"},
    "rounding": {"rounded": "UW UH OW AO OY", "unrounded": "IY IH EY EH AE AA AH ER AY AW"},
    "tenseness": {"tense": "IY EY OW UW", "lax": "IH EH AE AH UH AO"},
    "vowel type": {
        "plain vowel": "IY IH EY EH AE AA AO OW UH UW AH",
        "r-coloured vowel": "ER",
        "front-gliding diphthong": "AY OY",
        "back-gliding diphthong": "AW",
    },
}


@cache
def traits(phone: str) -> dict[str, str]:
    """Voicing, place and manner of a consonant, or height, backness and so on of a vowel."""
    voiced = VALUES[phone][FEATURES.index("voice")] == "+"
    found = {} if phone in VOWELS else {"voicing": "voiced" if voiced else "voiceless"}
    for trait, groups in _GROUPS.items():
        found.update((trait, name) for name, members in groups.items() if phone in members.split())
    return found


def name(phone: str) -> str:
    """Such as "voiceless velar stop" or "low front vowel"."""
    known = traits(phone)
    if phone in VOWELS:
        return f"{known['height']} {known['backness']} {known['vowel type'].removeprefix('plain ')}"
    return " ".join(known.values())


@cache
def differences(expected: str, said: str) -> tuple[tuple[str, str, str], ...]:
    """Each trait that a substitution changes, with its value before and after."""
    if (expected in VOWELS) != (said in VOWELS):
        before, after = (traits(phone).get("manner", "vowel") for phone in (expected, said))
        return (("manner", before, after),)
    heard = traits(said)
    return tuple(
        (t, value, heard[t]) for t, value in traits(expected).items() if heard.get(t, value) != value
    )


@cache
def describe(expected: str | None, said: str | None) -> str:
    """One step of an alignment, such as "voicing; velar to alveolar". Empty if nothing changed."""
    if expected is None or said is None:
        return f"{name(expected)} omitted" if expected else f"{name(said or '')} added"
    voicing = {"voiced": "voicing", "voiceless": "devoicing"}
    return "; ".join(
        voicing.get(after, f"{before} to {after}") for _, before, after in differences(expected, said)
    )


def chart_order() -> list[str]:
    """The phonemes as a chart has them: consonants by manner, then vowels from front to back."""
    return " ".join([*_GROUPS["manner"].values(), *_GROUPS["backness"].values()]).split()
