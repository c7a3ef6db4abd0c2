"""Tables of transcripts to compare: PhonoLogic Viewer's, and those of the PSST corpus."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path

from aphascope.engine.formats.table import read_table, write_table
from aphascope.engine.phonology.alignment import distance
from aphascope.engine.phonology.inventory import parse_phones, parse_words
from aphascope.engine.phonology.lexicon import Lexicon, target_words
from aphascope.engine.phonology.matching import nearest_forms
from aphascope.engine.phonology.rates import Comparison
from aphascope.engine.phonology.variants import Phones
from aphascope.engine.problems import Problem

# What a table can compare: the titles of the reference and of what was heard.
SIDES = {"asr": ("Transcript", "Recogniser"), "target": ("Target", "Said")}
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
    """`transcript` is a person's. It is compared with `asr_transcript`, or with the word in `target` or `prompt`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._rows = read_table(path, ("utterance_id", "transcript"))
        if not self._rows:
            raise Problem(f"{path}: no rows below the header")
        columns = self._rows[0].cells.keys()
        self.modes = [
            mode
            for mode, names in (("asr", {"asr_transcript"}), ("target", {"target", "prompt"}))
            if columns & names
        ]
        if not self.modes:
            raise Problem(f"{path}: no column named asr_transcript or target to compare the transcript with")

    def utterances(self, mode: str) -> list[Utterance]:
        """Every row, compared in one of `modes`."""
        if mode not in self.modes:
            raise Problem(
                f"{self.path}: no column named {'asr_transcript' if mode == 'asr' else 'target or prompt'}"
            )
        against_target = cache(partial(_against_target, Lexicon())) if mode == "target" else None
        utterances = []
        for row in self._rows:
            target, column = row.get("target") or row.get("prompt"), "transcript"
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
            speaker, file = row.get("speaker") or row.get("session"), row.get("file") or row.get("filename")
            utterances.append(Utterance(row["utterance_id"], comparison, speaker, target, file))
        return utterances


def _against_target(lexicon: Lexicon, target: str, stretches: tuple[Phones, ...]) -> Comparison:
    """The target against the attempt that is nearest to it, so that a filler before a silence is no error."""
    words = target_words(target)
    if not words:
        raise Problem("the cell is empty")
    citation = Comparison(
        tuple(lexicon.accepted(word)[0] for word in words), tuple(chain(*stretches))
    ).reference
    runs = [
        tuple(chain(*stretches[i : i + n])) for n in range(1, len(words) + 3) for i in range(len(stretches))
    ]
    attempt = min(runs, key=lambda run: distance(citation, run), default=())
    return Comparison(nearest_forms(words, attempt, lexicon), attempt)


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
