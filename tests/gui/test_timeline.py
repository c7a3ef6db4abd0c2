"""Whatever a user does on the timeline, the tiers stay whole, and undo takes it all back."""

import random
from copy import deepcopy
from itertools import pairwise

import pytest
from PySide6.QtCore import Qt

from aphascope.engine.record import read_document
from aphascope.gui.actions import COMMANDS

KEYS = [command.keys.split(" | ")[0] for command in COMMANDS.values() if command.on_timeline]
KEYS += [
    "Ctrl+I",
    "Ctrl+O",
    "Ctrl+N",
    "Ctrl+A",
    "Ctrl+M",
    "F3",
    "Ctrl+Z",
    "Ctrl+Y",
    "Esc",
    "Ctrl+4",
    "Ctrl+6",
]
MODIFIERS = [Qt.KeyboardModifier[f"{name}Modifier"] for name in ("No", "No", "Shift", "Alt")]


def act_at_random(desk, chance):
    view = desk.timeline.axis
    lane = chance.choice([*desk.timeline.tiers, "sound"])
    edges = [mark.start for mark in desk.session.document[lane].intervals] if lane != "sound" else []
    times = [time for time in edges if view.start <= time < view.end]
    start = chance.choice(
        [*times, *(chance.uniform(view.start, view.end - view.length / 100) for _ in range(3))]
    )
    match chance.randrange(6):
        case 0:
            desk.click(lane, start, chance.choice(MODIFIERS))
        case 1 | 2:
            desk.drag(lane, start, chance.uniform(view.start, view.end), chance.choice(MODIFIERS))
        case 3:
            desk.double_click(lane, start)
            desk.type(chance.choice(["k", "ae t", "house", "sub K>T", "del ZZ", "7", "ʃ"]))
            desk.press("Return", "Esc")
        case _:
            desk.press(*chance.choices(KEYS, k=3))


@pytest.mark.parametrize("seed", range(3))
def test_random_gestures_keep_the_tiers_whole_and_undo_to_the_start(analysed, seed):
    chance = random.Random(seed)
    desk = analysed(chance.choice(["cactus", "toothbrush", "bench"]))
    document, history = desk.session.document, desk.session.history
    first, steps = deepcopy(document), len(history.done)
    history.done.clear()
    for _ in range(120):
        act_at_random(desk, chance)
        for track in document.tracks:
            if not track.points:
                assert all(one.start < one.end == other.start for one, other in pairwise(track.intervals))
    desk.press("Esc", "Ctrl+S")
    desk.wait()
    desk.press("Ctrl+S")
    assert "Something went wrong" not in desk.notices and len(history.done) > steps
    assert read_document(desk.session.record.path).tracks[:8] == document.tracks[:8]
    while history.done:
        history.undo()
    assert document.tracks == first.tracks
