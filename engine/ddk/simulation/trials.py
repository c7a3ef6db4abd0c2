"""The segmenter's test runs. Their voices and seeds are never used for training or tuning."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aphascope.engine.acoustics.stretch import stretch
from aphascope.engine.ddk.simulation.runs import Manner, perform
from aphascope.engine.ddk.simulation.tokens import Token, splicer, syllables_of, tokens_of
from aphascope.engine.ddk.tasks import SYLLABLES, TASKS
from aphascope.engine.models.frames import RATE
from aphascope.engine.training.augment import add_noise, coloured_noise
from aphascope.engine.training.synthesis import Voice
from aphascope.engine.training.utterance import Utterance, join, silence

TEST_SEED, VALIDATION_SEED = 1010, 2020
RATES = (1.5, 2.5, 3.5, 5.0, 6.0, 7.0, 8.0, 9.0)  # syllables a second
CONDITIONS = ("clean", "weak closures", "fading", "breaths", "noise", "all four")
NOISE = 15.0  # dB below the speech


class Trial(NamedTuple):
    condition: str
    task: str
    rate: float
    run: Utterance


def recite(voice: Voice, task: str, count: int, rng: np.random.Generator) -> Utterance | None:
    """A run as the synthesiser itself joins it, or None where one of its releases can't be found."""
    vowel = str(rng.choice(["AA1", "AA1", "AH1"]))
    labels = (SYLLABLES * count)[:count] if task == "pataka" else (task,) * count
    said = voice([phone for label in labels for phone in (label[0].upper(), vowel)], rng)
    found = tuple(syllable for syllable, _ in syllables_of(said)) if said else ()
    return Utterance(said.samples, found, said.speaker) if said and len(found) == count else None


def voice_tokens(voice: Voice, rng: np.random.Generator) -> list[Token]:
    """Each syllable, said twice or more by this voice."""
    tokens: list[Token] = []
    for _ in range(20):
        if said := voice(["P", "AA1", "T", "AA1", "K", "AA1", "P", "AH1", "T", "AH1", "K", "AH1"], rng):
            tokens += tokens_of(said)
        if all(sum(token.syllable == syllable for token in tokens) >= 2 for syllable in SYLLABLES):
            break
    return tokens


def spliced_trials(voices: Sequence[Sequence[Token]], seed: int) -> Iterator[Trial]:
    """Every voice at every rate in every condition, for 3 to 8 seconds. The tasks take turns."""
    rng = np.random.default_rng(seed)
    for number, tokens in enumerate(voices):
        for row, rate in enumerate(RATES):
            for column, condition in enumerate(CONDITIONS):
                task = TASKS[(number + row + column) % len(TASKS)]
                has = set(CONDITIONS) if condition == "all four" else {condition}
                share = rng.uniform(0.55, 0.75)
                manner = Manner(
                    syllable=share / rate,
                    closure=(1 - share) / rate,
                    spread=rng.uniform(0.03, 0.15),
                    leak=rng.uniform(-20, -9) if "weak closures" in has else None,
                    fade=rng.uniform(10, 20) if "fading" in has else 0.0,
                    pauses=tuple(rng.uniform(0.4, 1.0, rng.integers(1, 3))) if "breaths" in has else (),
                    breaths=1.0,
                )
                count = max(6, round(rate * rng.uniform(3, 8)))
                run = perform(splicer(tokens, rng), task, count, manner, rng)
                yield Trial(condition, task, rate, _in_noise(run, NOISE if "noise" in has else 50, rng))


def recited_trials(voices: Sequence[Voice], seed: int) -> Iterator[Trial]:
    """Runs that share nothing with the splicing above, brought to each rate, in noise."""
    rng = np.random.default_rng(seed)
    for voice in voices:
        for task in TASKS:
            attempts = (recite(voice, task, 3 * int(rng.integers(3, 8)), rng) for _ in range(4))
            if run := next(filter(None, attempts), None):
                for rate in RATES[1:]:
                    paced = run.retimed(stretch(run.samples, RATE, rate * run.duration / len(run.phones)))
                    yield Trial("recited", task, rate, _in_noise(paced, NOISE, rng))


def _in_noise(run: Utterance, snr: float, rng: np.random.Generator) -> Utterance:
    whole = join([silence(rng.uniform(0.2, 1)), run, silence(rng.uniform(0.2, 1))])
    noise = coloured_noise(len(whole.samples), float(rng.choice([0, 1])), rng)
    return Utterance(add_noise(whole.samples, noise, snr), whole.phones)
