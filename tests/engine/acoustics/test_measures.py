"""Pitch, intensity and formants: known answers, and agreement with Praat."""

import numpy as np
import pytest
from benchmarks.praat_agreement import TOLERANCES, differences
from recordings import tone
from scipy.signal import lfilter

from aphascope.engine.acoustics.formants import formants
from aphascope.engine.acoustics.intensity import intensity
from aphascope.engine.acoustics.pitch import pitch
from aphascope.engine.formats.audio import find_recordings, open_audio, write_wav

RESONANCES = (700, 1200, 2600, 3600, 4700)


def vowel(rate, low=110, high=150):
    """A second of /a/ with a rising pitch, between faint noise."""
    cycles = np.cumsum(np.linspace(low, high, rate)) / rate
    sound = sum(np.cos(2 * np.pi * n * cycles) / n for n in range(1, int(rate / 2 / high)))
    for hertz in RESONANCES:
        pole = np.exp((-90 + 2j * hertz) * np.pi / rate)
        sound = lfilter([1], np.poly([pole, pole.conjugate()]).real, sound)
    sound = np.pad(0.5 * sound / np.abs(sound).max(), rate // 5)
    return (sound + np.random.default_rng(0).normal(0, 1e-4, len(sound))).astype("f4")


@pytest.mark.parametrize(("low", "high"), [(85, 120), (250, 450)])
def test_pitch_follows_the_voice_and_is_absent_around_it(low, high):
    times, hertz = pitch(vowel(16000, low, high), 16000)
    inside = (times > 0.25) & (times < 1.15)
    np.testing.assert_allclose(hertz[inside], np.interp(times[inside], [0.2, 1.2], [low, high]), rtol=0.01)
    assert np.isnan(hertz[(times < 0.15) | (times > 1.28)]).all()


def test_formants_are_the_resonances():
    times, hertz = formants(vowel(11000), 11000)
    np.testing.assert_allclose(
        np.median(hertz[(times > 0.3) & (times < 1.1), :4], axis=0), RESONANCES[:4], rtol=0.03
    )


def test_a_full_scale_tone_has_91_db():
    np.testing.assert_allclose(intensity(tone(0.3, 16000, level=1), 16000).values, 90.97, atol=0.01)


@pytest.mark.parametrize("count", [0, 1, 160, 640, 800, 1024, 8000])
@pytest.mark.filterwarnings("error")
def test_silence_and_tiny_sounds(count):
    silence = np.zeros(count, "f4")
    assert np.isnan(pitch(silence, 16000).values).all()
    assert np.isnan(formants(silence, 16000).values).all()
    assert np.isfinite(intensity(silence, 16000).values).all()
    for measure in (pitch, formants, intensity):
        times, values = measure(tone(count / 16000, 16000), 16000)
        assert len(times) == len(values)


def assert_agrees(paths):
    found = [differences(open_audio(path)) for path in paths]
    for name, tolerance in TOLERANCES.items():
        share = np.mean(np.concatenate([each[name] for each in found]) <= tolerance)
        assert share > (0.98 if name in ("voicing", "pitch", "intensity") else 0.9), name


@pytest.mark.parametrize("rate", [16000, 44100])
def test_praat_agrees_on_a_vowel(tmp_path, rate):
    write_wav(tmp_path / "a.wav", vowel(rate), rate)
    assert_agrees([tmp_path / "a.wav"])


def test_praat_agrees_on_real_speech(shared):
    assert_agrees(find_recordings(shared / "speech/boundaries")[:3])
