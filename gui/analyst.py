"""Keeps the engine at work: on the item in hand, then the next to review, then the rest of the folder."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from aphascope.engine.analysis import Analysis, Analyzer, Request, request_for, untold
from aphascope.engine.document.document import Document
from aphascope.engine.formats.audio import Audio
from aphascope.engine.formats.manifest import Entry
from aphascope.engine.phonology.inventory import parse_phones
from aphascope.engine.problems import Problem
from aphascope.engine.record import corrections, proposals
from aphascope.engine.record.seats import Seat
from aphascope.gui.jobs import Callback, Job, Worker
from aphascope.gui.library import Library, Row, Standing, open_entry
from aphascope.gui.session import Session, whole_item

_SETTLE_MS = 200  # a slider or a spin box must rest this long before the model is asked again


@dataclass(frozen=True)
class Question:
    """What the maps explain, and how."""

    method: str = "acam"
    explain: str | None = None
    versus: str | None = None
    bands: bool = False


class Analyst(QObject):
    """Analyses in the background fill the cache only: no TextGrid is written until a person saves it."""

    progressed = Signal(str, object)  # what is being done, empty when nothing is, and a fraction or None
    failed = Signal(str)
    resumed = Signal()  # a person has asked for the work to go on

    def __init__(self, session: Session, library: Library, parent: QObject):
        super().__init__(parent)
        self.session, self.library = session, library
        self.worker, self._cache = Worker(self), Worker(self)
        self.question = Question()
        self.request: Request | None = None
        self.stopped = False
        self._answered = False
        self._ready: Row | None = None
        self._ready_item: tuple[Audio, Request] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._look_up)
        self._held: list[Callable[[], None]] = []  # changes that wait for a drag or a label to end
        session.closing.connect(self._try_held)  # after the timeline has ended that, and before any save
        session.opened.connect(self.restart)
        session.opened.connect(self._use_manifest_transcript)
        session.changed.connect(self._follow)

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer()

    @property
    def working(self) -> bool:
        """Whether the item in hand is still being analysed."""
        return (
            self._timer.isActive()
            or self._cache.busy()
            or any(map(self.worker.busy, ("item", "said", "align")))
        )

    @property
    def _blind(self) -> bool:
        """A rater is at work who must not see the machine's labels."""
        return self.library.seat.hides_machine

    def ask(self, **changes: object) -> None:
        self.question = replace(self.question, **changes)  # type: ignore[arg-type]
        self._follow()

    def restart(self) -> None:
        """Analyse the item in hand again, and go on with the folder."""
        self.worker.cancel("said", "align", "region")
        self.request, self.stopped = None, False
        self._follow()
        self.carry_on()
        QTimer.singleShot(0, self, self.resumed.emit)

    def stop(self) -> None:
        self.stopped = True
        self._timer.stop()
        self._cache.cancel()
        self.worker.cancel()
        self.progressed.emit("", None)

    def transcribe(self, phones: tuple[str, ...], job: str = "said") -> None:
        """Align a person's transcript to the audio, and put it in the place of what the recogniser heard."""
        session, span = self.session, self.session.span
        if not span:
            return
        audio = session.audio
        request = replace(request_for(audio, session.document, span), said=phones, maps=False)

        def replace_item(analysis: Analysis, document: Document) -> None:
            proposals.clear(document, span)
            if not session.record.merge(analysis.item, analysis.model):
                raise Problem("The item changed while the transcript was being aligned. Type it again.")
            corrections.mark_corrected(document, span, session.preferences.now.rater)

        def done(analysis: Analysis) -> None:
            self.when_free(lambda: session.edit("Type transcript", partial(replace_item, analysis)))

        self.run_now(job, lambda analyzer: analyzer.analyze(audio, request), done)

    def run_now(self, name: str, work: Callable[[Analyzer], Any], done: Callback) -> None:
        """Ask the model something ahead of the rest of the folder."""
        analyzer = self.analyzer

        def finish(result: object) -> None:
            done(result)
            self.carry_on()

        self.worker.cancel("folder")
        self.progressed.emit("Analysing", None)
        self.worker.submit(name, lambda job: work(analyzer), finish, self.fail)

    def run_first(self, name: str, work: Callable[[Job], Any], done: Callback, failed: Callback) -> None:
        """Ahead even of the item in hand, whose maps can take a minute. Its analysis goes on afterwards."""
        interrupted = self.worker.busy("item")
        self.worker.cancel("folder", "item")
        self.worker.submit(name, work, done, failed)
        if interrupted:
            self._look_up()

    def report(self, job: Job, message: str, fraction: float | None) -> None:
        """The engine's progress callback, on the worker's thread."""
        job.send(lambda _: self.progressed.emit(message, fraction), None)

    def carry_on(self) -> None:
        """Give an idle engine the next recording of the folder."""
        if self._blind:
            self.progressed.emit("", None)
            return
        if self.working or self.worker.busy() or self._prepare_next_item():
            return
        library, following = self.library, self.library.least_certain()
        waiting = [
            row for row in library.rows if row.target and not row.analysed and row is not library.current
        ]
        row = following if following and following is not self._ready else next(iter(waiting), None)
        if self.stopped or row is None:
            self.progressed.emit("", None)
            return
        self.progressed.emit(f"Analysing the folder: {len(waiting) or 1} to go", None)
        work = partial(_analyse_entry, self.analyzer, library.seat, row.entry, row is following)
        self.worker.submit("folder", work, partial(self._row_done, row, row is following), self.fail)

    def _prepare_next_item(self) -> bool:
        """In a recording of many items, the next to review is analysed ahead. True if that has begun."""
        session, analyzer = self.session, self.analyzer
        span = None if self.stopped else session.least_certain(other_than=session.span)
        if span is None:
            return False
        audio, request = session.audio, request_for(session.audio, session.document, span)
        if (audio, request) == self._ready_item:
            return False

        def ended(outcome: object) -> None:  # a problem is told when the item is reached
            self._ready_item = (audio, request)
            self.carry_on()

        self.worker.submit(
            "folder", lambda job: analyzer.analyze(audio, request, lambda *_: job.check()), ended, ended
        )
        return True

    def _use_manifest_transcript(self) -> None:
        row, trial = self.library.current, self.session.trial
        if self.library.seat.blind:
            return
        if row and row.entry.said and trial and not trial.personal and len(self.session.spans) < 2:
            try:
                self.transcribe(
                    parse_phones(row.entry.said), "align"
                )  # which, unlike typing, nobody waits for
            except Problem as problem:
                self.session.failed.emit(f"The manifest, line {row.entry.line}: {problem}")

    def _row_done(self, row: Row, with_maps: bool, standing: Standing) -> None:
        row.analysed = True
        self._ready = row if with_maps else self._ready
        if row is not self.library.current:
            self.library.update([(row, standing)])
        self.carry_on()

    def _follow(self) -> None:
        """Ask for whatever the item in hand now needs."""
        session, old = self.session, self.request
        span = (
            None if self._blind or (session.span and untold(session.document, session.span)) else session.span
        )
        new = span and request_for(session.audio, session.document, span)
        new = new and replace(new, **vars(self.question))
        if new == old:
            if self._answered and session.trial and session.trial.status == "new":
                self._propose()
            return
        self.request, self._answered, self.stopped = new, False, False
        self._cache.cancel()
        self.worker.cancel("item")
        self._timer.stop()
        if old and new and replace(old, aq=new.aq, settings=new.settings, bands=new.bands) == new:
            self._timer.start()
        else:
            self._look_up()
            session.show_analysis(None)

    def _look_up(self) -> None:
        audio, request, analyzer = self.session.audio, self.request, self.analyzer
        if request is None:
            self.carry_on()
            return

        def analyse(job: Job) -> None:
            for stage in analyzer.stages(audio, request, partial(self.report, job)):
                job.send(self._show, stage)

        def found(cached: Analysis | None) -> None:
            if cached:
                self._show(cached)
            if cached and cached.final:
                self.carry_on()
            elif request == self.request:
                self.worker.cancel("folder")
                self.progressed.emit("Analysing", None)
                self.worker.submit("item", analyse, lambda _: self.carry_on(), self.fail)

        self._cache.submit("cached", lambda job: analyzer.cached(audio, request), found, self.fail)

    def _show(self, analysis: Analysis) -> None:
        self.session.show_analysis(analysis)
        self._answered = True
        self._propose()

    def _propose(self) -> None:
        session, analysis = self.session, self.session.analysis

        def merge() -> None:
            if (
                analysis
                and analysis is session.analysis
                and self._answered
                and not session.record.of_other_audio
            ):
                with session.history.step(None):
                    session.record.merge(analysis.item, analysis.model)

        self.when_free(merge)

    def when_free(self, change: Callable[[], object], soon: bool = False) -> None:
        """Change the document once no drag or label is under way, if it is still the open one.

        With `soon`, not before the edit that is being announced is through.
        """
        record = self.session.record

        def attempt() -> None:
            if self.session.holding:
                self._held.append(attempt)
                QTimer.singleShot(50, self, self._try_held)
            elif self.session.record is record:
                change()

        if soon:
            QTimer.singleShot(0, self, attempt)
        else:
            attempt()

    def _try_held(self) -> None:
        held, self._held = self._held, []
        for attempt in held:
            attempt()

    def fail(self, problem: Problem) -> None:
        self.stop()
        self.failed.emit(str(problem))


def _analyse_entry(analyzer: Analyzer, seat: Seat, entry: Entry, with_maps: bool, job: Job) -> Standing:
    """A fault of the recording or its target is noted in its row. One of the model's stops the folder."""
    try:
        audio, record = open_entry(entry, seat=seat)
        if record.of_other_audio:
            raise Problem(f"{record.path}: it was made for another recording")
    except Problem as problem:
        return Standing(problem=str(problem))
    if record.document.task != "naming":
        return Standing.of(record.document)
    trials = record.trials()
    spans = [trial.span for trial in trials if not trial.personal] if trials else [whole_item(audio)]
    for span in (span for span in spans if span and not untold(record.document, span)):
        request = replace(request_for(audio, record.document, span), maps=with_maps and span is spans[0])
        try:
            analyzer.checked(audio, request)
        except Problem as problem:
            return Standing(problem=str(problem))
        analysis = analyzer.analyze(audio, request, lambda message, fraction: job.check())
        record.merge(analysis.item, analysis.model)
    return Standing.of(record.document)
