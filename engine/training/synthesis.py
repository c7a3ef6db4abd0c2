"""What all synthesisers share: words and syllables going in, and timed sound coming out."""

import subprocess
import tempfile
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from aphascope.engine.document.tiers import Interval
from aphascope.engine.formats.audio import open_audio
from aphascope.engine.models.frames import RATE
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.problems import Problem
from aphascope.engine.training.sphinx import align_words
from aphascope.engine.training.utterance import Utterance

# Takes ARPAbet with stress digits. Gives None where it can't say the phones, or they can't be found in its sound.
Voice = Callable[[Sequence[str], np.random.Generator], Utterance | None]
BREAK = " "  # among the phones, parts two words of a sentence


def words_of(phones: Sequence[str]) -> list[list[str]]:
    return [list(word) for parted, word in groupby(phones, BREAK.__eq__) if not parted]


def vowel_places(phones: Sequence[str]) -> list[int]:
    return [index for index, phone in enumerate(phones) if phone[-1].isdigit()]


def syllables_of(phones: Sequence[str]) -> list[Sequence[str]]:
    """Each vowel closes a syllable, and the last one keeps the consonants after it."""
    ends = [place + 1 for place in vowel_places(phones)[:-1]]
    return [phones[first:last] for first, last in pairwise([0, *ends, len(phones)])]


def run(command: Callable[[str], list[str]]) -> tuple[np.ndarray, str]:
    """Run a synthesiser that writes a WAV file, and return its sound and what it printed."""
    with tempfile.TemporaryDirectory() as folder:
        wav = Path(folder, "said.wav")
        arguments = command(wav.as_posix())
        try:
            printed = subprocess.run(arguments, check=True, capture_output=True, text=True).stdout
        except FileNotFoundError:
            raise Problem(f"{arguments[0]}: this synthesiser is not installed") from None
        return open_audio(wav).read(rate=RATE), printed


def timed(samples: np.ndarray, phones: Sequence[str], ends: list[float], speaker: str) -> Utterance | None:
    """`ends` has the end of a leading pause, of each phone and of a last pause."""
    if len(ends) != len(phones) + 2:
        return None
    return _trimmed(samples, tuple(map(Interval, ends, ends[1:], without_stress(phones))), speaker)


def aligned(samples: np.ndarray, phones: Sequence[str], speaker: str) -> Utterance | None:
    words = align_words(samples, [[without_stress(word)] for word in words_of(phones)])
    return _trimmed(samples, sum(words, ()), speaker) if words else None


def _trimmed(samples: np.ndarray, phones: tuple[Interval, ...], speaker: str) -> Utterance | None:
    """Some neural voices babble on after a short word. That shows as sound outside the phones, or a drawn-out one."""
    spoken = samples[round(phones[0].start * RATE) : round(phones[-1].end * RATE)]
    if np.sum(spoken**2) <= 0.985 * np.sum(samples**2) or max(end - start for start, end, _ in phones) > 0.6:
        return None
    whole = Utterance(np.pad(samples * 0.05 / spoken.std(), (0, RATE // 4)), phones, speaker)
    said = whole.cut(phones[0].start - 0.03, phones[-1].end + 0.04)
    return said if len(said.phones) == len(phones) else None
