"""The recordings to measure on, and what is known of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import get_args

import numpy as np

from aphascope.engine.document.item import Error, ErrorKind
from aphascope.engine.document.settings import Settings
from aphascope.engine.document.tiers import Interval
from aphascope.engine.evaluation.conditions import CONDITIONS
from aphascope.engine.explain.filter import aphasia_filter
from aphascope.engine.formats.audio import find_recordings, open_audio
from aphascope.engine.formats.manifest import Entry, read_manifest
from aphascope.engine.formats.textgrid import read_textgrid
from aphascope.engine.models.frames import RATE
from aphascope.engine.phonology.inventory import parse_phones, symbol_phones
from aphascope.engine.problems import Problem
from aphascope.engine.record import read_document, textgrid_path
from aphascope.engine.record.trials import Trial, trials

# Australian SAMPA, as in the emuR demo data. Other symbols are the same letter in ARPAbet.
_SAMPA = dict(
    pair.split("=")
    for pair in (  # noqa: SIM905
        "V=AH @=AH @:=ER E=EH A=AE I=IH O=AA U=UH i:=IY u:=UW o:=AO a:=AA ai=AY ei=EY oi=OY au=AW @u=OW "
        "N=NG S=SH Z=ZH T=TH D=DH tS=CH dZ=JH j=Y h=HH"
    ).split()
)


@dataclass(frozen=True)
class Clip:
    entry: Entry
    condition: str = "clean"
    boundaries: tuple[Interval, ...] = ()  # phones that a person placed

    def samples(self) -> np.ndarray:
        """The same on every run."""
        samples = open_audio(self.entry.file).read(rate=RATE)
        return CONDITIONS[self.condition](samples, np.random.default_rng(self.entry.line)).astype(np.float32)

    @cached_property
    def said(self) -> tuple[str, ...] | None:
        return parse_phones(self.entry.said) if self.entry.said else None

    @cached_property
    def errors(self) -> list[Error] | None:
        """Where things really went wrong: from an `errors` column, or from a TextGrid that a person reviewed."""
        if self.condition == "slow":
            return None
        if "errors" in self.entry.extra:
            try:
                fields = [error.split() for error in self.entry.extra["errors"].split(";") if error.strip()]
                kinds = {kind: kind for kind in get_args(ErrorKind)}
                return [Error(kinds[kind], float(start), float(end)) for kind, start, end in fields]
            except (KeyError, ValueError):
                raise Problem(
                    f'line {self.entry.line}: write errors as "sub 0.42 0.5; pause 0.7 1.1"'
                ) from None
        path = textgrid_path(self.entry.file)
        found: list[Trial] = trials(read_document(path)) if path.is_file() else []
        return list(found[0].item.errors) if len(found) == 1 and found[0].reviewed else None


def marked_frames(errors: Sequence[Error], frames: int, dilation: float = 0.0) -> np.ndarray:
    return aphasia_filter(errors, 0.0, frames, Settings(dilation=dilation)) > 0


def read_clips(path: Path, split: str | None, condition: str) -> list[Clip]:
    """A manifest's rows, by default its test split if it has one; or a folder of recordings with phone tiers."""
    if path.is_dir():
        clips = [_segmented(file, condition) for file in find_recordings(path)]
    else:
        entries = read_manifest(path)
        split = split or ("test" if any(entry.split == "test" for entry in entries) else "all")
        clips = [
            Clip(entry, condition)
            for entry in entries
            if entry.target and split.casefold() in ("all", entry.split)
        ]
    if not clips:
        raise Problem(f"{path}: no recordings with a target" + (f" in the split {split}" if split else ""))
    for clip in clips:
        if not clip.entry.file.is_file():
            raise Problem(f"{clip.entry.file}: no such file (line {clip.entry.line} of {path})")
    return clips


def _segmented(file: Path, condition: str) -> Clip:
    grid = textgrid_path(file)
    tiers = {
        tier.name: [one for one in tier.intervals if one.label.strip()] for tier in read_textgrid(grid).tiers
    }
    if tiers.keys() >= {"words", "phones"}:
        words = tiers["words"]
        phones = [
            one._replace(label=read[0]) for one in tiers["phones"] if (read := symbol_phones(one.label))
        ]
    elif tiers.keys() >= {"Text", "Phoneme"}:
        words, symbols = tiers["Text"], [one.label.partition("_")[0] for one in tiers["Phoneme"]]
        phones = [
            one._replace(label=_SAMPA.get(s, s.upper()))
            for one, s in zip(tiers["Phoneme"], symbols, strict=True)
        ]
    else:
        raise Problem(f"{grid}: it needs the tiers words and phones, or Text and Phoneme (in SAMPA)")
    return Clip(
        Entry(file, " ".join(word.label for word in words)),
        condition,
        tuple(phones) if condition != "slow" else (),
    )
