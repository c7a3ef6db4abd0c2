"""The one entry point: a command runs it, and anything else opens the window."""

import argparse
import importlib
import sys
from pathlib import Path

from aphascope.engine.problems import Problem

# Each is a module in engine/cli with `configure(parser)` and `run(args)`, imported only when it is used.
COMMANDS = {
    "analyze": "find the errors in recordings, and write a TextGrid and a JSON file for each",
    "compare": "phoneme and feature error rates between two transcripts, or over a table",
    "classify": "the paraphasia type of a response",
    "convert": "rewrite a TextGrid, or list it as a table",
    "train": "train a model on your own recordings and corrections",
    "evaluate": "measure a model on the recordings of a manifest",
}


def main(argv: list[str] | None = None) -> int:
    """Run the app with these arguments, and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    try:
        return _run_command(argv[0], argv[1:]) if argv and argv[0] in COMMANDS else _open_window(argv)
    except Problem as problem:
        print(f"aphascope: {problem}", file=sys.stderr)
    except OSError as error:
        print(f"aphascope: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _run_command(name: str, argv: list[str]) -> int:
    command = importlib.import_module(f"aphascope.engine.cli.{name}")
    parser = argparse.ArgumentParser(prog=f"aphascope {name}", description=COMMANDS[name])
    command.configure(parser)
    parser.add_argument("--json", action="store_true", help="print only JSON")
    return command.run(parser.parse_args(argv)) or 0


def _open_window(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="aphascope",
        usage="aphascope [PATH]\n       aphascope COMMAND [--help] ...",
        description="With no command, opens the window.",
        epilog="commands:\n" + "\n".join(f"  {name:10}{does}" for name, does in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("path", nargs="?", type=Path, help="a recording, a folder or a manifest to open")
    path = parser.parse_args(argv).path
    if path and not path.exists():
        raise Problem(f"{path}: no such file, folder or command")
    from aphascope.gui.app import run

    return run(path)


if __name__ == "__main__":
    sys.exit(main())
