"""Real speech with timed phones, and the short pieces of it that resemble naming responses."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from aphascope.engine.document.tiers import Interval
from aphascope.engine.formats.audio import open_audio
from aphascope.engine.formats.manifest import Entry
from aphascope.engine.models.frames import RATE
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.phonology.lexicon import Lexicon, target_words
from aphascope.engine.training.sphinx import align_words
from aphascope.engine.training.utterance import Utterance

WELL_SAID = 1.5  # experts' score, from 0 to 2, from which a learner's phone counts as the expected one


@dataclass(frozen=True)
class Sentence:
    """A recording and those of its words whose phones can be trusted."""

    utterance: Utterance
    words: tuple[Interval, ...]
    trusted: tuple[bool, ...]


def phone_scores(entry: Entry) -> list[list[float]]:
    """For each word, the experts' score of each phone; empty where the manifest has none."""
    return [[float(s) for s in word.split()] for word in entry.extra.get("scores", "").split("|") if word]


def align_entry(entry: Entry, lexicon: Lexicon) -> Sentence | None:
    words = target_words(entry.target or "")
    if scores := phone_scores(entry):
        choices = [[tuple(word.split())] for word in entry.extra["phones"].split("|")]
        trusted = [min(word) >= WELL_SAID for word in scores]
    else:
        choices = [list(dict.fromkeys(map(without_stress, lexicon.pronunciations(word)))) for word in words]
        trusted = [word in lexicon for word in words]
    samples = open_audio(entry.file).read(rate=RATE)
    timed = align_words(samples, choices) if len(choices) == len(words) else None
    if not timed:
        return None
    samples = (samples * 0.05 / samples.std()).astype(np.float16)
    return Sentence(
        Utterance(samples, tuple(phone for word in timed for phone in word), entry.speaker or ""),
        tuple(Interval(word[0].start, word[-1].end, text) for word, text in zip(timed, words, strict=True)),
        tuple(trusted),
    )


def pieces(sentence: Sentence, rng: np.random.Generator) -> Iterator[tuple[Utterance, tuple[str, ...]]]:
    """The trusted words in runs of up to three seconds, many of them single words, each with its text.

    A word before a pause is the nearest that read speech comes to a word said alone, so it is often kept apart.
    """
    words = sentence.words
    edges = [0.0, *(t for word in words for t in word[:2]), sentence.utterance.duration]
    gaps = [edges[i + 1] - edges[i] for i in range(0, len(edges), 2)]  # before each word, and after the last
    cuts, limit = {0, len(words)}, 0.0
    for index, word in enumerate(words):
        alone = word.end - word.start > 0.3 and rng.random() < (0.6 if gaps[index + 1] > 0.1 else 0.08)
        if alone or not sentence.trusted[index]:
            cuts |= {index, index + 1}
        if index in cuts or gaps[index] > 0.15 or word.end > limit:
            cuts.add(index)
            limit = word.start + rng.uniform(1.0, 3.0)
    for first, last in pairwise(sorted(cuts)):
        start, end = words[first].start, words[last - 1].end
        if sentence.trusted[first] and end - start > 0.28:
            before, after = (min(gaps[i] * 0.7, rng.uniform(0.05, 0.4)) for i in (first, last))
            yield (
                sentence.utterance.cut(start - before, end + after),
                tuple(w.label for w in words[first:last]),
            )
