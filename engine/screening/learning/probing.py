"""The paper's three probing tasks: can a simple classifier read a moved, added or dropped phoneme, or a non-word,
from an embedding? All words are spliced from the speakers' own phones, so that splicing is no cue."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.screening.encoders import Encoders
from aphascope.engine.screening.learning.scripted import moved, neologism
from aphascope.engine.screening.methods.clusters import Embedder
from aphascope.engine.screening.passages import Passage
from aphascope.engine.training.scripts import Phones, mutate
from aphascope.engine.training.synthesis import Voice
from aphascope.engine.training.utterance import Utterance, join, silence

TASKS = ("phoneme_movement", "phoneme_add_delete", "in_dictionary")
_WORDS, _EACH, _FOLDS = 20, 160, 5


class Probe(NamedTuple):
    task: str  # empty for an unchanged word
    utterance: Utterance


def draw_probes(words: Sequence[str], voices: Sequence[Voice], rng: np.random.Generator) -> list[Probe]:
    """From the first of these words in which two phonemes can change places."""
    sounds = (Lexicon().pronunciations(word)[0] for word in words)
    usable = [phones for phones in sounds if moved(phones, rng) != phones][:_WORDS]
    probes: list[Probe] = []
    for number in range(_EACH if usable else 0):
        phones, voice = usable[number % len(usable)], voices[int(rng.integers(len(voices)))]
        forms = phones, moved(phones, rng), _resized(phones, rng), neologism(phones, rng)
        said = [one for form in forms if (one := voice(form, rng))]
        if len(said) == len(forms):
            probes += map(Probe, ("", *TASKS), said)
    return probes


def probe(embedder: Embedder, encoders: Encoders, probes: Sequence[Probe]) -> dict[str, float | None]:
    """Each task's accuracy over five folds, where chance is 0.5. None where the speech gave too few words."""
    if len(probes) < 8 * _FOLDS:
        return dict.fromkeys(TASKS)
    words = []
    for first in range(0, len(probes), 8):
        spaced = [part for one in probes[first : first + 8] for part in (one.utterance, silence(0.1))]
        edges = np.cumsum([0, *(part.duration for part in spaced)])
        words += embedder.cut(
            Passage(encoders, join(spaced).samples), list(zip(edges[:-1:2], edges[1::2], strict=True))
        )
    embeddings, tasks = embedder.embed(words), np.array([one.task for one in probes])
    classifier, folds = make_pipeline(StandardScaler(), SVC(C=10)), StratifiedKFold(_FOLDS)
    accuracies: dict[str, float | None] = {}
    for task in TASKS:
        used = np.isin(tasks, ("", task))
        accuracies[task] = round(
            cross_val_score(classifier, embeddings[used], tasks[used] == task, cv=folds).mean(), 3
        )
    return accuracies


def _resized(phones: Phones, rng: np.random.Generator) -> Phones:
    while len(said := mutate(phones, rng)) == len(phones):
        pass
    return said
