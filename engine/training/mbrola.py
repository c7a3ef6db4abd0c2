"""MBROLA's diphone voices. Few are American, so German ones say the words whose sounds they have."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aphascope.engine.training.accents import Accent, spelled
from aphascope.engine.training.prosody import planned
from aphascope.engine.training.synthesis import run, timed, words_of
from aphascope.engine.training.utterance import Utterance

_FOLDER = Path("/usr/share/mbrola")
_PAUSE = 100  # milliseconds at each end
_ASPIRATED = 0.85  # of the stops that could be
_SAMPA = spelled("IH I,EH E,UH U,AO O,AH0 @,AW aU,HH h,Y j,NG N,SH S,ZH Z,TH T,DH D,CH tS,JH dZ")
_AMERICAN = Accent(_SAMPA | spelled("AH V,IY i,AE {,ER r=,AA A,UW u,EY EI,AY AI,OY OI,OW @U"))
_GERMAN = Accent(_SAMPA | spelled("AH a,IY i:,AA a:,UW u:,EY EI,AY aI,OY OY,OW o:")).without("R ER AE")


@dataclass(frozen=True)
class Diphones:
    """A `Voice`."""

    name: str
    hertz: float
    accent: Accent

    def __call__(self, phones: Sequence[str], rng: np.random.Generator) -> Utterance | None:
        words = words_of(phones)
        seconds, tune = planned(words, rng)
        names = [name for word in words for name in self._spelled(word, rng)]
        lengths, tune = (1000 * seconds).round().astype(int), tune * self.hertz * rng.uniform(0.8, 1.25)
        lines = ["{} {} 50 {:.0f}".format(*line) for line in zip(names, lengths, tune, strict=True)]
        with tempfile.TemporaryDirectory() as folder:
            script, database = Path(folder, "said.pho"), _FOLDER / self.name / self.name
            script.write_text("\n".join([f"_ {_PAUSE}", *lines, f"_ {_PAUSE}", ""]))
            try:
                samples, _ = run(lambda wav: ["mbrola", "-v", "0.6", str(database), str(script), wav])
            except subprocess.CalledProcessError as error:
                if "Unknown recovery" not in error.stderr:  # which is said of a diphone that the voice lacks
                    raise
                return None
        ends = (np.cumsum([_PAUSE, *lengths, _PAUSE]) / 1000).tolist()
        return timed(samples, [phone for word in words for phone in word], ends, f"mbrola-{self.name}")

    def _spelled(self, word: Sequence[str], rng: np.random.Generator) -> Iterator[str]:
        """The American voices keep their aspirated stops apart."""
        for before, phone, after in zip(["", *word], word, [*word[1:], "end"], strict=False):
            opens = after[-1].isdigit() and (not before or (before != "S" and after[-1] != "0"))
            puffed = self.accent is _AMERICAN and phone in ("P", "T", "K") and opens
            yield self.accent.spell(phone) + "_h" * (puffed and rng.random() < _ASPIRATED)


AMERICANS = [Diphones("us1", 180, _AMERICAN), Diphones("us2", 115, _AMERICAN)]
GERMANS = [
    Diphones("de1", 200, _GERMAN.without("EY AW OY TH DH W CH JH")),
    Diphones("de2", 110, _GERMAN.without("EY TH DH W JH")),
    Diphones("de3", 200, _GERMAN.without("EY W JH")),
    Diphones("de5", 200, Accent(_GERMAN.spellings | {"EY": "eI"}, _GERMAN.lacking)),
    Diphones("de6", 110, _GERMAN.without("JH")),
    Diphones("de7", 200, _GERMAN.without("AY JH")),
]
