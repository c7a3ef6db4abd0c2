"""The status bar: what the engine is doing and on which device, and the times of the selection."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QStatusBar

from aphascope.gui import widgets
from aphascope.gui.analyst import Analyst


class Status(QStatusBar):
    def __init__(self, analyst: Analyst, stop: QAction):
        super().__init__()
        self._analyst, self._session = analyst, analyst.session
        self.setSizeGripEnabled(False)
        self.activity, self.times, self.device = (widgets.label(role="muted") for _ in range(3))
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress of the analysis")
        self.progress.setFixedWidth(120)
        self.stop = widgets.button("Stop", stop.trigger, "link")
        self.stop.setStyleSheet("padding: 0 6px")
        for label in (self.activity, self.times, self.device):
            label.setContentsMargins(8, 2, 8, 2)
        for widget in (self.activity, self.progress, self.stop):
            self.addWidget(widget)
        self.addPermanentWidget(self.times)
        self.addPermanentWidget(self.device)
        self.progress.hide()
        self.stop.hide()
        analyst.progressed.connect(self._show_progress)
        self._session.selected.connect(self._show_times)

    def _show_progress(self, message: str, fraction: float | None) -> None:
        self.activity.setText(message[:120])
        self.progress.setVisible(bool(message))
        self.stop.setVisible(bool(message))
        self.progress.setRange(0, 0 if fraction is None else 100)
        self.progress.setValue(round(100 * (fraction or 0)))
        device = self._analyst.analyzer.device
        self.device.setText(f"Running on {device}" if device else "")

    def _show_times(self) -> None:
        start, end, _ = self._session.selection
        length = f" to {end:.3f} s ({(end - start) * 1000:,.0f} ms)" if end > start else " s"
        self.times.setText(f"{start:.3f}{length}")
