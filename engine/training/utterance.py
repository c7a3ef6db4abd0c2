"""Speech with timed phones: what the heads learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aphascope.engine.document.tiers import Interval
from aphascope.engine.models.frames import RATE


@dataclass(frozen=True)
class Utterance:
    """Samples at 16 kHz. Whatever no phone covers is not speech."""

    samples: np.ndarray
    phones: tuple[Interval, ...] = ()
    speaker: str = ""

    @property
    def duration(self) -> float:
        return len(self.samples) / RATE

    def cut(self, start: float, end: float) -> "Utterance":
        """A stretch, faded at both ends so that the cut makes no click."""
        start = max(start, 0.0)
        samples = self.samples[round(start * RATE) : round(end * RATE)].astype(np.float32)
        fade = np.linspace(0, 1, min(80, len(samples) // 2))
        samples[: len(fade)] *= fade
        samples[len(samples) - len(fade) :] *= fade[::-1]
        inside = [phone for phone in self.phones if start <= (phone.start + phone.end) / 2 < end]
        return Utterance(samples, _moved(inside, -start), self.speaker)

    def retimed(self, samples: np.ndarray) -> "Utterance":
        """The same phones over a slower or faster version of the sound."""
        scale = len(samples) / len(self.samples)
        phones = tuple(Interval(start * scale, end * scale, label) for start, end, label in self.phones)
        return replace(self, samples=samples, phones=phones)


def silence(seconds: float) -> Utterance:
    return Utterance(np.zeros(round(seconds * RATE), np.float32))


def join(parts: Sequence[Utterance]) -> Utterance:
    starts = np.cumsum([0.0] + [part.duration for part in parts[:-1]])
    phones = [p for part, start in zip(parts, starts, strict=True) for p in _moved(part.phones, float(start))]
    speaker = next((part.speaker for part in parts if part.speaker), "")
    return Utterance(np.concatenate([part.samples for part in parts]), tuple(phones), speaker)


def _moved(phones: Sequence[Interval], by: float) -> tuple[Interval, ...]:
    return tuple(Interval(start + by, end + by, label) for start, end, label in phones)
