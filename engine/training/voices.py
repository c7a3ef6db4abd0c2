"""Synthesisers that say any string of phones, words or not, and tell when each was said."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import soxr
from huggingface_hub import hf_hub_download

from aphascope.engine.document.tiers import Interval
from aphascope.engine.formats.audio import open_audio
from aphascope.engine.models.frames import RATE
from aphascope.engine.phonology.inventory import without_stress
from aphascope.engine.problems import Problem
from aphascope.engine.training.sphinx import align_words
from aphascope.engine.training.utterance import Utterance

# Takes ARPAbet with stress digits. Gives None where the phones can't be found in the sound that came out.
Voice = Callable[[Sequence[str], np.random.Generator], Utterance | None]
BREAK = " "  # among the phones, parts two words of a sentence

# Each phone as espeak-ng writes it: in the IPA that Piper's voices learned, and in its own ASCII.
_SPELLINGS = {
    entry.split()[0]: entry.split()[1:]
    for entry in (  # noqa: SIM905
        "AA ɑː A:,AE æ a,AH ʌ V,AH0 ə @,AO ɔː O:,AW aʊ aU,AY aɪ aI,EH ɛ E,ER ɜː 3:,ER0 ɚ 3,EY eɪ eI,IH ɪ I,"
        "IY iː i:,IY0 i i,OW oʊ oU,OY ɔɪ OI,UH ʊ U,UW uː u:,B b b,CH tʃ tS,D d d,DH ð D,F f f,G ɡ g,HH h h,"
        "JH dʒ dZ,K k k,L l l,M m m,N n n,NG ŋ N,P p p,R ɹ r,S s s,SH ʃ S,T t t,TH θ T,V v v,W w w,Y j j,"
        "Z z z,ZH ʒ Z"
    ).split(",")
}
# X-SAMPA as Pico reads it, where that is not the phone in lower case.
_PICO = dict(
    entry.split()
    for entry in (  # noqa: SIM905
        r"AA A:,AE {,AH V,AH0 @,AO O:,AW a_U,AY a_I,EH E,ER 3`:,ER0 @`,EY e_I,IH I,IY i:,OW o_U,OY O_I,UH U,"
        r"UW u:,CH t_S,DH D,HH h,JH d_Z,NG N,R r\\,SH S,TH T,Y j,ZH Z"
    ).split(",")
)
_ESPEAK_VARIANTS = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "klatt", "klatt2", "Annie", "max")


def piper(name: str, locale: str = "en_US", quality: str = "medium") -> Voice:
    def say(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
        session, config = _piper_model(f"en/{locale}/{name}/{quality}/{locale}-{name}-{quality}.onnx")
        table = config["phoneme_id_map"]
        text = "^" + " ".join("".join(_spell(word, 0, "ˈˌ")) for word in _words(phones))
        text += rng.choice(list("...,?!"))
        ids = [number for letter in text for number in table[letter] + table["_"]] + table["$"]
        scales = np.array([rng.uniform(0.4, 0.7), rng.uniform(0.95, 1.5), rng.uniform(0.3, 0.8)], np.float32)
        inputs = {"input": np.array([ids]), "input_lengths": np.array([len(ids)]), "scales": scales}
        samples = soxr.resample(session.run(None, inputs)[0].ravel(), config["audio"]["sample_rate"], RATE)
        return _aligned(samples, phones, f"piper-{name}")

    return say


def espeak(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
    voice = f"en-us+{rng.choice(_ESPEAK_VARIANTS)}"
    options = ["-v", voice, "-s", str(rng.integers(110, 180)), "-p", str(rng.integers(30, 70))]
    text = "[[" + " ".join("|".join(_spell(word, 1, "',")) for word in _words(phones)) + "]]"
    samples, _ = _run(lambda wav: ["espeak-ng", *options, "-w", wav, text])
    return _aligned(samples, phones, "espeak")


def pico(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
    def spelled(syllable: Sequence[str]) -> str:
        stress = "".join({"1": r"\"", "2": "%"}.get(phone[-1], "") for phone in syllable)
        return stress + "".join(_PICO.get(p, _PICO.get(p.rstrip("012"), p.lower())) for p in syllable)

    words = " ".join(f'<phoneme ph="{".".join(map(spelled, _syllables(w)))}"/>' for w in _words(phones))
    text = f'<speed level="{rng.integers(70, 105)}">{words}.</speed>'
    samples, _ = _run(lambda wav: ["pico2wave", "-w", wav, text])
    return _aligned(samples, phones, "pico")


def flite(name: str) -> Voice:
    def say(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
        phones = [phone for phone in phones if phone != BREAK]
        text = " ".join(
            ["pau", *("ax" if p == "AH0" else p.lower().replace("2", "1") for p in phones), "pau"]
        )
        options = ["-voice", name, "--setf", f"duration_stretch={rng.uniform(1.0, 1.7):.2f}"]
        samples, printed = _run(lambda wav: ["flite", *options, "-psdur", "-p", text, "-o", wav])
        return _timed(samples, phones, [float(w.split(":")[1]) for w in printed.split()], f"flite-{name}")

    return say


def festival(name: str) -> Voice:
    def say(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
        words = {f"zorb{'a' * number}": word for number, word in enumerate(_words(phones))}
        entries = "".join(
            f'(lex.add.entry \'("{key}" nil ({_in_scheme(word)})))' for key, word in words.items()
        )
        phones = [phone for phone in phones if phone != BREAK]
        script = (
            f"(begin (voice_{name}) (Parameter.set 'Duration_Stretch {rng.uniform(1.0, 1.3):.2f})"
            f"(set! postlex_rules_hooks nil) (set! postlex_vowel_reduce_cart_tree nil)"
            f"(Parameter.set 'Phrase_Method nil) {entries}"
            f'(set! u (utt.synth (Utterance Text "{" ".join(words)}"))) (utt.save.wave u "WAV" \'riff)'
            '(mapcar (lambda (s) (format t "%f " (item.feat s "end"))) (utt.relation.items u \'Segment)))'
        )
        samples, printed = _run(lambda wav: ["festival", "-b", script.replace("WAV", wav)])
        return _timed(samples, phones, [float(end) for end in printed.split()], f"festival-{name}")

    return say


def _words(phones: Sequence[str]) -> list[list[str]]:
    return [list(word) for parted, word in groupby(phones, BREAK.__eq__) if not parted]


def _syllables(phones: Sequence[str]) -> list[Sequence[str]]:
    """Each vowel closes a syllable, and the last one keeps the consonants after it."""
    ends = [index + 1 for index, phone in enumerate(phones) if phone[-1].isdigit()][:-1]
    return [phones[first:last] for first, last in pairwise([0, *ends, len(phones)])]


def _in_scheme(phones: Sequence[str]) -> str:
    """A word in Festival's notation."""
    syllables = []
    for syllable in _syllables(phones):
        names = " ".join("ax" if p == "AH0" else p.rstrip("012").lower() for p in syllable)
        syllables.append(f"(({names}) {int(any(p[-1] in '12' for p in syllable))})")
    return " ".join(syllables)


def _spell(phones: Sequence[str], column: int, stress_marks: str) -> list[str]:
    marks = dict(zip("12", stress_marks, strict=True))
    return [marks.get(p[-1], "") + _SPELLINGS.get(p, _SPELLINGS[p.rstrip("012")])[column] for p in phones]


@cache
def _piper_model(stem: str) -> tuple[Any, dict[str, Any]]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime loads
    import onnxruntime

    model, config = (hf_hub_download("rhasspy/piper-voices", file) for file in (stem, f"{stem}.json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options), json.loads(Path(config).read_bytes())


def _run(command: Callable[[str], list[str]]) -> tuple[np.ndarray, str]:
    """Run a synthesiser that writes a WAV file, and return its sound and what it printed."""
    with tempfile.TemporaryDirectory() as folder:
        wav = Path(folder, "said.wav")
        arguments = command(wav.as_posix())
        try:
            printed = subprocess.run(arguments, check=True, capture_output=True, text=True).stdout
        except FileNotFoundError:
            raise Problem(f"{arguments[0]}: this synthesiser is not installed") from None
        return open_audio(wav).read(rate=RATE), printed


def _timed(samples: np.ndarray, phones: Sequence[str], ends: list[float], speaker: str) -> Utterance | None:
    """`ends` has the end of a leading pause, of each phone and of a last pause."""
    if len(ends) != len(phones) + 2:
        return None
    return _trimmed(samples, tuple(map(Interval, ends, ends[1:], without_stress(phones))), speaker)


def _aligned(samples: np.ndarray, phones: Sequence[str], speaker: str) -> Utterance | None:
    words = align_words(samples, [[without_stress(word)] for word in _words(phones)])
    return _trimmed(samples, sum(words, ()), speaker) if words else None


def _trimmed(samples: np.ndarray, phones: tuple[Interval, ...], speaker: str) -> Utterance | None:
    """Some neural voices babble on after a short word. That shows as sound outside the phones, or a drawn-out one."""
    spoken = samples[round(phones[0].start * RATE) : round(phones[-1].end * RATE)]
    if np.sum(spoken**2) <= 0.985 * np.sum(samples**2) or max(end - start for start, end, _ in phones) > 0.6:
        return None
    whole = Utterance(np.pad(samples * 0.05 / spoken.std(), (0, RATE // 4)), phones, speaker)
    said = whole.cut(phones[0].start - 0.03, phones[-1].end + 0.04)
    return said if len(said.phones) == len(phones) else None
