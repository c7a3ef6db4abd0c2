"""Killing the real window while it edits and saves, and checking that the next start has lost nothing.

Run as a program, this is the window: it takes up any offered edits, then adds one numbered point after
another, saving now and then. It prints the count after each edit and each save.
"""

import os
import random
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import platformdirs
from desk import Desk
from scripted import ScriptedAnalyzer, write_recording

from aphascope.engine.document import operations
from aphascope.engine.document.tiers import Interval
from aphascope.engine.record import read_document
from aphascope.gui import app


def kill_repeatedly(folder, kills, seed=0):
    """Returns how many starts restored edits, and how many kills fell during a save."""
    recording, chance = write_recording(folder / "cactus.wav", 50), random.Random(seed)
    sound, textgrid = recording.read_bytes(), recording.with_suffix(".TextGrid")
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": str(Path(__file__).parent)}
    made = saved = restores = in_save = 0
    for _ in range(kills + 1):  # the last start only checks the last kill
        command = [sys.executable, __file__, str(recording)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as window:
            _, found, restored = window.stdout.readline().split()
            time.sleep(chance.uniform(0, 0.4))
            window.kill()
            lines = [line.split() for line in window.stdout if line.endswith("\n")]
        assert made <= int(found) <= made + 1, f"{made} edits were made, and {found} came back"
        made = max([int(found), *(int(number) for word, number in lines if word == "made")])
        saved = max([saved, *(int(number) for word, number in lines if word == "saved")])
        restores += restored == "True"
        in_save += bool(lines) and lines[-1][0] == "saving"
        if saved or textgrid.exists():
            assert saved <= _count(read_document(textgrid)) <= made
    assert recording.read_bytes() == sound
    return restores, in_save


def _count(document):
    labels = [point.label for point in document["deletions"].intervals]
    assert labels == [f"n{number}" for number in range(len(labels))]
    return len(labels)


def _edit_forever(recording):
    for kind in ("cache", "config", "data"):
        setattr(platformdirs, f"user_{kind}_path", lambda *names, kind=kind: recording.parent / kind)
    application = app.start_application()
    desk = Desk(app.open_window(None))
    desk.window.analyst.analyzer = ScriptedAnalyzer()
    desk.wait(desk.window.isActiveWindow)
    desk.wait()
    restored = bool(desk.notices)
    if restored:
        desk.answer("Restore")
    else:
        desk.open(recording)
    desk.timeline.setFocus()
    assert not desk.notices, desk.notices
    count = _count(desk.session.document)
    print("found", count, restored, flush=True)
    while True:
        point = Interval(3 + 0.002 * count, 0, f"n{count}")
        desk.session.edit("Add", partial(operations.place, key="deletions", mark=point))
        count += 1
        print("made", count, flush=True)
        if random.random() < 0.5:
            print("saving", count, flush=True)
            desk.choose("save")
            assert not desk.session.modified, desk.notices
            print("saved", count, flush=True)
        application.processEvents()


if __name__ == "__main__":
    _edit_forever(Path(sys.argv[1]))
