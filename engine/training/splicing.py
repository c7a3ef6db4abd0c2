"""A real speaker made to say anything, by joining stretches of their speech in the middle of phones.

The joins are rough, but non-words and the naming words then come in real voices too, so that neither head can
take a synthetic timbre as a cue.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from aphascope.engine.document.tiers import Interval
from aphascope.engine.models.frames import RATE
from aphascope.engine.phonology.inventory import VOWELS, without_stress
from aphascope.engine.training.corpus import Sentence
from aphascope.engine.training.synthesis import BREAK
from aphascope.engine.training.utterance import Utterance

_SILENCE = ""
_OVERLAP = 64  # samples of cross-fade on each side of a join


class SplicedVoice:
    """A `Voice` from one speaker's aligned sentences."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._speaker = sentences[0].utterance.speaker
        self._units: list[tuple[np.ndarray, Interval]] = []
        for sentence in sentences:
            doubted = [word for word, ok in zip(sentence.words, sentence.trusted, strict=True) if not ok]
            samples, last, end = sentence.utterance.samples, 0.0, sentence.utterance.duration
            for phone in (*sentence.utterance.phones, Interval(end, end, "?")):
                if phone.start - last > 0.1:
                    self._units.append((samples, Interval(last, phone.start, _SILENCE)))
                sure = not any(word.start <= phone.start < word.end for word in doubted)
                self._units.append((samples, phone if sure else phone._replace(label="?")))
                last = phone.end
        self._labels = np.array([phone.label for _, phone in self._units])
        self._lengths = np.array([phone.end - phone.start for _, phone in self._units])
        self._places = defaultdict(list)
        for index, label in enumerate(self._labels[1:-1], 1):
            self._places[label].append(index)

    def __call__(self, phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
        phones = [phone for phone in phones if phone != BREAK]
        labels = (_SILENCE, *without_stress(phones), _SILENCE)
        stressed = (False, *(phone[-1] in "12" for phone in phones), False)
        if not all(label in self._places for label in labels):
            return None
        halves: list[tuple[int, bool]] = []  # a unit, and whether its second half is meant
        for index in range(len(labels) - 1):
            previous = halves[-1][0] if halves else -1
            left = self._choose(labels, stressed, index, 1, previous, rng)
            joined = self._labels[left + 1] == labels[index + 1]
            right = left + 1 if joined else self._choose(labels, stressed, index + 1, -1, -1, rng)
            halves += [(left, True), (right, False)]
        return self._join(halves, labels)

    def _choose(
        self,
        labels: Sequence[str],
        stressed: Sequence[bool],
        index: int,
        side: int,
        previous: int,
        rng: np.random.Generator,
    ) -> int:
        """The clearest instance of a phone, above all one with the wanted neighbour on that side."""
        places = np.array(self._places[labels[index]])
        score = rng.uniform(0, 1.2, len(places)) + 1.0 * (places == previous)
        score += 5.0 * (self._labels[places + side] == labels[index + side])
        score += 1.5 * (
            np.isin(self._labels[places + side], list(VOWELS)) == (labels[index + side] in VOWELS)
        )
        if 0 <= index + 2 * side < len(labels):
            score += 0.7 * (self._labels.take(places + 2 * side, mode="clip") == labels[index + 2 * side])
        for offset in (0, side):
            wanted = 0.17 if stressed[index + offset] else 0.1
            score -= 1.2 * np.abs(np.log(np.maximum(self._lengths[places + offset], 0.01) / wanted))
        return int(places[score.argmax()])

    def _join(self, halves: Sequence[tuple[int, bool]], labels: Sequence[str]) -> Utterance:
        stretches = []
        for unit, second in halves:
            samples, phone = self._units[unit]
            half = 0.04 if phone.label == _SILENCE else (phone.end - phone.start) / 2
            first = round((phone.end - half if second else phone.start) * RATE)
            places = np.arange(first - _OVERLAP, first + round(half * RATE) + _OVERLAP)
            stretches.append(samples.take(places, mode="clip").astype(np.float32))
        edges = np.cumsum([0] + [len(stretch) - 2 * _OVERLAP for stretch in stretches])
        sound = np.zeros(edges[-1] + 2 * _OVERLAP, np.float32)
        for edge, stretch in zip(edges, stretches, strict=False):
            ramp = np.minimum((np.arange(len(stretch)) + 0.5) / (2 * _OVERLAP), 1)
            sound[edge : edge + len(stretch)] += stretch * ramp * ramp[::-1]
        times = ((edges[1::2] + _OVERLAP) / RATE).tolist()
        return Utterance(sound, tuple(map(Interval, times, times[1:], labels[1:-1])), self._speaker)
