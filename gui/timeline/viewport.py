"""The stretch of time in view, and where a time falls on screen."""

from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal

GUTTER = 132  # pixels at the left for the names of the lanes
_NARROWEST = 0.002  # seconds

Times = TypeVar("Times", float, np.ndarray)


class Viewport(QObject):
    """One axis for every lane."""

    changed = Signal()

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self.low, self.high = 0.0, 1.0  # the whole document
        self.start, self.end = 0.0, 1.0
        self.pixels = 1
        self._earlier: list[tuple[float, float]] = []

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def scale(self) -> float:
        """Pixels to the second."""
        return self.pixels / self.length

    def x(self, time: Times) -> Times:
        return GUTTER + (time - self.start) * self.scale

    def time(self, x: float) -> float:
        return min(max(self.start + (x - GUTTER) / self.scale, self.low), self.high)

    def reset(self, low: float, high: float) -> None:
        self.low, self.high, self._earlier = low, high, []
        self.start, self.end = low, high
        self.changed.emit()

    def show(self, start: float, end: float) -> None:
        length = min(max(end - start, _NARROWEST), self.high - self.low)
        start = max(min(start, self.high - length), self.low)
        if (start, start + length) != (self.start, self.end):
            self.start, self.end = start, start + length
            self.changed.emit()

    def jump(self, start: float, end: float) -> None:
        """Show a stretch, in a way that `back` undoes."""
        if end > start:
            self._earlier.append((self.start, self.end))
            self.show(start, end)

    def back(self) -> None:
        if self._earlier:
            self.show(*self._earlier.pop())

    def zoomed(self, factor: float, about: float) -> tuple[float, float]:
        """The view with `factor` times as much in it, in which `about` keeps its place."""
        factor = max(factor, _NARROWEST / self.length)
        about = about if self.start <= about <= self.end else (self.start + self.end) / 2
        return about - (about - self.start) * factor, about + (self.end - about) * factor

    def pan(self, views: float) -> None:
        self.show(self.start + views * self.length, self.end + views * self.length)

    def reveal(self, start: float, end: float) -> None:
        """Scroll, if this stretch is out of sight."""
        if (
            end < self.start
            or start > self.end
            or (end - start < self.length and not self.start <= start <= end <= self.end)
        ):
            middle = (start + min(end, start + self.length)) / 2
            self.show(middle - self.length / 2, middle + self.length / 2)
