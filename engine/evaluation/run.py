"""All the figures that a set of clips can give for a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec

import numpy as np

from aphascope.engine.document.item import Item
from aphascope.engine.document.settings import Settings
from aphascope.engine.evaluation import figures
from aphascope.engine.evaluation.clips import Clip
from aphascope.engine.evaluation.faithfulness import Faithfulness
from aphascope.engine.evaluation.localisation import Localisation
from aphascope.engine.evaluation.naming import NamingScores
from aphascope.engine.evaluation.tiers import Hearer, TierScores
from aphascope.engine.explain.subject import subject_for
from aphascope.engine.inference import Inference
from aphascope.engine.models.frames import RATE
from aphascope.engine.models.prediction import UNIMPAIRED_AQ
from aphascope.engine.naming.judge import judge
from aphascope.engine.phonology.features import FEATURES
from aphascope.engine.phonology.lexicon import Lexicon, target_words
from aphascope.engine.phonology.rates import Comparison
from aphascope.engine.problems import Problem
from aphascope.engine.results import Analysis, Request

Tables = dict[str, dict[str, figures.Figures]]  # by section, then by what was measured


@dataclass(frozen=True)
class Measures:
    tables: Tables
    naming: NamingScores
    distances: list[tuple[float, int]]  # for each transcript, the numerator and the denominator of FER

    @property
    def headline(self) -> figures.Figures:
        return self.tables["tiers"]["aphascope"] | self.tables["naming"]["aqformer"]

    def fer_change(self, before: "Measures") -> figures.Figure | None:
        """Clip by clip, which shows a change that two overlapping intervals would hide."""
        pairs = zip(before.distances, self.distances, strict=True)
        return figures.ratio([(new - old, size) for (old, size), (new, _) in pairs])


def has_baseline() -> bool:
    return find_spec("pocketsphinx") is not None


def evaluate(
    inference: Inference,
    clips: Sequence[Clip],
    settings: Settings,
    baseline: bool = True,
    maps: bool = False,
    done: Callable[[], object] = lambda: None,
    labelled_only: bool = False,
) -> Measures:
    """Through the same pipeline as any analysis, but past its cache.

    A clip with only a target counts as a correct word, unless `labelled_only` keeps it out of the tiers' figures.
    """
    scores = {"aphascope": TierScores()} | ({"pocketsphinx": TierScores()} if baseline else {})
    faithfulness, localisation, words = (
        Faithfulness(inference.model),
        Localisation(),
        inference.model.config.words,
    )
    naming, distances, unheard, alone = NamingScores(words), [], [], []
    for clip in clips:
        samples, entry = clip.samples(), clip.entry
        analyse = partial(_analyse, inference, samples, entry.aq, settings)
        try:
            analysis = analyse(entry.target, maps)
            if not labelled_only or clip.said is not None or entry.correct is not None:
                scores["aphascope"].add(clip, lambda target, analyse=analyse: analyse(target, False).item)  # type: ignore[misc]
            if clip.said is not None:
                heard = tuple(phone.label for phone in analyse(None, False).item.phones)
                rates = Comparison((clip.said,), heard).rates
                distances.append((rates.feature_distance, len(FEATURES) * rates.reference_length))
            if baseline:
                scores["pocketsphinx"].add(clip, _baseline(samples, settings))
        except Problem as problem:
            raise Problem(f"{entry.file}: {problem}") from None
        target = " ".join(target_words(entry.target))
        named, probability = analysis.prediction.ranked(entry.aq)[0] if analysis.prediction else (None, 1.0)
        naming.add("" if clip.said == () else target, named, probability, entry.aq)
        if target in words and clip.said != ():
            own = analysis.prediction or (
                inference.listen(samples)[0].prediction if np.ptp(samples) else None
            )
            unheard.append(analysis.prediction is None)
            alone.append(own is not None and own.ranked(entry.aq)[0][0] == target)
        if analysis.maps:
            localisation.add(clip, samples, analysis.item, analysis.maps)
            if target in words:
                aq = UNIMPAIRED_AQ if entry.aq is None else entry.aq
                faithfulness.add(subject_for(inference.listen(samples)[0], [target], aq, None, Lexicon()))
        done()
    tables: Tables = {
        "tiers": {name: own.figures() for name, own in scores.items()},
        "naming": {"aqformer": naming.figures()},
        "words": naming.by_word(),
        "severity": naming.by_severity(),
        "faithfulness": faithfulness.figures(),
        "localisation": localisation.figures(),
    }
    tables["tiers"]["aphascope"]["fer"] = figures.ratio(distances)
    if any(unheard):  # where the recogniser hears no response, an analysis doesn't show AQFormer's word
        tables["naming"]["aqformer"] |= {
            "no_response": figures.rate(unheard),
            "accuracy_alone": figures.rate(alone),
        }
    return Measures(tables, naming, distances)


def _analyse(
    inference: Inference,
    samples: np.ndarray,
    aq: float | None,
    settings: Settings,
    target: str | None,
    maps: bool,
) -> Analysis:
    *_, (analysis,) = inference.stages([(samples, Request(target, aq, settings=settings, maps=maps))])
    return analysis


def _baseline(samples: np.ndarray, settings: Settings) -> Hearer:
    """pocketsphinx gives no likelihoods, so every difference from an accepted pronunciation is marked."""
    from aphascope.engine.training.sphinx import recognise_phones

    phones = recognise_phones(samples)

    def hear(target: str | None) -> Item:
        return judge(target, phones, 0.0, len(samples) / RATE, Lexicon(), settings)

    return hear
