"""The phones that were heard, each with what else it might have been."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from aphascope.engine.document.tiers import Interval
from aphascope.engine.models.evidence import INDEX, SYMBOLS
from aphascope.engine.models.frames import FINE_HOP
from aphascope.engine.screening.head import Heard

FAR = 16.0  # nats: the recogniser is never taken to be surer than this


@dataclass(frozen=True)
class Slots:
    """One for each phone of the recogniser's best path. Costs are in nats, and symbol 0 is no phone at all."""

    phones: tuple[Interval, ...]
    symbols: np.ndarray
    instead: np.ndarray  # [slots, SYMBOLS]: the cost that another symbol was said in place of this one
    by_frames: np.ndarray  # the same by the recogniser's other output, on average over the phone's frames
    missed: np.ndarray  # [slots + 1, SYMBOLS]: that a symbol went unheard just before this phone
    hints: np.ndarray  # [slots, hints]: the mean of the head's over the phone
    silence: np.ndarray  # [slots + 1]: the seconds before each phone; a whole second at either end

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(phone.label for phone in self.phones)


def slots_of(heard: Heard, end: float) -> Slots | None:
    """None where no phone was heard."""
    evidence = heard.evidence
    if not (path := evidence.best_path()):
        return None
    phones = evidence.timed([phone for phone, _, _ in path], end)
    steps, symbols = np.array([step[1:] for step in path]), np.array([INDEX[phone] for phone, _, _ in path])
    scores = evidence.sequence.astype(np.float64)
    scores -= scores.max(axis=1, keepdims=True)
    odds, own = np.exp(scores), np.zeros((len(path), len(SYMBOLS)))
    edges = [0, *((steps[:-1, 1] + steps[1:, 0]) // 2), len(scores)]
    for index, (first, last) in enumerate(pairwise(edges)):
        near = odds[max(first, steps[index, 0] - 2) : min(last, steps[index, 1] + 2)]
        nothing = near[:, 0]
        own[index] = (near + nothing[:, None]).prod(axis=0) - nothing.prod()
        own[index, 0] = nothing.prod()
    between = pairwise([0, *(steps.sum(axis=1) // 2), len(scores)])
    missed = -np.array([scores[first : last + 1].max(axis=0) for first, last in between])
    times = np.array([phone[:2] for phone in phones]) - evidence.start
    spans = [slice(first, max(last, first + 1)) for first, last in (times / FINE_HOP).round().astype(int)]
    frames, hints = (
        np.array([rows[span].mean(axis=0) for span in spans])
        for rows in (evidence.frames, heard.hints.repeat(2, axis=0))
    )
    return Slots(
        phones,
        symbols,
        -np.log((own / own.max(axis=1, keepdims=True)).clip(np.exp(-FAR))),
        (frames[np.arange(len(path)), symbols, None] - frames).clip(-FAR, FAR),
        missed.clip(max=FAR),
        hints.clip(-FAR),
        np.r_[1.0, times[1:, 0] - times[:-1, 1], 1.0],
    )
