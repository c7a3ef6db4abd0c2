"""The 40 phonemes, and transcripts of them in ARPAbet or IPA."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain, groupby

from aphascope.engine.phonology.ipa import IPA, UnknownSymbol, read_ipa
from aphascope.engine.problems import Problem

PHONEMES: tuple[str, ...] = tuple(sorted(IPA))
VOWELS = frozenset(phoneme for phoneme in PHONEMES if phoneme[0] in "AEIOU")

_ARPABET: dict[str, tuple[str, ...]] = {phoneme: (phoneme,) for phoneme in PHONEMES} | {
    vowel + stress: (vowel,) for vowel in VOWELS for stress in "012"
}
_TIMIT: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("AX", "AX0", "AX-H"), ("AH",)),
    **dict.fromkeys(("AXR", "AXR0"), ("ER",)),
    **dict.fromkeys(("IX", "IX0"), ("IH",)),
    **dict.fromkeys(("BCL", "DCL", "GCL", "PCL", "TCL", "KCL"), ()),  # the release has a symbol of its own
    **{"UX": ("UW",), "HV": ("HH",), "NX": ("N",), "WH": ("W",)},
    **{"EL": ("AH", "L"), "EM": ("AH", "M"), "EN": ("AH", "N"), "ENG": ("IH", "NG")},
}
_NOT_SPEECH = re.compile(
    r"<(sil|spn|unk|pad|blank|eps|/?s)>|\[(sil|spn|unk|pad)\]|sil|spn|h#|pau|epi|\|", re.IGNORECASE
)
_SPELLING = re.compile("[cqxy]")  # IPA for no English phoneme, so in plain letters a sign of spelling


def parse_phones(text: str) -> tuple[str, ...]:
    """Read a transcript in ARPAbet (any case, stress or none) or IPA (spaced or not). Drops silences."""
    tokens = text.replace(",", " ").split()
    try:
        return tuple([phone for token in tokens for phone in _ARPABET[token]])
    except KeyError:
        pass
    tokens = [t if _NOT_SPEECH.fullmatch(t) else t.strip("/[]").removesuffix("@u") for t in tokens]
    if len(tokens) == 1 and "/" in text and tokens[0] in ("sil", "sp", "spn", "pau", "epi"):
        return read_ipa(tokens[0])  # /sil/ is "seal"
    tokens = [t for t in tokens if t and not _NOT_SPEECH.fullmatch(t) and t.lower() != "sp"]
    # A slip in an ARPAbet transcript ("k ae tt") must not pass for IPA.
    strict = all(map(str.isascii, tokens)) and any(len(t) > 1 and t.upper() in _ARPABET for t in tokens)
    return tuple([phone for token in tokens for phone in _read_token(token, strict, len(tokens) > 1)])


def parse_words(text: str) -> tuple[tuple[str, ...], ...]:
    """As `parse_phones`, in words: a silence parts two words, and so does a space in running IPA."""
    phones = parse_phones(text)
    tokens = text.split()
    if _ARPABET.keys() >= set(tokens) or len(tokens) == 1:
        return (phones,) if phones else ()
    sounds = [parse_phones(token) for token in tokens]
    if sum(map(len, sounds)) != len(phones):  # a token reads otherwise on its own
        return (phones,)
    if any(len(one) > 2 for one in sounds):
        return tuple(filter(None, sounds))
    return tuple(tuple(chain.from_iterable(run)) for spoken, run in groupby(sounds, bool) if spoken)


@lru_cache(maxsize=4096)
def _read_token(token: str, strict: bool, spaced: bool) -> tuple[str, ...]:
    if token.upper() in _ARPABET:
        return _ARPABET[token.upper()]
    if token.upper() in _TIMIT and (spaced or token.isupper()):
        return _TIMIT[token.upper()]
    if strict or (token.isascii() and (not token.islower() or (len(token) > 1 and _SPELLING.search(token)))):
        raise Problem(f'unknown symbol "{token[:40]}": write ARPAbet with spaces (K AE T) or IPA (kæt)')
    try:
        return read_ipa(token)
    except UnknownSymbol as unknown:
        within = "" if str(unknown) == token else f' in "{token[:40]}"'
        raise Problem(f'unknown symbol "{unknown}"{within}: it is neither ARPAbet nor IPA') from None


def symbol_phones(symbol: str) -> tuple[str, ...] | None:
    """The phonemes of one entry in a recogniser's vocabulary, or of one label in an aligner's tier.

    Silence, padding and lone diacritics give (). A symbol with no English counterpart gives None.
    """
    if symbol.lower() == "q":  # TIMIT's glottal stop, mostly the onset of a vowel
        return ()
    if symbol.upper() in _TIMIT:
        return _TIMIT[symbol.upper()]
    try:
        return parse_phones(symbol if symbol.upper() in _ARPABET else re.sub(r"(?<=\D)[1-5]$", "", symbol))
    except Problem:
        return None


def without_stress(phones: Iterable[str]) -> tuple[str, ...]:
    """The same phonemes with no stress digits."""
    return tuple([phone.rstrip("012") for phone in phones])


def to_ipa(phones: Iterable[str]) -> str:
    """Write phonemes in IPA that reads back the same: a dot parts T SH (t.ʃ) from CH (tʃ)."""
    text = previous = ""
    for phone in phones:
        symbol = {"AH0": "ə", "ER0": "ɚ"}.get(phone) or IPA[phone.rstrip("012")]
        text += "." + symbol if _fuse(previous, symbol) else symbol
        previous = symbol
    return text


@cache
def _fuse(first: str, second: str) -> bool:
    both = first + second
    return (bool(first) and both.upper() in _ARPABET) or read_ipa(both) != read_ipa(first) + read_ipa(second)
