"""Rebuild the screening recogniser and its scales:  python -m aphascope.engine.screening.learning.recipe SPEECH WORK

SPEECH holds read.tsv and learners.tsv with their recordings. WORK keeps each finished step, so a run resumes.
"""

import argparse
import random
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from aphascope.engine.models.device import best_device
from aphascope.engine.phonology.lexicon import Lexicon, target_words
from aphascope.engine.screening.ear import FILE, Ear
from aphascope.engine.screening.encoders import Encoders
from aphascope.engine.screening.head import Head
from aphascope.engine.screening.learning import lessons, material, teaching, weighing
from aphascope.engine.screening.learning.material import Lesson
from aphascope.engine.screening.learning.scripted import sentences_of
from aphascope.engine.screening.vocabulary import vocabulary
from aphascope.engine.training import sources
from aphascope.engine.training.features import compact
from aphascope.engine.training.sources import CORPORA, VOICES, kept
from aphascope.engine.training.splicing import SplicedVoice
from aphascope.engine.training.starter import keep
from aphascope.engine.training.utterance import Utterance
from aphascope.engine.training.voices import pico

# Minutes of each source: for the head, and then for the scales, whose real speakers the head never hears.
MINUTES = {
    "read": (200, 14),
    "learners": (40, 5),
    "spliced": (105, 15),
    "flite": (120, 18),
    "piper": (90, 8),
    "pico": (80, 8),
    "espeak": (35, 5),
    "validation": (0, 7),
}
ALONE = 1200, 600  # lessons that are heard a second time, each as a short recording of its own
HEAD_EPOCHS, SCALES_EPOCHS = 12, 12
_SHARD = 100  # passages


def build(speech: Path, work: Path, out: Path = FILE) -> None:
    work.mkdir(parents=True, exist_ok=True)
    random.seed(0)
    torch.manual_seed(0)
    device, rng = best_device(), np.random.default_rng(0)
    encoders, head = Encoders(device), Head().to(device.torch)
    spoken = [
        [
            one
            for source in MINUTES
            for one in kept(
                work / f"screening-{source}-{held:d}.pkl", partial(_speak, speech, work, source, held)
            )
        ]
        for held in (False, True)
    ]
    babble = [lesson.utterance for lesson in spoken[0][::100]]
    plans = [
        lessons.packed(own, rng) + [[lesson] for lesson in random.sample(own, count)]
        for own, count in zip(spoken, ALONE, strict=True)
    ]
    head.standardise.fit(
        torch.cat([encoders(lessons.performed(one, babble, rng).samples) for one in plans[0][:24]])
    )
    taught, held_out = (
        _encoded(plan, babble, encoders, head, work / f"passages-{n}") for n, plan in enumerate(plans)
    )

    def trained() -> dict[str, torch.Tensor]:
        teaching.train(head, taught, HEAD_EPOCHS, device)
        return head.state_dict()

    head.load_state_dict(torch.load(keep(work / "screening-head.pt", trained)))
    examples = [
        example
        for passage in tqdm(held_out, "Searching")
        for heard in teaching.heard_twice(head, passage, device)
        for example in weighing.examples(heard, passage, vocabulary())
    ]
    Ear(head, weighing.fit(examples, SCALES_EPOCHS)).save(out)


def _speak(speech: Path, work: Path, source: str, held: bool) -> list[Lesson]:
    lexicon, seed, seconds = Lexicon(), 2 * list(MINUTES).index(source) + held, 60 * MINUTES[source][held]
    if source in CORPORA:
        rng, sentences = np.random.default_rng(seed), chain(*sources.aligned(speech, work, source, held))
        runs = [lesson for sentence in sentences for lesson in material.real(sentence, lexicon, rng)]
        runs = [runs[index] for index in rng.permutation(len(runs))]
        return runs[: np.searchsorted(np.cumsum([run.utterance.duration for run in runs]), seconds)]
    voices = (VOICES | {"pico": [pico]}).get(source) or [
        *map(SplicedVoice, sources.aligned(speech, work, "read", held))
    ]
    if held:
        texts = sentences_of([speech / f"{corpus}.tsv" for corpus in CORPORA], lexicon)
        return material.scripted(voices, material.ordinary, texts, seconds, seed)
    entries = chain(*sources.speakers(speech / "read.tsv", validation=False).values())
    return material.scripted(
        voices, material.garbled, [target_words(e.target) for e in entries], seconds, seed
    )


def _encoded(
    plan: Sequence[Sequence[Lesson]], babble: Sequence[Utterance], encoders: Encoders, head: Head, stem: Path
) -> list[lessons.Taught]:
    def shard(first: int) -> list[lessons.Taught]:
        rng = np.random.default_rng(first)
        sounds = ((one, lessons.performed(one, babble, rng)) for one in plan[first : first + _SHARD])
        return [
            lessons.taught(one, sound, compact(encoders(sound.samples), head.standardise))
            for one, sound in sounds
            if sound.duration < lessons.LONGEST
        ]

    firsts = tqdm(range(0, len(plan), _SHARD), "Encoding")
    paths = [keep(Path(f"{stem}-{first}.pt"), partial(shard, first)) for first in firsts]
    return [passage for path in paths for passage in torch.load(path, mmap=True)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--out", type=Path, default=FILE)
    build(**vars(parser.parse_args()))
