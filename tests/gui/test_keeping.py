"""Nothing is lost: failed saves, changes from outside, and crashes."""

import errno
import os
import shutil

from praat_program import edit_in_praat, read_in_praat
from PySide6.QtCore import QProcess
from scripted import write_recording

from aphascope.engine.record.recovery import recovery_folder

ADD_GAP = ("Insert boundary: 7, 1.7", 'Set interval text: 7, 2, "breath"')


def crash(desk):
    """Leave the journal as a killed window would."""
    desk.window.keeper.close = lambda: [lock.unlock() for lock in desk.window.keeper._locks.values()]
    desk.window.keeper.may_leave = lambda: True
    desk.window.close()


def test_a_full_disk_gives_a_message_and_keeps_the_edits_and_the_file(analysed, tmp_path, monkeypatch):
    desk, textgrid = analysed(), tmp_path / "cactus.TextGrid"
    before = textgrid.read_bytes()

    def full(file):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        desk.drag("pauses", 1.2, 1.6)
        desk.press("Ctrl+Return")
    assert "cactus.TextGrid: not saved: No space left" in desk.notices and "survive a crash" in desk.notices
    assert textgrid.read_bytes() == before and desk.window.isWindowModified()
    desk.press("Ctrl+S")
    assert not desk.notices and read_in_praat(textgrid)["pauses"]


def test_what_praat_saves_comes_back_into_the_window(analysed, tmp_path, monkeypatch):
    desk, started = analysed(), []
    monkeypatch.setattr(shutil, "which", lambda name: name or None)
    monkeypatch.setattr(QProcess, "startDetached", lambda *command: (not started.append(command), 1))
    desk.press("Ctrl+Shift+P")
    desk.wait()
    assert started == [("praat", ["--open", str(tmp_path / "cactus.wav"), str(tmp_path / "cactus.TextGrid")])]
    monkeypatch.undo()
    edit_in_praat(tmp_path / "cactus.TextGrid", *ADD_GAP)
    desk.wait(lambda: desk.labels("boundary-errors") == ["breath"])
    assert desk.session.item.errors[-1].kind == "gap"
    assert desk.sentence.endswith("Edited outside Aphascope, not confirmed.")


def test_a_conflict_loses_neither_version(analysed, tmp_path):
    desk, textgrid = analysed(), tmp_path / "cactus.TextGrid"
    desk.drag("pauses", 1.2, 1.6)
    edit_in_praat(textgrid, *ADD_GAP)
    desk.press("Ctrl+S")
    assert read_in_praat(textgrid)["boundary-errors"] and "Another program changed" in desk.notices
    desk.answer("Keep mine")
    (theirs,) = tmp_path.glob("*their version*.TextGrid")
    assert read_in_praat(theirs)["boundary-errors"] and read_in_praat(textgrid)["pauses"]

    shutil.copy(theirs, textgrid)  # a colleague saves over what we saved
    desk.wait(lambda: "Another program changed" in desk.notices)
    desk.answer("Load theirs")
    (mine,) = tmp_path.glob("*my version*.TextGrid")
    assert desk.labels("boundary-errors") == ["breath"] and read_in_praat(mine)["pauses"]


def test_unsaved_edits_are_offered_after_a_crash_but_not_while_their_window_lives(
    analysed, new_desk, tmp_path
):
    desk = analysed()
    desk.drag("pauses", 1.2, 1.6)
    desk.drag("mispronunciations", 0.5, 0.75)
    second = new_desk()
    second.window.keeper.offer_recovery()
    second.wait()
    assert not second.notices
    crash(desk)
    second.window.keeper.offer_recovery()
    second.wait()
    second.answer("Restore")
    assert second.marks("pauses") == [(1.2, 1.6, "pause")] and second.marks("mispronunciations")[0][1] == 0.75
    assert second.window.isWindowModified() and not second.notices
    second.choose("save")
    assert read_in_praat(tmp_path / "cactus.TextGrid")["pauses"]
    assert not list(recovery_folder().glob("*.journal"))


def test_restoring_does_not_overwrite_what_was_saved_since_the_crash(analysed, new_desk, tmp_path):
    desk = analysed()
    desk.drag("pauses", 1.2, 1.6)
    crash(desk)
    edit_in_praat(tmp_path / "cactus.TextGrid", *ADD_GAP)
    second = new_desk()
    second.window.keeper.offer_recovery()
    second.wait()
    second.answer("Restore")
    second.choose("save")
    assert "Another program changed" in second.notices
    assert read_in_praat(tmp_path / "cactus.TextGrid")["boundary-errors"]


def test_a_damaged_textgrid_is_named_and_never_overwritten(new_desk, tmp_path):
    (tmp_path / "cactus.TextGrid").write_text("my notes")
    desk = new_desk().open(write_recording(tmp_path / "cactus.wav"))
    assert "cactus.TextGrid, line 1" in desk.notices
    desk.answer("Open without it")
    desk.choose("save")
    desk.answer("Keep mine")
    assert [path.read_text() for path in tmp_path.glob("*their version*")] == ["my notes"]


def test_the_textgrid_of_another_recording_is_left_alone_until_claimed(analysed, new_desk, tmp_path):
    analysed()
    shutil.copy(tmp_path / "cactus.TextGrid", tmp_path / "second.TextGrid")
    desk = new_desk().open(write_recording(tmp_path / "second.wav"))
    desk.choose("save")
    assert "another recording" in desk.notices
    assert (tmp_path / "second.TextGrid").read_bytes() == (tmp_path / "cactus.TextGrid").read_bytes()
    desk.answer("It is this recording")
    assert desk.window.keeper.save()


def test_confirming_phones_that_were_changed_in_praat_writes_their_errors(analysed, new_desk, tmp_path):
    analysed().window.close()
    edit_in_praat(tmp_path / "cactus.TextGrid", 'Set interval text: 3, 2, "K"')
    desk = new_desk().open(tmp_path / "cactus.wav")
    assert "No wrong sound" in desk.sentence and desk.window.result.update_errors.isVisible()
    desk.press("Ctrl+Return")
    assert read_in_praat(tmp_path / "cactus.TextGrid")["mispronunciations"] == []
