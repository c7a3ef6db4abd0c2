import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aphascope.engine.phonology import dictionary
from aphascope.engine.phonology.inventory import PHONEMES, without_stress
from aphascope.engine.phonology.lexicon import MAX_ACCEPTED, Lexicon, target_words
from aphascope.engine.phonology.rebuild import learn_graphones, spelling_entries
from aphascope.engine.phonology.spelling import Speller
from aphascope.engine.problems import Problem


def test_target_words():
    assert target_words("  The CAFÉ’s ice-cream, please! ") == ["the", "cafe's", "ice", "cream", "please"]


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("tomato", "T AH M AA T OW"),
        ("butter", "B AH DX ER"),
        ("party", "P AA R DX IY"),
        ("potato", "P AH T EY DX OW"),
        ("cactus", "K AE K T IH S"),
        ("volcano", "V AH L K EY N OW"),
        ("giraffe", "JH AH R AE F"),
        ("dog", "D AA G"),
        ("cot", "K AO T"),
        ("bench", "B EH N CH AH Z"),
        ("house", "HH AW Z IH Z"),
        ("knife", "N AY V Z"),
        ("Cactus", "K AE K T AY"),
    ],
)
def test_accepted(word, said):
    assert tuple(said.split()) in Lexicon().accepted(word)


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("butter", "B AH D ER"),
        ("guitar", "G IH DX AA R"),
        ("car", "K AO R"),
        ("bed", "B IH D"),
        ("bud", "B IH D"),
        ("cactus", "K AE K T ER S"),
        ("beaver", "B IY V AH"),
        ("happy", "HH AE P AH"),
        ("tripod", "T R AY P AH D"),
        ("cat", "K AE T Z"),
        ("the", "DH AH Z"),
        ("went", "W EH N T S"),
    ],
)
def test_real_errors_are_not_swallowed(word, said):
    assert not Lexicon().accepts(word, said.split())


def test_the_list_of_forms_is_bounded_and_agrees_with_the_other_lookups():
    lexicon = Lexicon()
    words = random.Random(0).sample([word for word in dictionary.entries() if word.isalpha()], 150)
    for word in [*words, "antidisestablishmentarianism"]:
        accepted = lexicon.accepted(word)
        assert accepted[0] == without_stress(lexicon.pronunciations(word)[0])
        assert len(accepted) <= MAX_ACCEPTED
        assert all(lexicon.accepts(word, form) for form in accepted)
        assert word in lexicon.words_for(accepted[0])


def test_homophones_come_commonest_first():
    assert Lexicon().words_for(["B", "EH", "R"])[:2] == ["bear", "bare"]
    assert {"ladder", "latter"} <= set(Lexicon().words_for(["L", "AE", "DX", "ER"]))
    assert Lexicon().words_for(["V", "AA", "P"]) == Lexicon().words_for([]) == []


def test_an_unknown_word_is_guessed():
    assert "snarfle" not in Lexicon()
    assert Lexicon().pronunciations("snarfle") == [("S", "N", "AA1", "R", "F", "AH0", "L")]


@given(st.text("abcdefghijklmnopqrstuvwxyz", min_size=1, max_size=45))
def test_any_letters_give_phonemes(word):
    phones = Lexicon().accepted(word)[0]
    assert phones and set(phones) <= set(PHONEMES)


@pytest.mark.parametrize("word", ["", "?", "42", "кот", "a" * 46, "two words"])
def test_what_cannot_be_a_word(word):
    with pytest.raises(Problem, match="cannot be pronounced"):
        Lexicon().pronunciations(word)


def test_a_speller_learns_from_a_small_dictionary():
    speller = Speller(
        *learn_graphones([entry for entry in spelling_entries()[::20] if entry[0] != "blatter"])
    )
    assert speller.guess("blatter") == ("B", "L", "AE1", "T", "ER0")


def test_a_users_pronunciations_add_to_the_dictionary_and_replace_a_guess():
    first, second = Lexicon(), Lexicon()
    first.set_user_pronunciations("Beaver", ["bivə"])
    second.set_user_pronunciations("snarfle", [("S", "N", "AE", "F")])
    lexicon = Lexicon()
    assert lexicon.pronunciations("beaver") == [("B", "IY1", "V", "ER0"), ("B", "IY1", "V", "AH0")]
    assert lexicon.pronunciations("snarfle") == [("S", "N", "AE1", "F")]
    assert "snarfle" in lexicon and "snarfle" in lexicon.words_for(["S", "N", "AE", "F"])
    with pytest.raises(Problem, match="XX"):
        lexicon.set_user_pronunciations("beaver", ["B XX"])
    assert Lexicon().accepts("beaver", ["B", "IY", "V", "AH"])
    lexicon.set_user_pronunciations("beaver", [])
    assert not Lexicon().accepts("beaver", ["B", "IY", "V", "AH"])


@pytest.mark.parametrize("text", ["{", "[1]", '{"cat": [3]}', '{"cat": ["K XX"]}'])
def test_a_damaged_user_file_is_named_and_left_alone(text):
    lexicon = Lexicon()
    lexicon.user_file.parent.mkdir(parents=True)
    lexicon.user_file.write_text(text)
    for use in (Lexicon, lambda: lexicon.set_user_pronunciations("dog", ["D AH G"])):
        with pytest.raises(Problem, match=r"pronunciations\.json"):
            use()
    assert lexicon.user_file.read_text() == text
