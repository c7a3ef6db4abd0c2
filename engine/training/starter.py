"""Rebuild the starter model:  python -m aphascope.engine.training.starter SPEECH WORK

SPEECH holds read.tsv and learners.tsv with their recordings. WORK keeps each finished step, so a run resumes.
"""

import argparse
import io
import os
import random
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.models.config import STARTER, ModelConfig, Pretrained
from aphascope.engine.models.model import Model
from aphascope.engine.naming.targets import BNT_WORDS
from aphascope.engine.training import calibration, features, heads
from aphascope.engine.training.augment import augment, no_speech
from aphascope.engine.training.material import Response, draw_aq
from aphascope.engine.training.sources import CORPORA, gather
from aphascope.engine.training.utterance import Utterance

CONFIG = ModelConfig(
    name="starter",
    notice=(
        "The starter model has heard no aphasic speech, and learned its AQ effect from simulated speech. "
        "Aphascope supports a clinician's judgement and diagnoses nothing."
    ),
    backbone=Pretrained("facebook/wav2vec2-base-960h", "22aad52d435eb6dbaf354bdad9b0da84ce7d6156", (6, 9)),
    listener=Pretrained("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb", (4, 6)),
    words=BNT_WORDS,
    recogniser_width=384,
    recogniser_blocks=4,
    aqformer_width=192,
)
# The responses of each source in a shard. Sources are drawn in turn, and each draw is augmented anew.
SHARD = {
    "read": 560,
    "learners": 320,
    "spliced-read": 330,
    "spliced-learners": 50,
    "piper": 320,
    "flite": 140,
    "espeak": 60,
}
SILENT_CLIPS = 25
SHARDS = 26
RECOGNISER_EPOCHS, AQFORMER_EPOCHS = 6, 4


def build(speech: Path, work: Path, out: Path) -> None:
    train, validation = gather(speech, work)
    babble = [response.utterance for response in train["read"][::20]]
    if not (work / "untrained").exists():
        _start(_augmented(_draw(train, 0)[::4], babble, 0), work / "untrained")
    missing = [number for number in range(SHARDS) if not _shard(work, number).exists()]
    workers = min(
        os.cpu_count() or 1, 4
    )  # single threads, which do more in all than one process with several
    with ProcessPoolExecutor(workers, get_context("spawn"), torch.set_num_threads, (1,)) as pool:
        for job in tqdm(
            [pool.submit(_extract, _draw(train, n), babble, work, n) for n in missing], "Encoding"
        ):
            job.result()
        del train
        jobs = {name: pool.submit(_train, name, work) for name in ("recogniser", "aqformer")}
        model = Model.load(work / "untrained")
        for name, trained in jobs.items():
            model.get_submodule(name).load_state_dict(torch.load(trained.result()))
    real = [response for corpus in CORPORA for response in validation[corpus]]
    held_out = real + _augmented(real, babble, SHARDS)[: len(real)]
    model.config = replace(
        model.config, calibration=calibration.calibrate(calibration.measure(model, held_out))
    )
    model.save(out)


def _draw(train: dict[str, list[Response]], number: int) -> list[Response]:
    drawn = []
    for source, count in SHARD.items():
        order = np.random.default_rng(0).permutation(len(train[source]))
        drawn += [
            train[source][i] for i in order.take(range(number * count, (number + 1) * count), mode="wrap")
        ]
    return drawn


def _augmented(responses: Sequence[Response], babble: Sequence[Utterance], seed: int) -> list[Response]:
    rng = np.random.default_rng(seed)
    spoken = [replace(response, utterance=augment(response.utterance, babble, rng)) for response in responses]
    return spoken + [Response(no_speech(babble, rng), "", draw_aq(rng)) for _ in range(SILENT_CLIPS)]


def _start(sample: Sequence[Response], folder: Path) -> None:
    torch.manual_seed(0)
    model = Model.untrained(CONFIG)
    heard = features.raw_features(model, [response.utterance.samples for response in sample])
    model.recogniser.standardise.fit(torch.cat(heard))
    model.save(folder)


def _shard(work: Path, number: int) -> Path:
    return work / f"features-{number}.pt"


@cache
def _untrained(work: Path) -> Model:
    return Model.load(work / "untrained")


def keep(path: Path, make: Callable[[], object]) -> Path:
    if not path.exists():
        data = io.BytesIO()
        torch.save(make(), data)
        write_atomically(path, data.getvalue())
    return path


def _extract(responses: Sequence[Response], babble: Sequence[Utterance], work: Path, number: int) -> None:
    keep(
        _shard(work, number),
        lambda: features.extract(_untrained(work), _augmented(responses, babble, number)),
    )


def _train(name: str, work: Path) -> Path:
    def trained() -> dict[str, torch.Tensor]:
        random.seed(0)
        torch.manual_seed(0)
        model = _untrained(work)
        clips = [clip for number in range(SHARDS) for clip in torch.load(_shard(work, number), mmap=True)]
        if (
            name == "recogniser"
        ):  # it never meets the naming words, or it would hear them where they weren't said
            heads.train_recogniser(
                model, [c for c in clips if c["word"] == len(BNT_WORDS)], RECOGNISER_EPOCHS
            )
        else:  # most clips are of other words, and a third of those is enough
            heads.train_aqformer(
                model,
                [c for i, c in enumerate(clips) if c["word"] < len(BNT_WORDS) or i % 3 == 0],
                AQFORMER_EPOCHS,
            )
        return model.get_submodule(name).state_dict()

    return keep(work / f"{name}.pt", trained)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--out", type=Path, default=STARTER)
    build(**vars(parser.parse_args()))
