"""IPA as clinicians, eSpeak and the Montreal Forced Aligner write it, folded onto our phonemes."""

import re
import unicodedata

# Each phoneme, the symbol that we write for it, and the others that we read as it.
_SYMBOLS = """
    AA ɑ a ɒ         AE æ             AH ʌ ə ɐ ɘ ɤ ɵ   AO ɔ oː ɒː       AW aʊ aw au ɑʊ æʊ ɑu
    AY aɪ aj ai ɑɪ ɑi ʌɪ              EH ɛ ε           EY eɪ e ej ei ɛɪ
    ER ɝ ɚ ɜ ə˞ ɜ˞ ʌ˞ əɹ ɜɹ ɜːɹ ɝɹ ɹ̩ ø œ               IH ɪ ᵻ ɨ ɩ ʏ     IY i
    OW oʊ o ow ou əʊ əw               OY ɔɪ ɔj ɔi oɪ oj oi              UH ʊ ᵿ ɷ         UW u ʉ ɯ y
    P p              B b ɓ            T t ʈ ʔ          D d ɖ ɗ          K k c q          G ɡ g ɟ ɢ ɠ ɣ
    CH tʃ ʧ tɕ ʨ ʈʂ č                 JH dʒ ʤ dʑ ʥ ɖʐ ǰ                 F f ɸ            V v ʋ β
    TH θ ϴ           DH ð             S s ɬ            Z z ɮ            SH ʃ ʂ ɕ š       ZH ʒ ʐ ʑ ʝ ž
    HH h ɦ ç x χ ħ   M m ɱ            N n ɲ ɳ ɾ̃        NG ŋ ɴ           L l ɫ ɭ ʎ ʟ
    R ɹ ˞            W w ʍ ɰ ɥ        Y j              DX ɾ ɽ t̬
"""
_SEQUENCES = {
    "ʦ": "T S",
    "ʣ": "D Z",
    "n̩": "AH N",
    "m̩": "AH M",
    "ŋ̩": "AH NG",
    "l̩": "AH L",
    "ɫ̩": "AH L",
    "oɹ": "AO R",
    "ɒɹ": "AO R",
    "eɹ": "EH R",
    "eə": "EH AH",
}
_SAME = str.maketrans(
    {"r": "ɹ", "ɻ": "ɹ", "ʁ": "ɹ", "ʀ": "ɹ", ":": "ː", "ᶦ": "ɪ", "ᶷ": "ʊ", "ᵊ": "ə", "\u030d": "\u0329"}
)
_BREAKS = ".ˈˌ'’‘-‿|‖()"


class UnknownSymbol(ValueError):
    """Its text is the character that is no IPA."""


def _symbol_table() -> tuple[dict[str, str], dict[str, tuple[str, ...]]]:
    written: dict[str, str] = {}
    read = {symbol: tuple(phones.split()) for symbol, phones in _SEQUENCES.items()}
    for phoneme, symbols in re.findall(r"([A-Z]+) ([^A-Z]+)", _SYMBOLS):
        written[phoneme] = symbols.split()[0]
        read |= dict.fromkeys(symbols.split(), (phoneme,))
    return written, {unicodedata.normalize("NFD", symbol): phones for symbol, phones in read.items()}


IPA, _READ = _symbol_table()
_TIES = re.compile("[\u0361\u035c\u032f\u200d]")  # and the mark under a diphthong's glide
# A glide before a vowel starts the next syllable: "away" is ə.weɪ, with no əw in it.
_NEXT_ONSET = "(?![ɑaɒæʌəɐɔoɛeɝɚɜɪiʊu])"
_PATTERN = re.compile(
    "|".join(
        symbol + (_NEXT_ONSET if symbol == "əw" else "") for symbol in sorted(_READ, key=len, reverse=True)
    )
    + "|.",
    re.DOTALL,
)
_GLOTTAL_ONSET = re.compile("^[ˈˌ]?ʔ(?=[ɑaɒæʌəɐɔoɛeɝɚɜɪiʊu])")


def read_ipa(text: str) -> tuple[str, ...]:
    """The phonemes of unspaced IPA. Drops stress, length, tone, and diacritics that change no phoneme."""
    text = _GLOTTAL_ONSET.sub("", _TIES.sub("", unicodedata.normalize("NFD", text).translate(_SAME)))
    phones: list[str] = []
    for symbol in _PATTERN.findall(text):
        if symbol in _READ:
            phones += _READ[symbol]
        elif symbol not in _BREAKS and unicodedata.category(symbol) not in ("Mn", "Lm", "Sk", "Cf"):
            raise UnknownSymbol(symbol)
    return tuple(phones)
