"""RHVoice's statistical voices made to say any string of phones, by way of hts_engine and its labels."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from aphascope.engine.training.accents import AMERICAN
from aphascope.engine.training.synthesis import Voice, run, syllables_of, timed, words_of
from aphascope.engine.training.utterance import Utterance

_FOLDER = Path("/usr/share/RHVoice/voices")
_TICKS = 1e7  # in a second
_ACCENTED = 0.6  # of the stressed syllables
# hts_engine would take RHVoice's third stream, of noise bands, for a filter.
_STREAMS = b"NUM_STREAMS:3\nSTREAM_TYPE:MCP,LF0,BAP", b"NUM_STREAMS:2\nSTREAM_TYPE:MCP,LF0"


def hts(name: str) -> Voice:
    def say(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
        words = words_of(phones)
        settings = {"r": (0.7, 1.05), "b": (0, 0.4), "fm": (-4, 4), "a": (0.39, 0.45)}
        options = [f for key, span in settings.items() for f in (f"-{key}", f"{rng.uniform(*span):.2f}")]
        with tempfile.TemporaryDirectory() as folder:
            model, labels, times = (Path(folder, file) for file in ("model", "labels", "times"))
            model.write_bytes((_FOLDER / name / "16000" / "voice.data").read_bytes().replace(*_STREAMS, 1))
            labels.write_text("\n".join(_labels(words, rng)) + "\n")
            command = ["hts_engine", "-m", str(model), "-g", "-6", *options, "-od", str(times)]
            samples, _ = run(lambda wav: [*command, "-ow", wav, str(labels)])
            ends = [int(line.split()[1]) / _TICKS for line in times.read_text().splitlines()]
        return timed(samples, [phone for word in words for phone in word], ends, f"hts-{name}")

    return say


def _labels(words: Sequence[Sequence[str]], rng: np.random.Generator) -> Iterator[str]:
    """A line for each phone and for the pause at each end. Places in the phrase that matter little are left open."""
    parted = [syllables_of(word) for word in words]
    syllables = [syllable for word in parted for syllable in word]
    stresses = [any(phone[-1] in "12" for phone in syllable) for syllable in syllables]
    weights = [
        (int(stress), int(stress and rng.random() < _ACCENTED), len(syllable))
        for stress, syllable in zip(stresses, syllables, strict=True)
    ]
    weights, contexts = [(0, 0, 0), *weights, (0, 0, 0)], []
    places = [(number, place) for number, word in enumerate(parted) for place in range(len(word))]
    for index, ((number, place), syllable) in enumerate(zip(places, syllables, strict=True)):
        before, own, after = (map(str, weight) for weight in weights[index : index + 3])
        word, passed = parted[number], sum(map(len, parted[number][:place]))
        vowel = next((AMERICAN.spell(phone) for phone in syllable if phone[-1].isdigit()), "novowel")
        shared = (
            f"/A:{'_'.join(before)}/B:{'-'.join(own)}@{place + 1}-{len(word) - place}"
            f"&{index + 1}-{len(syllables) - index}#2-2$2-2!2-2;2-2|{vowel}/C:{'+'.join(after)}/D:content_1"
            f"/E:content+{len(word)}@{number + 1}+{len(words) - number}&2+2#1+1/F:content_1/G:0_0"
            f"/H:{len(syllables)}={len(words)}^1=1|L-L%/I:0=0/J:{len(syllables)}+{len(words)}-1"
        )
        contexts += [
            f"{at + 1}_{len(syllable) - at}{shared}/K:{passed + at + 1}_{len(words[number]) - passed - at}"
            for at in range(len(syllable))
        ]
    names = ["x", "x", "pau", *(AMERICAN.spell(phone) for word in words for phone in word), "pau", "x", "x"]
    for index, context in enumerate(["x_x", *contexts, "x_x"]):
        yield "{}^{}-{}+{}={}@{}".format(*names[index : index + 5], context)
