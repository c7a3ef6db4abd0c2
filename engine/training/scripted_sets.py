"""Folders of scripted responses with a manifest: the demo, and the sets that the starter is measured on.

python -m aphascope.engine.training.scripted_sets {demo,words,errors,non-words,validation} FOLDER
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aphascope.engine.formats.audio import write_wav
from aphascope.engine.formats.table import write_table
from aphascope.engine.models.frames import RATE
from aphascope.engine.naming.targets import BNT_WORDS
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.training.augment import add_noise, coloured_noise
from aphascope.engine.training.scripts import Script, draw_script, mutate, perform
from aphascope.engine.training.sources import VOICES
from aphascope.engine.training.synthesis import Voice
from aphascope.engine.training.voices import piper

_MARGIN = 0.3  # seconds of room noise before and after
_ATTEMPTS = 5


class Plan(NamedTuple):
    target: str
    aq: float | None
    script: Script
    voice: Voice
    note: str = ""


def _citation(word: str) -> tuple[str, ...]:
    return Lexicon().pronunciations(word)[0]


def _words(rng: np.random.Generator) -> Iterator[Plan]:
    """The naming words said correctly by the test voices, at three paces each."""
    for word, voice, _ in product(BNT_WORDS, VOICES["test"], range(3)):
        yield Plan(word, None, Script(_citation(word), _citation(word)), voice)


def _errors(group: str, number: int) -> Callable[[np.random.Generator], Iterator[Plan]]:
    def plans(rng: np.random.Generator) -> Iterator[Plan]:
        for index in range(number):
            word, aq = BNT_WORDS[index % len(BNT_WORDS)], round(rng.uniform(20, 95), 1)
            yield Plan(
                word,
                aq,
                draw_script(_citation(word), aq, rng),
                VOICES[group][rng.integers(len(VOICES[group]))],
            )

    return plans


def _non_words(rng: np.random.Generator) -> Iterator[Plan]:
    """Each one phoneme from a naming word, which is the word that a recogniser would drift to."""
    lexicon, voices = Lexicon(), VOICES["test"]
    words = (BNT_WORDS[index % len(BNT_WORDS)] for index in count())
    changed = ((word, mutate(_citation(word), rng)) for word in words)
    for word, said in islice(((w, said) for w, said in changed if not lexicon.words_for(said)), 150):
        yield Plan(word, None, Script(_citation(word), said), voices[rng.integers(len(voices))])


def _demo(rng: np.random.Generator) -> Iterator[Plan]:
    voices = [piper("ljspeech"), piper("john"), piper("kristin")]
    um, its_a = ("AH1", "M"), ("IH1", "T", "S", "AH0")
    plain = Script((), ())
    rows: Sequence[tuple[str, int, str, str, Script]] = (
        ("cactus", 62, "substitution", "D AE1 K T AH0 S", plain),
        ("octopus", 91, "correct", "", plain),
        ("stethoscope", 58, "deletion", "S T EH1 TH AH0 K OW2 P", plain),
        (
            "volcano",
            74,
            "false start",
            "",
            replace(plain, filler=um, false_start=("V", "AA1", "L"), hesitation=0.7),
        ),
        ("toothbrush", 55, "broken word", "", replace(plain, broken_at=3, gap=0.6)),
        ("hammock", 34, "neologism", "F L IH1 N D OW0", plain),
        ("tripod", 66, "insertion", "S T R AY1 P AA2 D", plain),
        ("sphinx", 88, "carrier phrase", "", replace(plain, filler=um, carrier=its_a, hesitation=0.6)),
        ("bench", 71, "related word", "CH EH1 R", plain),
        ("house", 77, "similar word", "M AW1 S", plain),
        ("banana", 60, "another target", "B AH0 L AE1 N AH0", plain),
        ("canoe", 45, "several errors", "T AH0 M UW1", plain),
    )
    for index, (word, aq, note, said, script) in enumerate(rows):
        script = replace(script, expected=_citation(word), said=tuple(said.split()) or _citation(word))
        yield Plan(word, aq, script, voices[index % len(voices)], note)


SETS = {
    "demo": _demo,
    "words": _words,
    "errors": _errors("test", 180),
    "non-words": _non_words,
    "validation": _errors("validation", 60),
}


def write_set(name: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rng, rows = np.random.default_rng(list(SETS).index(name)), []
    for number, plan in enumerate(SETS[name](rng), 1):
        performed = next(
            filter(None, (perform(plan.script, plan.voice, rng) for _ in range(_ATTEMPTS))), None
        )
        if not performed:
            continue
        utterance, errors = performed
        samples = np.pad(utterance.samples, round(_MARGIN * RATE))
        samples = add_noise(samples, coloured_noise(len(samples), 1.5, rng), 45)
        file = "-".join(["synthetic", f"{number:02}", *plan.note.split()]) + ".wav"
        write_wav(folder / file, 0.7 * samples / np.abs(samples).max(), RATE)
        row = {"file": file, "target": plan.target, "aq": plan.aq or "", "speaker": "synthetic"}
        if plan.note:
            row["note"] = f"Synthetic voice: {plan.note}"
        else:
            row["said"] = " ".join(phone.label for phone in utterance.phones)
            row["errors"] = "; ".join(
                f"{e.kind} {e.start + _MARGIN:.3f} {e.end + _MARGIN:.3f}" for e in errors
            )
        rows.append(row)
    write_table(folder / f"{name}.tsv", list(rows[0]), [list(row.values()) for row in rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=SETS)
    parser.add_argument("folder", type=Path)
    write_set(**vars(parser.parse_args()))
