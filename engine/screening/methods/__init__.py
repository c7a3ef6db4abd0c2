"""The ways to judge the words of a passage. Importing this does not import torch."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from aphascope.engine.screening.words import Word
from aphascope.resources import FOLDER

if TYPE_CHECKING:
    from aphascope.engine.screening.passages import Passage
    from aphascope.engine.screening.reading import Stretch

Judge = Callable[["Passage", Sequence["Stretch"]], list[Word]]

SHIPPED = FOLDER / "screening"
DEFAULT, PAPER = "lexicon", "audio-word2vec"
# Each is a module here with `load(folder) -> Judge`.
METHODS = {
    DEFAULT: "By dictionary",
    "backbone": "By backbone clusters",
    PAPER: "By Audio-Word2Vec",
}
CLUSTERED = (PAPER, "backbone")


def load_judge(method: str, folder: Path = SHIPPED) -> Judge:
    return import_module(f"{__name__}.{method.replace('-', '_')}").load(folder)


def weights_path(method: str, folder: Path) -> Path:
    return folder / f"{method}.safetensors"
