"""The plurals of a noun, in spelling and in sound."""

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


def plural_ending(last_phone: str) -> Phones:
    """The regular plural after a word's last phoneme."""
    return ("IH0", "Z") if last_phone in _SIBILANTS else ("S",) if last_phone in _VOICELESS else ("Z",)


def voiced_plural(phones: Phones) -> Phones:
    """The plural of a word in `VOICED_IN_PLURAL`, such as "houses" with a Z in its middle."""
    last = {"S": "Z", "TH": "DH", "F": "V"}.get(phones[-1], phones[-1])
    return (*phones[:-1], last, *plural_ending(last))
