"""How well AQFormer names its words: overall, by word and by severity, with its calibration and confusions."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from aphascope.engine.evaluation import figures
from aphascope.engine.evaluation.figures import Figures
from aphascope.engine.evaluation.tiers import calibration_error
from aphascope.engine.formats.atomic import write_atomically

# The paper's bands, each with its highest AQ.
BANDS = {
    "severe (AQ 0-25)": 25,
    "moderate-severe (26-50)": 50,
    "mild-moderate (51-75)": 75,
    "mild (76-100)": 100,
}
NONE = "none of these"
_NUMBERED = 30  # words; past this a cell is too small for its count


class _Answer(NamedTuple):
    truth: int
    named: int
    probability: float
    aq: float  # NaN where it is not given


class NamingScores:
    """The class after the last word is "none of these". An answer of no response counts as that too."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = tuple(words)
        self._answers: list[_Answer] = []

    def add(self, target: str, named: str | None, probability: float, aq: float | None) -> None:
        """A phrase that merely holds one of the words is neither that word nor another, and is left out."""
        words = self.words
        if target in words or not set(target.split()) & set(words):
            truth, answer = (words.index(word) if word in words else len(words) for word in (target, named))
            self._answers.append(_Answer(truth, answer, probability, np.nan if aq is None else aq))

    def figures(self) -> Figures:
        """But for `other_words_named`, over the recordings of the model's own words."""
        others = [answer.named != answer.truth for answer in self._answers if answer.truth == len(self.words)]
        own = self._own()
        return _summary(own) | {
            "ece": figures.resampled([(a.probability, a.named == a.truth) for a in own], calibration_error),
            "other_words_named": figures.rate(others),
        }

    def by_word(self) -> dict[str, Figures]:
        own, table = self._own(), {}
        for index in sorted({answer.truth for answer in own}):
            pairs = [(a.truth == index, a.named == index) for a in own if index in (a.truth, a.named)]
            table[self.words[index]] = {
                "precision": figures.rate([true for true, named in pairs if named]),
                "recall": figures.rate([named for true, named in pairs if true]),
                "f1": figures.ratio([(2 * (true and named), true + named) for true, named in pairs]),
            }
        return table

    def by_severity(self) -> dict[str, Figures]:
        edges = zip(BANDS, [-1, *BANDS.values()], BANDS.values(), strict=False)
        bands = {name: [a for a in self._own() if low < a.aq <= high] for name, low, high in edges}
        return {name: _summary(answers) for name, answers in bands.items() if answers}

    def confusions(self) -> np.ndarray:
        """Counts, with a row for each target and a column for each answer."""
        counts = np.zeros((len(self.words) + 1,) * 2, int)
        for answer in self._answers:
            counts[answer.truth, answer.named] += 1
        return counts

    def draw(self, path: Path) -> None:
        """The confusion matrix, in the format that the file's name says. Words that never came up are left out."""
        from matplotlib.figure import Figure

        counts = self.confusions()
        shown = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1))
        counts, names = counts[np.ix_(shown, shown)], [(*self.words, NONE)[index] for index in shown]
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        side = min(3.2 + 0.3 * len(names), 30)
        figure = Figure((side + 1, side), dpi=120, layout="constrained")
        axes = figure.subplots()
        figure.colorbar(
            axes.imshow(shares, cmap="Blues", vmin=0, vmax=1), label="Share of the target", shrink=0.8
        )
        axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel="AQFormer's answer", ylabel="Target")
        for row, column in np.argwhere(counts) if len(names) <= _NUMBERED else ():
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour, size=9)
        figure.savefig(picture := io.BytesIO(), format=path.suffix[1:].lower())
        write_atomically(path, picture.getvalue())

    def _own(self) -> list[_Answer]:
        return [answer for answer in self._answers if answer.truth < len(self.words)]


def _summary(answers: Sequence[_Answer]) -> Figures:
    pairs = [(answer.truth, answer.named) for answer in answers]
    return {"accuracy": figures.rate([truth == named for truth, named in pairs])} | {
        name: figures.resampled(pairs, lambda rows, index=index: _macro(rows)[index])  # type: ignore[misc]
        for index, name in enumerate(("precision", "recall", "f1"))
    }


def _macro(pairs: np.ndarray) -> np.ndarray:
    """Precision, recall and F1, each the mean over the words that were asked for. One never named has precision 0."""
    truth, named = pairs.astype(int).T
    size = int(pairs.max()) + 1
    hits, asked, given = (
        np.bincount(values, minlength=size) for values in (truth[truth == named], truth, named)
    )
    scores = np.stack(
        [hits / np.maximum(given, 1), hits / np.maximum(asked, 1), 2 * hits / np.maximum(asked + given, 1)]
    )
    return scores[:, asked > 0].mean(axis=1)
