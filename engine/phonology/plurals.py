"""The plurals of a noun, in spelling and in sound."""

from aphascope.engine.phonology.dictionary import usage
from aphascope.engine.phonology.variants import Phones

VOICED_IN_PLURAL = ("house", "mouth", "bath", "path", "wreath", "booth", "moth", "cloth", "roof")
_SIBILANTS = frozenset({"S", "Z", "SH", "ZH", "CH", "JH"})
_VOICELESS = frozenset({"P", "T", "K", "F", "TH"})
_IRREGULAR = {
    "child": "children",
    "foot": "feet",
    "goose": "geese",
    "louse": "lice",
    "man": "men",
    "mouse": "mice",
    "ox": "oxen",
    "person": "people",
    "tooth": "teeth",
    "cactus": "cacti",
    "fungus": "fungi",
    "octopus": "octopi",
    "hippopotamus": "hippopotami",
}
_NOT_THE_SINGULAR = ("glasses", "goods", "jeans", "means", "news", "pants", "shorts", "spectacles", "tights")
_HEADS_OF_COMPOUNDS = ("child", "foot", "man", "tooth")
_F_TO_V = (
    "calf",
    "dwarf",
    "elf",
    "half",
    "hoof",
    "knife",
    "leaf",
    "life",
    "loaf",
    "scarf",
    "thief",
    "wife",
    "wolf",
)


def plural_spellings(word: str) -> list[str]:
    """Spellings that may be the plural of a noun. Some are no words: look them up."""
    spellings = [word + "es" if word.endswith(("s", "x", "z", "ch", "sh")) else word + "s"]
    if word.endswith("y") and word[-2:-1] not in "aeou":
        spellings = [word[:-1] + "ies"]
    if word.endswith("o") and len(word) > 3:
        spellings.append(word + "es")
    if word.endswith(_F_TO_V):
        spellings.append(word.removesuffix("e")[:-1] + "ves")
    if word in _IRREGULAR:
        spellings.append(_IRREGULAR[word])
    for head in _HEADS_OF_COMPOUNDS:
        if word.endswith(head) and word != head:
            spellings.append(word.removesuffix(head) + _IRREGULAR[head])
    return spellings


def singular_of(word: str) -> str:
    """The noun that `word` is the plural of, or else `word`."""
    stems = [word[:-1], word[:-2], word[:-3] + "y", word[:-3] + "f", word[:-3] + "fe"]
    stems += [word.removesuffix(plural) + one for one, plural in _IRREGULAR.items() if word.endswith(plural)]
    nouns = (
        stem for stem in stems if len(stem) > 1 and (used := usage(stem)) and used.noun and used.level <= 40
    )
    return (
        word if word in _NOT_THE_SINGULAR else next((n for n in nouns if word in plural_spellings(n)), word)
    )


def plural_ending(last_phone: str) -> Phones:
    """The regular plural after a word's last phoneme."""
    return ("IH0", "Z") if last_phone in _SIBILANTS else ("S",) if last_phone in _VOICELESS else ("Z",)


def voiced_plural(phones: Phones) -> Phones:
    """The plural of a word in `VOICED_IN_PLURAL`, such as "houses" with a Z in its middle."""
    last = {"S": "Z", "TH": "DH", "F": "V"}.get(phones[-1], phones[-1])
    return (*phones[:-1], last, *plural_ending(last))
