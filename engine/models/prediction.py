"""AQFormer's answer for one clip at every AQ. It needs no model to read."""

from dataclasses import dataclass

import numpy as np

UNIMPAIRED_AQ = 93.8  # the Western Aphasia Battery's cut-off, which the paper gives its healthy speakers
AQ_GRID = np.linspace(0, 100, 201)


@dataclass(frozen=True, eq=False)
class Prediction:
    words: tuple[str, ...]
    logits: np.ndarray  # a row for each AQ of the grid; the last column is "none of these"

    def ranked(self, aq: float | None) -> list[tuple[str | None, float]]:
        """Words and their probabilities, the likeliest first. None stands for "none of these"."""
        logits = np.array([np.interp(UNIMPAIRED_AQ if aq is None else aq, AQ_GRID, c) for c in self.logits.T])
        odds = np.exp(logits - logits.max())
        pairs = zip((*self.words, None), (odds / odds.sum()).tolist(), strict=True)
        return sorted(pairs, key=lambda pair: -pair[1])
