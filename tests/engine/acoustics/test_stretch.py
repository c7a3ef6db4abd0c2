import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from recordings import tone

from aphascope.engine.acoustics.pitch import pitch
from aphascope.engine.acoustics.stretch import stretch


@pytest.mark.parametrize("speed", [0.25, 0.5, 0.75, 1.5])
@pytest.mark.parametrize("hertz", [83, 220])
def test_the_pitch_and_the_level_are_kept(speed, hertz):
    slow = stretch(tone(0.6, 16000, hertz), 16000, speed)[: round(0.55 * 16000 / speed)]
    np.testing.assert_allclose(pitch(slow, 16000).values, hertz, rtol=0.01)
    assert np.sqrt(np.mean(slow**2)) == pytest.approx(0.5 / np.sqrt(2), rel=0.02)


def test_sounds_land_at_their_stretched_times_and_the_end_is_there():
    sound = np.concatenate([np.zeros(4000, "f4"), tone(0.1, 16000), np.zeros(4000, "f4"), tone(0.02, 16000)])
    heard = np.flatnonzero(np.abs(stretch(sound, 16000, 0.5)) > 0.2) / 16000
    assert heard[0] == pytest.approx(0.5, abs=0.04)
    assert heard[-1] == pytest.approx(1.24, abs=0.04)


@given(st.integers(0, 5000), st.floats(0.2, 3))
def test_any_length_at_any_speed(length, speed):
    result = stretch(np.random.default_rng(0).uniform(-1, 1, length).astype("f4"), 8000, speed)
    assert (len(result), result.dtype) == (round(length / speed), np.float32)
    assert (np.abs(result) <= 1).all()
