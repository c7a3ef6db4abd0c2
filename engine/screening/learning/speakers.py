"""Who speaks the screening recogniser's lessons, and for how long.

The head gets far more phones wrong in a new voice than in one that it knows, so it needs many voices of
many makes. The scales must learn how far to trust it with a stranger, so half of their speech is in voices new to it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from aphascope.engine.phonology.lexicon import Lexicon, target_words
from aphascope.engine.screening.learning import material
from aphascope.engine.screening.learning.material import Lesson
from aphascope.engine.screening.learning.scripted import SETS, sentences_of
from aphascope.engine.training import sources
from aphascope.engine.training.accents import BRITISH
from aphascope.engine.training.corpus import Sentence
from aphascope.engine.training.hts import hts
from aphascope.engine.training.mbrola import AMERICANS, GERMANS
from aphascope.engine.training.prosody import intoned
from aphascope.engine.training.sources import CORPORA, VOICES
from aphascope.engine.training.splicing import SplicedVoice
from aphascope.engine.training.synthesis import Voice
from aphascope.engine.training.voices import festival, pico

_GERMANS = {voice.name: voice for voice in GERMANS}
# For the head, and then for the scales, whose real speakers the head never hears.
MINUTES = {
    "read": (240, 14),
    "learners": (60, 5),
    "spliced": (135, 15),
    "intoned": (110, 10),
    "flite": (160, 26),
    "piper": (110, 8),
    "pico": (100, 8),
    "espeak": (45, 5),
    "hts": (35, 0),
    "mbrola": (105, 0),
    "british": (35, 0),
    **dict.fromkeys(_GERMANS, (14, 0)),
    "strangers": (0, 73),
}
# A voice that is listed several times is drawn that much more often.
_VOICES: dict[str, Sequence[Voice]] = {
    **VOICES,
    **{name: [voice] for name, voice in _GERMANS.items()},
    "pico": [pico],
    "hts": [hts("bdl"), hts("bdl"), hts("alan")],
    "mbrola": [*AMERICANS * 3, festival("us1_mbrola"), festival("us2_mbrola")],
    "british": [festival("rab_diphone", BRITISH)],
    "strangers": [*list(SETS["validation"].voices) * 6, *VOICES["validation"]],
}
_FROM_READERS: dict[str, Callable[[Sequence[Sentence]], Voice]] = {
    "spliced": SplicedVoice,
    "intoned": intoned,
}


def lessons_of(speech: Path, work: Path, source: str, for_scales: bool) -> list[Lesson]:
    lexicon, seed = Lexicon(), 2 * list(MINUTES).index(source) + for_scales
    if not (seconds := 60 * MINUTES[source][for_scales]):
        return []
    if source in CORPORA:
        rng, sentences = (
            np.random.default_rng(seed),
            chain(*sources.aligned(speech, work, source, for_scales)),
        )
        runs = [lesson for sentence in sentences for lesson in material.real(sentence, lexicon, rng)]
        runs = [runs[index] for index in rng.permutation(len(runs))]
        return runs[: np.searchsorted(np.cumsum([run.utterance.duration for run in runs]), seconds)]
    voices = _VOICES.get(source) or [
        _FROM_READERS[source](reader) for reader in sources.aligned(speech, work, "read", for_scales)
    ]
    if for_scales:
        texts = sentences_of([speech / f"{corpus}.tsv" for corpus in CORPORA], lexicon)
        return material.scripted(voices, material.ordinary, texts, seconds, seed)
    entries = chain(*sources.speakers(speech / "read.tsv", validation=False).values())
    draw = partial(material.within, _GERMANS[source].accent) if source in _GERMANS else material.garbled
    return material.scripted(voices, draw, [target_words(entry.target) for entry in entries], seconds, seed)
