"""The likely ways to read a passage's phones, kept as a lattice with the signs of each arc."""

from dataclasses import dataclass

import numpy as np

from aphascope.engine.screening.arcs import NOISE, Arcs, arcs_of
from aphascope.engine.screening.lattice import Lattice
from aphascope.engine.screening.moves import Moves, moves_of
from aphascope.engine.screening.signs import PAUSE, exact_costs, parting_costs, signs
from aphascope.engine.screening.slots import Slots
from aphascope.engine.screening.vocabulary import Vocabulary

_LANGUAGE, _PARTING = 0.9, 0.5  # the weights of the words' own costs, and of the hints at where they begin
_ALTERNATIVES = 8  # the known words that are kept for a span
_BEAM = 16.0  # nats: an arc that is less likely than this before its signs are weighed is dropped,
_PER_SLOT = 30  # and so are all but about this many for each slot


@dataclass(frozen=True, eq=False)
class Search:
    """The arcs are in order of their spans, and each array has a row for each."""

    moves: Moves
    arcs: Arcs
    lattice: Lattice
    scores: np.ndarray  # log-odds by sound and by the word's own cost; the lattice adds those of word pairs
    signs: dict[str, np.ndarray]
    exact: np.ndarray


def search(slots: Slots, vocabulary: Vocabulary) -> Search:
    moves = moves_of(slots)
    arcs = arcs_of(slots, moves, vocabulary)
    own = _LANGUAGE * vocabulary.costs[vocabulary.word_of(arcs.entry)]
    scores = -(arcs.cost + own + _PARTING * parting_costs(slots, arcs))
    order = np.lexsort((-scores, arcs.last, arcs.first))
    arcs, scores = arcs.chosen(order), scores[order]
    exact, spans = exact_costs(arcs, vocabulary), arcs.first * (len(slots.phones) + 1) + arcs.last
    few = np.flatnonzero(
        (np.arange(len(spans)) - np.searchsorted(spans, spans) < _ALTERNATIVES) | (arcs.entry < 0)
    )
    arcs, scores, exact = arcs.chosen(few), scores[few], exact[few]
    shares = Lattice(arcs.first, arcs.last).weigh(scores[None])[1][0]
    floor = max(-_BEAM, np.sort(shares)[-_PER_SLOT * len(slots.phones) :][0])
    kept = (shares >= floor) | (arcs.entry == NOISE)  # which leaves a path through any slot
    found = {name: sign[kept] for name, sign in signs(slots, arcs, exact, vocabulary).items()}
    arcs = arcs.chosen(kept)
    words = np.r_[vocabulary.word_of(arcs.entry), 0]

    def pairing(before: np.ndarray, after: np.ndarray, slot: int) -> np.ndarray:
        costs = vocabulary.cost_after(words[before, None], words[after]) - vocabulary.costs[words[after]]
        return np.exp(-_LANGUAGE * (np.minimum(costs + 1, 0) if slots.silence[slot] >= PAUSE else costs))

    return Search(moves, arcs, Lattice(arcs.first, arcs.last, pairing), scores[kept], found, exact[kept])
