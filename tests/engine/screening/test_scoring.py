from pathlib import Path

import numpy as np
import pytest

from aphascope.engine.formats.manifest import Entry
from aphascope.engine.phonology.alignment import phoneme_edits
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.problems import Problem
from aphascope.engine.screening.learning import scoring, scripted
from aphascope.engine.screening.words import Word


def entry(words):
    return Entry(Path("a.wav"), "one two three", extra={"words": words})


def test_f1_counts_a_missed_word_a_wrong_kind_and_a_stray_flag():
    truth = entry("0 1 correct; 1 2 phonemic; 2 3 neologistic; 3 4 phonemic")
    words = [
        Word(0, 0.7, "unflagged"),
        Word(0.7, 1, "uncertain"),
        Word(1, 2, "phonemic"),
        Word(2, 3, "phonemic"),
    ]
    counts = scoring.confusions(truth, words)
    assert counts.tolist() == [[1, 0, 0, 1], [1, 1, 0, 0], [0, 1, 0, 0]]
    figures = scoring.figures([counts])
    assert [figures[name].value for name in ("f1", "f1_phonemic", "f1_neologistic")] == pytest.approx(
        [2 / 3, 0.5, 0]
    )


def test_flags_on_healthy_speech_are_counted_against_the_transcript():
    counts = scoring.confusions(entry(""), [Word(0, 1, "phonemic"), Word(1, 2, "unflagged")])
    assert scoring.figures([counts])["correct_flagged"].value == pytest.approx(1 / 3)


def test_a_mistyped_truth_is_refused():
    with pytest.raises(Problem, match=r"a\.wav"):
        scoring.truth_of(entry("0 1 wrong"))


def test_scripted_errors_are_no_words_and_as_far_from_the_target_as_their_kind_says():
    lexicon = Lexicon()
    said = scripted.script(["umbrella", "hospital", "kitten"] * 6, lexicon, np.random.default_rng(1))
    said = [word for word in said if word.kind != "correct"]
    assert {word.kind for word in said} == {"phonemic", "neologistic"}
    for word in said:
        edits = phoneme_edits(lexicon.accepted(word.target)[0], without_stress(word.phones))
        assert not lexicon.words_for(word.phones)
        assert 1 <= edits <= 2 if word.kind == "phonemic" else edits > 2
