"""Writing a file so that a crash or a full disk leaves the old version whole."""

import contextlib
import os
import secrets
import shutil
from pathlib import Path

from aphascope.engine.problems import Problem


def write_atomically(path: Path | str, data: bytes) -> None:
    """Replace the file in one step, keeping its permissions. A link is followed; the folder must exist."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".aphascope-{secrets.token_hex(6)}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise Problem(f"{path}: not saved: the file is read-only")
        with draft.open("xb") as file:
            if target.is_file():
                with contextlib.suppress(OSError):  # some network drives keep no permissions
                    shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise Problem(f"{path}: not saved: {error.strerror or error}") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
