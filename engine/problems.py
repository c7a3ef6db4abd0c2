"""The exceptions that the window and the commands show in place of a traceback."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]  # takes a message and the share done, and may raise Cancelled


class Problem(Exception):
    """Something that the user can put right. The message is one plain line with the file and the cause."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
