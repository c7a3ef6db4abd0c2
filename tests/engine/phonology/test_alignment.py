import random

import phonologic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aphascope.engine.phonology.alignment import align, distance, phoneme_edits
from aphascope.engine.phonology.articulation import chart_order, describe
from aphascope.engine.phonology.features import changes
from aphascope.engine.phonology.inventory import PHONEMES, parse_phones, parse_words
from aphascope.engine.phonology.rates import MAX_PHONEMES, Comparison, total
from aphascope.engine.problems import Problem

transcripts = st.lists(st.sampled_from(PHONEMES), max_size=10)


@pytest.fixture(scope="module")
def oracle():
    return phonologic.load("hayes-arpabet")


def compare(reference, heard):
    return Comparison(parse_words(reference), parse_phones(heard))


@pytest.mark.parametrize(
    ("reference", "heard", "cost"),
    [
        ("K AE K T AH S", "D AA K T ER S", 13.5),
        ("L AE F IH N", "B R AA P R IH NG", 54.5),
        ("EY", "AY", 1.75),
        ("R", "ER", 1),
        ("ER", "UW", 8),
        ("AE", "", 21.5),
    ],
)
def test_known_distances(reference, heard, cost):
    assert distance(reference.split(), heard.split()) == cost


def test_every_pair_of_phonemes_equals_the_oracle(oracle):
    for a in ("", *PHONEMES):
        for b in ("", *PHONEMES):
            theirs = oracle.analyze_feature_errors(a, b)
            assert distance(a.split(), b.split()) == theirs.distance, (a, b)
            if a and b:
                ours = {f"Feature({change.said}{change.feature})" for change in changes(a, b)}
                assert ours == {repr(delta.right) for delta in theirs.steps[0].deltas}


def test_random_transcripts_equal_the_oracle(oracle):
    rng, symbols = random.Random(0), [*PHONEMES, "<sil>", "<spn>"]
    for _ in range(2000):
        reference = [rng.choice(PHONEMES), *rng.choices(symbols, k=rng.randint(0, 7))]
        heard = [
            p for phone in reference for p in rng.choice([[phone], rng.choices(symbols, k=rng.randint(0, 2))])
        ]
        pair = " ".join(reference), " ".join(heard)
        rates, features = compare(*pair).rates, oracle.analyze_feature_errors(*pair)
        assert (rates.feature_distance, rates.fer) == (features.distance, features.error_rate), pair
        assert rates.per == oracle.analyze_phoneme_errors(*pair).error_rate, pair


@given(transcripts, transcripts)
def test_steps_spell_both_transcripts_at_the_least_cost(reference, heard):
    steps = align(reference, heard)
    assert [reference[step.reference_index] for step in steps if step.expected] == reference
    assert [heard[step.heard_index] for step in steps if step.said] == heard
    assert sum(step.cost for step in steps) == distance(reference, heard) == distance(heard, reference)
    assert phoneme_edits(reference, heard) <= sum(step.kind != "same" for step in steps)


def test_totals_pool_the_errors_and_an_empty_reference_has_no_rate():
    assert total([compare("K AE T", "K AE T"), compare("K", "G")]).per == 0.25
    assert compare("", "K").rates.fer is None
    assert compare("<sil>", "").rates.fer == 0


def test_too_long_a_transcript_is_refused():
    with pytest.raises(Problem, match="limit"):
        compare("K", "K " * (MAX_PHONEMES + 1))


def test_every_difference_has_words():
    assert describe("K", "D") == "voicing; velar to alveolar"
    assert describe("S", None) == "voiceless alveolar fricative omitted"
    assert sorted(chart_order()) == sorted(PHONEMES)
    assert [(a, b) for a in PHONEMES for b in PHONEMES if bool(describe(a, b)) != (a != b)] == []
