import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from recordings import tone

from aphascope.engine.acoustics.overview import Overview
from aphascope.engine.acoustics.spectrogram import SpectrogramSettings
from aphascope.engine.formats.audio import open_audio, write_wav
from aphascope.engine.problems import Cancelled

RATE = 22050


def opened(folder, samples):
    write_wav(folder / "a.wav", samples, RATE)
    return open_audio(folder / "a.wav")


@pytest.fixture(scope="module")
def audio(tmp_path_factory):
    """100 s: a 1 kHz tone from 10 to 40 s, 8 ms of 3 kHz at 70 s, and a click at the very end."""
    samples = np.zeros(100 * RATE + 17, "f4")
    samples[10 * RATE : 40 * RATE] = tone(30, RATE, 1000, 0.25)
    samples[70 * RATE :][:176] = tone(0.008, RATE, 3000)
    samples[-1] = -0.75
    return opened(tmp_path_factory.mktemp("long"), samples)


@pytest.fixture(scope="module")
def scanned(audio):
    overview = Overview(audio)
    overview.scan()
    return overview


def strongest(picture, time):
    """The frequency and shade of the strongest point at a time."""
    rows, columns = picture.pixels.shape
    column = picture.pixels[:, int((time - picture.start) / (picture.end - picture.start) * columns)]
    row = np.flatnonzero(column == column.max()).mean()
    return picture.bottom + (row + 0.5) / rows * (picture.top - picture.bottom), column.max()


@pytest.mark.parametrize("span", [0.02, 0.5, 3, 20, 100])
def test_a_short_sound_shows_at_every_zoom(scanned, span):
    start = 70.004 - 0.7 * span
    times, low, high = scanned.envelope(start, start + span, 500)
    assert (low.min() < -0.49, high.max()) == (True, pytest.approx(0.5, abs=0.01))
    assert times[high.argmax()] == pytest.approx(70.004, abs=0.004 + span / 500)
    hertz, shade = strongest(scanned.spectrogram(start, start + span, 500), 70.004)
    assert (hertz, shade > 230) == (pytest.approx(3000, abs=60), True)


def test_the_last_sample_shows(scanned, audio):
    assert scanned.complete
    assert scanned.envelope(0, audio.duration, 700).low[-1] == -scanned.peak == -audio.peak == -0.75


def test_close_up_the_envelope_is_the_samples(scanned, audio):
    times, low, high = scanned.envelope(12, 12.01, 800)
    np.testing.assert_array_equal(low, high)
    np.testing.assert_array_equal(low, audio.read()[(times * RATE).astype(int)])


def test_panning_only_moves_the_picture(scanned):
    one, other = scanned.envelope(5, 15, 500), scanned.envelope(5.333, 15.333, 500)
    _, here, there = np.intersect1d(one.times, other.times, return_indices=True)
    assert len(here) > 450
    np.testing.assert_array_equal(one.high[here], other.high[there])


def test_there_is_a_picture_before_the_scan_is_through(audio):
    def stop_after_the_sketch(fraction):
        if fraction:
            raise Cancelled

    overview = Overview(audio)
    assert strongest(overview.spectrogram(69, 71, 800), 70.004)[0] == pytest.approx(3000, abs=60)
    with pytest.raises(Cancelled):
        overview.scan(stop_after_the_sketch)
    times, _, high = overview.envelope(0, 100, 500)
    assert not overview.complete
    np.testing.assert_allclose(high[(times > 11) & (times < 39)], 0.25, atol=0.01)
    assert strongest(overview.spectrogram(0, 100, 500), 35)[0] == pytest.approx(1000, abs=60)


def test_frequencies_above_the_copy_come_from_the_file(tmp_path):
    overview = Overview(opened(tmp_path, tone(1, RATE, 9500)))
    picture = overview.spectrogram(0, 1, 300, SpectrogramSettings(top=10000))
    assert strongest(picture, 0.5)[0] == pytest.approx(9500, abs=60)


@pytest.mark.parametrize("count", [1, 220, RATE])
@pytest.mark.filterwarnings("error")
def test_silence_is_white(tmp_path, count):
    overview = Overview(opened(tmp_path, np.zeros(count)))
    assert not overview.spectrogram(0, count / RATE, 500).pixels.any()
    assert overview.envelope(0, count / RATE, 500).high.max() == 0


@given(
    start=st.floats(-10, 110),
    span=st.floats(0, 0.1) | st.floats(0, 300),
    width=st.integers(0, 900),
    settings=st.builds(SpectrogramSettings, st.floats(100, 30000), st.floats(0.001, 0.1)),
    ready=st.booleans(),
)
def test_any_view_has_a_bounded_picture(audio, scanned, start, span, width, settings, ready):
    overview = scanned if ready else Overview(audio)
    times, low, high = overview.envelope(start, start + span, width)
    assert len(times) == len(low) == len(high) <= 2 * width + 4
    assert (low <= high).all()
    assert overview.spectrogram(start, start + span, width, settings).pixels.shape[1] <= 2 * width + 4
