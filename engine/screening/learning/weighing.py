"""Fitting the scales, so that the paths which agree with the truth take most of a lattice's odds."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from tqdm import trange

from aphascope.engine.models.evidence import Evidence
from aphascope.engine.models.frames import HOP
from aphascope.engine.screening.head import Heard
from aphascope.engine.screening.lattice import Lattice
from aphascope.engine.screening.learning.lessons import UNMARKED, Taught
from aphascope.engine.screening.scales import Scales, table
from aphascope.engine.screening.search import search
from aphascope.engine.screening.slots import slots_of
from aphascope.engine.screening.vocabulary import Vocabulary
from aphascope.engine.screening.words import KINDS

_WRONG_KIND, _WRONG_CUT = 2.0, 1.0  # nats against a path, for each phone and for each word boundary
_BATCH, _RATE, _DECAY = 32, 1e-2, 0.05


class Example(NamedTuple):
    lattice: Lattice
    scores: Tensor
    signs: Tensor
    faults: Tensor  # [arcs, KINDS]: how far each is from the truth, in nats


def examples(heard: Heard, passage: Taught, vocabulary: Vocabulary) -> Iterator[Example]:
    """One for each lesson in which a phone was heard."""
    last, evidence = 0, heard.evidence
    for length, _ in passage["lessons"]:
        first, last = last, last + length
        own = Evidence(evidence.sequence[first:last], evidence.frames[2 * first : 2 * last])
        marks = passage["marks"][first:last].numpy()
        if not (slots := slots_of(Heard(own, heard.hints[first:last]), length * HOP)):
            continue
        found, spoken = search(slots, vocabulary), np.flatnonzero(marks[:, 0] != UNMARKED)
        middles = np.array([start + end for start, end, _ in slots.phones]) / 2 / HOP - 0.5
        frames = np.abs(spoken - middles[:, None]).argmin(axis=1)
        begins, kinds = marks[spoken, 0], marks[spoken, 2].clip(0)[frames]
        cut = np.diff(np.cumsum(np.diff(begins, prepend=0) > 0)[frames], prepend=-1) > 0
        wrong = np.pad((kinds[:, None] != np.arange(len(KINDS))).cumsum(axis=0), ((1, 0), (0, 0)))
        arcs, cuts = found.arcs, cut.cumsum()
        miscut = cuts[arcs.last - 1] - cuts[arcs.first] + ~cut[arcs.first]
        faults = _WRONG_KIND * (wrong[arcs.last] - wrong[arcs.first]) + _WRONG_CUT * miscut[:, None]
        yield Example(
            found.lattice, torch.from_numpy(found.scores), table(found), torch.from_numpy(faults).float()
        )


def fit(taught: Sequence[Example], epochs: int) -> Scales:
    scales = Scales()
    optimiser = torch.optim.AdamW(scales.parameters(), _RATE, weight_decay=_DECAY)
    order = [example for _ in range(epochs) for example in random.sample(taught, len(taught))]
    for done in trange(0, len(order), _BATCH, desc="Weighing", mininterval=5):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - done / len(order))
        for example in order[done : done + _BATCH]:
            odds = scales(example.signs)
            both = example.scores + torch.stack([odds, odds - example.faults]).logsumexp(dim=2)
            # The gradient of a lattice's log-odds by an arc's own is that arc's share.
            shares = torch.from_numpy(np.exp(example.lattice.weigh(both.detach().numpy())[1]))
            both.backward(shares * torch.tensor([[1], [-1]]))
        optimiser.step()
        optimiser.zero_grad()
    return scales.requires_grad_(False)
