"""Ways to degrade test speech, as a clinic would."""

from collections.abc import Callable

import numpy as np

from aphascope.engine.acoustics.stretch import stretch
from aphascope.engine.models.frames import RATE
from aphascope.engine.training import augment

Condition = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def _noise(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return augment.add_noise(samples, rng.standard_normal(len(samples)), 15)


CONDITIONS: dict[str, Condition] = {
    "clean": lambda samples, rng: samples,
    "noise": _noise,  # white, 15 dB under the speech
    "room": lambda samples, rng: augment.reverberate(np.pad(samples, (0, RATE // 4)), 0.6, 0, rng),
    "8k": lambda samples, rng: augment.narrow(samples),
    "noise-8k": lambda samples, rng: augment.narrow(_noise(samples, rng)),
    "slow": lambda samples, rng: stretch(samples, RATE, 0.5),
}
