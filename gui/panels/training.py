"""Training from corrections: the choice of recordings, the loss curves, and old and new side by side."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFileDialog,
    QFrame,
    QGridLayout,
    QPlainTextEdit,
    QProgressBar,
    QSizePolicy,
    QWidget,
)

from aphascope.engine.lab import card
from aphascope.gui import theme, widgets
from aphascope.gui.analyst import Analyst

if TYPE_CHECKING:
    from aphascope.gui.models import Models

_ABOUT = (
    "A new model learns from the items that you confirmed and saved, starting from the model in use. It needs at "
    "least three speakers to be tested fairly, and takes some minutes. You can go on working, and nothing changes "
    "until you choose the new model."
)
_PARTS = {"recogniser": "Hearing the sounds", "AQFormer": "Naming the word"}


class LossCurve(pg.PlotWidget):
    def __init__(self, title: str):
        super().__init__(enableMenu=False)
        self._title = title
        self.setAccessibleName(f"Loss curve: {title}")
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFixedHeight(200)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._legend = self.addLegend(offset=(-4, 2))
        names = {"training": "training speakers", "validation": "other speakers"}
        self.lines = {side: self.plot([], [], name=name) for side, name in names.items()}
        self.points: dict[str, list[tuple[float, float]]] = {}

    def reset(self, colours: theme.Theme) -> None:
        self.points = {side: [] for side in self.lines}
        self.setBackground(colours.surface)
        self.setTitle(self._title, color=colours.text, size="10pt")
        self._legend.setLabelTextColor(colours.text)
        for name, text in (("left", "Loss (lower is better)"), ("bottom", "Passes over the data")):
            self.getAxis(name).setTextPen(colours.muted)
            self.getAxis(name).enableAutoSIPrefix(False)
            self.setLabel(name, text, color=colours.muted)
        for (side, line), colour in zip(
            self.lines.items(), (colours.prediction, colours.impairment), strict=True
        ):
            line.setData([], [], pen=pg.mkPen(colour, width=2), antialias=True)
            if side == "validation":
                line.setData([], [], symbol="o", symbolSize=6, symbolBrush=colour, symbolPen=None)
            self._legend.getLabel(line).setText(line.name())
        self.hide()

    def add(self, side: str, epoch: float, loss: float) -> None:
        self.points[side].append((epoch, loss))
        self.lines[side].setData(*map(list, zip(*self.points[side], strict=True)))
        self.show()


class TrainingView(QDialog):
    """Closing it leaves the training running."""

    def __init__(self, models: "Models", analyst: Analyst, parent: QWidget):
        super().__init__(parent)
        self._models, self._training, self._analyst = models, models.training, analyst
        self.folder: Path | None = None  # in place of the open list
        self.setWindowTitle("Train from my corrections")
        self.source, self.activity = widgets.label(wrap=True), widgets.label(role="heading", wrap=True)
        self._about = widgets.label(_ABOUT, "muted", wrap=True)
        self.other = widgets.button("Choose a folder…", self._ask_folder)
        self.speaker_folders = QCheckBox(
            "Each folder holds one speaker (for recordings with no speaker code)"
        )
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress of the training")
        self.curves = {part: LossCurve(title) for part, title in _PARTS.items()}
        self.remarks = QPlainTextEdit(readOnly=True)
        self.remarks.setAccessibleName("Notes and problems")
        self.remarks.setFixedHeight(76)
        self.results = QFrame()
        self.results.setProperty("role", "card")
        self._grid = QGridLayout(self.results)
        self.start = widgets.button("Start training", self._start, "primary")
        self.cancel = widgets.button("Cancel training", self._cancel)
        self.use = widgets.button("Use the new model", self._use, "primary")
        self.leave = widgets.button("Close", self.close)
        source = widgets.row(self.source, self.other)
        source.setStretchFactor(self.source, 1)
        curves = widgets.row(*self.curves.values())
        buttons = widgets.row(None, self.cancel, self.leave, self.start, self.use)
        top = (
            self._about,
            source,
            self.speaker_folders,
            self.activity,
            self.progress,
        )
        self._column = widgets.column(*top, curves, self.remarks, self.results, buttons, margin=16, spacing=8)
        self.setLayout(self._column)
        self.setFixedWidth(860)
        self._training.told.connect(self._follow)
        self._training.ended.connect(self._show_end)
        analyst.library.modelReset.connect(self._update)
        self._clear("")

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._update()

    def set_folder(self, folder: Path) -> None:
        self.folder = folder
        self._update()

    def _ask_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self, "A folder of reviewed recordings, or of such folders"
        ):
            self.set_folder(Path(name))

    def _start(self) -> None:
        data = self.folder or [row.entry for row in self._analyst.library.rows]
        self._training.start(data, self._models.folder, self.speaker_folders.isChecked())
        self._clear("Checking the recordings")

    def _cancel(self) -> None:
        self._training.cancel()
        self._clear("Training was cancelled. The model in use is unchanged.")

    def _use(self) -> None:
        if self._training.out:
            self._models.use(self._training.out)
        self.close()

    def _clear(self, activity: str) -> None:
        for curve in self.curves.values():
            curve.reset(theme.of(self._analyst.session.preferences.now.dark))
        self.remarks.clear()
        self.progress.setRange(0, 0)
        self.activity.setText(activity)
        self._update()

    def _follow(self, event: dict[str, Any]) -> None:
        if "message" in event:
            self.activity.setText(event["message"])
            self.progress.setRange(0, 0 if event["fraction"] is None else 100)
            self.progress.setValue(round(100 * (event["fraction"] or 0)))
        elif "part" in event:
            self.curves[event["part"]].add(event["side"], event["epoch"], event["loss"])
        elif "note" in event:
            self.remarks.appendPlainText(f"Note: {event['note']}.")
            self.remarks.show()
        self._fit()

    def _show_end(self) -> None:
        report = self._training.report
        if not report:
            self.activity.setText("Nothing was trained. The model in use is unchanged.")
            self.remarks.setPlainText(
                "\n".join(f"Problem: {problem}." for problem in self._training.problems)
            )
        else:
            self.activity.setText(card.held_out(report))
            for old in self.results.findChildren(QWidget):
                old.setParent(None)
                old.deleteLater()
            for row, cells in enumerate([("", "Old model", "New model", ""), *card.comparison(report)]):
                for column, text in enumerate(cells):
                    cell = widgets.label(text, "" if row else "heading")
                    self._grid.addWidget(cell, row, column, Qt.AlignmentFlag.AlignLeft)
        self._update()

    def _update(self) -> None:
        running, rows = self._training.running, self._analyst.library.rows
        ready = bool(self._training.report) and not running
        if not running:
            listed = f"the open list ({len(rows)})" if rows else "none yet. Open some, or choose a folder"
            self.source.setText(f"Recordings: {self.folder or listed}")
        for widget in (self.other, self.speaker_folders):
            widget.setEnabled(not running)
        offered = ready and self._training.out != self._models.folder
        shown = {self.progress: running, self.cancel: running, self.results: ready, self.use: offered}
        shown |= {self.activity: bool(self.activity.text()), self.remarks: bool(self.remarks.toPlainText())}
        for part, visible in (shown | {self.start: not running, self._about: not ready}).items():
            part.setVisible(visible)
        self.start.setEnabled(bool(self.folder or rows))
        self.start.setText("Train again" if ready else "Start training")
        self.start.setProperty("role", "" if offered else "primary")
        self.start.style().polish(self.start)
        self.leave.setText("Hide" if running else "Keep the old model" if offered else "Close")
        (self.leave if running or ready else self.start).setDefault(True)
        self._fit()

    def _fit(self) -> None:
        """Parts come and go, and `adjustSize` would stop at two thirds of a small screen."""
        self._column.activate()
        self.setFixedHeight(self._column.totalHeightForWidth(self.width()))
