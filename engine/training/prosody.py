"""The rhythm and tune of a made-up utterance, and a spliced voice that is made to follow them."""

from collections.abc import Sequence

import numpy as np
import parselmouth
from parselmouth.praat import call

from aphascope.engine.document.tiers import Interval
from aphascope.engine.models.frames import RATE
from aphascope.engine.training.corpus import Sentence
from aphascope.engine.training.splicing import SplicedVoice
from aphascope.engine.training.synthesis import Voice, words_of
from aphascope.engine.training.utterance import Utterance

_SECONDS = {
    phone: seconds
    for seconds, phones in {
        0.045: "DH",
        0.058: "D V N",
        0.065: "L R W Y HH B M NG",
        0.075: "G T IH UH",
        0.085: "AH EH Z ZH TH",
        0.095: "K P F JH IY UW ER",
        0.110: "S SH CH AA AE AO",
        0.125: "EY OW",
        0.145: "AY AW OY",
    }.items()
    for phone in phones.split()
}
_BY_STRESS = {"0": 0.6, "1": 1.15}
_PASSED_OVER, _FINAL = 0.82, 1.45  # the pace of a short word with no accent, and of the last rhyme
_TAIL = 0.05  # seconds of silence, so that Praat finds the last pulses


def planned(words: Sequence[Sequence[str]], rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """For each phone, its seconds, and its pitch as a multiple of the speaker's usual one."""
    seconds: list[float] = []
    pace, semitones = rng.uniform(0.95, 1.45), {}
    for number, word in enumerate(words, 1):
        minor = len(word) < 4 and number < len(words) and rng.random() < 0.7
        for phone in word:
            if phone[-1].isdigit():
                accented = phone[-1] == "1" and not minor
                semitones[len(seconds)] = rng.uniform(0, 5) if accented else rng.normal(-0.5, 0.7)
            own = _BY_STRESS.get(phone[-1], 1) * (_PASSED_OVER if minor else 1)
            seconds.append(_SECONDS[phone.rstrip("012")] * own)
    places = np.arange(len(seconds))
    lengths = pace * np.array(seconds) * np.where(places >= max(semitones), _FINAL, 1)
    tune = np.interp(places, list(semitones), list(semitones.values())) + np.linspace(1, -2, len(places))
    tune[-2:] -= rng.uniform(-1, 3)
    return lengths * rng.lognormal(0, 0.17, len(places)), 2 ** (tune / 12)


def intoned(sentences: Sequence[Sentence]) -> Voice:
    """A real speaker as a diphone synthesiser: spliced, and then retimed and retuned by Praat's overlap-add."""
    spliced, sample = (
        SplicedVoice(sentences),
        np.concatenate([one.utterance.samples for one in sentences[:2]]),
    )
    pitches = parselmouth.Sound(sample.astype(float), RATE).to_pitch().selected_array["frequency"]
    usual = float(np.median(pitches[pitches > 0]))

    def say(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
        if not (rough := spliced(phones, rng)):
            return None
        seconds, tune = planned(words_of(phones), rng)
        starts, ends, labels = zip(*rough.phones, strict=True)
        own = np.subtract(ends, starts).clip(0.01)
        stretches, tune = (seconds / own).clip(0.45, 2), tune * usual * rng.uniform(0.85, 1.1)
        sound = parselmouth.Sound(np.pad(rough.samples.astype(float), (0, round(_TAIL * RATE))), RATE)
        lengths, pitch = (call(f"Create {tier}Tier", "new", 0, sound.xmax) for tier in ("Duration", "Pitch"))
        for edge in (starts[0], ends[-1]):
            call(lengths, "Add point", edge, 1)
        for start, end, stretch, hertz in zip(starts, ends, stretches, tune, strict=True):
            call(lengths, "Add point", start + 1e-4, stretch)
            call(lengths, "Add point", end - 1e-4, stretch)
            call(pitch, "Add point", (start + end) / 2, hertz)
        plan = call(sound, "To Manipulation", 0.01, max(0.55 * usual, 60), 2 * usual)
        call([plan, lengths], "Replace duration tier")
        call([plan, pitch], "Replace pitch tier")
        samples = call(plan, "Get resynthesis (overlap-add)").values[0].astype(np.float32)
        times = np.cumsum([starts[0], *own * stretches]).tolist()
        return Utterance(samples, tuple(map(Interval, times, times[1:], labels)), rough.speaker)

    return say
