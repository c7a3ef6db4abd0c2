"""The lanes that show the sound: waveform, spectrogram, time axis, and the strip of the whole recording."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from aphascope.engine.acoustics.spectrogram import SpectrogramSettings
from aphascope.gui.theme import LIGHT, colour
from aphascope.gui.timeline.lane import Align, Lane, Stage, pen, sized
from aphascope.gui.timeline.relevance import draw_band, draw_time_frequency
from aphascope.gui.timeline.sound import CONTOURS, LONGEST_CONTOUR
from aphascope.gui.timeline.viewport import GUTTER

_MOST_COLUMNS = 1200  # of the spectrogram, which is then stretched
_PITCH = (75.0, 500.0)  # Hz, Praat's view
_INTENSITY_RANGE = 50.0  # dB under the loudest point in view
_CONTOUR_INKS = {"pitch": "#1f4fff", "intensity": "#008f6b", "formants": "#d81b60"}


def draw_wave(painter: QPainter, stage: Stage, area: QRectF, start: float, end: float, ink: QColor) -> None:
    """The scale is the recording's own peak, so that a very quiet file shows as well as a loud one."""
    overview = stage.sound.overview
    times, low, high = overview.envelope(start, end, round(area.width() * stage.density))
    x = np.repeat(area.left() + (times - start) * area.width() / (end - start), 2)
    y = np.column_stack([low, high]).ravel() * (-0.46 * area.height() / (overview.peak or 1))
    y[2::4], y[3::4] = y[3::4].copy(), y[2::4].copy()  # up one column and down the next
    painter.setPen(pen(ink, 0.5 if stage.for_paper else 0))
    painter.drawPath(pg.arrayToQPath(x, y + area.center().y(), finiteCheck=False))


class Waveform(Lane):
    title, least, share = "Waveform", 56, 0.25

    def draw(self, painter: QPainter, area: QRectF) -> None:
        view = self.stage.viewport
        draw_band(painter, self, "prediction", self.stage.theme.prediction)
        draw_wave(painter, self.stage, area, view.start, view.end, QColor(self.stage.theme.wave))


class Spectrogram(Lane):
    """Dark on white in either theme, as phoneticians read it."""

    title, least, share = "Spectrogram", 96, 0.55

    def __init__(self, stage: Stage):
        super().__init__(stage)
        self._drawn: tuple[object, QImage, QRectF] | None = None

    @property
    def top_frequency(self) -> float:
        return min(self.stage.choices.top_frequency, self.stage.session.audio.rate / 2)

    def y(self, hertz: np.ndarray) -> np.ndarray:
        return self.area.height() * (1 - hertz / self.top_frequency)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, Qt.GlobalColor.white)
        image, target = self._picture(area)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, image)
        draw_band(painter, self, "impairment", LIGHT.impairment)
        draw_time_frequency(painter, self, self.top_frequency)
        self._draw_contours(painter, area)

    def draw_gutter(self, painter: QPainter, gutter: QRectF) -> None:
        super().draw_gutter(painter, gutter)
        self.draw_scale(painter, gutter, f"{self.top_frequency:.0f} Hz", "0")

    def _picture(self, area: QRectF) -> tuple[QImage, QRectF]:
        stage, view, choices = self.stage, self.stage.viewport, self.stage.choices
        settings = SpectrogramSettings(
            choices.top_frequency, choices.window, choices.dynamic_range, choices.pre_emphasis
        )
        columns = min(round(area.width() * stage.density), _MOST_COLUMNS)
        key = (view.start, view.end, columns, area, settings, stage.sound.revision)
        if not self._drawn or self._drawn[0] != key:
            picture = stage.sound.overview.spectrogram(view.start, view.end, columns, settings)
            grey = pg.functions.ndarray_to_qimage(255 - picture.pixels[::-1], QImage.Format.Format_Grayscale8)
            top, bottom = self.y(np.array([picture.top, picture.bottom]))
            target = self.stretch(picture.start, picture.end, top, bottom - top)
            self._drawn = key, grey.convertToFormat(QImage.Format.Format_RGB32), target
        return self._drawn[1:]

    def _draw_contours(self, painter: QPainter, area: QRectF) -> None:
        stage, contours = self.stage, self.stage.sound.contours
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        readings = []
        for name, (times, values) in contours.items():
            if not np.isfinite(values).any():
                continue
            x = stage.viewport.x(times)
            if name == "formants":
                y = self.y(values).ravel()
                dots = pg.functions.create_qpolygonf(int(np.isfinite(y).sum()))
                points = np.column_stack([np.repeat(x, values.shape[1]), y])
                pg.functions.ndarray_from_qpolygonf(dots)[:] = points[np.isfinite(y)]
                painter.setPen(pen(_CONTOUR_INKS[name], 2.5))
                painter.drawPoints(dots)
            else:
                loudest = np.nanmax(values)
                low, high = _PITCH if name == "pitch" else (loudest - _INTENSITY_RANGE, loudest + 5)
                y = area.height() * (1 - (values - low) / (high - low))
                painter.setPen(pen(_CONTOUR_INKS[name], 2))
                painter.drawPath(pg.arrayToQPath(x, y, connect="finite"))
            readings.append((name, _reading(name, times, values, *stage.session.selection[:2])))
        if stage.viewport.length > LONGEST_CONTOUR:
            hint = f"zoom in to {LONGEST_CONTOUR:.0f} s"
            readings = [(name, f"{name}: {hint}") for name in CONTOURS if getattr(stage.choices, name)]
        painter.setFont(sized(stage.font, 0.9))
        for line, (name, text) in enumerate(readings):
            box = painter.boundingRect(area.adjusted(0, 2 + 15 * line, -4, 0), Align.AlignRight, text)
            painter.fillRect(box.adjusted(-3, 0, 3, 0), colour("#ffffff", 0.85))
            painter.setPen(QColor(_CONTOUR_INKS[name]))
            painter.drawText(box, text)


def _reading(name: str, times: np.ndarray, values: np.ndarray, start: float, end: float) -> str:
    """A contour's value at the cursor, or its median over the selection."""
    reach = max((end - start) / 2, (times[1] - times[0]) / 2 if len(times) > 1 else 0)
    chosen = np.ma.masked_invalid(values[np.abs(times - (start + end) / 2) <= reach])
    if not chosen.count():
        return name.capitalize()
    middle = np.ma.median(chosen, axis=0)
    if name == "formants":
        return "  ".join(f"F{n} {hertz:.0f}" for n, hertz in enumerate(middle.compressed()[:3], 1)) + " Hz"
    return f"Pitch {middle:.0f} Hz" if name == "pitch" else f"Intensity {middle:.0f} dB"


class Axis(Lane):
    title, least = "Time (s)", 20

    def draw(self, painter: QPainter, area: QRectF) -> None:
        view = self.stage.viewport
        rough = 85 / view.scale
        decade = 10 ** math.floor(math.log10(rough))
        step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough)
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        painter.setFont(sized(self.stage.font, 0.9))
        painter.setPen(pen(self.stage.theme.muted))
        for count in range(math.floor(view.start / step), math.floor(view.end / step) + 1):
            x = math.floor(view.x(count * step)) + 0.5
            painter.drawLine(QLineF(x, area.bottom() - 6, x, area.bottom()))
            painter.drawText(QPointF(x + 4, area.bottom() - 6), f"{count * step:.{decimals}f}")


class Strip(Lane):
    """The whole recording, with the part in view framed. Dragging in it scrolls."""

    title, least = "Overview", 26

    def __init__(self, stage: Stage):
        super().__init__(stage)
        self._drawn: tuple[object, QImage] | None = None

    def time(self, x: float) -> float:
        view = self.stage.viewport
        return view.low + (x - GUTTER) / view.pixels * (view.high - view.low)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        stage, view = self.stage, self.stage.viewport
        key = (area, stage.sound.revision, stage.density, stage.theme)
        if not self._drawn or self._drawn[0] != key:
            image = QImage((area.size() * stage.density).toSize(), QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(stage.density)
            image.fill(QColor(stage.theme.window))
            with QPainter(image) as inner:
                draw_wave(
                    inner,
                    stage,
                    area.translated(-GUTTER, 0),
                    view.low,
                    view.high,
                    colour(stage.theme.muted, 0.45),
                )
            self._drawn = key, image
        painter.drawImage(area.topLeft(), self._drawn[1])
        scale = area.width() / (view.high - view.low)
        frame = QRectF(
            GUTTER + (view.start - view.low) * scale, 1, max(view.length * scale, 4), area.height() - 3
        )
        painter.setPen(pen(stage.theme.accent))
        painter.setBrush(colour(stage.theme.accent, 0.1 if frame.width() > 12 else 1))
        painter.drawRect(frame.adjusted(0.5, 0.5, -0.5, -0.5))
