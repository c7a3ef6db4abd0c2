"""The two A-CAM layers and the aphasia filter: as curves in their own lane, and as bands over the sound."""

from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from aphascope.engine.explain.filter import HOP
from aphascope.gui.theme import DARK, colour
from aphascope.gui.timeline.lane import Align, Lane, pen, sized, wash

_HEADROOM = 5  # pixels above a value of 1


def draw_band(painter: QPainter, lane: Lane, name: str, ink: str) -> None:
    """A map runs over time only, so it tints all heights alike, on a fixed scale from 0 to 1."""
    layers, choices, area = lane.stage.session.layers, lane.stage.choices, lane.area
    values = getattr(layers, name, None)
    if layers is None or values is None or not getattr(choices, name):
        return
    view = lane.stage.viewport
    times = view.start + (np.arange(view.pixels) + 0.5) / view.scale
    strength = np.interp(times, layers.start + (np.arange(len(values)) + 0.5) * HOP, values)
    strength[(times < layers.start) | (times > layers.start + len(values) * HOP)] = 0
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    wash(painter, area, strength[None] * getattr(choices, f"{name}_opacity"), ink)
    painter.restore()


def draw_time_frequency(painter: QPainter, lane: Lane, top: float) -> None:
    """The time-frequency attribution, when one was asked for. The paler blue shows on dark speech."""
    maps, area = lane.stage.session.maps, lane.area
    if maps is None or maps.bands is None or maps.band_edges is None:
        return
    view = lane.stage.viewport
    hertz = np.linspace(top, 0, 96)
    bands = np.searchsorted(maps.band_edges, hertz, "right") - 1
    frames = np.floor((view.start + (np.arange(view.pixels) + 0.5) / view.scale - maps.start) / HOP).astype(
        int
    )
    padded = np.pad(maps.bands, 1)
    strength = padded[(frames + 1).clip(0, len(padded) - 1)][:, (bands + 1).clip(0, padded.shape[1] - 1)].T
    wash(painter, area, strength * min(2 * lane.stage.choices.prediction_opacity, 1), DARK.prediction)


class Relevance(Lane):
    """The layers differ in line as well as in colour: thin, bold and dashed."""

    title, least, share = "Relevance", 52, 0.2

    def draw(self, painter: QPainter, area: QRectF) -> None:
        stage, layers = self.stage, self.stage.session.layers
        if layers is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for name, width in (("prediction", 1.0), ("impairment", 2.0)):
            values = getattr(layers, name)
            if values is not None and getattr(stage.choices, name) and values.any():
                self._draw_curve(painter, layers.start, values, name, width)
        if stage.choices.filter:
            self._draw_filter(painter, layers.start, layers.filter)

    def draw_gutter(self, painter: QPainter, gutter: QRectF) -> None:
        super().draw_gutter(painter, gutter)
        self.draw_scale(painter, gutter, "1", "0")

    def _y(self, values: np.ndarray) -> np.ndarray:
        floor = self.area.height() - 1
        return floor - values * (floor - _HEADROOM)

    def _draw_curve(
        self, painter: QPainter, start: float, values: np.ndarray, name: str, width: float
    ) -> None:
        view, ink = self.stage.viewport, getattr(self.stage.theme, name)
        opacity = getattr(self.stage.choices, f"{name}_opacity")
        first = max(int((view.start - start) / HOP) - 2, 0)
        values = values[first : max(int((view.end - start) / HOP) + 2, 0)]
        if not len(values):
            return
        x = view.x(start + (first + np.arange(len(values)) + 0.5) * HOP)
        left, right = x[0] - HOP / 2 * view.scale, x[-1] + HOP / 2 * view.scale
        y = self._y(np.r_[0, values[0], values, values[-1], 0])
        path = pg.arrayToQPath(np.r_[left, left, x, right, right], y, finiteCheck=False)
        painter.fillPath(path, colour(ink, opacity * 0.8))
        detailed = len(values) < view.pixels / 2  # a wide pen is slow on a curve as dense as the pixels
        painter.strokePath(path, pen(colour(ink, min(2 * opacity, 1)), width if detailed else 0))

    def _draw_filter(self, painter: QPainter, start: float, weights: np.ndarray) -> None:
        """Each plateau with its weight. Full height is the most that the weights can add up to on silence."""
        settings, view = self.stage.session.document.details.settings, self.stage.viewport
        most = max(
            settings.pause_weight + settings.boundary_weight, settings.mispronunciation_weight, weights.max()
        )
        ink = colour(self.stage.theme.filter, self.stage.choices.filter_opacity)
        edges = np.flatnonzero(np.diff(weights, prepend=0, append=0))
        painter.setFont(sized(self.stage.font, 0.85))
        for first, last in pairwise(edges):
            top = float(self._y(weights[first] / most))
            box = self.stretch(start + first * HOP, start + last * HOP, top, self.area.height())
            box = box.intersected(self.area.adjusted(-2, 0, 2, 2))
            if weights[first] and box.width():
                painter.setPen(
                    pen(ink, 1.0, Qt.PenStyle.DashLine if view.length < 20 else Qt.PenStyle.SolidLine)
                )
                painter.drawRect(box)
                if box.width() > 22:
                    painter.setPen(QColor(ink))
                    painter.drawText(box.adjusted(3, 1, 0, 0), Align.AlignLeft, f"{weights[first]:.1f}")
