"""Attribution methods. Each is a module here with an `explain` function, and a line in `METHODS`."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from aphascope.engine.problems import Problem

if TYPE_CHECKING:
    from aphascope.engine.explain.passes import Passes
    from aphascope.engine.explain.subject import Subject

METHODS = {
    "acam": "A-CAM",
    "gradcam": "Grad-CAM",
    "guided": "Guided Grad-CAM",
    "integrated": "Integrated Grad-CAM",
}


class Kernels(NamedTuple):
    """Both streams of one subject, in the form that `maps.relevance` takes."""

    prediction: np.ndarray
    impairment: np.ndarray


# Yields kernels for all the subjects, one or more times: each time more refined, the last time final.
Method = Callable[["Passes", Sequence["Subject"]], Iterator[list[Kernels]]]


def load_method(name: str) -> Method:
    """Importing a method imports torch."""
    if name not in METHODS:
        raise Problem(f'"{name}" is no attribution method; choose from {", ".join(METHODS)}')
    return importlib.import_module(f"{__name__}.{name}").explain
