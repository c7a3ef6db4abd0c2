"""Scripted naming responses: the lower the AQ, the more wrong phones, false starts and breaks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from aphascope.engine.document.item import Error
from aphascope.engine.phonology.alignment import align, distance
from aphascope.engine.phonology.inventory import PHONEMES, VOWELS, without_stress
from aphascope.engine.training.synthesis import Voice, vowel_places
from aphascope.engine.training.utterance import Utterance, join, silence

Phones = tuple[str, ...]  # with stress digits

_CONSONANTS = tuple(sorted(set(PHONEMES) - set(VOWELS) - {"DX"}))
_FILLERS = (("AH1", "M"), ("AH1",), ("AH1", "M"), ("OW1",), ("ER1",))
_CARRIERS = (("IH1", "T", "S", "AH0"), ("DH", "AE1", "T", "S", "AH0"), ("AH0",), ("DH", "AH0"))


@dataclass(frozen=True)
class Script:
    """A response in the order it is said. Silences are in seconds."""

    expected: Phones
    said: Phones
    filler: Phones = ()
    carrier: Phones = ()
    false_start: Phones = ()
    hesitation: float = 0.4  # after the filler and after the false start
    broken_at: int = 0  # index in `said` that a silence comes before; 0 for none
    gap: float = 0.0


def draw_script(expected: Phones, aq: float, rng: np.random.Generator) -> Script:
    """At most a third of the phones go wrong, so that the word aimed at can still be told."""
    severity = 1 - aq / 100
    said = expected
    for _ in range(min(rng.binomial(len(expected), 0.4 * severity), len(expected) // 3)):
        said = mutate(said, rng)
    script = Script(expected, said, hesitation=rng.uniform(0.3, 0.5 + severity))
    nuclei = vowel_places(said)
    if rng.random() < 0.05 + 0.25 * severity:
        script = replace(script, filler=_FILLERS[rng.integers(len(_FILLERS))])
    if rng.random() < 0.12:
        script = replace(script, carrier=_CARRIERS[rng.integers(len(_CARRIERS))])
    if rng.random() < 0.3 * severity:
        script = replace(script, false_start=said[: nuclei[0] + 1])
    if len(nuclei) > 1 and rng.random() < 0.4 * severity:
        before, after = list(pairwise(nuclei))[rng.integers(len(nuclei) - 1)]
        cut = max(before + 1, (before + after + 1) // 2)
        script = replace(script, broken_at=cut, gap=rng.uniform(0.35, 0.6 + severity))
    return script


def mutate(phones: Phones, rng: np.random.Generator) -> Phones:
    """One substitution, deletion or insertion, a near sound being likelier than a far one."""
    while True:
        index, kind = int(rng.integers(len(phones))), rng.random()
        phone, before, after = phones[index], phones[:index], phones[index + 1 :]
        if kind < 0.68:
            others, weights = _confusions(phone.rstrip("012"))
            stress = phone[-1].replace("0", "2") if phone[-1].isdigit() else ""
            changed = (*before, str(rng.choice(others, p=weights)) + stress, *after)
        elif kind < 0.86:
            changed = before + after
        else:
            extra = str(rng.choice(["AH0", "S", "T", "D", "N", "L", "R", "K", "M", "P"]))
            changed = (
                (*before, extra, phone, *after) if rng.random() < 0.5 else (*before, phone, extra, *after)
            )
        if _sayable(changed) or (not _sayable(phones) and any(p[-1].isdigit() for p in changed)):
            return changed


def perform(script: Script, voice: Voice, rng: np.random.Generator) -> tuple[Utterance, list[Error]] | None:
    """The script in this voice, with the errors and pauses that it really holds."""
    lead = [phones for phones in (script.filler, script.false_start) if phones]
    cut = script.broken_at or len(script.said)
    halves = [script.carrier + script.said[:cut], script.said[cut:]]
    spoken = [voice(phones, rng) for phones in lead + halves if phones]
    parts = [part for part in spoken if part]
    if len(parts) < len(spoken):
        return None
    waits = [script.hesitation] * len(lead) + [script.gap, 0.0]
    whole = join([piece for part, wait in zip(parts, waits, strict=False) for piece in (part, silence(wait))])
    timed = whole.phones[-len(script.said) :]
    errors, at = [], timed[0].start
    for step in align(without_stress(script.expected), without_stress(script.said)):
        start, at = (at, at) if step.kind == "del" else timed[step.heard_index][:2]
        if step.kind != "same":
            errors.append(Error(step.kind, start, at, step.expected, step.said))
    if script.false_start:
        resumed = len(script.filler) + len(script.false_start)
        errors.append(Error("pause", whole.phones[resumed - 1].end, whole.phones[resumed].start))
    if script.broken_at:
        errors.append(Error("gap", timed[cut - 1].end, timed[cut].start))
    return whole, errors


@cache
def _confusions(phone: str) -> tuple[list[str], np.ndarray]:
    others = [other for other in (sorted(VOWELS) if phone in VOWELS else _CONSONANTS) if other != phone]
    weights = np.array([1 / (1 + distance((phone,), (other,))) for other in others])
    return others, weights / weights.sum()


def _sayable(phones: Sequence[str]) -> bool:
    """Whether an English speaker could say this, roughly: a vowel, no doubled sound, no impossible cluster."""
    shape = "".join("V" if phone[-1].isdigit() else "C" for phone in phones)
    if "V" not in shape or "CCCC" in shape or phones[0] == "NG":
        return False
    for (first, second), following in zip(
        pairwise([*without_stress(phones), ""]), shape[1:] + "C", strict=True
    ):
        if first == second or (first in ("HH", "W", "Y") and following == "C"):
            return False
    onset, coda = phones[: shape.index("V")], phones[shape.rindex("V") + 1 :]
    liquids = ("L", "R", "W", "Y")
    return all(
        (a == "S" and b in ("P", "T", "K", "M", "N", "F")) or (b in liquids and a not in (*liquids, "M", "N"))
        for a, b in pairwise(onset)
    ) and all(
        b not in (*liquids, "M", "N", "NG") and (a in ("L", "R", "M", "N", "NG", "S") or b in ("S", "T"))
        for a, b in pairwise(coda)
    )
