import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from recordings import encode, sweep, tone

from aphascope.engine.formats import audio as module
from aphascope.engine.formats.audio import CutOff, find_recordings, open_audio, write_wav
from aphascope.engine.problems import Problem

FORMATS = [
    ("a.wav", "pcm_u8", 8000),
    ("a.wav", "pcm_s16le", 22050),
    ("a.wav", "pcm_s24le", 96000),
    ("a.wav", "pcm_s32le", 44100),
    ("a.wav", "pcm_f32le", 16000),
    ("a.wav", "pcm_f64le", 11025),
    ("a.wav", "pcm_mulaw", 8000),
    ("a.wav", "adpcm_ima_wav", 22050),
    ("a.aiff", "pcm_s16be", 16000),
    ("a.flac", "flac", 44100),
    ("Zoë à l'école 語.MP3", "libmp3lame", 44100),
    ("a.m4a", "aac", 44100),
    ("a.ogg", "vorbis", 44100),
    ("a.opus", "libopus", 48000),
]


@pytest.fixture(params=["held", "long"])
def length(request, monkeypatch):
    """Each file both as a short recording and as one too long to hold."""
    if request.param == "long":
        monkeypatch.setattr(module, "_HELD_SECONDS", 1)


def rms(samples):
    return np.sqrt(np.mean(samples**2))


@pytest.mark.parametrize(("name", "codec", "rate"), FORMATS)
def test_every_format_gives_the_right_samples_at_any_place(tmp_path, length, name, codec, rate):
    source = sweep(3, rate)
    audio = open_audio(encode(tmp_path / name, [source, source], rate, codec))
    assert (audio.rate, audio.channels) == (rate, 2)
    assert audio.duration == pytest.approx(3, abs=0.05 if "adpcm" in codec else 0.002)
    whole = np.concatenate(list(audio.stream()))
    assert rms(whole[: len(source)] - source) < 0.03
    for start in (2.3, 0.0, 1.234, 0.4, 0.51):
        first = round(start * rate)
        part = audio.read(start, (first + 3000) / rate)
        assert part.dtype == np.float32
        np.testing.assert_allclose(part, whole[first : first + 3000], atol=2e-3)


@pytest.mark.parametrize(
    ("name", "codec", "rate"), [("a.ogg", "vorbis", 44100), ("a.opus", "libopus", 48000)]
)
def test_jumps_in_ogg_are_exact_up_to_the_last_page(tmp_path, length, name, codec, rate):
    audio = open_audio(encode(tmp_path / name, [sweep(9, rate)] * 2, rate, codec))
    whole = np.concatenate(list(audio.stream()))
    for first in range(8 * rate + 30000, rate, -40000):
        np.testing.assert_allclose(audio.samples(first, first + 999), whole[first : first + 999], atol=2e-3)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "aac"), ("a.mov", "pcm_s16le"), ("a.mkv", "flac")])
def test_the_sound_of_a_video_keeps_its_place_against_the_picture(tmp_path, length, name, codec):
    samples = open_audio(encode(tmp_path / name, tone(2, 48000), 48000, codec, video_lead=0.5)).read()
    assert np.argmax(np.abs(samples) > 0.2) / 48000 == pytest.approx(0.5, abs=0.002)


@pytest.mark.parametrize(
    "gains", [(1, 0), (0, 1), (1, -1), (1, 1), (0, 0, 0, 0, 0, 1), (0, 0, 0, 1, 0, 0, -1, 0)]
)
def test_the_default_channel_never_loses_the_speech(tmp_path, length, gains):
    voice = tone(2, 8000)
    audio = open_audio(encode(tmp_path / "a.wav", np.outer(gains, voice), 8000))
    np.testing.assert_allclose(audio.read(), voice * np.abs(gains).mean(), atol=1e-4)


def test_reading_on_is_seamless_where_time_stamps_are_coarse(tmp_path, length):
    audio = open_audio(encode(tmp_path / "a.mkv", sweep(4, 44100), 44100, "flac"))
    pieces = [audio.samples(first - 2000, first + 9000)[2000:] for first in range(50000, 140000, 9000)]
    np.testing.assert_array_equal(np.concatenate(pieces), audio.samples(48000, 140000)[2000:])


def test_a_title_that_is_not_utf_8_does_not_keep_a_file_from_opening(tmp_path):
    path = tmp_path / "a.wav"
    write_wav(path, tone(1, 8000), 8000)
    tags = b"INFOINAM" + struct.pack("<I", 4) + "Zoë\0".encode("cp1252")
    body = path.read_bytes()[8:] + b"LIST" + struct.pack("<I", len(tags)) + tags
    path.write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    assert open_audio(path).duration == 1


def test_a_channel_can_be_chosen(tmp_path):
    left, right = tone(1, 8000, 300), tone(1, 8000, 500)
    path = encode(tmp_path / "a.wav", [left, right], 8000)
    np.testing.assert_allclose(open_audio(path, 2).read(), right, atol=1e-4)
    np.testing.assert_allclose(open_audio(path).read(), (left + right) / 2, atol=1e-4)
    with pytest.raises(Problem, match="no channel 3"):
        open_audio(path, 3)


def test_resampling_keeps_the_time_and_the_tone(tmp_path):
    samples = open_audio(encode(tmp_path / "a.wav", tone(1, 44100), 44100)).read(0.5, 9, rate=16000)
    np.testing.assert_allclose(samples[200:-200], tone(1, 16000)[8200:-200], atol=1e-3)


def test_very_quiet_sound_keeps_its_detail_and_nan_becomes_silence(tmp_path):
    quiet = tone(1, 8000, level=1e-5)
    quiet[5] = np.nan
    samples = open_audio(encode(tmp_path / "a.wav", quiet, 8000, "pcm_f32le")).read()
    np.testing.assert_array_equal(samples, np.nan_to_num(quiet))


@pytest.mark.parametrize("count", [1, 160, 16000])
def test_silent_and_tiny_files_open(tmp_path, count):
    write_wav(tmp_path / "a.wav", np.zeros(count), 16000)
    audio = open_audio(tmp_path / "a.wav")
    assert (audio.length, audio.peak, len(audio.read(5, 6, 8000))) == (count, 0, 0)


@pytest.fixture
def wav(tmp_path):
    write_wav(tmp_path / "a.wav", tone(1, 8000), 8000)
    return tmp_path / "a.wav"


def test_extra_chunks_are_no_samples(wav):
    clean, data = open_audio(wav).read(), wav.read_bytes()
    note = b"LIST" + struct.pack("<I", 18) + b"INFOINAM" + struct.pack("<I", 5) + b"caf\xe9\0\0"
    body = b"WAVEJUNK\x03\0\0\0abc\0" + data[12:36] + note + data[36:] + b"cue \x04\0\0\0\0\0\0\0"
    wav.write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    np.testing.assert_array_equal(open_audio(wav).read(), clean)


@pytest.mark.parametrize("size", [0, 0x7FFFF000, 0xFFFFFFFF])
def test_a_header_that_was_never_finished_opens_whole(wav, size):
    data = wav.read_bytes()
    wav.write_bytes(data[:40] + struct.pack("<I", size) + data[44:])
    assert open_audio(wav).duration == 1


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.wav", "pcm_s16le"), ("a.flac", "flac"), ("a.mp3", "libmp3lame"), ("a.opus", "libopus")],
)
def test_a_cut_off_file_is_refused_unless_part_of_it_is_asked_for(tmp_path, length, name, codec):
    path = encode(tmp_path / name, sweep(4, 48000), 48000, codec)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(CutOff, match=f"{name}: the file is cut off"):
        open_audio(path)
    audio = open_audio(path, partial=True)
    assert 1.5 < audio.duration < 3
    assert "cut off" in audio.notice


@pytest.mark.parametrize(("name", "codec"), [("a.wav", "pcm_s16le"), ("a.flac", "flac"), ("a.m4a", "aac")])
def test_a_file_cut_in_its_header_gets_a_message(tmp_path, name, codec):
    path = encode(tmp_path / name, sweep(1, 8000), 8000, codec)
    data = path.read_bytes()
    for size in range(0, 120, 3):
        path.write_bytes(data[:size])
        with pytest.raises(Problem, match=name):
            open_audio(path)


def test_damage_in_the_middle_is_not_taken_for_a_pause(tmp_path):
    path = encode(tmp_path / "a.m4a", sweep(3, 44100), 44100, "aac")
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 2000] = b"\x55" * 2000
    path.write_bytes(data)
    with pytest.raises(CutOff, match=r"damaged: sound is lost near 1\."):
        open_audio(path)
    assert open_audio(path, partial=True).duration == pytest.approx(3)


def test_what_is_no_recording_gets_its_own_message(tmp_path, wav):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "text.wav").write_text("not sound at all\n" * 20)
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile a.wav\n")
    (tmp_path / "folder.wav").mkdir()
    write_wav(tmp_path / "header.wav", np.zeros(0), 8000)
    causes = {"absent": "no such file", "empty": "empty", "text": "not a sound", "list": "not a sound"}
    for name, cause in (causes | {"folder": "not a file", "header": "no sound"}).items():
        with pytest.raises(Problem, match=f"{name}.wav: .*{cause}"):
            open_audio(tmp_path / f"{name}.wav")


def test_a_recording_past_the_limit_is_refused_from_its_header(tmp_path):
    write_wav(path := tmp_path / "a.wav", np.zeros(10), 2000)
    size = 2 * 2000 * 3600 * 5
    with path.open("r+b") as file:
        file.seek(40)
        file.write(struct.pack("<I", size))
        file.truncate(44 + size)
    with pytest.raises(Problem, match="limit is 4 hours"):
        open_audio(path)


def test_threads_can_read_together(tmp_path, length):
    audio = open_audio(encode(tmp_path / "a.flac", sweep(4, 16000), 16000, "flac"))
    whole, firsts = audio.read(), list(range(0, 60000, 1500))[::-1]
    with ThreadPoolExecutor(4) as pool:
        for first, part in zip(
            firsts, pool.map(lambda at: audio.samples(at, at + 4000), firsts), strict=True
        ):
            np.testing.assert_array_equal(part, whole[first : first + 4000])


def test_the_digest_follows_the_content_and_not_the_name(wav):
    digest = open_audio(wav).digest
    assert open_audio(wav.rename(wav.with_name("b.wav"))).digest == digest
    write_wav(wav, tone(1, 8000, 441), 8000)
    assert open_audio(wav).digest != digest


def test_recordings_are_found_in_the_order_people_count(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / ".trash").mkdir()
    for name in ("i10.wav", "I2.WAV", "i2.TextGrid", "._i2.wav", "sub/a.m4a", ".trash/b.wav"):
        (tmp_path / name).touch()
    assert [path.name for path in find_recordings(tmp_path)] == ["I2.WAV", "i10.wav", "a.m4a"]
    with pytest.raises(Problem, match="absent"):
        find_recordings(tmp_path / "absent")
