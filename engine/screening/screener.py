"""The one pipeline from a recording to its screened words. Importing this does not import torch."""

from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from aphascope.engine.analysis import Analyzer
from aphascope.engine.formats.audio import Audio
from aphascope.engine.models.config import STARTER, ModelConfig
from aphascope.engine.phonology.lexicon import Lexicon
from aphascope.engine.problems import Problem, Progress
from aphascope.engine.screening.methods import DEFAULT, METHODS, SHIPPED, Judge, load_judge
from aphascope.engine.screening.public import PUBLIC
from aphascope.engine.screening.words import Word

if TYPE_CHECKING:
    from aphascope.engine.models.model import Model
    from aphascope.engine.screening.ear import Ear
    from aphascope.engine.screening.encoders import Encoders
    from aphascope.engine.screening.passages import Passage
    from aphascope.engine.screening.reading import Stretch

NOTICE = (
    "Screening has been tested on no aphasic speech. It can't see a wrong word that is a real word, "
    "so unflagged doesn't mean correct."
)


class Screener:
    """`clusters` is a folder from `aphascope train --task screen`. Call it from one thread at a time."""

    def __init__(
        self, analyzer: Analyzer | None = None, method: str = DEFAULT, clusters: Path = SHIPPED
    ) -> None:
        if method not in METHODS:
            raise Problem(f'"{method}" is no screening method: choose from {", ".join(METHODS)}')
        self.analyzer, self.method, self._clusters = analyzer or Analyzer(), method, clusters
        self._loaded: tuple[Encoders, Ear, Model | None] | None = None

    @cached_property
    def judge(self) -> Judge:
        return load_judge(self.method, self._clusters)

    def load(self, progress: Progress | None = None) -> Judge:
        self._listeners(progress)
        return self.judge

    def screen(self, audio: Audio, progress: Progress | None = None) -> list[Word]:
        """`progress` may raise Cancelled."""
        judge = self.load(progress)
        return [word for heard in self.readings(audio, progress) for word in judge(*heard)]

    def readings(
        self, audio: Audio, progress: Progress | None = None
    ) -> Iterator[tuple["Passage", list["Stretch"]]]:
        """The passages in which somebody speaks, each cut into words. Every method judges these same words."""
        encoders, ear, own = self._listeners(progress)
        from aphascope.engine.models.abreast import abreast
        from aphascope.engine.screening.passages import passages
        from aphascope.engine.screening.vocabulary import vocabulary

        lexicon = Lexicon()
        known = vocabulary(
            tuple((word, one) for word in lexicon.user_words() for one in lexicon.pronunciations(word))
        )

        def read(passage: "Passage") -> tuple["Passage", list["Stretch"]]:
            end = min(passage.end, audio.duration)
            return passage, ear.read(ear.hear(passage, own), end, known) if passage.samples.any() else []

        if progress:
            progress("Screening", 0)
        with closing(abreast(read, passages(encoders, audio), encoders.device)) as readings:
            for passage, stretches in readings:
                if progress:
                    progress("Screening", min(passage.end / audio.duration, 1))
                if stretches:
                    yield passage, stretches

    def _listeners(self, progress: Progress | None) -> tuple["Encoders", "Ear", "Model | None"]:
        """The last is the analyzer's model, if a lab has trained its recogniser."""
        if self._loaded is None:
            for public in PUBLIC:
                public.fetch(progress)
            if progress:
                progress("Loading the model", None)
            from aphascope.engine.screening.ear import has_own_recogniser, shipped

            starter = self.analyzer.config == ModelConfig.read(STARTER)
            model = None if starter else self.analyzer.load(progress).model
            self._loaded = *shipped(), model if model and has_own_recogniser(model) else None
        return self._loaded
