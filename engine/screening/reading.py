"""A weighed lattice cut into words."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from aphascope.engine.phonology.inventory import to_ipa
from aphascope.engine.phonology.variants import Phones
from aphascope.engine.screening.arcs import NOISE, nearest_by_sound
from aphascope.engine.screening.lattice import best_cuts
from aphascope.engine.screening.search import Search
from aphascope.engine.screening.signs import changed_shares
from aphascope.engine.screening.slots import Slots
from aphascope.engine.screening.vocabulary import Vocabulary
from aphascope.engine.screening.words import KINDS, NEAREST, NEOLOGISTIC, Word


@dataclass(frozen=True)
class Stretch:
    """A word as it was said."""

    start: float
    end: float
    heard: Phones
    kinds: np.ndarray  # the probability of each of `KINDS`
    meant: dict[str, float]  # the probability of each known word; what is missing from 1 goes to none
    exact: float  # the cost of the commonest word with just these phones; infinite for none
    changed: float  # the share of its phones that differ from the likeliest word's

    def word(self, kind: str, memberships: dict[str, float]) -> Word:
        ranked = sorted(memberships.items(), key=lambda pair: -pair[1])[:NEAREST]
        nearest = tuple((word, round(float(membership), 2)) for word, membership in ranked)
        return Word(self.start, self.end, kind, nearest, to_ipa(self.heard))


def cut_into_words(slots: Slots, search: Search, shares: np.ndarray, vocabulary: Vocabulary) -> list[Stretch]:
    """So that as many words as possible are likely to be rightly cut. `shares` is [arcs, KINDS]."""
    arcs, likely = search.arcs, shares.sum(axis=1)
    edges = np.r_[
        np.unique(arcs.first * (len(slots.phones) + 1) + arcs.last, return_index=True)[1], len(likely)
    ]
    firsts, lasts = arcs.first[edges[:-1]], arcs.last[edges[:-1]]
    steps = np.zeros((len(slots.phones) + 1, shares.shape[1]))
    np.add.at(steps, arcs.first, shares)
    np.subtract.at(steps, arcs.last, shares)
    kinds, stretches = steps.cumsum(axis=0), []  # of each slot, however the words are cut
    changes = np.where(arcs.entry < 0, 1, changed_shares(arcs, vocabulary))
    for span in best_cuts(firsts, lasts, np.add.reduceat(likely, edges[:-1])):
        first, last, own = firsts[span], lasts[span], slice(*edges[span : span + 2])
        entries, parts = arcs.entry[own], likely[own] / max(likely[own].sum(), 1e-300)
        if parts[entries == NOISE].sum() > 0.5 or (entries == NOISE).all():
            continue
        meant: dict[str, float] = defaultdict(float)
        kind = kinds[first:last].mean(axis=0)
        aimed = parts[entries >= 0] * (1 - kind[KINDS.index(NEOLOGISTIC)])  # a neologism aims at no word
        for word, part in zip(vocabulary.owners[entries[entries >= 0]], aimed, strict=True):
            meant[vocabulary.words[word]] += part
        if not meant:
            nearest = vocabulary.owners[nearest_by_sound(search.moves, first, last, vocabulary)[:NEAREST]]
            meant = {vocabulary.words[word]: 0.0 for word in nearest}
        start, end = round(slots.phones[first].start, 3), round(slots.phones[last - 1].end, 3)
        heard, exact = slots.labels[first:last], search.exact[own.start]
        changed = changes[own][np.argmax(parts * (entries >= 0))]
        stretches.append(Stretch(start, end, heard, kind, dict(meant), exact, changed))
    return stretches
