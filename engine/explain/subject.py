"""What a map explains: one clip, and one differentiable score of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from aphascope.engine.document.tiers import Interval
from aphascope.engine.models.evidence import INDEX, log_likelihoods
from aphascope.engine.models.frames import HOP
from aphascope.engine.models.listening import Listening
from aphascope.engine.models.model import Model
from aphascope.engine.phonology.lexicon import Lexicon, target_words

_ROOM = 0.1  # seconds around the attempt in which the recogniser may find the word


@dataclass(frozen=True, eq=False)
class Subject:
    """The score is AQFormer's logit of `classes[0]`, or else the recogniser's log-likelihood of `transcripts[0]`
    over `steps`. A second of either is subtracted: the evidence for one word and against the other."""

    listening: Listening
    aq: float
    classes: tuple[int, ...] = ()
    transcripts: tuple[tuple[str, ...], ...] = ()
    steps: slice | None = None

    @property
    def source(self) -> str:
        return "aqformer" if self.classes else "recogniser"


def subject_for(
    listening: Listening, words: Sequence[str], aq: float, attempt: Interval | None, lexicon: Lexicon
) -> Subject:
    """`words` is the word or phrase to explain, and optionally another to tell it from."""
    known, phrases = listening.prediction.words, [target_words(word) for word in words]
    if all(" ".join(phrase) in known for phrase in phrases):
        return Subject(listening, aq, classes=tuple(known.index(" ".join(phrase)) for phrase in phrases))
    transcripts = tuple(tuple(p for word in phrase for p in lexicon.accepted(word)[0]) for phrase in phrases)
    steps = None
    if attempt:
        times = np.array([attempt.start - _ROOM, attempt.end + _ROOM]) - listening.evidence.start
        first, last = np.searchsorted(listening.kept, times / HOP).tolist()
        steps = slice(first, last) if last - first > 2 * max(map(len, transcripts)) else None
    return Subject(listening, aq, transcripts=transcripts, steps=steps)


def scores(
    model: Model, layers: Sequence[Tensor], valid: Tensor | None, subjects: Sequence[Subject]
) -> Tensor:
    """One score for each row of the backbone's output. The subjects all have the same source."""
    device = layers[-1].device
    if subjects[0].classes:
        signs = torch.zeros(len(subjects), len(model.config.words) + 1)
        for row, subject in enumerate(subjects):
            for sign, index in zip((1, -1), subject.classes, strict=False):
                signs[row, index] += sign
        aq = torch.tensor([subject.aq for subject in subjects], dtype=torch.float32, device=device)
        return (model.aqformer(layers[-1], aq, valid) * signs.to(device)).sum(dim=1)
    frames = layers[-1].shape[1]
    sides = zip(*(subject.listening.side for subject in subjects), strict=True)
    side = [torch.stack([functional.pad(s, (0, 0, 0, frames - len(s))) for s in own]) for own in sides]
    sequences = model.recogniser(torch.cat([*layers, *side], dim=2), valid)[0].cpu()  # MPS has no CTC
    totals = []
    for sequence, subject in zip(sequences, subjects, strict=True):
        window = sequence[: len(subject.listening.kept)][subject.steps or slice(None)]
        first, *others = (_likelihood(window, phones) for phones in subject.transcripts)
        totals.append(first - sum(others))
    return torch.stack(totals)


def _likelihood(window: Tensor, phones: Sequence[str]) -> Tensor:
    """In float64, because the gradient of a word that is nearly certain is a small difference of large terms."""
    steps = window.double().log_softmax(dim=1)[None]
    return log_likelihoods(steps, [[INDEX[phone] for phone in phones]], finite=True)[0]
