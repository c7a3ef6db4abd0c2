"""The shipped model on real and synthetic speech. Its encoders are downloaded once."""

import shutil
import socket

import numpy as np
import pytest
from ddk_recordings import write_runs
from rating import text_of

from aphascope.engine import cache
from aphascope.engine.analysis import Analyzer, Request
from aphascope.engine.document.settings import Settings
from aphascope.engine.evaluation.clips import read_clips
from aphascope.engine.evaluation.run import evaluate
from aphascope.engine.formats.audio import open_audio, write_wav
from aphascope.engine.formats.manifest import read_manifest
from aphascope.engine.models.device import best_device
from aphascope.engine.screening.screener import Screener
from aphascope.main import main
from aphascope.resources import FOLDER

DEMO = {entry.extra["note"].partition(": ")[2]: entry for entry in read_manifest(FOLDER / "demo/demo.tsv")}


@pytest.fixture(scope="module")
def analyzer():
    analyzer = Analyzer()
    analyzer.load()
    return analyzer


def analysed(analyzer, name, maps=False):
    return analyzer.analyze(open_audio(DEMO[name].file), Request(DEMO[name].target, DEMO[name].aq, maps=maps))


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("correct", set()),
        ("carrier phrase", set()),
        ("substitution", {"sub"}),
        ("deletion", {"del"}),
        ("insertion", {"ins"}),
        ("false start", {"pause"}),
        ("broken word", {"pause", "gap"}),
    ],
)
def test_the_demo_shows_what_its_labels_promise(analyzer, name, kinds):
    analysis = analysed(analyzer, name)
    assert {error.kind for error in analysis.item.errors} == kinds
    assert analysis.prediction.ranked(DEMO[name].aq)[0][0] == DEMO[name].target


def test_a_neologism_is_none_of_the_words(analyzer):
    analysis = analysed(analyzer, "neologism")
    assert (analysis.prediction.ranked(34)[0][0], analysis.item.correct) == (None, False)


def test_a_long_search_changes_neither_the_verdict_nor_the_times(analyzer, tmp_path):
    short, word = analysed(analyzer, "insertion"), open_audio(DEMO["insertion"].file).read()
    room = np.resize(word[:4000], 20 * 16000)
    write_wav(tmp_path / "late.wav", np.concatenate([room, word, room]), 16000)
    late = analyzer.analyze(open_audio(tmp_path / "late.wav"), Request("tripod", 66))
    assert [error.kind for error in late.item.errors] == ["ins"]
    assert late.item.attempt.start - 20 == pytest.approx(short.item.attempt.start, abs=0.03)
    assert 20 < late.maps.prediction.argmax() * late.maps.hop < 20 + len(word) / 16000


@pytest.mark.parametrize("seconds", [0.1, 2, 15])
def test_noise_is_no_response(analyzer, tmp_path, seconds):
    write_wav(tmp_path / "hiss.wav", np.random.default_rng(0).normal(0, 0.01, round(seconds * 16000)), 16000)
    analysis = analyzer.analyze(open_audio(tmp_path / "hiss.wav"), Request("cactus"))
    assert (analysis.item.phones, analysis.prediction) == ((), None)


def test_real_nouns_are_rarely_marked_and_their_near_misses_mostly_are(analyzer, shared):
    clips = read_clips(shared / "speech/nouns.tsv", None, "clean")[::7]
    tiers = evaluate(analyzer.load(), clips, Settings()).tables["tiers"]
    assert tiers["aphascope"]["false_alarms"].value <= 0.1
    assert tiers["aphascope"]["catches"].value >= 0.85
    assert tiers["aphascope"]["per"].value < tiers["pocketsphinx"]["per"].value / 3


def test_a_day_s_commands_make_no_connection_and_cache_no_name(analyzer, tmp_path, monkeypatch, user_folders):
    attempts = []
    Screener().load()  # which downloads its encoders, once
    monkeypatch.setattr(socket.socket, "connect", lambda *address: attempts.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **options: attempts.append(address))
    (folder := tmp_path / "Surname").mkdir()
    one, test, story, ddk = (
        shutil.copy(DEMO["similar word"].file, folder / f"Surname {n}.wav") for n in range(4)
    )
    write_runs(ddk, ("pa", 8))
    for command in (
        ["analyze", one, "--target", "house"],
        ["score", test, "--words", "house", "--speaker", "Surname"],
        ["report", test],
        ["screen", story],
        ["ddk", ddk],
        ["export", folder, "--out", tmp_path / "dataset", "--unreviewed", "--clips"],
        ["doctor"],
    ):
        assert main(list(map(str, command))) == 0
    assert not attempts
    assert list((user_folders / "cache").rglob("*.npz"))
    assert "surname" not in text_of(user_folders) + text_of(tmp_path / "dataset")


@pytest.mark.skipif(best_device().torch.type != "cpu", reason="a GPU rounds by batch")
def test_a_clip_gets_the_very_same_maps_in_a_batch(analyzer):
    jobs = [(open_audio(DEMO[name].file), Request("cactus")) for name in ("substitution", "similar word")]
    alone = analyzer.analyze(*jobs[0]).maps
    cache.clear()
    assert analyzer.analyze_many(jobs)[0].maps.prediction == pytest.approx(alone.prediction, abs=1e-6)
