"""Opening recordings, folders and manifests, and going from one recording to the next."""

import contextlib
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path

import platformdirs
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from aphascope.engine.formats import audio as audio_files
from aphascope.engine.formats import table
from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.formats.audio import Audio, open_audio
from aphascope.engine.formats.manifest import Entry
from aphascope.engine.naming.transcripts import TranscriptTable
from aphascope.engine.problems import Problem
from aphascope.engine.record import Record, read_document, textgrid_path
from aphascope.engine.record.recovery import Unsaved
from aphascope.gui.jobs import Job, Worker
from aphascope.gui.keeping import Keeper
from aphascope.gui.library import Library, Row, Standing, list_rows, open_entry
from aphascope.gui.panels.notices import Choices

_SURVEY_BATCH = 200
_SAME_LENGTH = 0.1  # seconds by which decoders may differ on one recording


class Opener(QObject):
    """Files are read on a worker. The open recording stays until its successor is ready."""

    listed = Signal()  # the list, or what is known of its rows, has changed
    transcripts_found = Signal(object)  # the Path of a table that turned out to be PhonoLogic's

    def __init__(self, keeper: Keeper, library: Library, window: QWidget):
        super().__init__(window)
        self.keeper, self.library, self._window = keeper, library, window
        self.session, self.notices = keeper.session, keeper.notices
        self.worker, self._surveyor = Worker(self), Worker(self)
        keeper.reload_wanted.connect(self.reload)
        keeper.restore_wanted.connect(self._restore)
        keeper.discarded.connect(self._discarded)
        self.session.opened.connect(self._follow)
        self.session.edited.connect(self._follow)

    def ask_recording(self) -> None:
        patterns = (" ".join(f"*{end}" for end in ends) for ends in (audio_files.SUFFIXES, table.SUFFIXES))
        kinds = "Recordings ({});;Manifests ({});;All files (*)".format(*patterns)
        names, _ = QFileDialog.getOpenFileNames(self._window, "Open recording", self._last_folder(), kinds)
        self.open_paths([Path(name) for name in names])

    def ask_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Open folder", self._last_folder()):
            self.open_path(Path(name))

    def open_demo(self) -> None:
        """A copy in the user's data folder, where corrections can be saved."""
        folder = platformdirs.user_data_path("aphascope") / "demo"
        folder.mkdir(parents=True, exist_ok=True)
        for shipped in (files("aphascope.resources") / "demo").iterdir():
            copy = folder / shipped.name
            if shipped.is_file() and not (copy.exists() and copy.read_bytes() == shipped.read_bytes()):
                write_atomically(copy, shipped.read_bytes())
        self._list(folder / "demo.tsv")

    def open_paths(self, paths: list[Path]) -> None:
        """Several recordings join the list, and the first is opened."""
        recordings = [path.absolute() for path in paths if path.suffix.lower() in audio_files.SUFFIXES]
        if len(recordings) > 1:
            self._survey([self.library.row_for(path) for path in recordings])
        if paths:
            self.open_path((recordings or paths)[0])

    def open_path(self, path: Path) -> None:
        """A recording, a folder, a manifest, or the TextGrid beside a recording."""
        path = path.absolute()
        remember = partial(self._remember, path)
        if path.is_dir() or path.suffix.lower() in table.SUFFIXES:
            self._list(path, remember)
        elif path.suffix.lower() == ".textgrid":
            stems = (path.stem, Path(path.stem).stem)  # NAME.TextGrid, or NAME.RATER.TextGrid
            beside = [p for p in sorted(path.parent.iterdir()) if p.suffix.lower() in audio_files.SUFFIXES]
            recording = next((each for stem in stems for each in beside if each.stem == stem), None)
            if recording is None:
                self.notices.tell(f"{path}: no recording of the same name lies beside it")
            else:
                self._open(Entry(recording, ""), remember, path)
        else:
            row = next((row for row in self.library.rows if row.entry.file == path), None)
            self._open(row.entry if row else Entry(path, ""), remember)

    def open_row(self, row: Row, then: Callable[[], object] | None = None) -> None:
        self._open(row.entry, then)

    def step(self, direction: int, then: Callable[[], object]) -> None:
        """Open the next or the previous recording in the list."""
        shown, current = self.library.shown, self.library.current
        place = shown.index(current) + direction if current in shown else 0
        if 0 <= place < len(shown):
            self.open_row(shown[place], then)

    def reload(self) -> None:
        """Read the TextGrid again, after another program has saved it."""
        record, row = self.session.record, self.library.current

        def done(opened: tuple[Audio, Record]) -> None:
            if self.session.record is record and not self.session.modified:
                self.session.load(*opened)
                text = f"{record.path.name} was changed by another program, and is shown as it is now."
                self.notices.clear("file")
                self.notices.tell(
                    text, "file", {"Keep the earlier one too": partial(self.keeper.keep_copy, record)}
                )

        def failed(problem: Problem) -> None:
            self.keeper.handed_over = False  # ours is the only readable version now
            self._tell(problem)

        if row and not self.worker.busy():
            self.worker.submit("open", lambda job: open_entry(row.entry, record.path), done, failed)

    def _list(self, path: Path, then: Callable[[], object] | None = None) -> None:
        def work(job: Job) -> list[Row] | None:
            try:
                return list_rows(path)
            except Problem as problem:
                with contextlib.suppress(Problem):
                    TranscriptTable(path)
                    return None
                raise problem

        def done(rows: list[Row] | None) -> None:
            if rows is None:
                self.transcripts_found.emit(path)
                return
            self._surveyor.cancel()
            self.library.set_rows(rows)
            self._survey(rows)
            self.listed.emit()
            self._open(rows[0].entry, None)
            if then:
                then()

        self.worker.submit("open", work, done, self._tell)

    def _open(
        self,
        entry: Entry,
        then: Callable[[], object] | None,
        textgrid: Path | None = None,
        blank: bool = False,
    ) -> None:
        textgrid = textgrid or textgrid_path(entry.file)
        if self.session.is_open and (self.session.audio.path, self.session.record.path) == (
            entry.file,
            textgrid,
        ):
            self.worker.cancel("open")
            self.library.current = self.library.row_for(entry.file)
            self._follow()
            self.session.refresh()
            self.listed.emit()
            return

        def work(job: Job) -> tuple[Audio, Record]:
            self.session.lexicon.pronunciations(
                "a"
            )  # the dictionary loads here, and not in the window's thread
            return open_entry(entry, textgrid, blank)

        def failed(problem: Problem) -> None:
            self.library.update(
                (row, Standing(problem=str(problem))) for row in self.library.rows if row.entry is entry
            )
            without: Choices = {"Open without it": partial(self._open, entry, then, textgrid, True)}
            self.notices.tell(
                str(problem), choices=without if str(problem).startswith(str(textgrid)) else None
            )
            self.listed.emit()

        self.worker.submit("open", work, partial(self._show, then), failed)

    def _show(self, then: Callable[[], object] | None, opened: tuple[Audio, Record]) -> None:
        audio, record = opened
        self.session.closing.emit()
        if not self.keeper.may_leave():
            self.listed.emit()
            return
        self.notices.clear("problem", "file")
        self.library.current = self.library.row_for(audio.path)
        self.session.load(audio, record)
        if record.of_other_audio:
            text = f"{record.path.name} was made for another recording, so nothing is analysed or saved."
            self.notices.tell(text, "file", {"It is this recording": self._claim}, close="")
        elif audio.notice:
            self.notices.tell(f"{audio.path.name}: {audio.notice}.", "file")
        elif record.document.end > audio.duration + _SAME_LENGTH:
            lengths = f"runs to {record.document.end:.1f} s, and the sound to {audio.duration:.1f} s"
            self.notices.tell(f"{record.path.name} {lengths}. Is it another recording's?", "file")
        if then:
            then()

    def _claim(self) -> None:
        self.session.edit("Use this TextGrid", lambda document: self.session.record.claim())

    def _restore(self, unsaved: Unsaved, then: Callable[[], object]) -> None:
        def work(job: Job) -> tuple[Audio, Record]:
            audio = open_audio(unsaved.recording, partial=True)
            return audio, Record(audio, unsaved.textgrid, unsaved.document, unsaved.seen)

        self.worker.submit("open", work, partial(self._show, then), self._tell)

    def _follow(self) -> None:
        """Keep the open recording's row and its channel in step with its document."""
        session, row = self.session, self.library.current
        if row and row.standing != (standing := Standing.of(session.document)):
            self.library.update([(row, standing)])
        audio, channel = session.audio, session.document.details.channel
        if channel != audio.channel and (channel or 1) <= audio.channels:

            def done(other: Audio) -> None:
                if session.audio is audio and session.document.details.channel == channel:
                    session.set_audio(other)

            self.worker.submit(
                "channel", lambda job: open_audio(audio.path, channel, partial=True), done, self._tell
            )

    def _discarded(self) -> None:
        if row := self.library.current:
            row.standing, row.analysed = Standing(), False
            self._survey([row])

    def _survey(self, rows: list[Row]) -> None:
        """Fill in the list from the TextGrids that are already there."""

        def show(found: list[tuple[Row, Standing]]) -> None:
            fresh = [
                (row, standing)
                for row, standing in found
                if row is not self.library.current and not row.analysed
            ]
            for row, standing in fresh:
                row.analysed = standing.reviewed or bool(standing.problem or standing.result)
            self.library.update(fresh)
            self.listed.emit()

        def work(job: Job) -> None:
            for first in range(0, len(rows), _SURVEY_BATCH):
                job.send(
                    show, [(row, s) for row in rows[first : first + _SURVEY_BATCH] if (s := _saved(row, job))]
                )

        self._surveyor.submit(f"survey {id(rows)}", work, failed=self._tell)

    def _remember(self, path: Path) -> None:
        self.session.preferences.set_recent([path, *self.session.preferences.recent])

    def _last_folder(self) -> str:
        return next((str(path.parent) for path in self.session.preferences.recent), "")

    def _tell(self, problem: Problem) -> None:
        self.notices.tell(str(problem))


def _saved(row: Row, job: Job) -> Standing | None:
    job.check()
    path = textgrid_path(row.entry.file)
    try:
        return Standing.of(read_document(path)) if path.is_file() and path.stat().st_size else None
    except (Problem, OSError) as problem:
        return Standing(problem=str(problem))
