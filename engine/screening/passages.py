"""A long recording in passages that end at pauses."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from torch import Tensor

from aphascope.engine.formats.audio import Audio
from aphascope.engine.models.frames import HOP, RATE, STRIDE, framed
from aphascope.engine.screening.cuts import PASSAGE, quiet_cut
from aphascope.engine.screening.encoders import Encoders


@dataclass(eq=False)
class Passage:
    """Sound at 16 kHz. The encoders hear it when first asked."""

    encoders: Encoders
    samples: np.ndarray
    start: float = 0.0
    _features: Tensor | None = field(default=None, init=False)

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE

    @property
    def features(self) -> Tensor:
        if self._features is None:  # Python 3.11's cached_property has one lock for all instances
            self._features = self.encoders(self.samples)
        return self._features


def passages(encoders: Encoders, audio: Audio) -> Iterator[Passage]:
    start, end = 0.0, audio.duration
    while end - start >= HOP:
        samples = audio.read(start, min(start + (PASSAGE + 1) * HOP, end), RATE)
        length = quiet_cut(framed(samples), PASSAGE)
        yield Passage(encoders, samples[: length * STRIDE], start)
        start += length * HOP
