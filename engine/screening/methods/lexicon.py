"""The recogniser's phonemes against the lexicon: a word is flagged when no known word explains its sound."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from aphascope.engine.screening.methods import Judge
from aphascope.engine.screening.passages import Passage
from aphascope.engine.screening.reading import Stretch
from aphascope.engine.screening.vocabulary import RAREST
from aphascope.engine.screening.words import NEOLOGISTIC, PHONEMIC, UNCERTAIN, UNFLAGGED, Word

_DOUBTFUL, _SURE = 0.4, 0.45  # a word whose probability of being a paraphasia lies between is uncertain
_LONG, _NEAR = 8, 0.25  # so many phonemes, with no larger share changed from a word's, are no neologism
_FRAGMENT = 3  # phonemes


def load(folder: Path) -> Judge:
    """It has no clusters, so it reads nothing from the folder."""
    return judge


def judge(passage: Passage | None, stretches: Sequence[Stretch]) -> list[Word]:
    return [stretch.word(_type(stretch), stretch.meant) for stretch in stretches]


def _type(stretch: Stretch) -> str:
    correct, phonemic, neologistic = stretch.kinds
    if stretch.exact <= RAREST or 1 - correct < _DOUBTFUL:
        return UNFLAGGED
    if 1 - correct < _SURE:
        return UNCERTAIN
    if phonemic >= neologistic or (len(stretch.heard) >= _LONG and stretch.changed <= _NEAR):
        return PHONEMIC
    name_or_false_start = stretch.exact < np.inf or len(stretch.heard) <= _FRAGMENT
    return UNCERTAIN if name_or_false_start else NEOLOGISTIC
