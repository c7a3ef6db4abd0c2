"""The main job from end to end, and what goes wrong on the way."""

import shutil
import sys

import numpy as np
import pytest
from praat_program import read_in_praat
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog
from recordings import encode, tone
from scripted import RATE, write_recording
from tiny import tiny_model_folder

from aphascope.engine.analysis import Analyzer
from aphascope.engine.formats.audio import write_wav


def impaired_times(desk):
    layers = desk.session.layers
    return layers.start + 0.02 * np.flatnonzero(layers.impairment > 0.5)


def test_open_analyse_drag_undo_save_and_reopen(new_desk, tmp_path, monkeypatch):
    recording = write_recording(tmp_path / "P03 é 12.wav")
    sound = recording.read_bytes()
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *ask: ([str(recording)], ""))
    desk = new_desk()
    desk.click_on(desk.window.welcome.cards[0])
    desk.wait()
    assert desk.sentence == "No target word yet, so nothing is scored."
    desk.press("Ctrl+T")
    desk.type("cactus")
    desk.press("Return")
    desk.wait()
    assert desk.sentence == "Target cactus. Heard /d/ for /k/ at 0.40 s. Not reviewed."
    assert desk.window.status.device.text() == "Running on CPU"
    assert impaired_times(desk).max() < 0.55
    passes = len(desk.window.analyst.analyzer.requests)

    desk.drag("mispronunciations", 0.5, 0.75, release=False)
    assert impaired_times(desk).max() > 0.7  # during the drag
    desk.release("mispronunciations", 0.75)
    assert desk.marks("mispronunciations") == [(0.4, 0.75, "sub K>D")]
    desk.press("Ctrl+Z")
    assert desk.marks("mispronunciations") == [(0.4, 0.5, "sub K>D")]
    assert desk.sentence.endswith("Not reviewed.")
    desk.press("Ctrl+Shift+Z")
    desk.drag("pauses", 1.2, 1.6)
    desk.press("Ctrl+S")
    desk.wait()
    assert not desk.window.isWindowModified()
    corrected = desk.session.layers.impairment

    tiers = read_in_praat(recording.with_suffix(".TextGrid"))
    assert tiers["items"] == [(0, 2, "cactus")]
    assert tiers["mispronunciations"] == [(0.4, pytest.approx(0.75, abs=0.005), "sub K>D")]
    assert [label for *_, label in tiers["pauses"] + tiers["review"]] == ["pause", "corrected AB"]
    assert " ".join(label for *_, label in tiers["phones"]) == "D AE K T AH S"

    again = new_desk().open(recording)
    assert again.marks("pauses") == [(1.2, 1.6, "pause")]
    assert again.sentence.endswith("Corrected by AB.")
    assert np.array_equal(again.session.layers.impairment, corrected)
    assert len(desk.window.analyst.analyzer.requests) == passes
    assert again.window.analyst.analyzer.device is None  # the cache served, and no model was loaded
    assert recording.read_bytes() == sound


def test_the_real_pipeline_fills_the_window(new_desk, tmp_path):
    desk = new_desk(Analyzer(tiny_model_folder(tmp_path))).open(write_recording(tmp_path / "cactus.wav"))
    desk.press("Ctrl+U")
    desk.wait()
    assert not desk.notices
    assert desk.session.trial.status == "proposed"
    assert desk.session.analysis.final
    assert "CPU" in desk.window.status.device.text() or "CUDA" in desk.window.status.device.text()


def test_a_suggested_target_scores_nothing_until_it_is_accepted(new_desk, tmp_path):
    desk = new_desk().open(write_recording(tmp_path / "P03_bench.wav"))
    assert desk.window.bar.accept.text() == "Use “bench”"
    assert desk.session.item.correct is None
    assert not desk.window.bar.confirm.isEnabled()
    desk.click_on(desk.window.bar.accept)
    desk.wait()
    assert desk.labels("deletions") == ["del N"]
    desk.press("Ctrl+S")
    desk.open(write_recording(tmp_path / "0042.wav"))
    assert desk.window.bar.accept.text() == "Use “cactus”"  # AQFormer's word, as the name gives none


def test_the_aq_moves_the_probabilities_at_once(analysed):
    desk = analysed()
    bar = desk.window.result.ranking.rows[0][1]
    before = bar.value()
    assert "AQ not given" in desk.window.result.ranking_note.text()
    desk.window.analyst.analyzer.running.clear()
    desk.click_on(desk.window.bar.aq)
    desk.type("5")
    assert bar.value() < before
    desk.press("Return")
    desk.click_on(desk.window.bar.aq)
    desk.type("00")
    desk.press("Return")
    assert "from 0 to 100" in desk.notices
    assert desk.session.document.details.aq == 5


@pytest.mark.parametrize(
    ("contents", "cause"), [(None, "no such file"), (b"", "empty"), (b"RIFF" * 50, "x.wav")]
)
def test_an_unreadable_recording_gives_a_message_and_the_open_one_stays(analysed, tmp_path, contents, cause):
    desk = analysed()
    if contents is not None:
        (tmp_path / "x.wav").write_bytes(contents)
    desk.open(tmp_path / "x.wav")
    assert cause in desk.notices and "Something went wrong" not in desk.notices
    assert desk.session.audio.path.name == "cactus.wav"


def test_a_cut_off_recording_opens_with_a_warning(new_desk, tmp_path):
    path = write_recording(tmp_path / "cut.wav")
    path.write_bytes(path.read_bytes()[:40_000])
    assert "cut off" in new_desk().open(path).notices


@pytest.mark.parametrize("seconds", [0.01, 1.0])
def test_silence_is_no_response(new_desk, tmp_path, seconds):
    write_wav(tmp_path / "cactus.wav", np.zeros(round(seconds * RATE)), RATE)
    desk = new_desk().open(tmp_path / "cactus.wav")
    desk.press("Ctrl+U", "Ctrl+4", "Ctrl+5", "Ctrl+6")
    desk.wait()
    desk.window.grab()
    assert desk.sentence == "Target cactus. No response heard. Not reviewed."
    assert desk.window.result.ranking_note.text() == "No response."


def test_a_target_that_is_no_word_is_refused(analysed):
    desk = analysed()
    desk.press("Ctrl+T")
    desk.type("42")
    desk.press("Return")
    assert "write numbers in letters" in desk.notices
    assert desk.window.bar.typed.text() == "cactus"


def test_without_a_model_the_recording_can_still_be_annotated(new_desk, tmp_path):
    desk = new_desk(Analyzer(tmp_path / "nothing")).open(write_recording(tmp_path / "cactus.wav"))
    assert "nothing" in desk.notices and "Something went wrong" not in desk.notices
    desk.press("Ctrl+U")
    desk.wait()
    assert desk.sentence == "Target cactus. Not analysed."
    desk.drag("phones", 0.4, 1.0)
    desk.press("Return")
    desk.type("k ae t ah s")
    desk.press("Return")
    assert desk.labels("deletions") == ["del K"]


def test_without_a_sound_device_playing_gives_a_message(analysed, monkeypatch):
    class Missing:
        def find_spec(self, name, *where):
            if name == "sounddevice":
                raise OSError("PortAudio library not found")

    desk = analysed()
    desk.really_play()
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    monkeypatch.setattr(sys, "meta_path", [Missing(), *sys.meta_path])
    place = desk.at("phones", 0.45)
    desk.click("phones", 0.45)
    desk.wait(lambda: "Can't play" in desk.notices)
    desk.wait()
    assert desk.at("phones", 0.45) == place  # the notice moves no tier from under the pointer


def test_an_analysis_can_be_stopped_and_resumed(new_desk, tmp_path):
    desk = new_desk()
    analyzer = desk.window.analyst.analyzer
    analyzer.running.clear()
    desk.window.opener.open_path(write_recording(tmp_path / "cactus.wav"))
    desk.wait(lambda: desk.window.status.activity.text() == "Listening")
    desk.click_on(desk.window.status.stop)
    assert desk.sentence == "Not analysed."
    analyzer.running.set()
    desk.press("Ctrl+R")
    desk.wait()
    assert desk.labels("phones")


def test_closing_in_mid_analysis_ends_every_thread(new_desk, tmp_path):
    desk = new_desk()
    desk.window.analyst.analyzer.running.clear()
    desk.window.opener.open_path(write_recording(tmp_path / "cactus.wav"))
    desk.wait(lambda: desk.window.analyst.analyzer.requests)
    desk.press("Ctrl+Q")
    assert not desk.window.isVisible()
    assert all(worker.wait(10_000) for worker in desk.window.threads)


def test_a_dropped_textgrid_opens_its_recording_and_is_remembered(analysed, new_desk, tmp_path):
    analysed().window.close()
    desk, dropped = new_desk(), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / "cactus.TextGrid")])
    desk.window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            dropped,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    desk.wait()
    assert desk.labels("items") == ["cactus"]
    assert [path.name for path in desk.window.preferences.recent] == ["cactus.TextGrid", "cactus.wav"]


def test_layout_and_theme_are_remembered(analysed, new_desk, tmp_path):
    desk = analysed()
    desk.press("F7", "F12")
    desk.choose("dark")
    desk.window.close()
    docks = (again := new_desk().open(tmp_path / "cactus.wav")).window.panels.docks
    assert not docks["recordings"].isVisible() and docks["research"].isVisible()
    assert again.window.grab().toImage().pixelColor(700, 690).lightness() < 60


def test_the_chosen_channel_is_heard_and_saved(new_desk, tmp_path):
    encode(tmp_path / "two.wav", [tone(2, RATE), np.zeros(2 * RATE)], RATE)
    desk = new_desk().open(tmp_path / "two.wav")
    assert desk.labels("phones")
    desk.press("Ctrl+,")
    desk.window.settings.channel.setFocus()
    desk.press("End")
    desk.wait()
    assert desk.sentence == "No response heard."
    desk.press("Ctrl+S")
    assert new_desk().open(tmp_path / "two.wav").session.audio.channel == 2


def test_a_long_recording_is_analysed_one_selection_at_a_time(new_desk, tmp_path, user_folders):
    desk = new_desk().open(write_recording(tmp_path / "test.wav", 70))
    assert "Select one response" in desk.sentence
    for start, target in ((10, "house"), (30, "cactus")):
        desk.press("Ctrl+A")
        desk.drag("sound", start, start + 4)
        desk.press("Ctrl+T")
        desk.type(target)
        desk.press("Return")
        desk.wait()
    assert desk.labels("items") == ["house", "cactus"]
    assert desk.labels("mispronunciations") == ["sub K>D"]
    desk.press("Ctrl+S")
    shutil.rmtree(user_folders / "cache")
    desk = new_desk().open(tmp_path / "test.wav")
    desk.window.analyst.analyzer.running.clear()  # the next item was analysed ahead
    desk.press("Ctrl+Return", "Ctrl+Return")
    desk.wait()
    assert desk.sentence.startswith("Target cactus.") and desk.session.maps
    assert desk.window.library.current.standing.review == "1 of 2"
    assert desk.played[-1][:2] == desk.session.span[:2]
