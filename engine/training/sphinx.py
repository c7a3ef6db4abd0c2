"""pocketsphinx: it times the phones of training speech, and is the baseline of `aphascope evaluate`."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from pocketsphinx import Decoder, get_model_path

from aphascope.engine.document.tiers import Interval
from aphascope.engine.models.frames import RATE

_FRAME = 0.01
_LAG = 0.008  # a frame's 25.6 ms window is centred this far after the middle of its 10 ms step
_MARGIN = 0.1  # the decoder wants silence at both ends

Pronunciations = Sequence[Sequence[str]]


def align_words(samples: np.ndarray, words: Sequence[Pronunciations]) -> list[tuple[Interval, ...]] | None:
    """For each word, the timed phones of the pronunciation that fits best. None if none fits the sound."""
    decoder = _aligner()
    names = ["|".join("_".join(phones) for phones in word) for word in words]
    for name, word in zip(names, words, strict=True):
        if decoder.lookup_word(name) is None:
            for index, phones in enumerate(word):
                decoder.add_word(f"{name}({index + 1})" if index else name, " ".join(phones), False)
    try:
        decoder.set_align_text(" ".join(names))
        _decode(decoder, samples)
        decoder.set_alignment()
        _decode(decoder, samples)
    except RuntimeError:
        return None
    timed = [
        tuple(_interval(phone.start, phone.start + phone.duration, phone.name) for phone in word)
        for word in decoder.get_alignment()
        if word.name[0] not in "<[("
    ]
    return timed if len(timed) == len(words) else None


def recognise_phones(samples: np.ndarray) -> tuple[Interval, ...]:
    """The phones that pocketsphinx hears, with the settings of its own documentation."""
    decoder = _recogniser()
    _decode(decoder, samples)
    heard = [seg for seg in decoder.seg() or () if seg.word != "SIL" and seg.word.isalpha()]
    return tuple(_interval(seg.start_frame, seg.end_frame + 1, seg.word) for seg in heard)


@cache
def _aligner() -> Decoder:
    return Decoder(lm=None, dict=None, bestpath=False, beam=1e-80, pbeam=1e-80, wbeam=1e-60, loglevel="FATAL")


@cache
def _recogniser() -> Decoder:
    phone_model = get_model_path("en-us/en-us-phone.lm.bin")
    return Decoder(lm=None, allphone=phone_model, lw=2.0, beam=1e-20, pbeam=1e-20, loglevel="FATAL")


def _decode(decoder: Decoder, samples: np.ndarray) -> None:
    padded = np.pad(samples / max(np.abs(samples).max(), 1e-6), round(_MARGIN * RATE))
    dithered = padded * 20000 + np.random.default_rng(0).normal(0, 8, len(padded))
    decoder.start_utt()
    decoder.process_raw(dithered.astype(np.int16).tobytes(), full_utt=True)
    decoder.end_utt()


def _interval(first: int, last: int, label: str) -> Interval:
    start, end = (max(frame * _FRAME + _LAG - _MARGIN, 0.0) for frame in (first, last))
    return Interval(start, end, label)
