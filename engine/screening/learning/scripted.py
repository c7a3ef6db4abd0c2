"""Synthetic speech with scripted paraphasias, in sentences and alone: a folder of recordings and its manifest.

python -m aphascope.engine.screening.learning.scripted test FOLDER
python -m aphascope.engine.screening.learning.scripted validation FOLDER --texts MANIFEST...
"""

import argparse
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import trange

from aphascope.engine.document.tiers import Interval
from aphascope.engine.formats.audio import write_wav
from aphascope.engine.formats.manifest import read_manifest
from aphascope.engine.formats.table import write_table
from aphascope.engine.models.frames import RATE
from aphascope.engine.phonology import dictionary
from aphascope.engine.phonology.alignment import phoneme_edits
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.phonology.lexicon import Lexicon, target_words
from aphascope.engine.screening.words import KINDS, PHONEMIC
from aphascope.engine.training.augment import add_noise, coloured_noise
from aphascope.engine.training.hts import hts
from aphascope.engine.training.scripts import Phones, mutate
from aphascope.engine.training.sources import VOICES
from aphascope.engine.training.synthesis import BREAK, Voice
from aphascope.engine.training.voices import festival, flite
from aphascope.resources import FOLDER

CORRECT = KINDS[0]
_IN_SENTENCES = (
    0.55,
    0.30,
    0.15,
)  # of the words that can go wrong, which gives about the paper's 12% and 6% of all
_ALONE = (0.5, 0.3, 0.2)
_SHORTEST = 4  # phonemes in a word that can go wrong
_RARE_SHARE = 0.3  # of the words said alone
_MARGIN = 0.3  # seconds of room noise before and after


class Recipe(NamedTuple):
    seed: int
    voices: Sequence[Voice]
    sentences: int
    alone: int


class Said(NamedTuple):
    target: str
    kind: str
    phones: Phones


# The recogniser has heard none of these voices, and the scales only those of `validation`. Settings are chosen
# on `validation`, and nothing on `test` or its sentences.
SETS = {
    "validation": Recipe(1102, [festival("us3_mbrola"), hts("clb")], 300, 300),
    "test": Recipe(1101, [*VOICES["test"], flite("slt"), flite("kal16")], 160, 300),
}


def phonemic(phones: Phones, lexicon: Lexicon, rng: np.random.Generator) -> Phones | None:
    """One phoneme replaced, dropped or added, or two consonants swapped, so that no word in the dictionary results."""
    for _ in range(20):
        said = moved(phones, rng) if rng.random() < 0.1 else mutate(phones, rng)
        if not lexicon.words_for(said) and not lexicon.words_for(
            said[:-1] if said[-1] in ("S", "Z") else said
        ):
            return said
    return None


def moved(phones: Phones, rng: np.random.Generator) -> Phones:
    """Two consonants that each stand before a vowel change places. Unchanged where there are no such two."""
    places = [i for i, (phone, after) in enumerate(pairwise(phones)) if _vowel(after) and not _vowel(phone)]
    places = [i for i in places if (i == 0 or _vowel(phones[i - 1])) and phones[i] != "NG"]
    said = list(phones)
    if len(places) > 1:
        first, second = rng.choice(places, 2, replace=False)
        said[first], said[second] = said[second], said[first]
    return tuple(said)


def neologism(phones: Phones, rng: np.random.Generator) -> Phones:
    """Random syllables, two or three, with under half of the target in them and two edits or more from any word."""
    target = without_stress(phones)
    while True:
        count = int(np.clip(sum(map(_vowel, phones)), 2, 3))
        stressed, said = int(rng.integers(count - 1)), []
        for number in range(count):
            vowels = (
                "AE1 EH1 IH1 AA1 AH1 IY1 EY1 OW1 UW1 AY1 ER1 OY1"
                if number == stressed
                else "AH0 AH0 IY0 OW0 IH0 ER0"
            )
            onsets = (
                "B D F G K L M N P R S T V Z SH CH JH TH"
                + " BL BR DR FL FR GL GR KL KR PL SK SL SN SP ST TR" * (number == 0)
            )
            onset = str(rng.choice(onsets.split()))
            said += [
                *([onset] if onset in ("SH", "CH", "JH", "TH") else onset),
                str(rng.choice(vowels.split())),
            ]
            if number == count - 1 and (rng.random() < 0.6 or said[-1] == "IH0"):
                said.append(str(rng.choice(["B", "D", "F", "G", "K", "L", "M", "N", "P", "S", "T", "SH"])))
            elif number < count - 1 and rng.random() < 0.25:
                said.append(str(rng.choice(["L", "M", "N", "S"])))
        plain = without_stress(said)
        if (
            all(first != second for first, second in pairwise(plain))
            and 2 * phoneme_edits(target, plain) > max(len(target), len(plain))
            and far_from_words(plain)
        ):
            return tuple(said)


def far_from_words(plain: Phones) -> bool:
    """Two edits or more from any word in use."""
    return all(phoneme_edits(plain, word) > 1 for word in _sounds() if abs(len(word) - len(plain)) < 2)


def script(words: Sequence[str], lexicon: Lexicon, rng: np.random.Generator) -> list[Said]:
    said, shares = [], _ALONE if len(words) == 1 else _IN_SENTENCES
    for word in words:
        right = lexicon.pronunciations(word)[0]
        kind = str(rng.choice(KINDS, p=shares)) if len(right) >= _SHORTEST else CORRECT
        wrong = None
        if kind != CORRECT:
            wrong = phonemic(right, lexicon, rng) if kind == PHONEMIC else neologism(right, rng)
        said.append(Said(word, kind, wrong) if wrong else Said(word, CORRECT, right))
    return said


def speak(
    said: Sequence[Said], voice: Voice, rng: np.random.Generator
) -> tuple[np.ndarray, list[Interval], str] | None:
    """The sound, each word's times and kind, and the voice's name. None where the voice fails."""
    utterance = voice([phone for word in said for phone in (BREAK, *word.phones)][1:], rng)
    if not utterance:
        return None
    edges, timed = pairwise([0, *accumulate(len(word.phones) for word in said)]), utterance.phones
    words = [
        Interval(timed[first].start + _MARGIN, timed[last - 1].end + _MARGIN, word.kind)
        for (first, last), word in zip(edges, said, strict=True)
    ]
    samples = np.pad(utterance.samples, round(_MARGIN * RATE))
    samples = add_noise(samples, coloured_noise(len(samples), 1.5, rng), 45)
    return 0.7 * samples / np.abs(samples).max(), words, utterance.speaker


def write_set(name: str, folder: Path, texts: Sequence[Path] = ()) -> Path:
    """Returns the manifest. Its `words` column has the start, end and kind of each word."""
    recipe, lexicon, rows = SETS[name], Lexicon(), []
    rng, sentences = np.random.default_rng(recipe.seed), sentences_of(texts, lexicon)
    order = rng.permutation(len(sentences))
    folder.mkdir(parents=True, exist_ok=True)
    for number in trange(recipe.sentences + recipe.alone, desc="Synthesising", disable=None):
        alone = number >= recipe.sentences
        words = [noun(rng)] if alone else sentences[order[number % len(order)]]
        said = script(words, lexicon, rng)
        tries = (speak(said, recipe.voices[int(rng.integers(len(recipe.voices)))], rng) for _ in range(4))
        if spoken := next(filter(None, tries), None):
            samples, timed, speaker = spoken
            write_wav(folder / f"{number:03}.wav", samples, RATE)
            truth = "; ".join(f"{start:.3f} {end:.3f} {kind}" for start, end, kind in timed)
            phones = " | ".join(" ".join(word.phones) for word in said)
            rows.append([f"{number:03}.wav", " ".join(words), speaker, phones, truth])
    write_table(folder / f"{name}.tsv", ["file", "target", "speaker", "phones", "words"], rows)
    return folder / f"{name}.tsv"


def noun(rng: np.random.Generator) -> str:
    pool = _nouns(rare=rng.random() < _RARE_SHARE)
    return pool[rng.integers(len(pool))]


def sentences_of(texts: Sequence[Path], lexicon: Lexicon) -> list[list[str]]:
    """The test's own, or the first words of the transcripts in these manifests' train splits."""
    if not texts:
        return [
            line.split() for line in (FOLDER / "screening" / "sentences.txt").read_text("utf-8").splitlines()
        ]
    starts = [target_words(e.target)[:10] for path in texts for e in read_manifest(path) if e.split != "test"]
    return [words for words in starts if len(words) > 5 and all(word in lexicon for word in words)]


def _vowel(phone: str) -> bool:
    return phone[-1].isdigit()


@cache
def _nouns(rare: bool) -> list[str]:
    """A rare noun is used less than once in a million words."""
    return [
        word
        for word in dictionary.entries()
        if (usage := dictionary.usage(word))
        and usage.noun
        and usage.level <= 50
        and (usage.zipf < 3) == rare
        and 3 <= len(dictionary.look_up(word)[0]) <= 9
    ]


@cache
def _sounds() -> list[Phones]:
    used = (word for word in dictionary.entries() if dictionary.usage(word))
    return list({without_stress(phones) for word in used for phones in dictionary.look_up(word)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=SETS)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--texts", type=Path, nargs="+", default=(), help="manifests whose transcripts are spoken"
    )
    write_set(**vars(parser.parse_args()))
