"""What the lanes draw of the sound, kept up to date off the window's thread."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from aphascope.engine.acoustics.formants import formants
from aphascope.engine.acoustics.frames import Track
from aphascope.engine.acoustics.intensity import intensity
from aphascope.engine.acoustics.overview import Overview
from aphascope.engine.acoustics.pitch import pitch
from aphascope.engine.formats.audio import Audio
from aphascope.gui.jobs import Job, Worker
from aphascope.gui.session import Session
from aphascope.gui.timeline.viewport import Viewport

CONTOURS: dict[str, Callable[[np.ndarray, int], Track]] = {
    "pitch": pitch,
    "intensity": intensity,
    "formants": formants,
}
LONGEST_CONTOUR = 10.0  # seconds in view, as in Praat
_MARGIN = 0.05  # seconds beyond the view, so that a contour reaches its edges
_FORMANT_RANGE = 30.0  # dB under the loudest frame; as in Praat, quieter frames show no formants
_REDRAW_SECONDS = 0.3


class Sound(QObject):
    """`overview` exists while the session is open."""

    changed = Signal()
    overview: Overview

    def __init__(self, session: Session, viewport: Viewport, parent: QObject):
        super().__init__(parent)
        self.session, self.viewport = session, viewport
        self.contours: dict[str, Track] = {}
        self.revision = 0  # rises whenever the overview has more to show
        self._scanner, self._measurer = Worker(self), Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=60)
        self._timer.timeout.connect(self._measure)
        viewport.changed.connect(self._timer.start)
        session.preferences.changed.connect(lambda name: self._measure() if name in CONTOURS else None)

    def load(self) -> None:
        self.overview = overview = Overview(self.session.audio)
        self.contours = {}
        self.revision += 1
        self._scanner.cancel()
        self._measurer.cancel()
        if not overview.complete:
            failed = self.session.failed
            self._scanner.submit(
                "scan", partial(self._scan, overview), self._scanned, lambda p: failed.emit(str(p))
            )

    def _scan(self, overview: Overview, job: Job) -> None:
        drawn = 0.0

        def progress(fraction: float) -> None:
            nonlocal drawn
            job.check()
            if time.monotonic() - drawn > _REDRAW_SECONDS:
                drawn = time.monotonic()
                job.send(self._scanned, None)

        overview.scan(progress)

    def _scanned(self, nothing: None) -> None:
        self.revision += 1
        self.changed.emit()

    def _measure(self) -> None:
        view, choices = self.viewport, self.session.preferences.now
        names = [name for name in CONTOURS if getattr(choices, name)]
        if names and self.session.is_open and view.length <= LONGEST_CONTOUR:
            work = partial(
                _contours, self.session.audio, max(view.start - _MARGIN, 0), view.end + _MARGIN, names
            )
            self._measurer.submit("contours", work, self._measured)
        elif self.contours:
            self._measurer.cancel()
            self._measured({})

    def _measured(self, contours: dict[str, Track]) -> None:
        self.contours = contours
        self.changed.emit()


def _contours(audio: Audio, start: float, end: float, names: list[str], job: Job) -> dict[str, Track]:
    samples, found = audio.read(start, end), {}
    for name in names:
        job.check()
        track = CONTOURS[name](samples, audio.rate)
        if name == "formants" and len((loudness := intensity(samples, audio.rate)).times):
            level = np.interp(track.times, *loudness)
            track.values[level < loudness.values.max() - _FORMANT_RANGE] = np.nan
        found[name] = Track(track.times + start, track.values)
    return found
