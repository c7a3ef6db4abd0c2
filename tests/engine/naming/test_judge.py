from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aphascope.engine.document.settings import Settings
from aphascope.engine.document.tiers import Interval
from aphascope.engine.naming.judge import judge
from aphascope.engine.naming.summary import summarize
from aphascope.engine.phonology.inventory import PHONEMES
from aphascope.engine.phonology.lexicon import Lexicon


def judged(target, said):
    """Each phone lasts 0.1 s, and so does each dot of silence."""
    phones, at = [], 0
    for symbol in said.split():
        if symbol[0] != ".":
            phones.append(Interval(at / 10, (at + 1) / 10, symbol))
        at += len(symbol) if symbol[0] == "." else 1
    return judge(target, phones, 0.0, at / 10, Lexicon(), Settings())


def found(item):
    return [(e.kind, e.expected, e.said, e.word, e.position) for e in item.errors]


@pytest.mark.parametrize(
    ("target", "said"),
    [
        ("cactus", "K AE K T AH S"),
        ("Cactus!", "K AE K T IH S"),
        ("cat", "K AE T S"),
        ("water", "W AA DX ER"),
        ("cactus", "AH M ..... IH T S AH K AE K T AH S"),
        ("cactus", "K AE K AE K T AH S"),
        ("cactus", "K AE K T AH S AY TH IH NG K"),
        ("ice cream", "AY S K R IY M"),
        ("gas stove", "G AE S T OW V"),
        ("toast rack", "T OW S R AE K"),
        ("a dog", "AH .. D AO G"),
    ],
)
def test_accepted_responses_have_no_error(target, said):
    item = judged(target, said)
    assert item.correct
    assert found(item) == []


@pytest.mark.parametrize(
    ("target", "said", "errors"),
    [
        ("cactus", "D AE K T AH S", [("sub", "K", "D", 0, 0)]),
        ("stethoscope", "EH TH AH S K OW P", [("del", "S T", None, 0, 0)]),
        ("cat", "K AE T P", [("ins", None, "P", 0, 3)]),
        ("ice", "M AY S", [("ins", None, "M", 0, 0)]),
        ("toast oven", "T OW S AH V AH N", [("del", "T", None, 0, 3)]),
        ("gum", "AH M", [("del", "G", None, 0, 0)]),
        ("select the word went", "S AH L EH K T DH AH W ER D S EH N T", [("sub", "W", "S", 3, 0)]),
        ("big red bus", "B IH G B AH S", [("del", "R EH D", None, 1, 0)]),
    ],
)
def test_errors_name_their_word_and_position(target, said, errors):
    item = judged(target, said)
    assert not item.correct
    assert found(item) == errors


def test_latency_and_trailing_silence_are_no_pauses():
    item = judged("cactus", "..... AH M ..... K AE ..... K AE K T AH S .....")
    assert [word.label for word in item.words] == ["um", "/kæ-/", "cactus"]
    assert [(e.kind, e.start, e.end) for e in item.errors] == [("pause", 1.4, 1.9)]
    assert item.attempt[:2] == (1.9, 2.5)


def test_a_broken_word_is_one_attempt_with_a_gap():
    item = judged("toothbrush", "T UW TH ... AH M ... B R AH SH")
    assert item.correct
    assert [(e.start, e.end) for e in item.errors if e.kind == "gap"] == [(0.3, 1.1)]


def test_a_self_correction_is_judged_on_its_better_attempt():
    assert judged("cactus", "D AE K T AH S ... K AE K T AH S").correct


@pytest.mark.parametrize("said", ["", "AH M ... AH", "AH M ... IH T S AH", "AY D OW N T N OW"])
def test_fillers_alone_are_no_response(said):
    item = judged("cactus", said)
    assert (item.attempt, item.correct, item.errors) == (None, False, ())


def test_nothing_is_scored_without_a_target():
    item = judged(None, "K AE T")
    assert (item.correct, item.errors, item.words[0].label) == (None, (), "cat")


def test_the_summary_reads_as_a_clinician_would_write_it():
    assert summarize(judged("cactus", ".... D AE K T AH S")) == "Target cactus. Heard /d/ for /k/ at 0.40 s."
    assert summarize(judged("cactus", "")) == "Target cactus. No response heard."


@given(
    st.sampled_from(["cat", "stethoscope", "ice cream", "a"]),
    st.lists(st.sampled_from([*PHONEMES, "AH", "M", "K", "...", "..."]), max_size=25),
)
def test_any_phones_give_words_that_cover_them_without_overlap(target, symbols):
    item = judged(target, " ".join(symbols))
    assert all(a.end <= b.start for a, b in pairwise(item.words))
    assert all(any(w.start <= p.start and p.end <= w.end for w in item.words) for p in item.phones)
    assert all(item.start <= e.start <= e.end <= item.end for e in item.errors)
