import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny import warble

from aphascope.engine.document.tiers import Interval
from aphascope.engine.phonology.alignment import phoneme_edits
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.training import augment, mbrola, prosody, voices
from aphascope.engine.training.accents import BRITISH
from aphascope.engine.training.corpus import Sentence, pieces
from aphascope.engine.training.hts import hts
from aphascope.engine.training.near_misses import near_miss
from aphascope.engine.training.scripts import Script, draw_script, mutate, perform
from aphascope.engine.training.splicing import SplicedVoice
from aphascope.engine.training.utterance import Utterance

CACTUS = ("K", "AE1", "K", "T", "AH0", "S")


def hum(phones, rng=None):
    """A voice that gives each phone 0.1 s."""
    timed = tuple(Interval(n / 10, (n + 1) / 10, phone) for n, phone in enumerate(without_stress(phones)))
    return Utterance(warble(len(phones) / 10), timed)


@given(st.integers(0, 10_000))
def test_a_mutation_changes_exactly_one_phone(seed):
    assert phoneme_edits(CACTUS, mutate(CACTUS, np.random.default_rng(seed))) == 1


def test_a_lower_aq_scripts_more_errors():
    rng = np.random.default_rng(0)
    mild, severe = (sum(draw_script(CACTUS, aq, rng).said != CACTUS for _ in range(100)) for aq in (95, 25))
    assert mild < 25 < 65 < severe


def test_a_performance_tells_where_its_errors_are():
    script = Script(CACTUS, ("D", "AE1", "K", "AH0", "S"), ("AH1", "M"), (), ("D", "AE1"), 0.5, 3, 0.4)
    _, errors = perform(script, hum, None)
    assert {(e.kind, round(e.start, 2), round(e.end, 2)) for e in errors} == {
        ("pause", 0.9, 1.4),
        ("sub", 1.4, 1.5),
        ("del", 1.7, 1.7),
        ("gap", 1.7, 2.1),
    }


@settings(max_examples=40)
@given(st.integers(0, 10_000))
def test_augmenting_keeps_the_phones_on_the_sound(seed):
    result = augment.augment(hum(CACTUS), [hum(CACTUS)], np.random.default_rng(seed))
    assert len(result.samples) % augment.LENGTH_STEP == 0
    assert np.isfinite(result.samples).all()
    first, last = round(result.phones[0].start * 16000), round(result.phones[-1].end * 16000)
    assert np.sum(result.samples[first:last] ** 2) > 0.4 * np.sum(result.samples**2)


def test_noise_is_set_against_the_speech_and_not_the_silence_around_it():
    speech = np.pad(np.sin(np.arange(6400)), 32000)
    noise = augment.add_noise(speech, np.random.default_rng(0).standard_normal(len(speech)), 15) - speech
    assert 10 * np.log10(0.5 / noise.var()) == pytest.approx(15, abs=0.2)


def sentence():
    spoken = hum(("T", "AE", "K", "S", "AH", "T", "K", "AE", "T", "S"))
    phones = tuple(Interval(start + 0.3, end + 0.3, label) for start, end, label in spoken.phones)
    words = (Interval(0.3, 0.7, "tax"), Interval(0.7, 0.9, "ut"), Interval(0.9, 1.3, "cats"))
    return Sentence(Utterance(np.pad(spoken.samples, 4800), phones), words, (True, False, True))


def test_pieces_and_splices_leave_out_words_that_cannot_be_trusted():
    rng = np.random.default_rng(0)
    assert [words for _, words in pieces(sentence(), rng)] == [("tax",), ("cats",)]
    voice = SplicedVoice([sentence(), sentence()])
    said = voice(("S", "T", "AE1", "K"), rng)
    assert [phone.label for phone in said.phones] == ["S", "T", "AE", "K"]
    assert all(a.end == b.start for a, b in pairwise(said.phones))
    assert voice(("AH1", "S"), rng) is None


@pytest.mark.parametrize(
    ("needed", "voice"),
    [
        ("flite", voices.flite("rms")),
        ("espeak-ng", voices.espeak),
        ("festival", voices.festival("ked_diphone")),
        ("/usr/share/festival/voices/english/rab_diphone", voices.festival("rab_diphone", BRITISH)),
        ("/usr/share/mbrola/us2", mbrola.AMERICANS[1]),
        ("/usr/share/RHVoice/voices/bdl", hts("bdl")),
    ],
)
def test_a_synthesiser_says_and_times_the_phones(needed, voice):
    if not (shutil.which(needed) or Path(needed).exists()):
        pytest.skip(f"{needed} is not installed")
    said = next(filter(None, (voice(CACTUS, np.random.default_rng(seed)) for seed in range(5))))
    assert tuple(phone.label for phone in said.phones) == without_stress(CACTUS)
    vowel, last = (said.cut(*said.phones[index][:2]).samples for index in (1, 5))
    assert np.mean(np.diff(np.sign(last)) != 0) > 2 * np.mean(np.diff(np.sign(vowel)) != 0)  # an S hisses


def test_an_accent_refuses_the_words_that_it_would_say_otherwise():
    sayable = [
        word for word in ("rat", "car", "bird", "see") if BRITISH.can_say(Lexicon().pronunciations(word)[0])
    ]
    assert sayable == ["rat", "see"]
    assert not BRITISH.without("AE").can_say(CACTUS)


def test_an_intoned_voice_keeps_its_times_on_the_sound():
    phones = ("S", "T", "AE1", "K")
    said = prosody.intoned([sentence(), sentence()])(phones, np.random.default_rng(0))
    assert tuple(phone.label for phone in said.phones) == without_stress(phones)
    assert said.phones[2].end - said.phones[2].start > 0.12  # the stressed vowel was 0.1 s, like the others
    assert said.duration - said.phones[-1].end == pytest.approx(0.094, abs=0.015)


def test_a_near_miss_is_one_phoneme_away_and_never_an_accepted_form():
    lexicon, rng = Lexicon(), np.random.default_rng(0)
    misses = {near_miss("cot", lexicon, rng) for _ in range(40)}
    assert len(misses) > 10
    assert not misses & {"caught", "cots", "cot"}
    assert {phoneme_edits(("K", "AA", "T"), lexicon.accepted(word)[0]) for word in misses} == {1}
