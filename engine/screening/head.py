"""The screening recogniser's head: the phones of running speech, and hints at the words that they make."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from aphascope.engine.models.evidence import Evidence
from aphascope.engine.models.recogniser import Recogniser
from aphascope.engine.screening.words import KINDS

ENCODER_WIDTHS = (2 * 768, 512 + 160, 3 * 768 + 160)
HINT_SIZES = (2, 2, len(KINDS))  # does the phone begin a word; is it a weak vowel; the kind of its word
GOES_ON, BEGINS, STRONG, WEAK, KIND = 0, 1, 2, 3, slice(4, None)
_WIDTH, _BLOCKS = 384, 5


class Heard(NamedTuple):
    evidence: Evidence
    hints: np.ndarray  # [frames, sum(HINT_SIZES)], log-probabilities


class Head(Recogniser):
    def __init__(self) -> None:
        super().__init__(sum(ENCODER_WIDTHS), _WIDTH, _BLOCKS)
        self.hinting = nn.Linear(_WIDTH, sum(HINT_SIZES))

    def hints(self, hidden: Tensor) -> list[Tensor]:
        return [part.log_softmax(dim=2) for part in self.hinting(hidden).float().split(HINT_SIZES, dim=2)]

    @torch.no_grad()
    def hear(self, features: Tensor, start: float = 0.0) -> Heard:
        hidden = self.refine(features[None])
        outputs = *self.phones(hidden), torch.cat(self.hints(hidden), dim=2)
        sequence, frames, hints = (output[0].cpu().numpy() for output in outputs)
        return Heard(Evidence(sequence, frames, start), hints)
