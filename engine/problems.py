"""The exceptions that the window and the commands show in place of a traceback."""


class Problem(Exception):
    """Something that the user can put right. The message is one plain line with the file and the cause."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
