"""From subjects to maps on the recording's own time axis."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from aphascope.engine.explain import bands
from aphascope.engine.explain.maps import Maps, relevance, scaled
from aphascope.engine.explain.methods import Kernels, Method
from aphascope.engine.explain.passes import Passes
from aphascope.engine.explain.subject import Subject


def draw_maps(
    passes: Passes, method: Method, subjects: Sequence[Subject], words: Sequence[str]
) -> Iterator[list[Maps]]:
    """The maps of all the subjects, again each time that the method refines them."""
    for kernels in method(passes, subjects):
        yield [_maps(*own) for own in zip(subjects, words, kernels, strict=True)]


def with_bands(passes: Passes, subject: Subject, maps: Maps) -> Maps:
    cells = bands.band_relevance(subject.listening.wave, bands.score_of(passes.model, subject), passes.check)
    return replace(maps, bands=scaled(_spread(cells, subject)), band_edges=bands.EDGES)


def _maps(subject: Subject, word: str, kernels: Kernels) -> Maps:
    """Where a long silence was cut out, nothing counted for the word. For the impairment stream, the silence that
    was kept beside it stands in, so that a long pause is marked throughout."""
    kept, evidence = subject.listening.kept, subject.listening.evidence
    nearest = np.minimum(np.searchsorted(kept, np.arange(len(evidence.frames) // 2)), len(kept) - 1)
    prediction = scaled(_spread(relevance(kernels.prediction), subject))
    return Maps(evidence.start, word, subject.source, prediction, kernels.impairment[nearest])


def _spread(values: np.ndarray, subject: Subject) -> np.ndarray:
    whole = np.zeros((len(subject.listening.evidence.frames) // 2, *values.shape[1:]), np.float32)
    kept = subject.listening.kept
    inside = (kept >= 0) & (kept < len(whole))
    whole[kept[inside]] = values[inside]
    return whole
