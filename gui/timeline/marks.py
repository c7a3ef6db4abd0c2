"""The selection, the cursor and the playback position, which lie over all lanes."""

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from aphascope.gui.theme import colour
from aphascope.gui.timeline.lane import Lane, Stage, pen
from aphascope.gui.timeline.viewport import GUTTER


class Marks(pg.GraphicsWidget):
    """Its geometry covers the lanes from the time axis down. `lane` is the tier that the keyboard acts on."""

    def __init__(self, stage: Stage):
        super().__init__()
        self.stage = stage
        self.lane: Lane | None = None
        self._playing: float | None = None
        self.setZValue(1)

    def play_at(self, time: float | None) -> None:
        for each in (self._playing, time):
            if each is not None:
                self.update(QRectF(self.stage.viewport.x(each) - 2, 0, 4, self.size().height()))
        self._playing = time

    def paint(self, painter: QPainter, *unused: object) -> None:
        if not self.stage.session.is_open:
            return
        view, colours, height = self.stage.viewport, self.stage.theme, self.size().height()
        start, end, _ = self.stage.session.selection
        left, right = (
            round(min(max(view.x(time), 0), GUTTER + view.pixels + 2)) - 0.5 for time in (start, end)
        )
        painter.setClipRect(QRectF(GUTTER, 0, view.pixels, height))
        if end > start:
            painter.fillRect(QRectF(left, 0, right - left, height), colour(colours.muted, 0.1))
        painter.setPen(pen(colours.cursor, 1, Qt.PenStyle.DashLine))
        painter.drawLines([QLineF(x, 0, x, height) for x in {left, right}])
        mark = self.stage.session.mark
        if self.lane and mark and mark[:2] == (start, end):
            pad = 7 if start == end else 0
            top = self.lane.y() - self.y()
            painter.setPen(pen(colours.accent, 2))
            painter.drawRect(
                QRectF(left - pad + 0.5, top + 2, right - left + 2 * pad, self.lane.area.height() - 5)
            )
        if self._playing is not None:
            painter.fillRect(QRectF(view.x(self._playing) - 1, 0, 2, height), QColor(colours.cursor))
