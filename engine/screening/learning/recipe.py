"""Rebuild the screening recogniser and its scales:  python -m aphascope.engine.screening.learning.recipe SPEECH WORK

SPEECH holds read.tsv and learners.tsv with their recordings. WORK keeps each finished step, so a run resumes.
"""

import argparse
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from aphascope.engine.models.device import best_device
from aphascope.engine.screening.ear import FILE, Ear
from aphascope.engine.screening.encoders import Encoders
from aphascope.engine.screening.head import Head
from aphascope.engine.screening.learning import lessons, teaching, weighing
from aphascope.engine.screening.learning.material import Lesson
from aphascope.engine.screening.learning.speakers import MINUTES, lessons_of
from aphascope.engine.screening.vocabulary import vocabulary
from aphascope.engine.training.features import compact
from aphascope.engine.training.sources import kept
from aphascope.engine.training.starter import keep
from aphascope.engine.training.utterance import Utterance

ALONE = 3800, 1700  # lessons that are heard a second time, each as a short recording of its own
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
                work / f"screening-{source}-{held:d}.pkl", partial(lessons_of, speech, work, source, held)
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
