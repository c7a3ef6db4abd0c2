"""`aphascope train` in a process of its own: it can't stall or crash the window, and it stops at once."""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path

import platformdirs
from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, QTemporaryDir, Signal

from aphascope.engine.formats.manifest import Entry
from aphascope.engine.formats.table import write_table
from aphascope.engine.lab.card import Report
from aphascope.engine.models.config import CONFIG


def trained_folder() -> Path:
    return platformdirs.user_data_path("aphascope") / "trained"


class Training(QObject):
    """After `ended`, either `report` tells of the model in `out`, or `problems` why there is none."""

    told = Signal(object)  # an event of `aphascope train --events`
    ended = Signal()

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self.out: Path | None = None
        self.report: Report = {}
        self.problems: list[str] = []
        self._list: QTemporaryDir | None = None
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._finish)
        self._process.errorOccurred.connect(self._not_started)
        self._wanted = False

    @property
    def running(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def start(self, data: Path | Sequence[Entry], base: Path, speaker_folders: bool) -> None:
        """On the confirmed items of a folder or of these recordings."""
        if not isinstance(data, Path):
            self._list = QTemporaryDir()
            rows = [
                (str(e.file.absolute()), "", e.speaker, "" if e.aq is None else e.aq, e.split) for e in data
            ]
            data = Path(self._list.path(), "recordings.tsv")
            write_table(data, ("file", "target", "speaker", "aq", "split"), rows)
        names = (trained_folder() / f"corrections {date.today()} ({number})" for number in count(1))
        self.out = next(folder for folder in names if not folder.exists())
        self.report, self.problems, self._wanted = {}, [], True
        environment = QProcessEnvironment.systemEnvironment()
        if not environment.contains("OMP_NUM_THREADS"):  # a core is left for the window and its sound
            environment.insert("OMP_NUM_THREADS", str(max((os.cpu_count() or 1) - 1, 1)))
        self._process.setProcessEnvironment(environment)
        command = [
            "-P",
            "-m",
            "aphascope.main",
            "train",
            str(data),
            "--out",
            str(self.out),
            "--from",
            str(base),
        ]
        options = ["--preset", "quick", "--reviewed", "--events", *["--speaker-folders"] * speaker_folders]
        self._process.start(sys.executable, command + options)

    def cancel(self) -> None:
        """Nothing of the run is left, and `ended` is not sent."""
        if self.running:
            self._wanted = False
            self._process.kill()
            self._process.waitForFinished()

    def _read(self) -> None:
        while self._process.canReadLine():
            with suppress(ValueError):  # a library may print something of its own
                event = json.loads(bytes(self._process.readLine().data()))
                if "problem" in event:
                    self.problems.append(event["problem"])
                elif "after" in event:
                    self.report = event
                elif self._wanted:
                    self.told.emit(event)

    def _not_started(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.problems.append(f"{sys.executable}: training could not start: {self._process.errorString()}")
            self._finish()

    def _finish(self) -> None:
        self._read()
        self._list = None
        said = bytes(self._process.readAllStandardError().data()).decode(errors="replace").strip()
        if self.out and not (self.out / CONFIG).is_file():
            shutil.rmtree(self.out, ignore_errors=True)
        if not (self.report or self.problems):
            last = said.rpartition("\n")[2].removeprefix("aphascope: ")
            self.problems.append(last or "Training was ended from outside, perhaps for lack of memory")
        if self._wanted:
            self.ended.emit()
