"""Writes the two sets that docs/training.md measures on. It needs the train extra and the synthesisers.

python tests/benchmarks/training_sets.py severity FOLDER
python tests/benchmarks/training_sets.py corrections FOLDER ../shared/speech/learners.tsv
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np

from aphascope.engine.formats.audio import write_wav
from aphascope.engine.formats.manifest import read_manifest
from aphascope.engine.formats.table import write_table
from aphascope.engine.models.frames import RATE
from aphascope.engine.naming.targets import BNT_WORDS
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.training.augment import add_noise, coloured_noise
from aphascope.engine.training.corpus import align_entry, pieces
from aphascope.engine.training.scripts import draw_script, perform
from aphascope.engine.training.sources import speakers
from aphascope.engine.training.voices import espeak, flite, piper

# Each voice's split, and how often it says each word.
VOICES = {
    "awb": (flite("awb"), "train", 5),
    "rms": (flite("rms"), "train", 5),
    "ljspeech": (piper("ljspeech"), "train", 4),
    "espeak": (espeak, "train", 2),
    "norman": (piper("norman"), "validation", 3),
    "slt": (flite("slt"), "test", 4),
    "kal": (flite("kal16"), "test", 4),
    "john": (piper("john"), "test", 4),
}


def severity():
    """The naming words with errors that follow a random AQ."""
    rng, lexicon = np.random.default_rng(0), Lexicon()
    for speaker, (voice, split, takes) in VOICES.items():
        for word, _ in product(BNT_WORDS, range(takes)):
            aq = round(rng.uniform(10, 95), 1)
            script = draw_script(lexicon.pronunciations(word)[0], aq, rng)
            if performed := perform(script, voice, rng):
                samples = np.pad(performed[0].samples, RATE // 20)
                samples = add_noise(samples, coloured_noise(len(samples), 1.0, rng), 25)
                yield samples, performed[0].phones, word, speaker, aq, split


def corrections(manifest):
    """Runs of words whose every phone the corpus's experts accepted, so that the expected phones are those said.

    The speakers that train are those that the starter only validated on. Of a test speaker, six sentences count.
    """
    entries, lexicon, rng = read_manifest(manifest), Lexicon(), np.random.default_rng(0)
    unheard = list(speakers(manifest, validation=True))
    sides = dict.fromkeys(unheard, "train") | dict.fromkeys(unheard[2::5], "validation")
    sides |= {entry.speaker: "test" for entry in entries if entry.split == "test"}
    for speaker, split in sides.items():
        for entry in [entry for entry in entries if entry.speaker == speaker][
            : 6 if split == "test" else None
        ]:
            if sentence := align_entry(entry, lexicon):
                for piece, words in pieces(sentence, rng):
                    yield piece.samples, piece.phones, " ".join(words), speaker, "", split


def write(name, folder, *sources):
    folder, rows = Path(folder), []
    folder.mkdir(parents=True, exist_ok=True)
    for number, (samples, phones, *cells) in enumerate(
        {"severity": severity, "corrections": corrections}[name](*sources)
    ):
        write_wav(folder / f"{number}.wav", 0.7 * samples / np.abs(samples).max(), RATE)
        rows.append([f"{number}.wav", " ".join(phone.label for phone in phones), *cells])
    write_table(folder / f"{name}.tsv", ["file", "said", "target", "speaker", "aq", "split"], rows)


if __name__ == "__main__":
    write(*sys.argv[1:])
