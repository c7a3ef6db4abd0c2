"""Synthesisers that say any string of phones, words or not, and tell when each was said."""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soxr
from huggingface_hub import hf_hub_download

from aphascope.engine.models.frames import RATE
from aphascope.engine.training.accents import AMERICAN, Accent, spelled
from aphascope.engine.training.synthesis import BREAK, Voice, aligned, run, syllables_of, timed, words_of
from aphascope.engine.training.utterance import Utterance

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
_PICO = Accent(
    spelled(
        r"AA A:,AE {,AH V,AH0 @,AO O:,AW a_U,AY a_I,EH E,ER 3`:,ER0 @`,EY e_I,IH I,IY i:,OW o_U,OY O_I,UH U,"
        r"UW u:,CH t_S,DH D,HH h,JH d_Z,NG N,R r\\,SH S,TH T,Y j,ZH Z"
    )
)
_HEAP = "500000"  # cells; Festival takes longer to clear its usual heap than to speak
_ESPEAK_VARIANTS = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "klatt", "klatt2", "Annie", "max")


def piper(name: str, locale: str = "en_US", quality: str = "medium") -> Voice:
    def say(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
        session, config = _piper_model(f"en/{locale}/{name}/{quality}/{locale}-{name}-{quality}.onnx")
        table = config["phoneme_id_map"]
        text = "^" + " ".join("".join(_spell(word, 0, "ˈˌ")) for word in words_of(phones))
        text += rng.choice(list("...,?!"))
        ids = [number for letter in text for number in table[letter] + table["_"]] + table["$"]
        scales = np.array([rng.uniform(0.4, 0.7), rng.uniform(0.95, 1.5), rng.uniform(0.3, 0.8)], np.float32)
        inputs = {"input": np.array([ids]), "input_lengths": np.array([len(ids)]), "scales": scales}
        samples = soxr.resample(session.run(None, inputs)[0].ravel(), config["audio"]["sample_rate"], RATE)
        return aligned(samples, phones, f"piper-{name}")

    return say


def espeak(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
    voice = f"en-us+{rng.choice(_ESPEAK_VARIANTS)}"
    options = ["-v", voice, "-s", str(rng.integers(110, 180)), "-p", str(rng.integers(30, 70))]
    text = "[[" + " ".join("|".join(_spell(word, 1, "',")) for word in words_of(phones)) + "]]"
    samples, _ = run(lambda wav: ["espeak-ng", *options, "-w", wav, text])
    return aligned(samples, phones, "espeak")


def pico(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
    def marked(syllable: Sequence[str]) -> str:
        stress = "".join({"1": r"\"", "2": "%"}.get(phone[-1], "") for phone in syllable)
        return stress + "".join(map(_PICO.spell, syllable))

    words = " ".join(f'<phoneme ph="{".".join(map(marked, syllables_of(w)))}"/>' for w in words_of(phones))
    text = f'<speed level="{rng.integers(70, 105)}">{words}.</speed>'
    samples, _ = run(lambda wav: ["pico2wave", "-w", wav, text])
    return aligned(samples, phones, "pico")


def flite(name: str) -> Voice:
    def say(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
        phones = [phone for phone in phones if phone != BREAK]
        text = " ".join(
            ["pau", *("ax" if p == "AH0" else p.lower().replace("2", "1") for p in phones), "pau"]
        )
        options = ["-voice", name, "--setf", f"duration_stretch={rng.uniform(1.0, 1.7):.2f}"]
        samples, printed = run(lambda wav: ["flite", *options, "-psdur", "-p", text, "-o", wav])
        return timed(samples, phones, [float(w.split(":")[1]) for w in printed.split()], f"flite-{name}")

    return say


def festival(name: str, accent: Accent = AMERICAN) -> Voice:
    def say(phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
        words = {f"zorb{'a' * number}": word for number, word in enumerate(words_of(phones))}
        if not all(map(accent.can_say, words.values())):
            return None
        entries = "".join(
            f'(lex.add.entry \'("{key}" nil ({_in_scheme(word, accent)})))' for key, word in words.items()
        )
        phones = [phone for phone in phones if phone != BREAK]
        script = (
            f"(begin (voice_{name}) (Parameter.set 'Duration_Stretch {rng.uniform(1.0, 1.3):.2f})"
            f"(set! postlex_rules_hooks nil) (set! postlex_vowel_reduce_cart_tree nil)"
            f"(Parameter.set 'Phrase_Method nil) {entries}"
            f'(set! u (utt.synth (Utterance Text "{" ".join(words)}"))) (utt.save.wave u "WAV" \'riff)'
            '(mapcar (lambda (s) (format t "%f " (item.feat s "end"))) (utt.relation.items u \'Segment)))'
        )
        samples, printed = run(lambda wav: ["festival", "--heap", _HEAP, "-b", script.replace("WAV", wav)])
        return timed(samples, phones, [float(end) for end in printed.split()], f"festival-{name}")

    return say


def _in_scheme(phones: Sequence[str], accent: Accent) -> str:
    """A word in Festival's notation."""
    syllables = []
    for syllable in syllables_of(phones):
        names = " ".join(map(accent.spell, syllable))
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
