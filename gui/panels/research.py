"""A researcher's questions to the model. The panel is closed until it is asked for."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from aphascope.engine.document.item import Item
from aphascope.engine.explain.methods import METHODS
from aphascope.engine.models.prediction import Prediction
from aphascope.engine.naming.summary import summarize
from aphascope.gui import widgets
from aphascope.gui.analyst import Analyst, Question
from aphascope.gui.panels.result import percent
from aphascope.gui.playback import Player

_HOW_TO_TEST = "Select a stretch, and see how the probabilities move when it is silenced."
_RATE = 16_000


class Research(QWidget):
    """Closing the panel brings the clinician's maps back."""

    def __init__(self, analyst: Analyst, player: Player, actions: Mapping[str, QAction]):
        super().__init__()
        self._analyst, self._session, self._player = analyst, analyst.session, player
        self._silenced: Clip | None = None
        self._tested: object = None
        self.method = QComboBox()
        self.method.setAccessibleName("Attribution method")
        for name, title in METHODS.items():
            self.method.addItem(title, name)
        self.method.activated.connect(lambda: analyst.ask(method=self.method.currentData()))
        self.bands = QCheckBox("Time-frequency layer")
        self.bands.setToolTip("Shows over the spectrogram which frequencies the model relied on, and when")
        self.bands.toggled.connect(lambda on: analyst.ask(bands=on))
        self.explain = widgets.line_edit("The word to explain", "The target")
        self.versus = widgets.line_edit("The word to set against it", "A second word")
        for name, field in (("explain", self.explain), ("versus", self.versus)):
            widgets.on_typed(field, partial(self._set_word, name))
        self.outcome = widgets.label(_HOW_TO_TEST, wrap=True)
        self.hear = widgets.button("Hear it", self._hear)
        self.hear.setEnabled(False)
        parts: list[widgets.Part] = [
            widgets.label("Method", "heading", buddy=self.method),
            self.method,
            self.bands,
            12,
        ]
        parts += [widgets.label("Why this word", "heading", buddy=self.explain), self.explain]
        parts += [widgets.label("and not that one", "heading", buddy=self.versus), self.versus, 12]
        parts += [widgets.row(widgets.action_button(actions["test_region"]), self.hear), self.outcome]
        self.setLayout(widgets.column(*parts, None, margin=10))
        self._session.changed.connect(self._drop_stale_test)

    def reset(self) -> None:
        self._analyst.ask(**vars(Question()))
        self.method.setCurrentIndex(self.method.findData(Question().method))
        self.bands.setChecked(False)
        self.explain.clear()
        self.versus.clear()

    def test_region(self) -> None:
        analyst, audio, (start, end, _) = self._analyst, self._session.audio, self._session.selection
        span, request = self._session.span, analyst.request
        if not (span and request and self._session.analysis) or min(end, span.end) <= max(start, span.start):
            self.outcome.setText("Select a stretch of an analysed item first.")
            return
        self.outcome.setText("Testing…")
        self._tested = (audio, request)
        analyst.run_now(
            "region",
            lambda analyzer: analyzer.without(audio, request, start, end),
            partial(self._show_test, start, end),
        )

    def _show_test(
        self, start: float, end: float, result: tuple[Prediction | None, Item, np.ndarray]
    ) -> None:
        prediction, item, samples = result
        analysis, aq = self._session.analysis, self._session.document.details.aq
        if not analysis or self._tested is None:
            return
        before = dict(analysis.prediction.ranked(aq)) if analysis.prediction else {}
        after = dict(prediction.ranked(aq)) if prediction else {}
        words = dict.fromkeys([*list(before)[:2], *list(after)[:2]]) if before and after else {}
        moves = [
            f"{word or 'none of these'}: {percent(before[word])} → {percent(after[word])}" for word in words
        ]
        self.outcome.setText(
            "\n".join(
                [f"With {start:.2f} to {end:.2f} s silenced:", *moves, "", widgets.unbroken(summarize(item))]
            )
        )
        self._silenced = Clip(samples, _RATE, item.start)
        self.hear.setEnabled(True)
        self._hear()

    def _hear(self) -> None:
        if clip := self._silenced:
            self._player.play(clip, clip.start, clip.duration)  # type: ignore[arg-type]

    def _set_word(self, name: str, text: str) -> None:
        self._analyst.ask(**{name: text.strip() or None})

    def _drop_stale_test(self) -> None:
        if self._tested not in (None, (self._session.audio, self._analyst.request)):
            self._tested = self._silenced = None
            self.outcome.setText(_HOW_TO_TEST)
            self.hear.setEnabled(False)


class Clip:
    """Samples that stand at `start` on the timeline, with as much of an Audio as the player needs."""

    def __init__(self, samples: np.ndarray, rate: int, start: float):
        self._samples, self._first = samples, round(start * rate)
        self.rate, self.start = rate, self._first / rate
        self.duration = (self._first + len(samples)) / rate
        self.peak = float(np.abs(samples).max(initial=0))

    def samples(self, first: int, last: int) -> np.ndarray:
        return self._samples[max(first - self._first, 0) : max(last - self._first, 0)]
