import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from tiny import tiny_model_folder, warble

from aphascope.engine.analysis import Analyzer, Request
from aphascope.engine.document.settings import Settings
from aphascope.engine.formats.audio import open_audio, write_wav
from aphascope.engine.problems import Cancelled, Problem

CACTUS = Request("cactus", 60, said=("D", "AE", "K", "T", "AH", "S"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_model_folder(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def recording(tmp_path):
    def write(samples, name="clip.wav"):
        write_wav(tmp_path / name, samples, 16000)
        return open_audio(tmp_path / name)

    return write


def test_tiers_come_first_then_finer_maps_and_only_the_last_is_final(folder, recording):
    stages = list(Analyzer(folder).stages(recording(warble()), CACTUS))
    assert [stage.maps is None for stage in stages[:2]] == [True, False]
    assert [stage.final for stage in stages] == [False] * (len(stages) - 1) + [True]
    assert not np.array_equal(stages[1].maps.prediction, stages[-1].maps.prediction)
    assert [(error.kind, error.said) for error in stages[0].item.errors if error.said] == [("sub", "D")]


def test_a_finished_analysis_comes_back_whole_with_no_model(folder, recording):
    audio = recording(warble())
    first, fresh = Analyzer(folder).analyze(audio, replace(CACTUS, bands=True)), Analyzer(folder)
    again = fresh.analyze(audio, replace(CACTUS, bands=True, settings=Settings(pause_weight=3)))
    assert fresh.device is None
    assert again.item == first.item
    assert again.prediction.ranked(30) == first.prediction.ranked(30)
    assert all(np.array_equal(getattr(again.maps, n), getattr(first.maps, n)) for n in ("kernel", "bands"))
    assert fresh.cached(audio, replace(CACTUS, aq=61, bands=True)) is None


def test_a_damaged_cache_entry_is_made_again(folder, recording, user_folders):
    audio, analyzer = recording(warble()), Analyzer(folder)
    first = analyzer.analyze(audio, CACTUS)
    (entry,) = user_folders.rglob("*.npz")
    entry.write_bytes(entry.read_bytes()[:200])
    assert analyzer.analyze(audio, CACTUS).item == first.item


def test_a_word_outside_the_classes_is_explained_through_the_recogniser(folder, recording):
    analyzer, audio = Analyzer(folder), recording(warble())
    assert analyzer.analyze(audio, CACTUS).maps.source == "aqformer"
    maps = analyzer.analyze(audio, replace(CACTUS, target="ice cream")).maps
    assert (maps.word, maps.source, maps.prediction.max()) == ("ice cream", "recogniser", 1)


def test_a_selection_keeps_the_recordings_times(folder, recording):
    analysis = Analyzer(folder).analyze(recording(warble(2.0)), replace(CACTUS, start=1.0, end=1.75))
    assert analysis.maps.start == analysis.item.start == 1.0
    assert all(1.0 <= phone.start < phone.end <= 1.75 for phone in analysis.item.phones)


@pytest.mark.parametrize("samples", [np.zeros(16000), np.full(16000, 0.2), warble(0.01)])
def test_silence_and_a_scrap_of_sound_are_no_response(folder, recording, samples):
    analysis = Analyzer(folder).analyze(recording(samples), Request("cactus"))
    assert (analysis.item.phones, analysis.item.correct, analysis.prediction) == ((), False, None)


def test_silencing_a_region_changes_the_sound_there_alone(folder, recording):
    audio = recording(warble())
    _, _, samples = Analyzer(folder).without(audio, CACTUS, 0.2, 0.4)
    assert not samples[3200:6400].any()
    assert np.array_equal(samples[:3000], audio.read()[:3000])


@pytest.mark.parametrize(
    ("seconds", "request_", "message"),
    [
        (61, Request("cat"), "too long for one response"),
        (1, Request("cat", aq=140), "AQ must be from 0 to 100"),
        (1, Request("cat", aq=float("nan")), "AQ must be from 0 to 100"),
        (1, Request("42"), "write numbers in letters"),
        (1, Request("?!"), "must have from 1 to"),
    ],
)
def test_what_cannot_be_done_is_refused_before_the_model_loads(folder, recording, seconds, request_, message):
    analyzer = Analyzer(folder)
    with pytest.raises(Problem, match=f"clip.wav: .*{message}"):
        analyzer.analyze(recording(warble(seconds)), request_)
    assert analyzer.device is None


def test_a_cancelled_analysis_leaves_nothing_in_the_cache(folder, recording):
    def progress(message, fraction):
        if message.startswith("Tracing"):
            raise Cancelled

    analyzer, audio = Analyzer(folder), recording(warble())
    with pytest.raises(Cancelled):
        analyzer.analyze(audio, CACTUS, progress)
    assert analyzer.cached(audio, CACTUS) is None


def test_a_missing_model_is_named(recording, tmp_path):
    with pytest.raises(Problem, match="no model here"):
        Analyzer(tmp_path / "nowhere").analyze(recording(warble()), CACTUS)


def test_importing_the_pipeline_leaves_torch_unloaded():
    script = "import sys, aphascope.engine.batch.run; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
