import pytest
from hypothesis import given
from hypothesis import strategies as st

from aphascope.engine.phonology.inventory import PHONEMES, parse_phones, parse_words, symbol_phones, to_ipa
from aphascope.engine.problems import Problem

transcripts = st.lists(st.sampled_from(PHONEMES), max_size=12).map(tuple)


@pytest.mark.parametrize(
    "text",
    [
        "K AE K T AH S",
        "k ae1 k t ah0 s",
        "<sil> K  AE K\tT AX S <spn>",
        "/K AE K T AH S/",
        "K, AE, K, T, AH, S",
        "kæktəs",
        "/ˈkæk.təs/",
        "[ˈkʰæk̚t̪əsː]",
        "k æ k t ə s",
        "kæktəs@u",
        "cʰ æ k t ə s",
    ],
)
def test_ways_to_write_one_word(text):
    assert parse_phones(text) == ("K", "AE", "K", "T", "AH", "S")


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("t͡ʃɝt͡ʃ", "CH ER CH"),
        ("ʤʌʤ", "JH AH JH"),
        ("t ʃ", "T SH"),
        ("gɚl", "G ER L"),
        ("bʌʔn̩", "B AH T AH N"),
        ("ʔæpl̩", "AE P AH L"),
        ("əweɪ", "AH W EY"),
        ("əɹaʊnd", "ER AW N D"),
        ("baɪ̯k", "B AY K"),
        ("bʌt̬ɚ", "B AH DX ER"),
        ("z̥ĩːp", "Z IY P"),
        ("/vop/", "V OW P"),
        ("/sil/", "S IY L"),
        ("/sp/", "S P"),
        ("/ti/", "T IY"),
        ("aj aw ej ow ɔj", "AY AW EY OW OY"),
        ("", ""),
    ],
)
def test_ipa(text, phones):
    assert parse_phones(text) == tuple(phones.split())


@pytest.mark.parametrize(
    ("text", "named"),
    [("K AE XX", "XX"), ("k ae tt", "tt"), ("K A T", "A"), ("cactus", "cactus"), ("kæʘ", "ʘ"), ("K1", "K1")],
)
def test_an_unknown_symbol_is_named(text, named):
    with pytest.raises(Problem, match=f'"{named}"'):
        parse_phones(text)


@pytest.mark.parametrize(
    ("symbol", "phones"),
    [
        *[("ɑːɹ", "AA R"), ("oːɹ", "AO R"), ("əl", "AH L"), ("aɪɚ", "AY ER"), ("ᵻ", "IH"), ("ɜː", "ER")],
        *[("ai5", "AY"), ("ʉː", "UW"), ("ɟʷ", "G"), ("ç", "HH"), ("ɫ̩", "AH L"), ("tʲ", "T"), ("əw", "OW")],
        *[("ax-h", "AH"), ("en", "AH N"), ("dx", "DX"), ("y", "Y"), ("j", "Y"), ("AH1", "AH"), ("ah2", "AH")],
        *[
            (silent, "")
            for silent in ("<pad>", "[PAD]", "</s>", "|", "h#", "tcl", "q", "sp", "spn", " ", "ˈ")
        ],
    ],
)
def test_vocabularies_of_recognisers_and_aligners(symbol, phones):
    assert symbol_phones(symbol) == tuple(phones.split())


def test_a_symbol_with_no_english_counterpart():
    assert symbol_phones("ʘ") is None


def test_words_are_parted_by_silences_and_by_spaces_in_running_ipa():
    assert parse_words("AH M <sil> K AE T") == parse_words("ʌm kæt") == (("AH", "M"), ("K", "AE", "T"))
    assert parse_words("k æ t") == parse_words("/ k æ t /") == (("K", "AE", "T"),)


def test_every_pair_of_phonemes_survives_ipa():
    assert len(PHONEMES) == 40
    for pair in ((a, b) for a in PHONEMES for b in PHONEMES):
        assert parse_phones(f"/{to_ipa(pair)}/") == pair


@given(transcripts)
def test_round_trips(phones):
    assert parse_phones(f"/{to_ipa(phones)}/") == phones
    assert parse_phones(" ".join(phones).lower()) == phones


@given(st.text(max_size=12))
def test_any_text_gives_phonemes_or_a_problem(text):
    try:
        phones = parse_phones(text)
    except Problem as problem:
        assert "\n" not in str(problem)
    else:
        assert set(phones) <= set(PHONEMES)
        assert sum(parse_words(text), ()) == phones
