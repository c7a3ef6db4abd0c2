"""Rebuilds the derived files in resources/lexicon. docs/phonology.md gives the command and the sources."""

import argparse
import gzip
import math
import re
from collections import Counter
from collections.abc import Container
from pathlib import Path

import numpy as np

from aphascope.engine.phonology import dictionary
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.phonology.spelling import MAX_GRAPHONES
from aphascope.engine.phonology.variants import Phones

_Pair = tuple[str, Phones]  # a letter or a word, and its phonemes
_SCOWL_LISTS = ("english-words", "american-words", "british-words", "variant_1-words", "english-contractions")
_WORDS_IN_GOOGLE_BOOKS = 5.4e11  # the sum of the frequency list's counts
# Nouns in WordNet only as symbols or in rare senses. An s after them is an error, not a plural.
_NO_PLURAL = re.compile(
    "a[mnst]?|are|be|do|far|go|ha(s|ve)|he|t?here|i[nst]?|may|me|now?|or|so|then|us|was|wh[oy]"
)


def spelling_entries() -> list[_Pair]:
    """Each word that can teach spelling, with its first pronunciation."""
    return [
        (word, tuple(phones.split()))
        for word, phones in dictionary.entries().items()
        if re.fullmatch("[a-z']+", word) and phones.count("1") == 1
    ]


def learn_graphones(entries: list[_Pair]) -> tuple[list[str], np.ndarray]:
    """Align letters with phonemes by Viterbi training, and give the arguments of a `Speller`."""
    sample = [(word, without_stress(phones)) for word, phones in entries[::12]]
    counts = Counter(
        (letter, (phone,))
        for word, phones in sample
        if len(word) == len(phones)
        for letter, phone in zip(word, phones, strict=True)
    )
    scores: dict[_Pair, float] = {(letter, ()): -3.0 for letter in "abcdefghijklmnopqrstuvwxyz'"}
    scores |= _log_shares(counts)
    for _ in range(4):
        scores = _log_shares(
            Counter(pair for word, phones in sample for pair in _align(word, phones, scores))
        )
    aligned = [_align(word, phones, scores) for word, phones in entries]
    common = Counter(pair for pairs in aligned for pair in pairs).most_common(MAX_GRAPHONES - 1)
    numbers = {pair: number for number, (pair, _) in enumerate(common, 1)}
    kept = sorted(
        [numbers[p] for p in reversed(pairs)]
        for pairs in aligned
        if pairs and all(p in numbers for p in pairs)
    )
    stream = np.array([number for word in kept for number in (*word, 0)], np.uint16)
    return ["", *(" ".join((letter, *phones)) for letter, phones in numbers)], stream


def _log_shares(counts: Counter) -> dict[_Pair, float]:
    totals: Counter[str] = Counter()
    for (letter, _), count in counts.items():
        totals[letter] += count
    return {pair: math.log(count / totals[pair[0]]) for pair, count in counts.items()}


def _align(word: str, phones: Phones, scores: dict[_Pair, float]) -> list[_Pair]:
    plain = without_stress(phones)
    best: dict[int, tuple[float, list[_Pair]]] = {0: (0.0, [])}
    for done, letter in enumerate(word, 1):
        before, best = best, {}
        for start, (score, path) in before.items():
            for stop in range(
                max(start, len(phones) - 2 * (len(word) - done)), min(start + 2, len(phones)) + 1
            ):
                total = score + scores.get((letter, plain[start:stop]), -12.0)
                if stop not in best or total > best[stop][0] + 1e-9:
                    best[stop] = total, [*path, (letter, phones[start:stop])]
    return best[len(phones)][1] if len(phones) in best else []


def usage_table(scowl: Path, wordnet: Path, frequencies: Path) -> str:
    """A line for each word in use: the fields of `dictionary.Usage`."""
    levels: dict[str, int] = {}
    for level in (60, 55, 50, 40, 35, 20, 10):
        for name in _SCOWL_LISTS:
            if (path := scowl / f"{name}.{level}").exists():
                levels |= dict.fromkeys(path.read_text("latin-1").split(), level)
    for level in (35, 10):  # the names that everyone knows: countries, peoples, months
        for name in (scowl / f"english-upper.{level}").read_text("latin-1").lower().split():
            levels.setdefault(name, 50)
    counts = dict(line.split() for line in frequencies.read_text("utf-8-sig").splitlines())
    nouns = {line.split()[0] for line in (wordnet / "index.noun").read_text().splitlines()}
    for place in re.findall(r"^\d+ 15 n \w+ ([A-Z][a-z]+) ", (wordnet / "data.noun").read_text(), re.M):
        if int(counts.get(place.lower(), 0)) > _WORDS_IN_GOOGLE_BOOKS * 1e-5:
            levels.setdefault(place.lower(), 50)
    lines = []
    for word, level in sorted(levels.items()):
        if re.fullmatch("[a-z']+(?<!'s)", word) and (word in dictionary.entries() or level <= 40):
            zipf = max(0, math.log10(int(counts.get(word, 1)) / _WORDS_IN_GOOGLE_BOOKS * 1e9))
            plural = re.fullmatch("...+(?<!s)s", word) and word[:-1] in levels
            noun = word in nouns and not plural and not _NO_PLURAL.fullmatch(word)
            lines.append(f"{word}\t{zipf:.1f}\t{level}\t{'n' if noun else '-'}\n")
    return "".join(lines)


def definition_table(wordnet: Path, words: Container[str]) -> str:
    """A line for each of these words with its first two definitions, those of the noun first."""
    senses: dict[str, list[str]] = {}
    for part in ("noun", "verb", "adj"):
        data, index = (
            [line for line in (wordnet / f"{name}.{part}").read_text().splitlines() if line[0] != " "]
            for name in ("data", "index")
        )
        glosses = {line[:8]: line.split("| ")[1].split(";")[0].strip() for line in data}
        for fields in map(str.split, index):
            if fields[0] in words:
                senses.setdefault(fields[0], []).extend(glosses[key] for key in fields[-int(fields[2]) :])
    return "".join("\t".join([word, *senses[word][:2]]) + "\n" for word in sorted(senses))


def main() -> None:
    """Write the file that the arguments ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--usage",
        nargs=3,
        type=Path,
        metavar=("SCOWL", "WORDNET", "FREQUENCIES"),
        help="rebuild the two word tables from these, in place of graphones.npz",
    )
    sources, folder = parser.parse_args().usage, Path(str(dictionary.FOLDER))
    if sources:
        usage = usage_table(*sources)
        definitions = definition_table(sources[1], set(usage.split()))
        for name, text in (("usage", usage), ("definitions", definitions)):
            (folder / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    else:
        graphones, stream = learn_graphones(spelling_entries())
        np.savez_compressed(folder / "graphones.npz", graphones=graphones, stream=stream)


if __name__ == "__main__":
    main()
