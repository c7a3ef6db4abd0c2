from pathlib import Path

import pytest

from aphascope.engine.document.settings import Settings
from aphascope.engine.document.tiers import Interval
from aphascope.engine.evaluation import figures
from aphascope.engine.evaluation.clips import Clip
from aphascope.engine.evaluation.tiers import TierScores
from aphascope.engine.formats.manifest import Entry
from aphascope.engine.naming.judge import judge
from aphascope.engine.phonology.lexicon import Lexicon


def timed(said, lag=0.0):
    return tuple(Interval(n / 10 + lag, (n + 1) / 10 + lag, phone) for n, phone in enumerate(said.split()))


def measured(*cases):
    scores = TierScores()
    for clip, heard in cases:
        scores.add(clip, lambda target, heard=heard: judge(target, timed(heard), 0, 2, Lexicon(), Settings()))
    return {name: figure.value for name, figure in scores.figures().items() if figure}


def clip(target, boundaries=(), **extra):
    return Clip(Entry(Path("clip.wav"), target, extra=extra), boundaries=boundaries)


def test_false_alarms_catches_and_phoneme_errors():
    found = measured(
        (clip("cat", rhymes="bat"), "K AE T"),
        (clip("cat", rhymes="bat"), "B AE T"),
        (clip("water", rhymes="daughter"), "W AO DX ER"),
        (clip("bed", rhymes="red"), ""),
    )
    assert (found["false_alarms"], found["catches"], found["per"]) == (0.5, 0.75, pytest.approx(4 / 13))


def test_word_f1_counts_adults_clear_cases_only():
    scores = "2 2 0.2 | 2 2 2 | 2 1 2 | 0 2 2"
    heard = "K AE P D AO K B EH T M AE N"  # a hit, a false alarm, a word in between and a miss
    found = measured(
        (clip("cat dog bed man", scores=scores, age="30"), heard),
        (clip("cat", scores="0 0 0", age="7"), "B AE T"),
    )
    assert (found["word_f1"], "false_alarms" in found) == (0.5, False)


def test_overlap_and_boundaries():
    found = measured(
        (clip("cat", errors="sub 0.0 0.2"), "B AE T"), (clip("cat", timed("K AE T", 0.015)), "K AE T")
    )
    assert (found["frame_iou"], found["boundary_error"]) == pytest.approx((0.5, 0.015))


def test_wilsons_interval_matches_a_textbook_case():
    assert figures.rate([True] * 81 + [False] * 182)[:3] == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)
