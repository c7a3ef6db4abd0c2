import pytest

from aphascope.engine.document.item import Error
from aphascope.engine.document.settings import Settings
from aphascope.engine.explain.filter import aphasia_filter


def test_the_three_masks_add_with_their_weights_and_are_not_clipped():
    errors = [
        Error("sub", 1.0, 1.04),
        Error("pause", 1.06, 1.1),
        Error("gap", 1.08, 1.1),
        Error("del", 1.14, 1.14),
    ]
    assert aphasia_filter(errors, 1.0, 9, Settings(dilation=0)) == pytest.approx(
        [1.2, 1.2, 0, 1, 2.5, 0, 1.2, 1.2, 0]
    )


def test_dilation_widens_by_its_radius():
    assert aphasia_filter([Error("ins", 0.06, 0.08)], 0.0, 7, Settings(dilation=0.04)).nonzero()[
        0
    ].tolist() == [1, 2, 3, 4, 5]


def test_errors_outside_the_clip_mark_nothing():
    assert not aphasia_filter([Error("pause", 0.0, 0.5), Error("gap", 3.0, 4.0)], 1.0, 10, Settings()).any()
