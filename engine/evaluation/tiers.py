"""How right the error tiers are: false alarms, catches, phoneme errors, overlap and boundaries."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aphascope.engine.document.item import PHONE_ERRORS, Item
from aphascope.engine.evaluation import figures
from aphascope.engine.evaluation.clips import Clip, marked_frames
from aphascope.engine.explain.filter import HOP
from aphascope.engine.naming.attempts import find_attempt
from aphascope.engine.phonology.alignment import align, phoneme_edits
from aphascope.engine.phonology.lexicon import Lexicon, target_words
from aphascope.engine.training.corpus import WELL_SAID, phone_scores
from aphascope.engine.training.near_misses import near_miss

Hearer = Callable[[str | None], Item]  # one clip's item for a target, or for none
_BADLY_SAID = 0.5  # experts' score under which a phone makes its word wrong
_ADULT = 18


class TierScores:
    """Collects one recogniser's results, clip by clip. Each figure uses the clips that can tell it."""

    def __init__(self) -> None:
        self._lexicon = Lexicon()
        self._rows: dict[str, list[Any]] = defaultdict(list)

    def add(self, clip: Clip, hear: Hearer) -> None:
        entry, rows = clip.entry, self._rows
        words, item = target_words(entry.target), hear(entry.target)
        marked = [_is_marked(item, number) for number in range(len(words))]
        correct = self._known_correct(clip, words)
        if scores := phone_scores(entry):
            if float(entry.extra.get("age") or _ADULT) >= _ADULT and len(scores) == len(words):
                rows["words"].append(_word_counts(scores, marked))
        elif correct:
            rows["false_alarms"].append(any(marked))
            rows["word_false_alarms"].append((sum(marked), len(marked)))
            rows["probabilities"].append((item.p_correct, True))
            if swapped := self._near_target(clip, words):
                other = hear(swapped[1])
                rows["catches"].append(_is_marked(other, swapped[0]))
                rows["probabilities"].append((other.p_correct, False))
                rows["confidences"] += [
                    (e.confidence, True)
                    for e in other.errors
                    if e.word == swapped[0] and e.kind in PHONE_ERRORS
                ][:1]
            rows["confidences"] += [(e.confidence, False) for e in item.errors if e.kind in PHONE_ERRORS][:1]
        elif correct is not None:
            rows["real_catches"].append(any(marked))
        if clip.said is not None or (correct and not scores):
            rows["per"].append(self._edits(clip, words, hear(None)))
            rows["per_with_target"].append(self._edits(clip, words, item))
        if clip.errors:
            frames = round(item.end / HOP)
            true, found = marked_frames(clip.errors, frames), marked_frames(item.errors, frames)
            rows["frame_iou"].append((true & found).sum() / max((true | found).sum(), 1))
        if clip.boundaries:
            steps = align([p.label for p in clip.boundaries], [p.label for p in item.phones])
            pairs = [
                (clip.boundaries[s.reference_index], item.phones[s.heard_index])
                for s in steps
                if s.expected and s.said
            ]
            rows["boundaries"].append((sum(abs(a.start - b.start) for a, b in pairs), len(pairs)))

    def figures(self) -> figures.Figures:
        rows = self._rows
        phrases = any(count > 1 for _, count in rows["word_false_alarms"])
        return {
            "false_alarms": figures.rate(rows["false_alarms"]),
            "word_false_alarms": figures.ratio(rows["word_false_alarms"]) if phrases else None,
            "catches": figures.rate(rows["catches"]),
            "real_catches": figures.rate(rows["real_catches"]),
            "per": figures.ratio(rows["per"]),
            "per_with_target": figures.ratio(rows["per_with_target"]),
            "word_f1": figures.ratio(
                [(2 * hit, 2 * hit + alarm + miss) for hit, alarm, miss in rows["words"]]
            ),
            "word_precision": figures.ratio([(hit, hit + alarm) for hit, alarm, _ in rows["words"]]),
            "word_recall": figures.ratio([(hit, hit + miss) for hit, _, miss in rows["words"]]),
            "frame_iou": figures.mean(rows["frame_iou"]),
            "boundary_error": figures.ratio(rows["boundaries"]),
            "p_correct_ece": figures.resampled(rows["probabilities"], calibration_error),
            "confidence_ece": figures.resampled(rows["confidences"], calibration_error),
        }

    def _known_correct(self, clip: Clip, words: Sequence[str]) -> bool | None:
        """A manifest that says nothing else lists correct words."""
        if clip.errors is not None:
            return not any(error.kind in PHONE_ERRORS for error in clip.errors)
        if clip.entry.correct is not None:
            return clip.entry.correct
        if clip.said is not None:
            return self._lexicon.accepts(words[0], clip.said) if len(words) == 1 else None
        return None if clip.boundaries else True

    def _near_target(self, clip: Clip, words: Sequence[str]) -> tuple[int, str] | None:
        """The target with one word changed by a phoneme, and that word's index."""
        rng = np.random.default_rng(clip.entry.line)
        rhymes = clip.entry.extra.get("rhymes", "").split()
        number = len(words) - 1 if rhymes else int(rng.integers(len(words)))
        other = str(rng.choice(rhymes)) if rhymes else near_miss(words[number], self._lexicon, rng)
        return (number, " ".join([*words[:number], other, *words[number + 1 :]])) if other else None

    def _edits(self, clip: Clip, words: Sequence[str], item: Item) -> tuple[int, int]:
        """Against the transcript, or else the nearest accepted pronunciation. A flap matches T and D."""
        reference = clip.said
        if reference is None:
            found = [
                word.expected
                for word in find_attempt(words, item.phones, self._lexicon)
                if word.kind == "target"
            ]
            reference = tuple(
                p for form in found or [self._lexicon.accepted(w)[0] for w in words] for p in form
            )
        heard = [phone.label for phone in item.phones]
        for step in align(reference, heard):
            if step.expected and {step.expected, step.said} in ({"DX", "T"}, {"DX", "D"}):
                heard[step.heard_index] = step.expected
        return phoneme_edits(reference, heard), len(reference)


def _is_marked(item: Item, word: int) -> bool:
    """Hearing no response at all marks every word."""
    return item.attempt is None or any(e.kind in PHONE_ERRORS and e.word == word for e in item.errors)


def _word_counts(scores: Sequence[Sequence[float]], marked: Sequence[bool]) -> tuple[int, int, int]:
    """Hits, false alarms and misses. Words that the experts put between wrong and right don't count."""
    worst, flagged = np.array([min(word) for word in scores]), np.array(marked)
    wrong, right = worst < _BADLY_SAID, worst >= WELL_SAID
    return (wrong & flagged).sum(), (right & flagged).sum(), (wrong & ~flagged).sum()


def calibration_error(rows: np.ndarray) -> float:
    """The mean distance between probability and frequency, over ten bins."""
    bins = np.minimum(rows[:, 0] * 10, 9).astype(int)
    return np.abs(np.bincount(bins, rows[:, 0] - rows[:, 1])).sum() / len(rows)
