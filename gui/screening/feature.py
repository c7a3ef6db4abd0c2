"""Screening the open recording, and a person's decisions on its words."""

from functools import partial
from typing import TYPE_CHECKING

from aphascope.engine.document.document import Document
from aphascope.engine.problems import Problem
from aphascope.engine.screening import tier
from aphascope.engine.screening.screener import Screener
from aphascope.engine.screening.words import Word
from aphascope.gui.feature import Feature, Panel
from aphascope.gui.jobs import Job
from aphascope.gui.screening.panel import ScreenedWords

if TYPE_CHECKING:
    from aphascope.gui.window import Window

_JOB, _PANEL = "screen", "screened"
_IN_VIEW = 1.5  # seconds shown on each side of a word


class Screening(Feature):
    def __init__(self, window: "Window"):
        super().__init__(window)
        self.panel = ScreenedWords(self.session, window.menus.actions["screen"])
        self.panels[_PANEL] = Panel("Screening", self.panel)
        self.panel.chosen.connect(self._go_to)
        self.panel.typed.connect(self._set_type)
        self.panel.named.connect(self._name_target)
        self.session.opened.connect(self._opened)
        window.analyst.progressed.connect(self._show_work)

    def start(self) -> None:
        analyst, audio = self.window.analyst, self.session.audio
        screener = Screener(analyst.analyzer, self.panel.method.currentData())

        def work(job: Job) -> list[Word]:
            return screener.screen(audio, partial(analyst.report, job))

        def done(words: list[Word]) -> None:
            analyst.when_free(partial(self._merge, words))
            analyst.carry_on()

        self.window.panels.bring(_PANEL)
        self.window.notices.clear(_JOB)
        analyst.run_first(_JOB, work, done, self._failed)
        analyst.progressed.emit("Screening", None)

    def _failed(self, problem: Problem) -> None:
        self.window.notices.tell(str(problem), _JOB, {"Try again": self.start})
        self.window.analyst.carry_on()

    def _merge(self, words: list[Word]) -> None:
        self.session.edit("Screen for paraphasias", partial(tier.merge, words=words))
        self._show_work()
        if self.panel.rows.words and not self.panel.visibleRegion().isEmpty():
            self._show(self.panel.rows.words[0])
            self.panel.take_keyboard()
        if not words:
            self.window.notices.tell("No speech was heard in this recording.", _JOB)

    def _opened(self) -> None:
        analyst = self.window.analyst
        self.window.notices.clear(_JOB)
        if analyst.worker.busy(_JOB):
            analyst.worker.cancel(_JOB)
            analyst.carry_on()
        self.window.panels.show()
        if self.session.document[tier.TIER].empty or self.session.record.blind:
            self.window.panels.put_away(_PANEL)
        else:
            self.window.panels.bring(_PANEL)

    def _show_work(self) -> None:
        self.panel.show_work(self.window.analyst.worker.busy(_JOB))

    def _show(self, word: Word) -> None:
        self.window.timeline.axis.jump(word.start - _IN_VIEW, word.end + _IN_VIEW)
        self.session.select(word.start, word.end, tier.TIER)

    def _go_to(self, word: Word) -> None:
        self._show(word)
        self.window.reviewer.play(word.start, word.end)

    def _set_type(self, word: Word, kind: str) -> None:
        self.session.edit("Set the word's type", partial(tier.set_type, word=word, kind=kind))

    def _name_target(self, word: Word, text: str) -> None:
        def change(document: Document) -> None:
            self.window.editing.check_target(text)
            tier.name_target(document, word, " ".join(text.split()))

        if self.session.edit("Name the target", change):
            self.session.select(word.start, word.end, tier.TIER)
            self.window.panels.bring("result")
            self.window.timeline.setFocus()
