"""Handing the open recording and its TextGrid to Praat."""

import shutil
from pathlib import Path

import platformdirs
from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QFileDialog, QWidget

from aphascope.engine.formats.audio import Audio, write_wav
from aphascope.gui.keeping import Keeper

_USUAL_PLACES = ("praat", "Praat", "/Applications/Praat.app/Contents/MacOS/Praat")
_PRAAT_READS = (".wav", ".flac", ".aif", ".aiff", ".aifc", ".mp3")
_COPY_RATE = 22_050


def open_in_praat(keeper: Keeper, window: QWidget) -> None:
    """Saves first. What Praat then saves comes back into the window by itself."""
    session = keeper.session
    program = _find(keeper, window)
    if not program or not keeper.save():
        return
    keeper.handed_over = True
    audio, textgrid = session.audio, session.record.path.absolute()

    def start(sound: Path) -> None:
        if not QProcess.startDetached(program, ["--open", str(sound), str(textgrid)])[0]:
            session.preferences.set("praat", "")
            keeper.notices.tell(f"{program}: Praat could not be started")

    keeper.worker.submit(
        "praat", lambda job: _readable(audio), start, lambda problem: keeper.notices.tell(str(problem))
    )


def _find(keeper: Keeper, window: QWidget) -> str:
    preferences = keeper.session.preferences
    if found := next(filter(None, map(shutil.which, (preferences.now.praat, *_USUAL_PLACES))), None):
        return found
    name, _ = QFileDialog.getOpenFileName(window, "Where is the Praat program?")
    preferences.set("praat", f"{name}/Contents/MacOS/Praat" if name.endswith(".app") else name)
    return preferences.now.praat


def _readable(audio: Audio) -> Path:
    """The recording itself, or for a format that Praat lacks, a copy that the next one replaces."""
    if audio.path.suffix.lower() in _PRAAT_READS:
        return audio.path.absolute()
    copy = platformdirs.user_cache_path("aphascope") / "for-praat.wav"
    copy.parent.mkdir(parents=True, exist_ok=True)
    rate = min(audio.rate, _COPY_RATE)
    write_wav(copy, audio.read(rate=rate), rate)
    return copy
