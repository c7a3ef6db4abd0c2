"""Editing by mouse, and by keyboard alone."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from aphascope.engine.document.tiers import Grid, Interval, Tier
from aphascope.engine.formats.textgrid import read_textgrid, write_textgrid

SHIFT, ALT = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.AltModifier


def test_clicking_an_interval_plays_it_and_tab_plays_again(analysed):
    desk = analysed()
    desk.click("phones", 0.55)
    desk.press("Ctrl+L", "Ctrl+Shift+L", "Tab")
    assert desk.played == [(0.5, 0.6, 1.0, False), (0.5, 0.6, 0.75, True)]
    assert desk.timeline.hasFocus()


@pytest.mark.parametrize("typed", ["k", "K", "/k/"])
def test_correcting_a_phone_updates_the_errors_and_the_word(analysed, typed):
    desk = analysed()
    desk.click("phones", 0.45)
    desk.type(typed)
    desk.press("Return")
    assert desk.labels("mispronunciations") == []
    assert desk.labels("words") == ["cactus"]
    assert desk.sentence == "Target cactus. No wrong sound heard. Corrected by AB."
    desk.press("Ctrl+Z")
    assert desk.labels("mispronunciations") == ["sub K>D"]


def test_phones_are_typed_in_ipa_or_chosen_from_the_palette(analysed):
    desk = analysed()
    desk.click("phones", 0.95)
    desk.type("ʃ")
    desk.press("Return", "Ctrl+P", "Alt+Left")
    desk.click_on(desk.window.phone_palette.buttons["ER"])
    assert desk.labels("mispronunciations") == ["sub K>D", "sub AH>ER", "sub S>SH"]


def test_an_unknown_symbol_is_named_and_left_to_mend(analysed):
    desk = analysed()
    desk.click("phones", 0.45)
    desk.type("KK")
    desk.press("Return")
    assert '"KK"' in desk.notices and desk.timeline.editor.isVisible()
    desk.press("Esc")
    assert desk.labels("phones")[0] == "D" and not desk.session.modified


@pytest.mark.parametrize(
    ("target", "phones"), [("cactus", "K AE K T AH S"), ("bench", "B EH N CH"), ("comb", "K OW M")]
)
def test_rejecting_a_false_error_restores_the_phone_and_every_score(analysed, target, phones):
    desk = analysed(target)
    desk.press("F3", "Del")
    desk.wait()
    assert " ".join(desk.labels("phones")) == phones
    assert (desk.session.item.errors, desk.session.item.correct) == ((), True)
    assert not desk.session.layers.impairment.any()
    assert desk.window.phonology.rates.text().startswith("FER 0")
    assert desk.window.result.type.choice.currentText() == "Correct (proposed)"
    assert desk.window.library.current.standing.result == "correct"


def test_a_drag_is_one_step_and_snaps_unless_alt_is_held(analysed):
    desk = analysed()
    steps = len(desk.session.history.done)
    desk.drag("mispronunciations", 0.5, 0.71)
    assert desk.session.document["mispronunciations"].marks(0, 2)[0].end == 0.7
    assert len(desk.session.history.done) == steps + 1
    desk.drag("mispronunciations", 0.7, 0.81, ALT)
    assert desk.marks("mispronunciations") == [(0.4, 0.81, "sub K>D")]


def test_escape_gives_up_a_drag(analysed):
    desk = analysed()
    desk.drag("mispronunciations", 0.45, 1.45, release=False)
    assert desk.marks("mispronunciations") == [(1.4, 1.5, "sub K>D")]
    desk.press("Esc")
    desk.release("mispronunciations", 1.45)
    assert desk.marks("mispronunciations") == [(0.4, 0.5, "sub K>D")] and not desk.session.modified


def test_shift_drag_moves_the_boundaries_that_coincide(analysed):
    desk = analysed()
    desk.drag("words", 0.4, 0.25, SHIFT)
    assert [desk.marks(tier)[0][0] for tier in ("words", "phones", "mispronunciations")] == [0.25] * 3


def test_an_error_follows_its_phones_boundary(analysed):
    desk = analysed()
    desk.drag("phones", 0.5, 0.55)
    assert desk.marks("mispronunciations") == [(0.4, 0.55, "sub K>D")]


def test_points_are_added_moved_and_removed(analysed):
    desk = analysed("bench")
    desk.drag("deletions", 0.6, 1.3)
    desk.double_click("deletions", 1.7)
    desk.type("final sound")
    desk.press("Return")
    assert desk.marks("deletions") == [(1.3, 1.3, "del N"), (1.7, 1.7, "final sound")]
    assert [error.kind for error in desk.session.item.errors] == ["del", "del"]
    desk.press("Alt+Backspace")
    assert desk.labels("deletions") == ["del N"]


def test_the_keyboard_alone_splits_labels_nudges_and_merges(analysed):
    desk = analysed("house")
    desk.press("Alt+Right", "Alt+Right")
    assert desk.session.mark.label == "AW"
    desk.press("Left", "Right", "Right", "Right", "Return")
    desk.type("l")
    desk.press("Return", "Alt+Left", "Alt+Right", "Ctrl+Left", "Ctrl+Left", "Ctrl+Shift+Right")
    assert desk.labels("phones") == ["HH", "AW", "L", "S"]
    assert desk.labels("mispronunciations") == ["ins L"]
    assert desk.session.mark.end == pytest.approx(0.605)
    desk.press("Alt+Backspace")
    assert desk.labels("phones") == ["HH", "AW", "S"] and desk.labels("mispronunciations") == []
    desk.press("Ctrl+M")
    assert desk.marks("phones")[1] == (0.5, 0.7, "AW") and desk.labels("deletions") == ["del S"]
    desk.press("Alt+Down", "Return")
    assert desk.marks("pauses") == [(0.5, 0.7, "pause")]
    desk.press("Alt+Shift+Right", "Alt+Shift+Right")
    assert desk.marks("pauses") == [(0.51, 0.71, "pause")]


def test_praats_zoom_keys(analysed):
    desk = analysed()
    view, seen = desk.timeline.axis, []
    desk.click("words", 0.75)
    for keys in ("Ctrl+I", "Ctrl+O", "Ctrl+N", "Ctrl+A", "Ctrl+B", "PgDown"):
        desk.press(keys)
        seen.append((round(view.start, 2), round(view.end, 2)))
    assert seen == [(0.35, 1.35), (0, 2), (0.4, 1), (0, 2), (0.4, 1), (0.88, 1.48)]


def test_a_distortion_takes_a_diacritic(analysed):
    desk = analysed("house")
    desk.click("phones", 0.65)
    desk.press("Ctrl+D")
    desk.wait(lambda: QApplication.activeWindow() not in (None, desk.window))
    desk.type("dent")
    desk.press("Return")
    assert desk.labels("mispronunciations") == ["dist S [s̪] dentalised"]
    assert "a distorted /s/" in desk.sentence


def test_notes_and_own_tiers_are_saved_and_leave_the_proposal_unreviewed(analysed, tmp_path):
    desk = analysed()
    desk.press("Ctrl+J")
    desk.type('Tired, "sighs"')
    desk.press("Ctrl+Shift+N")
    desk.wait(lambda: QApplication.activeWindow() not in (None, desk.window))
    desk.type("gesture")
    desk.press("Return")
    desk.window.activateWindow()
    desk.wait(desk.window.isActiveWindow)
    desk.drag(desk.session.selection.key, 1.2, 1.6)
    desk.type("points")
    desk.press("Ctrl+S")  # the label that is still being typed is saved too
    tiers = {
        tier.name: [i.label for i in tier.intervals]
        for tier in read_textgrid(tmp_path / "cactus.TextGrid").tiers
    }
    assert tiers["gesture"] == ["", "points", ""] and tiers["notes"] == ['Tired, "sighs"']
    assert desk.session.trial.status == "proposed"
    desk.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert len(desk.timeline.tiers) == 7 and desk.window.result.note.toPlainText() == ""


def test_an_aligners_phones_count_only_when_a_person_says_so(analysed, tmp_path):
    phones = tuple(
        Interval(0.4 + n / 10, 0.4 + (n + 1) / 10, p)
        for n, p in enumerate(["K", "AE1", "K", "T", "AH0", "S", "sil"])
    )
    write_textgrid(tmp_path / "cactus.TextGrid", Grid(0, 2, (Tier("phones", phones),)))
    desk = analysed()
    assert desk.labels("mispronunciations") == ["sub K>D"]
    desk.click("#0", 0.45)
    desk.choose("adopt")
    assert desk.labels("phones")[0] == "K" and desk.session.item.correct


def test_a_proposal_that_arrives_during_a_drag_waits_for_it(analysed):
    desk = analysed()
    analyst = desk.window.analyst
    analyst.analyzer.running.clear()
    desk.window.editing.set_setting("sensitivity", 0.0)
    desk.drag("pauses", 1.2, 1.6, release=False)
    analyst.analyzer.running.set()
    desk.wait()
    desk.release("pauses", 1.6)
    desk.wait()
    assert desk.labels("pauses") == ["pause"] and desk.labels("mispronunciations") == ["sub K>D"]


def test_corrections_outlast_a_new_target_and_can_be_discarded(analysed):
    desk = analysed()
    desk.drag("pauses", 1.2, 1.6)
    desk.press("Ctrl+T")
    desk.type("cactus plant")
    desk.press("Return")
    desk.wait()
    assert desk.labels("pauses") == ["pause"] and desk.labels("phones")[0] == "D"
    assert desk.labels("deletions") == ["del P L AE N T"]
    desk.choose("start_again")
    desk.wait()
    assert desk.labels("pauses") == [] and desk.session.trial.status == "proposed"
    desk.press("Ctrl+Z")
    assert desk.labels("pauses") == ["pause"]


def test_enter_on_a_selected_error_edits_its_label_and_the_phone_follows(analysed):
    desk = analysed()
    desk.press("F3", "Return")
    assert desk.timeline.editor.text() == "sub K>D"
    desk.type("sub K>G")
    desk.press("Return")
    assert desk.labels("phones")[0] == "G" and desk.labels("mispronunciations") == ["sub K>G"]
