"""From transcribed healthy speech to a folder of clusters, with its card."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import torch

from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.formats.manifest import Entry
from aphascope.engine.models.config import CARD
from aphascope.engine.models.device import best_device
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.problems import Problem, Progress
from aphascope.engine.screening.encoders import Encoders
from aphascope.engine.screening.learning import clustering, probing
from aphascope.engine.screening.learning.autoencoder import train_autoencoder
from aphascope.engine.screening.methods import PAPER, weights_path
from aphascope.engine.screening.methods.audio_word2vec import AudioWord2Vec
from aphascope.engine.screening.methods.backbone import BackboneEmbedder
from aphascope.engine.screening.methods.clusters import ClusterJudge, Embedder
from aphascope.engine.screening.passages import Passage
from aphascope.engine.training.corpus import Sentence, align_entry
from aphascope.engine.training.material import spliced_voices

_HELD_EVERY = 8  # every eighth speaker scales the memberships, and is in no cluster


def align(entries: Sequence[Entry], minutes: float, progress: Progress) -> list[Sentence]:
    """Word times for so many minutes of speech, taken from the speakers in turn."""
    speakers: dict[str, list[Entry]] = {}
    for entry in entries:
        speakers.setdefault(entry.speaker, []).append(entry)
    lexicon, sentences, seconds = Lexicon(), [], 0.0
    for done, entry in enumerate(filter(None, chain.from_iterable(zip_longest(*speakers.values())))):
        if seconds >= minutes * 60:
            break
        progress("Finding the words", max(seconds / minutes / 60, done / len(entries)))
        if sentence := align_entry(entry, lexicon):
            sentences.append(sentence)
            seconds += sentence.utterance.duration
    return sentences


def build(
    sentences: Sequence[Sentence],
    methods: Iterable[str],
    out: Path,
    epochs: int,
    seed: int,
    progress: Progress,
) -> dict[str, Any]:
    """Returns what the card says."""
    sentences = sorted(sentences, key=lambda sentence: sentence.utterance.speaker)
    labels = np.array(
        [word.label for s in sentences for word, ok in zip(s.words, s.trusted, strict=True) if ok]
    )
    held = np.repeat(_held_out(sentences), [sum(sentence.trusted) for sentence in sentences])
    used = np.flatnonzero(~held)[clustering.chosen(labels[~held].tolist())]
    if len(set(labels[used])) < 2 or not held.any():
        raise Problem(
            f"too little speech: two words at least must each be said {clustering.FEWEST} times or more"
        )
    encoders, rng = Encoders(best_device(), (), progress), np.random.default_rng(seed)
    common = [word for word, _ in Counter(labels.tolist()).most_common()]
    probes = probing.draw_probes(common, spliced_voices(sentences), rng)
    report: dict[str, Any] = {
        "speakers": len({sentence.utterance.speaker for sentence in sentences}),
        "minutes": round(sum(sentence.utterance.duration for sentence in sentences) / 60, 1),
        "words": len(labels),
        "methods": {},
    }
    out.mkdir(parents=True, exist_ok=True)
    for method in methods:
        torch.manual_seed(seed)
        embedder: Embedder = AudioWord2Vec() if method == PAPER else BackboneEmbedder()
        words, trained = _frames(embedder, encoders, sentences, progress), {}
        if isinstance(embedder, BackboneEmbedder):
            embedder.fit([words[index] for index in used])
        else:
            embedder, losses = train_autoencoder(
                [words[i] for i in np.flatnonzero(~held)], epochs, rng, progress
            )
            trained = {"epochs": epochs, "first_loss": losses[0], "last_loss": losses[-1]}
        progress("Clustering", None)
        embeddings = embedder.embed(words)
        clusters, facts = clustering.cluster(embeddings[used], labels[used].tolist())
        clusters = clustering.calibrated(clusters, embeddings[held], labels[held].tolist())
        ClusterJudge(embedder, clusters).write(weights_path(method, out))
        progress("Probing", None)
        report["methods"][method] = trained | facts | probing.probe(embedder, encoders, probes)
    write_atomically(out / CARD, card(report).encode())
    return report


def card(report: dict[str, Any]) -> str:
    methods = report["methods"]
    names = dict.fromkeys(name for facts in methods.values() for name in facts)
    cells = {
        name: ["" if facts.get(name) is None else str(facts[name]) for facts in methods.values()]
        for name in names
    }
    lines = [
        "# Clusters for screening\n",
        f"From {report['words']:,} correct words in {report['minutes']:g} minutes of {report['speakers']} speakers.",
        "A word with no cluster is likely to be flagged. The last three rows are probing accuracies; chance is 0.5.\n",
        f"| | {' | '.join(methods)} |",
        "|---" * (len(methods) + 1) + "|",
        *(f"| {name.replace('_', ' ')} | {' | '.join(row)} |" for name, row in cells.items()),
    ]
    return "\n".join(lines) + "\n"


def _held_out(sentences: Sequence[Sentence]) -> np.ndarray:
    """By speaker, or by recording where there are fewer than three."""
    speakers, turns = np.unique([sentence.utterance.speaker for sentence in sentences], return_inverse=True)
    return (turns if len(speakers) > 2 else np.arange(len(sentences))) % _HELD_EVERY == 1


def _frames(
    embedder: Embedder, encoders: Encoders, sentences: Sequence[Sentence], progress: Progress
) -> list[np.ndarray]:
    words = []
    for done, sentence in enumerate(sentences):
        progress("Hearing the words", done / len(sentences))
        times = [word[:2] for word, ok in zip(sentence.words, sentence.trusted, strict=True) if ok]
        words += embedder.cut(Passage(encoders, sentence.utterance.samples.astype(np.float32)), times)
    return words
