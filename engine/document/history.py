"""Unlimited undo and redo."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from aphascope.engine.document.document import Document, Edit


@dataclass(eq=False)
class Step:
    """The edits that one action made."""

    title: str
    edits: list[Edit]
    run: object = None  # neighbouring steps of the same run, such as keystrokes in a note, undo as one


class History:
    """Groups a document's edits into steps. `listener` hears each batch of edits once it is final."""

    def __init__(self, document: Document, listener: Callable[[list[Edit]], None] = lambda edits: None):
        self.document = document
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._listener = listener
        self._saved: Step | None = None
        document.pending.clear()

    @property
    def modified(self) -> bool:
        """Whether a person's work differs from what was last saved."""
        return self._last is not self._saved

    @property
    def _last(self) -> Step | None:
        return self.done[-1] if self.done else None

    def mark_saved(self) -> None:
        self._saved = self._last

    def mark_unsaved(self) -> None:
        self._saved = Step("", [])

    @contextmanager
    def step(self, title: str | None, run: object = None) -> Iterator[None]:
        """Commit the edits made inside, or none of them if that fails."""
        try:
            yield
        except BaseException:
            self.roll_back()
            raise
        self.commit(title, run)

    def roll_back(self) -> None:
        """Take back the edits since the last commit. A drag does this before each new position."""
        while self.document.pending:
            self.document.pending.pop().inverse().apply(self.document)

    def commit(self, title: str | None, run: object = None) -> None:
        """End a step. With no title the edits are the machine's, and join the step that led to them."""
        edits, self.document.pending = self.document.pending, []
        if not edits:
            return
        last = self._last
        if title is None:
            if last:
                last.edits += edits
        elif last and run is not None and last.run == run and last is not self._saved and not self.undone:
            last.edits += edits
        else:
            self.done.append(Step(title, list(edits), run))
        self.undone.clear()
        self._listener(edits)

    def undo(self) -> None:
        self.roll_back()
        if self.done:
            self.undone.append(self.done.pop())
            self._replay([edit.inverse() for edit in reversed(self.undone[-1].edits)])

    def redo(self) -> None:
        self.roll_back()
        if self.undone:
            self.done.append(self.undone.pop())
            self._replay(self.done[-1].edits)

    def _replay(self, edits: list[Edit]) -> None:
        for edit in edits:
            edit.apply(self.document)
        self._listener(edits)
