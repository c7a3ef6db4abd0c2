"""From a passage's sound to its words: the shipped recogniser, the search and its scales."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from aphascope.engine.models.config import STARTER, WEIGHTS
from aphascope.engine.models.device import best_device
from aphascope.engine.models.evidence import Evidence
from aphascope.engine.models.frames import framed
from aphascope.engine.models.listening import listen
from aphascope.engine.models.model import Model
from aphascope.engine.screening.cuts import pieces
from aphascope.engine.screening.encoders import Encoders
from aphascope.engine.screening.head import Head, Heard
from aphascope.engine.screening.methods import SHIPPED
from aphascope.engine.screening.passages import Passage
from aphascope.engine.screening.reading import Stretch, cut_into_words
from aphascope.engine.screening.scales import Scales
from aphascope.engine.screening.search import search
from aphascope.engine.screening.slots import slots_of
from aphascope.engine.screening.vocabulary import Vocabulary

FILE = SHIPPED / "ear.safetensors"


class Ear(nn.Module):
    def __init__(self, head: Head, scales: Scales) -> None:
        super().__init__()
        self.head, self.scales = head, scales

    @classmethod
    def load(cls, path: Path = FILE) -> "Ear":
        ear = cls(Head(), Scales())
        ear.load_state_dict(load_file(path))
        return ear.requires_grad_(False).eval()

    def save(self, path: Path = FILE) -> None:
        save_file({name: value.half().contiguous().cpu() for name, value in self.state_dict().items()}, path)

    def hear(self, passage: Passage, own: Model | None = None) -> Heard:
        """`own` is a lab's model. It says which phones were said, and the hints stay ours."""
        heard = self.head.hear(passage.features, passage.start)
        return heard._replace(evidence=_heard_by(own, passage)) if own else heard

    def read(self, heard: Heard, end: float, vocabulary: Vocabulary) -> list[Stretch]:
        if not (slots := slots_of(heard, end)):
            return []
        found = search(slots, vocabulary)
        return cut_into_words(slots, found, self.scales.weigh(found), vocabulary)


@cache
def shipped() -> tuple[Encoders, Ear]:
    encoders, ear = Encoders(best_device()), Ear.load()
    ear.head.to(encoders.device.torch)
    return encoders, ear


def has_own_recogniser(model: Model) -> bool:
    """A model that only learned other words to name still has the starter's, which hears sentences worse than ours."""
    starters = load_file(STARTER / WEIGHTS)["recogniser.output.weight"]
    return not torch.equal(model.recogniser.output.weight.half().cpu(), starters)


def _heard_by(model: Model, passage: Passage) -> Evidence:
    sequences, frames = [], []
    for piece, own in pieces(framed(passage.samples)):
        heard = listen(model, piece.ravel()).evidence
        added = (len(heard.sequence) - len(piece)) // 2
        sequences.append(heard.sequence[added:][own])
        frames.append(heard.frames[2 * own.start : 2 * own.stop])
    return Evidence(np.concatenate(sequences), np.concatenate(frames), passage.start)
