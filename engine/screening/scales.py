"""Weighing each arc's signs, for what it would be if it lay on the true path: correct, phonemic or neologistic."""

import numpy as np
import torch
from torch import Tensor, nn

from aphascope.engine.screening.search import Search
from aphascope.engine.screening.words import KINDS

_SIGNS, _UNITS = 53, 96


class Scales(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.direct = nn.Linear(_SIGNS, len(KINDS))
        self.deep = nn.Sequential(
            nn.Linear(_SIGNS, _UNITS), nn.GELU(), nn.Linear(_UNITS, len(KINDS), bias=False)
        )

    def forward(self, signs: Tensor) -> Tensor:
        """[arcs, KINDS]: log-odds to add to the search's own."""
        return self.direct(signs) + self.deep(signs)

    @torch.no_grad()
    def weigh(self, search: Search) -> np.ndarray:
        """[arcs, KINDS]: the probability that the arc lies on the true path, and is of that kind."""
        odds = self(table(search))
        shares = search.lattice.weigh((search.scores + odds.logsumexp(dim=1).numpy())[None])[1][0]
        return np.exp(shares)[:, None] * odds.softmax(dim=1).numpy()


def table(search: Search) -> Tensor:
    return torch.from_numpy(np.stack(list(search.signs.values()), axis=1, dtype=np.float32))
