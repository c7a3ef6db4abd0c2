"""Starting and ending the application."""

import gc
import os
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QDeadlineTimer, QTimer
from PySide6.QtWidgets import QApplication

from aphascope.engine.problems import Problem
from aphascope.gui.jobs import as_problem
from aphascope.gui.window import Window

_PATIENCE_MS = 2000  # for workers at exit; an import or a download can't be interrupted
_COLLECT_MS = 500
_FULL_COLLECTION = 120  # every so many collections


def run(path: Path | None = None) -> int:
    """Open the window, and return the exit status once it is closed."""
    app = start_application()
    window = open_window(path)
    signal.signal(signal.SIGINT, lambda *unused: window.close())
    status = app.exec()
    deadline = QDeadlineTimer(_PATIENCE_MS)
    for worker in window.threads:
        worker.close()
    if not all(worker.wait(deadline) for worker in window.threads):
        os._exit(status)  # all is saved, and Qt would abort on destroying a running thread
    return status


def start_application() -> QApplication:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise Problem(
            "there is no display for the window; `aphascope --help` lists the commands that need none"
        )
    app = QApplication(["aphascope"])
    app.setApplicationName("Aphascope")
    app.setStyle("Fusion")
    sys.setswitchinterval(0.0005)  # the window gets the interpreter back from a busy worker this quickly
    _collect_garbage_here(app)
    return app


def open_window(path: Path | None) -> Window:
    window = Window()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        window.notices.tell(str(as_problem(error)))

    sys.excepthook = report
    window.show()
    QTimer.singleShot(0, window, window.keeper.offer_recovery)
    if path:
        window.opener.open_path(path)
    return window


def _collect_garbage_here(app: QApplication) -> None:
    """A collection in a worker could destroy a Qt object there, so only a timer in this thread collects."""
    rounds, modules = 0, 0

    def collect() -> None:
        nonlocal rounds, modules
        rounds += 1
        if len(sys.modules) != modules:  # what an import made lasts, and searching torch's share would stall
            modules = len(sys.modules)
            gc.freeze()
        gc.collect(1 if rounds % _FULL_COLLECTION else 2)

    gc.disable()
    timer = QTimer(app, interval=_COLLECT_MS)
    timer.timeout.connect(collect)
    timer.start()
