"""The starter's training speech: pieces of real recordings, and scripted responses in many voices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from aphascope.engine.document.item import Error
from aphascope.engine.naming.targets import BNT_WORDS
from aphascope.engine.phonology import dictionary
from aphascope.engine.phonology.alignment import phoneme_edits
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.training.corpus import Sentence, pieces
from aphascope.engine.training.scripts import draw_script, mutate, perform
from aphascope.engine.training.splicing import SplicedVoice
from aphascope.engine.training.synthesis import Voice
from aphascope.engine.training.utterance import Utterance


@dataclass(frozen=True)
class Response:
    """Speech, the words that were aimed at, and what went wrong."""

    utterance: Utterance
    target: str
    aq: float
    errors: tuple[Error, ...] = ()


class Vocabulary:
    """The words of scripted responses: the naming words, their neighbours, common words and any others."""

    def __init__(self, lexicon: Lexicon, common: Sequence[str]) -> None:
        self.lexicon = lexicon
        self._common = sorted({word for word in common if word in lexicon and len(word) > 2})
        everything = [word for word in dictionary.entries() if word.isalpha() and 2 < len(word) < 10]
        self._any = everything
        self._short = [word for word in everything if len(word) < 6]
        sounds = [without_stress(lexicon.pronunciations(word)[0]) for word in everything]
        self._neighbours = []
        for word in BNT_WORDS:
            own = without_stress(lexicon.pronunciations(word)[0])
            self._neighbours += [
                other
                for other, phones in zip(everything, sounds, strict=True)
                if abs(len(phones) - len(own)) < 2
                and 0 < phoneme_edits(own, phones) <= (len(own) + 2) // 3
                and phones not in lexicon.accepted(word)
            ]

    def draw(self, rng: np.random.Generator, naming_share: float) -> str:
        if rng.random() < naming_share:
            return str(rng.choice(BNT_WORDS))
        pools = (self._neighbours, self._common, self._short, self._any)
        pool = pools[rng.choice(len(pools), p=[0.1, 0.25, 0.45, 0.2])]
        return pool[rng.integers(len(pool))]


def draw_aq(rng: np.random.Generator) -> float:
    """About as in the paper's sample (20 to 95, mean 71), with unimpaired speakers added."""
    return float(100 - 90 * rng.beta(1.0, 2.2))


def scripted(
    voices: Sequence[Voice], vocabulary: Vocabulary, count: int, seed: int, naming_share: float = 0.22
) -> list[Response]:
    rng = np.random.default_rng(seed)
    responses: list[Response] = []
    while len(responses) < count:
        word, aq = vocabulary.draw(rng, naming_share), draw_aq(rng)
        choices = vocabulary.lexicon.pronunciations(word)
        phones = tuple(choices[rng.integers(len(choices))])
        if not any(phone[-1].isdigit() for phone in phones):
            continue
        script = draw_script(phones, aq, rng)
        if word not in BNT_WORDS and not script.broken_at and rng.random() < 0.25:
            script = replace(script, said=mutate(script.said, rng))
        if performed := perform(script, voices[int(rng.integers(len(voices)))], rng):
            utterance, errors = performed
            compact = replace(utterance, samples=utterance.samples.astype(np.float16))
            responses.append(Response(compact, word, aq, tuple(errors)))
    return responses


def real(sentences: Sequence[Sentence], seed: int) -> list[Response]:
    """Pieces of real sentences. Their AQ is drawn like any other, so that it tells nothing of the source."""
    rng = np.random.default_rng(seed)
    return [
        Response(piece, " ".join(words), draw_aq(rng)) for s in sentences for piece, words in pieces(s, rng)
    ]


def spliced_voices(sentences: Sequence[Sentence]) -> list[Voice]:
    """A voice for each speaker. Sentences must come grouped by speaker."""
    return [SplicedVoice(list(own)) for _, own in groupby(sentences, lambda s: s.utterance.speaker)]
