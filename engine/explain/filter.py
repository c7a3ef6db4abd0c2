"""The aphasia filter of Algorithm 1: the weighted sum of three masks, dilated."""

from collections.abc import Iterable

import numpy as np

from aphascope.engine.document.item import PHONE_ERRORS, Error
from aphascope.engine.document.settings import Settings

HOP = 0.02  # seconds between the frames of the filter and of every map
DELETION_RADIUS = 0.02  # a deletion is a point, and marks this much on each side


def aphasia_filter(errors: Iterable[Error], start: float, frames: int, settings: Settings) -> np.ndarray:
    """One weight for each frame from `start` on. The paper's last clip to 1 would erase the weights."""
    masks = np.zeros((3, frames))
    for error in errors:
        margin = DELETION_RADIUS if error.kind == "del" else 0.0
        first = round((error.start - margin - start) / HOP)
        last = max(round((error.end + margin - start) / HOP), first + 1)
        row = 1 if error.kind in PHONE_ERRORS else 0 if error.kind == "pause" else 2
        masks[row, max(first, 0) : max(last, 0)] = 1
    soft = (
        np.array([settings.pause_weight, settings.mispronunciation_weight, settings.boundary_weight]) @ masks
    )
    radius = round(settings.dilation / HOP)
    return np.lib.stride_tricks.sliding_window_view(np.pad(soft, radius), 2 * radius + 1).max(axis=1)
