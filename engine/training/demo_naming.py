"""The demo of a whole test: a synthetic examiner and a synthetic patient on one channel.

python -m aphascope.engine.training.demo_naming resources/whole-test
"""

import argparse
from pathlib import Path

import av
import numpy as np

from aphascope.engine.models.frames import RATE
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.training.augment import add_noise, coloured_noise
from aphascope.engine.training.synthesis import BREAK
from aphascope.engine.training.voices import piper

# For each word, its turns: the examiner's, the patient's, and seconds of silence. Capitals are phones.
_ITEMS = {
    "house": "E what is this; 1.1; P house",
    "comb": "E and this one; 1.6; P brush; 1.5; E it is a comb",
    "toothbrush": "E what do you call this; 1.4; P toothbrush",
    "octopus": "E and this one; 6; E it lives in the sea and has eight arms; 1.5; P octopus",
    "bench": "E what is this; 1.2; P chair; 1.4; P bench",
    "volcano": "E and this one; 2; P volcano",
    "canoe": "E what do you call this; 4.5; E it is a canoe",
    "cactus": "E what is this; 1.8; P D AE1 K T AH0 S",
}
_BETWEEN = 2.0  # seconds
_TAKES = 5


def write_demo(folder: Path) -> None:
    voices, rng, lexicon = {"E": piper("ljspeech"), "P": piper("john")}, np.random.default_rng(0), Lexicon()
    sounds = [np.zeros(RATE // 2)]
    for turn in (turn for turns in _ITEMS.values() for turn in [*turns.split("; "), str(_BETWEEN)]):
        who, *words = turn.split()
        if not words:
            sounds.append(np.zeros(round(float(who) * RATE)))
            continue
        spelled = [[word] if word.isupper() else [BREAK, *lexicon.pronunciations(word)[0]] for word in words]
        phones = [phone for word in spelled for phone in word]
        said = next(filter(None, (voices[who](phones, rng) for _ in range(_TAKES)))).samples
        sounds.append(0.5 * said / np.abs(said).max())
    samples = np.concatenate(sounds)
    samples = add_noise(samples, coloured_noise(len(samples), 1.5, rng), 45)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "words.txt").write_text("".join(f"{word}\n" for word in _ITEMS), encoding="utf-8")
    frame = av.AudioFrame.from_ndarray((samples[None] * 32767).astype("i2"), "s16", "mono")
    frame.sample_rate = RATE
    with av.open(str(folder / "synthetic-test.flac"), "w") as file:
        stream = file.add_stream("flac", RATE, layout="mono")
        file.mux([*stream.encode(frame), *stream.encode()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_demo(parser.parse_args().folder)
