"""Tables of transcripts to compare: PhonoLogic Viewer's, and those of the PSST corpus."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from aphascope.engine.document.item import Item
from aphascope.engine.document.settings import Settings
from aphascope.engine.document.tiers import Interval
from aphascope.engine.formats.table import read_table, write_table
from aphascope.engine.naming.judge import judge
from aphascope.engine.paraphasia.words import attempt_phones
from aphascope.engine.phonology.inventory import PHONEMES, parse_phones, parse_words
from aphascope.engine.phonology.lexicon import Lexicon, target_words
from aphascope.engine.phonology.rates import Comparison, check_length
from aphascope.engine.phonology.variants import Phones
from aphascope.engine.problems import Problem, Progress

# What a table can compare: the titles of the reference and of what was heard.
SIDES = {"asr": ("Transcript", "Recogniser"), "target": ("Target", "Said")}
_COLUMNS = {"asr": ("asr_transcript",), "target": ("target", "prompt")}
_REQUIRED = ("utterance_id", "transcript")
_OPTIONAL = ("asr_transcript", "target", "prompt", "speaker", "session", "file", "filename")
_EXPORTED = (
    "utterance_id",
    "speaker",
    "target",
    "reference",
    "heard",
    "fer",
    "per",
    "feature_distance",
    "phoneme_edits",
    "reference_length",
)


@dataclass(frozen=True)
class Utterance:
    """One row, compared."""

    id: str
    comparison: Comparison
    speaker: str = ""
    target: str = ""
    file: str = ""  # its recording, as the table names it


class TranscriptTable:
    """A person's `transcript`, to compare with `asr_transcript` or with the word in `target` or `prompt`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._rows = read_table(path, _REQUIRED, _OPTIONAL)
        if not self._rows:
            raise Problem(f"{path}: no rows below the header")
        filled = {name for name in _OPTIONAL if any(row[name] for row in self._rows)}
        self.modes = [mode for mode, names in _COLUMNS.items() if filled & set(names)]
        if not self.modes:  # the reader names the column if it is absent rather than empty
            read_table(path, (*_REQUIRED, "asr_transcript"))
            self.modes = ["asr"]

    def utterances(self, mode: str, progress: Progress | None = None) -> list[Utterance]:
        """Every row, compared in one of `modes`."""
        if mode not in self.modes:
            raise Problem(f"{self.path}: no {' or '.join(_COLUMNS[mode])} to compare the transcripts with")
        against_target = cache(partial(_against_target, Lexicon())) if mode == "target" else None
        utterances = []
        for done, row in enumerate(self._rows):
            if progress and done % 50 == 0:
                progress("Comparing transcripts", done / len(self._rows))
            target, column = row["target"] or row["prompt"], "transcript"
            try:
                words = parse_words(row[column])
                column = "target" if against_target else "asr_transcript"
                comparison = (
                    against_target(target, words)
                    if against_target
                    else Comparison(words, parse_phones(row[column]))
                )
            except Problem as problem:
                raise Problem(
                    f"{self.path}, line {row.line} ({row['utterance_id']!r:.60}), {column}: {problem}"
                ) from None
            speaker, file = row["speaker"] or row["session"], row["file"] or row["filename"]
            utterances.append(Utterance(row["utterance_id"], comparison, speaker, target, file))
        return utterances


def _against_target(lexicon: Lexicon, target: str, stretches: tuple[Phones, ...]) -> Comparison:
    """A transcript judged as a recording is, on made-up times, so that fillers are no errors."""
    if not (words := target_words(target)):
        raise Problem("the cell is empty")
    unanswered = Comparison(tuple(lexicon.accepted(word)[0] for word in words), ())
    labels = [label for stretch in stretches for label in (*stretch, "")]
    check_length(labels)
    phones = [Interval(n, n + 1, label) for n, label in enumerate(labels) if label]
    return comparison_of(judge(target, phones, 0, len(labels), lexicon, Settings())) or unanswered


def comparison_of(item: Item) -> Comparison | None:
    """An item's attempt against the pronunciation that it was judged by. None if it has no attempt."""
    said = tuple(phone.label for phone in attempt_phones(item) if phone.label in PHONEMES)
    return Comparison(item.expected, said) if item.expected and said else None


def matching(utterances: Iterable[Utterance], text: str) -> list[Utterance]:
    """Those with this text in their name, speaker or target, or these phonemes in a row on either side."""
    try:
        phones = " ".join(parse_phones(text))
    except Problem:
        phones = ""
    return [
        one
        for one in utterances
        if text.casefold() in f"{one.id}\n{one.speaker}\n{one.target}".casefold()
        or (
            phones
            and f" {phones} " in " ".join(("", *one.comparison.reference, "|", *one.comparison.heard, ""))
        )
    ]


def recording_of(utterance: Utterance, folders: Iterable[Path]) -> Path | None:
    """The file that the row names, or one named after the utterance, in one of these folders."""
    from aphascope.engine.formats.audio import SUFFIXES

    names = [utterance.file, Path(utterance.file).name] if utterance.file else []
    names += [utterance.id + suffix for suffix in ("", *SUFFIXES)]
    paths = (folder / name for folder in folders for name in names if Path(name).suffix.lower() in SUFFIXES)
    return next(filter(os.path.isfile, paths), None)


def write_utterances(path: Path, utterances: Sequence[Utterance]) -> None:
    """Write the rows with their rates, as CSV or TSV."""
    write_table(path, _EXPORTED, map(_exported, utterances))


def _exported(utterance: Utterance) -> tuple[object, ...]:
    one = utterance.comparison
    fer, per = ("" if rate is None else round(rate, 6) for rate in (one.rates.fer, one.rates.per))
    return (
        utterance.id,
        utterance.speaker,
        utterance.target,
        " ".join(one.reference),
        " ".join(one.heard),
        fer,
        per,
        *one.rates,
    )
