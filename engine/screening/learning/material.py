"""Speech for the screening recogniser: real sentences, and scripted ones in which many words go wrong."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from aphascope.engine.phonology import dictionary
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.screening.learning.scripted import (
    CORRECT,
    Said,
    far_from_words,
    moved,
    noun,
    phonemic,
    script,
)
from aphascope.engine.screening.words import NEOLOGISTIC, PHONEMIC
from aphascope.engine.training.accents import Accent
from aphascope.engine.training.corpus import Sentence
from aphascope.engine.training.scripts import Phones, mutate
from aphascope.engine.training.synthesis import BREAK, Voice, vowel_places
from aphascope.engine.training.utterance import Utterance

_ALONE = 0.4  # of the scripted utterances are one word
_ANY_WORD = 0.2  # of the longer words give way to one from anywhere in the dictionary
_SHARES = (0.5, 0.36, 0.14)  # correct, phonemic and neologistic, of the words of three phonemes or more


class Mark(NamedTuple):
    """What there is to learn of a phone beside its name."""

    begins_word: bool
    weak: bool  # an unstressed vowel
    kind: str  # of its word; empty in real speech


@dataclass(frozen=True)
class Lesson:
    utterance: Utterance
    marks: tuple[Mark, ...]  # one for each phone


Draw = Callable[[Sequence[str], Lexicon, np.random.Generator], list[Said]]


def scripted(
    voices: Sequence[Voice], draw: Draw, texts: Sequence[Sequence[str]], seconds: float, seed: int
) -> list[Lesson]:
    rng, lexicon, lessons = np.random.default_rng(seed), Lexicon(), []
    while seconds > 0:
        said = draw(texts[int(rng.integers(len(texts)))], lexicon, rng)
        phones = [phone for word in said for phone in (BREAK, *word.phones)][1:]
        if phones and (spoken := voices[int(rng.integers(len(voices)))](phones, rng)):
            lessons.append(Lesson(replace(spoken, samples=spoken.samples.astype(np.float16)), _marks(said)))
            seconds -= spoken.duration
    return lessons


def garbled(text: Sequence[str], lexicon: Lexicon, rng: np.random.Generator) -> list[Said]:
    """A stretch of the text, or one word, with so much wrong that guessing the word doesn't pay."""
    count = int(rng.integers(4, 10))
    words = text[int(rng.integers(max(len(text) - count, 0) + 1)) :][:count]
    words = [_any_word(rng) if len(word) > 3 and rng.random() < _ANY_WORD else word for word in words]
    words = [_any_word(rng)] if rng.random() < _ALONE else words
    sayable = all(word in lexicon and vowel_places(lexicon.pronunciations(word)[0]) for word in words)
    return [_said(word, lexicon, rng) for word in words] if sayable else []


def within(accent: Accent, text: Sequence[str], lexicon: Lexicon, rng: np.random.Generator) -> list[Said]:
    """Garbled, with only the words that this accent can say. So many go that the text is often drawn twice."""
    drawn = [word for _ in range(rng.integers(1, 3)) for word in garbled(text, lexicon, rng)]
    return [word for word in drawn if accent.can_say(word.phones)]


def ordinary(text: Sequence[str], lexicon: Lexicon, rng: np.random.Generator) -> list[Said]:
    """The text or a noun, with as many paraphasias as in the test, but of more shapes."""
    said = script([noun(rng)] if rng.random() < _ALONE else text, lexicon, rng)
    for index, word in enumerate(said):
        if word.kind == NEOLOGISTIC and rng.random() < 0.4:
            while not far_from_words(without_stress(phones := blend(rng))):
                pass
            said[index] = word._replace(phones=phones)
        elif word.kind == PHONEMIC and len(word.phones) > 5 and rng.random() < 0.15:
            twice = phonemic(word.phones, lexicon, rng)
            said[index] = word._replace(phones=twice or word.phones)
    return said


def real(sentence: Sentence, lexicon: Lexicon, rng: np.random.Generator) -> Iterator[Lesson]:
    """The runs of trusted words, parted at pauses and after a few seconds."""
    words, runs, limit = sentence.words, [], 0.0
    for index, word in enumerate(words):
        if not sentence.trusted[index]:
            limit = 0.0
        elif word.end > limit or word.start - words[index - 1].end > 0.35:
            runs.append([word])
            limit = word.start + rng.uniform(1.5, 5)
        else:
            runs[-1].append(word)
    edges = np.array([0.0, *(time for word in words for time in word[:2]), sentence.utterance.duration])
    for run in runs:
        first, last = 2 * words.index(run[0]), 2 * words.index(run[-1]) + 3
        before, after = (min(0.7 * (edges[i + 1] - edges[i]), 0.2) for i in (first, last - 1))
        said = []
        for start, end, text in run:
            phones = tuple(p.label for p in sentence.utterance.phones if start <= (p.start + p.end) / 2 < end)
            stressed = (one for one in lexicon.pronunciations(text) if without_stress(one) == phones)
            said.append(Said(text, "", next(stressed, phones)))
        piece = sentence.utterance.cut(run[0].start - before, run[-1].end + after)
        if run[-1].end - run[0].start > 0.35 and len(piece.phones) == len(marks := _marks(said)):
            yield Lesson(replace(piece, samples=piece.samples.astype(np.float16)), marks)


def blend(rng: np.random.Generator) -> Phones:
    """The start of one word and the end of another, joined at a vowel, and then changed: English, but no word."""
    while True:
        one, other = (dictionary.look_up(_any_word(rng))[0] for _ in range(2))
        if vowel_places(one) and vowel_places(other):
            said = one[: rng.choice(vowel_places(one))] + other[rng.choice(vowel_places(other)) :]
            if 4 <= len(said) <= 10 and sum(phone.endswith("1") for phone in said) == 1:
                return mutate(mutate(said, rng), rng)


def _said(word: str, lexicon: Lexicon, rng: np.random.Generator) -> Said:
    right = lexicon.pronunciations(word)[0]
    kind = str(rng.choice([CORRECT, PHONEMIC, NEOLOGISTIC], p=_SHARES)) if len(right) > 2 else CORRECT
    if kind == CORRECT:
        return Said(word, kind, right)
    phones = (
        blend(rng) if kind == NEOLOGISTIC else moved(right, rng) if rng.random() < 0.1 else mutate(right, rng)
    )
    return Said(word, CORRECT if any(map(dictionary.usage, lexicon.words_for(phones))) else kind, phones)


def _marks(said: Sequence[Said]) -> tuple[Mark, ...]:
    return tuple(
        Mark(not index, phone.endswith("0"), word.kind)
        for word in said
        for index, phone in enumerate(word.phones)
    )


def _any_word(rng: np.random.Generator) -> str:
    return _words()[rng.integers(len(_words()))]


@cache
def _words() -> list[str]:
    return [
        word
        for word in dictionary.entries()
        if word.isalpha() and (usage := dictionary.usage(word)) and usage.zipf > 2.3 and 2 < len(word) < 11
    ]
