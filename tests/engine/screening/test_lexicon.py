"""The default method on made-up evidence, so that what was heard is known."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_hearing import heard_as

from aphascope.engine.models.evidence import SYMBOLS
from aphascope.engine.screening.ear import Ear
from aphascope.engine.screening.methods import load_judge
from aphascope.engine.screening.vocabulary import Vocabulary, vocabulary


def screened(text, known=None, runner_up=None):
    heard = heard_as(text, runner_up)
    return load_judge("lexicon")(None, Ear.load().read(heard, len(heard.hints) / 50, known or vocabulary()))


def summary(words):
    return [(word.type, word.nearest[0][0]) for word in words]


def test_running_speech_is_cut_into_its_words_with_the_paraphasia_flagged():
    words = screened("SH IY | F ER0 G AA T | HH ER | AH0 M B R EH V AH0")
    assert summary(words) == [
        ("unflagged", "she"),
        ("unflagged", "forgot"),
        ("unflagged", "her"),
        ("phonemic", "umbrella"),
    ]
    assert (words[3].start, words[3].end) == pytest.approx((1.1, 1.8), abs=0.02)


@pytest.mark.parametrize("said", ["EH N AH0 F AH0 N T", "EH L AH0 F AH0 N K", "EH L AH0 F L AH0 N T"])
def test_one_wrong_sound_is_phonemic(said):
    assert summary(screened(said)) == [("phonemic", "elephant")]


@pytest.mark.parametrize(("said", "word"), [("F ER P IH0 K T", "perfect"), ("T IH S IH0 NG", "sitting")])
def test_two_consonants_that_change_places_are_phonemic(said, word):
    assert summary(screened(f"SH IY | W AA Z | {said}"))[2:] == [("phonemic", word)]


def test_a_long_word_with_two_wrong_sounds_is_still_phonemic():
    assert summary(screened("S T R AY P AA R D")) == [("phonemic", "tripod")]


@pytest.mark.parametrize(("said", "flags"), [("S T UW K AH0 T", [True]), ("S T UW | K AH T", [False, False])])
def test_word_starts_and_stress_tell_a_non_word_from_two_real_ones(said, flags):
    words = screened(f"HH IY | D R AA P T | DH AH0 | {said} | AA N | DH AH0 | F L AO R")
    assert [word.flagged for word in words] == [False] * 3 + flags + [False] * 3


def test_a_string_far_from_every_word_is_neologistic_and_still_has_nearest_words():
    (word,) = screened("Z AH0 B OY F AH0 G")
    assert word.type == "neologistic"
    assert word.nearest and sum(membership for _, membership in word.nearest) < 0.5


@pytest.mark.parametrize(
    ("said", "word"),
    [
        ("T R EH L AH0 S", "trellis"),
        ("P R OW T R AE K T ER0", "protractor"),
        ("Z IH DH ER0", "zither"),
        ("HH M", "hmm"),
    ],
)
def test_rare_real_words_and_fillers_are_unflagged(said, word):
    assert summary(screened(said)) == [("unflagged", word)]


def test_a_sound_that_the_recogniser_doubts_is_no_paraphasia():
    assert summary(screened("EH L AH0 P AH0 N T", runner_up=(3, "F"))) == [("unflagged", "elephant")]


def test_a_word_that_the_user_added_is_known():
    known = Vocabulary([("zaboyfug", ("Z", "AH0", "B", "OY1", "F", "AH0", "G"))])
    assert summary(screened("Z AH0 B OY F AH0 G", known)) == [("unflagged", "zaboyfug")]


def test_a_pause_parts_two_words():
    assert len(screened("K AA R P AH0 T")) == 1
    assert len(screened("K AA R . . . . . . . . P EH T")) == 2


@settings(max_examples=25)
@given(st.lists(st.sampled_from([*SYMBOLS[1:], ".", ".", "|", "|"]), max_size=24))
def test_any_phones_give_ordered_words_with_memberships(phones):
    words = screened(" ".join(phones))
    times = [time for word in words for time in (word.start, word.end)]
    assert times == sorted(times)
    for word in words:
        shares = [membership for _, membership in word.nearest]
        assert shares and shares == sorted(shares, reverse=True) and 0 <= sum(shares) <= 1.03
