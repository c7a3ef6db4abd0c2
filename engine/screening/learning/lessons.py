"""Lessons joined into passages of one voice, augmented, and heard once by the frozen encoders."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np
import soxr
import torch
from torch import Tensor

from aphascope.engine.acoustics.stretch import stretch
from aphascope.engine.models.evidence import INDEX
from aphascope.engine.models.frames import HOP, RATE
from aphascope.engine.screening.learning.material import Lesson
from aphascope.engine.screening.words import KINDS
from aphascope.engine.training.augment import add_noise, augment, coloured_noise
from aphascope.engine.training.features import frame_labels
from aphascope.engine.training.utterance import Utterance, join, silence

_SECONDS = 12, 19  # a passage is closed once it is longer than a draw from this range
_HARSH = 0.6  # of the passages get a room, noise and a microphone; the others another speaker size alone
_SLOW = 0.06  # of the lessons
LONGEST = 29  # seconds in a passage, for Whisper takes no more than 30
UNMARKED = -100  # which torch's losses pass over


class Taught(TypedDict):
    """A passage for the recogniser, as a plain dictionary that torch can map into memory."""

    features: Tensor  # int8, [frames, features], standardised
    frames: Tensor  # the symbol of each half frame
    marks: Tensor  # [frames, 3]: the `Mark` of the phone being said
    lessons: list[tuple[int, list[int]]]  # the frames that each takes, and its phones


def packed(lessons: Sequence[Lesson], rng: np.random.Generator) -> list[list[Lesson]]:
    """In random order. A real reader and the voice that is spliced from them share passages."""
    voices = defaultdict(list)
    passages: list[list[Lesson]] = []
    for index in rng.permutation(len(lessons)):
        voices[lessons[index].utterance.speaker].append(lessons[index])
    for own in voices.values():
        room = 0.0
        for lesson in own:
            if room <= 0:
                passages.append([])
                room = rng.uniform(*_SECONDS)
            passages[-1].append(lesson)
            room -= lesson.utterance.duration + 0.25
    return [passages[index] for index in rng.permutation(len(passages))]


def performed(lessons: Sequence[Lesson], babble: Sequence[Utterance], rng: np.random.Generator) -> Utterance:
    parts = [silence(0.3 * rng.random())]
    for lesson in lessons:
        said = replace(lesson.utterance, samples=lesson.utterance.samples.astype(np.float32))
        if rng.random() < _SLOW and said.duration < 3:
            said = said.retimed(stretch(said.samples, RATE, rng.uniform(0.55, 0.9)))
        parts += [said, silence(rng.exponential(1.0 if rng.random() < 0.04 else 0.2))]
    whole = join(parts)
    if rng.random() < _HARSH:
        return augment(whole, babble, rng)
    samples = soxr.resample(whole.samples, RATE * rng.uniform(0.86, 1.16), RATE)
    noise = coloured_noise(len(samples), rng.uniform(0, 2), rng)
    return whole.retimed(add_noise(samples, noise, rng.uniform(35, 70)))


def taught(lessons: Sequence[Lesson], sound: Utterance, features: Tensor) -> Taught:
    """Real speech has no wrong words, so it must not teach kinds: a natural voice would pass for a correct word."""
    marks, phones = torch.full((len(features), 3), UNMARKED, dtype=torch.int8), iter(sound.phones)
    starts, ends, symbols = [], [], []
    for lesson in lessons:
        own = [next(phones) for _ in lesson.marks]
        for (start, end, _), mark in zip(own, lesson.marks, strict=True):
            kind = KINDS.index(mark.kind) if mark.kind else UNMARKED
            marks[round(start / HOP) : round(end / HOP)] = torch.tensor([mark.begins_word, mark.weak, kind])
        starts.append(own[0].start)
        ends.append(own[-1].end)
        symbols.append([INDEX[phone.label] for phone in own])
    edges = [
        0,
        *(round((end + start) / 2 / HOP) for end, start in zip(ends, starts[1:], strict=False)),
        len(features),
    ]
    parts = list(zip(np.diff(edges).tolist(), symbols, strict=True))
    return Taught(
        features=features, frames=frame_labels(sound.phones, len(features)), marks=marks, lessons=parts
    )
