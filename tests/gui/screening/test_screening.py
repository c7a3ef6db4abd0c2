import threading

import pytest
from scripted import write_recording

from aphascope.engine.problems import Problem
from aphascope.engine.screening.screener import Screener
from aphascope.engine.screening.words import Word

WORDS = [
    Word(0.1, 0.3, "unflagged", (("the", 0.99),), "ðə"),
    Word(0.3, 1.4, "phonemic", (("cactus", 0.9), ("tactics", 0.05)), "dæktəs"),
    Word(1.5, 1.9, "neologistic", (("window", 0.0),), "flɪndoʊ"),
]


@pytest.fixture
def desk(new_desk, tmp_path, monkeypatch):
    desk = new_desk().open(write_recording(tmp_path / "story.wav"))
    desk.running, desk.methods, desk.panel = threading.Event(), [], desk.window.screening.panel
    desk.running.set()

    def screen(screener, audio, progress):
        desk.methods.append(screener.method)
        while not desk.running.wait(0.01):
            progress("Screening", 0.5)
        return WORDS

    monkeypatch.setattr(Screener, "screen", screen)
    return desk


def screen(desk):
    desk.press("Ctrl+Shift+U")
    desk.wait()


def test_screening_adds_a_tier_that_can_be_undone(desk):
    assert not desk.panel.isVisible()
    screen(desk)
    assert desk.labels("screening") == ["unflagged", "phonemic", "neologistic"]
    assert desk.panel.count.text() == "2 of 3 words flagged" and desk.methods == ["lexicon"]
    desk.press("Ctrl+Z")
    assert not desk.labels("screening") and not desk.panel.rows.words


def test_the_keyboard_plays_each_flagged_word_and_a_decision_stays(desk):
    screen(desk)
    desk.press("Return", "Down")
    assert [play[:2] for play in desk.played] == [(0.3, 1.4), (1.5, 1.9)]
    desk.click_on(desk.panel.types["unflagged"])
    screen(desk)
    assert desk.labels("screening") == ["unflagged", "phonemic", "unflagged"]


def test_naming_the_target_makes_an_explained_item(desk):
    screen(desk)
    desk.click("screening", 0.8)
    assert "cactus\xa090%" in desk.panel.nearest.text()
    desk.click_on(desk.panel.target)
    desk.press("Ctrl+A", "Backspace", "Return")
    assert "target" in desk.notices and not desk.labels("items")
    desk.type("cactus")
    desk.press("Return")
    desk.wait()
    assert desk.marks("items") == [(0.3, 1.5, "cactus")]
    assert desk.labels("mispronunciations") == ["sub K>D"] and desk.session.maps


def test_words_never_land_in_another_recording(desk, tmp_path):
    desk.running.clear()
    desk.press("Ctrl+Shift+U")
    desk.wait(lambda: desk.methods)
    desk.open(write_recording(tmp_path / "other.wav"))
    desk.running.set()
    desk.wait()
    assert not desk.labels("screening") and not desk.panel.isVisible()


def test_screening_does_not_wait_for_the_analysis_which_then_goes_on(desk, tmp_path):
    analyzer = desk.window.analyst.analyzer
    analyzer.running.clear()
    desk.window.opener.open_path(write_recording(tmp_path / "long.wav"))
    desk.wait(lambda: len(analyzer.requests) == 2)
    desk.press("Ctrl+Shift+U")
    desk.wait(lambda: desk.labels("screening"), seconds=10)
    analyzer.running.set()
    desk.wait()
    assert desk.session.maps and len(desk.labels("screening")) == 3


def test_a_failure_is_told(desk, monkeypatch):
    def fail(*_):
        raise Problem("no model here")

    monkeypatch.setattr(Screener, "screen", fail)
    screen(desk)
    assert "no model here" in desk.notices and desk.panel.count.text() == "Not screened yet"
