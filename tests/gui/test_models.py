"""Choosing a model, and training one from corrections, with a real process and tiny models."""

import pytest
from lab import SAID, review, say
from PySide6.QtWidgets import QLabel
from tiny import tiny_model_folder

from aphascope.engine.models.config import STARTER, ModelConfig
from aphascope.gui.panels.model_chooser import ModelChooser
from aphascope.gui.training import trained_folder
from aphascope.gui.window import Window


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return tiny_model_folder(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def corrected(new_desk, tmp_path, tiny):
    """Three speakers' folders with no speaker codes, under the tiny model, and the training dialog open."""
    for speaker in "abc":
        for word in SAID:
            review(say(tmp_path / speaker / f"{word}.wav", word), word)
    desk = new_desk()
    desk.window.models.use(tiny)
    desk.open(tmp_path).choose("train")
    return desk


def test_a_chosen_model_shows_its_card_analyses_again_and_is_remembered(analysed, tiny, qtbot):
    desk = analysed()
    (tiny / "card.md").write_text("# Tiny\n\n<b>Random</b> weights")
    desk.choose("models")
    chooser = desk.window.findChild(ModelChooser)
    assert "no aphasic speech" in chooser.card.toPlainText() and not chooser.use.isEnabled()
    chooser.add(tiny.parent)
    assert "no model here" in chooser.place.text() and chooser.list.count() == 1
    chooser.add(tiny)
    assert "<b>Random</b> weights" in chooser.card.toPlainText()
    desk.click_on(chooser.use)
    desk.wait()
    assert (
        desk.session.analysis.model == desk.session.document.details.model == ModelConfig.read(tiny).identity
    )

    desk.window.preferences.store.sync()
    qtbot.addWidget(later := Window())
    assert later.analyst.analyzer.config.name == "tiny"


def test_a_remembered_model_that_is_gone_gives_way_to_the_starter_with_a_notice(new_desk, tmp_path):
    store = new_desk().window.preferences.store
    store.setValue("model", str(tmp_path / "gone"))
    store.sync()
    desk = new_desk()
    assert desk.window.models.folder == STARTER and "The starter model is in use" in desk.notices


def test_training_shows_its_curves_and_both_models_before_the_user_switches(corrected, tiny):
    desk, models = corrected, corrected.window.models
    view = models.view
    view.speaker_folders.setChecked(True)
    desk.click_on(view.start)
    desk.click_on(view.leave)
    desk.wait(lambda: not models.training.running, 300)
    assert "The new model is ready" in desk.notices, models.training.problems
    desk.answer("Show")
    assert all(len(points) > 2 for curve in view.curves.values() for points in curve.points.values())
    cells = [label.text() for label in view.results.findChildren(QLabel)]
    assert {"Old model", "New model", "Phoneme error rate"} <= set(cells)
    assert "1 speaker kept out of training" in view.activity.text() and models.folder == tiny
    desk.click_on(view.use)
    desk.wait()
    assert desk.window.analyst.analyzer.config.words == tuple(SAID) and models.folder in models.known()
    assert desk.labels("phones") == SAID[desk.session.trial.item.target].split()


def test_problems_are_listed_and_cancelling_leaves_nothing(corrected, tiny):
    desk, models = corrected, corrected.window.models
    view = models.view
    desk.click_on(view.start)
    desk.wait(lambda: not models.training.running)
    assert "no speaker is given" in view.remarks.toPlainText() and not view.use.isVisible()
    view.speaker_folders.setChecked(True)
    desk.click_on(view.start)
    desk.wait(lambda: any(trained_folder().rglob("*.pt")), 300)
    desk.click_on(view.cancel)
    assert not models.training.running and not any(trained_folder().iterdir())
    assert "cancelled" in view.activity.text() and models.folder == tiny
