"""Which model the window analyses with, and the way to a new one."""

from functools import cached_property
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from aphascope.engine.analysis import Analyzer
from aphascope.engine.models.config import CONFIG, STARTER, ModelConfig
from aphascope.engine.problems import Problem
from aphascope.gui.analyst import Analyst
from aphascope.gui.panels.model_chooser import ModelChooser
from aphascope.gui.panels.notices import Notices
from aphascope.gui.panels.training import TrainingView
from aphascope.gui.training import Training, trained_folder


class Models(QObject):
    def __init__(self, analyst: Analyst, notices: Notices, window: QWidget):
        super().__init__(window)
        self._analyst, self._notices, self._window = analyst, notices, window
        self._store = analyst.session.preferences.store
        self.training = Training(self)
        self.training.ended.connect(self._announce)
        self.folder = STARTER
        if remembered := str(self._store.value("model", "")):
            try:
                ModelConfig.read(Path(remembered))
                self.folder, analyst.analyzer = Path(remembered), Analyzer(Path(remembered))
            except (Problem, OSError) as problem:
                notices.tell(
                    f"{problem}. The starter model is in use.", "model", {"Choose a model": self.choose}
                )

    def known(self) -> list[Path]:
        """The starter, those trained here with the newest first, and those that the user added."""
        trained = sorted(trained_folder().glob(f"*/{CONFIG}"), key=lambda file: -file.stat().st_mtime)
        added: Any = self._store.value("models", [], list)
        folders = [*(file.parent for file in trained), *map(Path, added), self.folder]
        return list(dict.fromkeys([STARTER, *(folder for folder in folders if (folder / CONFIG).is_file())]))

    def add(self, folder: Path) -> None:
        ModelConfig.read(folder)
        added: Any = self._store.value("models", [], list)
        self._store.setValue("models", list(dict.fromkeys([*added, str(folder)])))

    def use(self, folder: Path) -> None:
        """What the machine proposed is analysed again. What a person reviewed stays."""
        name, analyst = ModelConfig.read(folder).name, self._analyst
        analyst.stop()
        self.folder, analyst.analyzer = folder, Analyzer(folder)
        self._store.setValue("model", "" if folder == STARTER else str(folder))
        for row in analyst.library.rows:
            row.analysed = row.standing.reviewed
        if analyst.session.is_open:
            analyst.restart()
        analyst.stopped = False
        analyst.carry_on()
        self._notices.tell(f"Analyses now use the model {name}. Reviewed items stay as they are.", "model")

    def choose(self) -> ModelChooser:
        chooser = ModelChooser(self, self._window)
        chooser.open()
        return chooser

    @cached_property
    def view(self) -> TrainingView:
        return TrainingView(self, self._analyst, self._window)

    def train(self) -> None:
        self._notices.clear("training")
        self.view.show()
        self.view.activateWindow()

    def close(self) -> None:
        self.training.cancel()
        if "view" in vars(self):
            self.view.close()

    def _announce(self) -> None:
        if not self.view.isVisible():
            text = "The new model is ready." if self.training.report else "Training has stopped."
            self._notices.tell(text, "training", {"Show": self.train})
