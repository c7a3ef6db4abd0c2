"""The application as a process."""

import os
import subprocess
import sys

import pytest
from editing_victim import kill_repeatedly
from scripted import write_recording

from aphascope.engine.record import read_document

CLOSE_WHILE_ANALYSING = """
import sys, time
from pathlib import Path
import platformdirs
from PySide6.QtCore import QTimer
from aphascope.engine.analysis import Analyzer
from aphascope.gui import app

recording = Path(sys.argv[1])
for kind in ("cache", "config", "data"):
    setattr(platformdirs, f"user_{kind}_path", lambda *names: recording.parent)
Analyzer.cached = lambda *request: None
Analyzer.stages = lambda *request: print("working", flush=True) or time.sleep(600)  # as a stalled download

def open_and_close(path, open_window=app.open_window):
    window = open_window(path)
    print("torch" in sys.modules, flush=True)
    window.analyst.progressed.connect(lambda text: text and QTimer.singleShot(200, window.close))
    return window

app.open_window = open_and_close
sys.exit(app.run(recording))
"""


def test_the_window_opens_before_torch_and_exits_cleanly_in_mid_analysis(tmp_path):
    command = [sys.executable, "-c", CLOSE_WHILE_ANALYSING, write_recording(tmp_path / "a.wav")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stdout.split()) == (0, ["False", "working"])
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_there_is_one_plain_line():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "aphascope.main"]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120, check=False)
    assert done.returncode == 1 and done.stderr.startswith("aphascope: there is no display")


def test_nothing_is_lost_to_a_kill(tmp_path):
    kill_repeatedly(tmp_path, kills=4)  # it checks each start against the edits that were made
    assert read_document(tmp_path / "cactus.TextGrid")["deletions"].intervals
