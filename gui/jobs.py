"""Work off the window's thread, which can be cancelled and whose stale results are dropped."""

import logging
import queue
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from aphascope.engine.problems import Cancelled, Problem

Callback = Callable[[Any], object]


def ignore(value: object) -> None:
    """The callback of a result that nobody needs."""


@dataclass(eq=False)
class Job:
    """What the work sees of its job. Both methods raise Cancelled once nobody wants the result."""

    name: str
    work: Callable[["Job"], Any]
    done: Callback
    failed: Callback
    worker: "Worker"
    cancelled: bool = False

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def send(self, callback: Callback, value: object) -> None:
        """Hand something to the window's thread while the work goes on."""
        self.check()
        self.worker.delivered.emit((self, callback, value, False))


class Worker(QThread):
    """Runs jobs in turn. A job cancels any earlier one of the same name."""

    delivered = Signal(object)

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self._queue: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._jobs: dict[str, Job] = {}
        self._closed = False
        self.delivered.connect(self._deliver)

    def submit(
        self, name: str, work: Callable[[Job], Any], done: Callback = ignore, failed: Callback = ignore
    ) -> None:
        """`done` gets the work's result and `failed` a Problem, both on the window's thread."""
        if not self._closed:
            self.cancel(name)
            self._jobs[name] = Job(name, work, done, failed, self)
            self._queue.put(self._jobs[name])
            self.start()

    def cancel(self, *names: str) -> None:
        """Cancel these jobs, or all of them."""
        for name in names or list(self._jobs):
            if job := self._jobs.pop(name, None):
                job.cancelled = True

    def busy(self, name: str | None = None) -> bool:
        return name in self._jobs if name else bool(self._jobs)

    def close(self) -> None:
        """Ask the thread to end. `wait` for it before it is destroyed."""
        self._closed = True
        self.cancel()
        self._queue.put(None)

    def run(self) -> None:
        while job := self._queue.get():
            try:
                job.check()
                self.delivered.emit((job, job.done, job.work(job), True))
            except Cancelled:
                continue
            except Exception as error:
                self.delivered.emit((job, job.failed, as_problem(error), True))

    def _deliver(self, message: tuple[Job, Callback, object, bool]) -> None:
        job, callback, value, last = message
        if not job.cancelled:
            if last:
                del self._jobs[job.name]
            callback(value)


def as_problem(error: BaseException) -> Problem:
    """Words for the user. What we didn't foresee also goes to the terminal, for a bug report."""
    if isinstance(error, Problem):
        return error
    if isinstance(error, OSError):
        return Problem(str(error))
    logging.getLogger("aphascope").error("Unexpected error", exc_info=error)
    return Problem(f"Something went wrong ({type(error).__name__}: {error}). Your edits are kept.")
