"""Which speakers and voices the starter trains on, validates on and is tested on."""

import pickle
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.formats.manifest import Entry, read_manifest
from aphascope.engine.phonology.lexicon import Lexicon, target_words
from aphascope.engine.training import material
from aphascope.engine.training.corpus import Sentence, align_entry
from aphascope.engine.training.material import Response, Vocabulary
from aphascope.engine.training.synthesis import Voice
from aphascope.engine.training.voices import espeak, festival, flite, piper

CORPORA = ("read", "learners")
_VALIDATION = slice(5, None, 10)  # every tenth speaker of a train split
SHARD = 500  # scripted responses in a job

# Festival is kept for testing, and so are the two flite voices that share a speaker with it.
VOICES: dict[str, list[Voice]] = {
    "piper": [piper(name) for name in ("john", "kristin", "ljspeech", "bryce")],
    "flite": [flite("awb"), flite("rms")],
    "espeak": [espeak],
    "validation": [piper("norman")],
    "test": [festival(name) for name in ("kal_diphone", "ked_diphone", "cmu_us_slt_arctic_hts")],
}
SHARDS = {"piper": 12, "flite": 5, "espeak": 3, "validation": 1}
SPLICED = {"read": 11000, "learners": 3000}


def gather(speech: Path, work: Path) -> tuple[dict[str, list[Response]], dict[str, list[Response]]]:
    """Training and validation responses by source. Finished jobs are kept in `work`, so a run can resume."""
    work.mkdir(parents=True, exist_ok=True)
    train: dict[str, list[Response]] = {}
    validation: dict[str, list[Response]] = {}
    with ProcessPoolExecutor() as pool:

        def start(name: str, make: Callable[..., Any], *arguments: Any) -> Future[Any]:
            return pool.submit(kept, work / f"{name}.pkl", partial(make, *arguments))

        aligning = {
            (corpus, held): pool.submit(aligned, speech, work, corpus, held)
            for corpus in CORPORA
            for held in (False, True)
        }
        shards = [(group, shard) for group, count in SHARDS.items() for shard in range(count)]
        synthesising = [start(f"{g}-{n}", _synthesise, speech, g, seed) for seed, (g, n) in enumerate(shards)]
        for (corpus, held), job in tqdm(aligning.items(), "Aligning"):
            side, sentences = validation if held else train, [*chain(*job.result())]
            side[corpus] = material.real(sentences, seed=0)
            voices, count = material.spliced_voices(sentences), 200 if held else SPLICED[corpus]
            side[f"spliced-{corpus}"] = material.scripted(voices, vocabulary(speech), count, seed=count)
        for (group, _), job in zip(shards, tqdm(synthesising, "Synthesising"), strict=True):
            (validation if group == "validation" else train).setdefault(group, []).extend(job.result())
    return train, validation


@cache
def vocabulary(speech: Path) -> Vocabulary:
    entries = [entry for entry in read_manifest(speech / "read.tsv") if entry.split == "train"]
    return Vocabulary(Lexicon(), [word for entry in entries for word in target_words(entry.target)])


def speakers(manifest: Path, validation: bool) -> dict[str, list[Entry]]:
    """The train split's recordings by speaker: of those that are kept for validation, or of the others."""
    entries = [entry for entry in read_manifest(manifest) if entry.split == "train"]
    names = sorted({entry.speaker for entry in entries})
    chosen = [name for name in names if (name in names[_VALIDATION]) == validation]
    return {name: [entry for entry in entries if entry.speaker == name] for name in chosen}


def aligned(speech: Path, work: Path, corpus: str, validation: bool) -> list[list[Sentence]]:
    """Each of those speakers' sentences."""
    return [
        kept(work / f"{corpus}-{name}.pkl", partial(align, entries))
        for name, entries in speakers(speech / f"{corpus}.tsv", validation).items()
    ]


def align(entries: list[Entry]) -> list[Sentence]:
    lexicon = Lexicon()
    return [sentence for entry in entries if (sentence := align_entry(entry, lexicon))]


def _synthesise(speech: Path, group: str, seed: int) -> list[Response]:
    return material.scripted(
        VOICES[group], vocabulary(speech), SHARD // 2 if group == "validation" else SHARD, seed
    )


def kept(path: Path, make: Callable[[], Any]) -> Any:
    if not path.exists():
        write_atomically(path, pickle.dumps(make()))
    return pickle.loads(path.read_bytes())
