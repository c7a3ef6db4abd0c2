"""Target words: the shipped list, and a suggestion from a file's name."""

import re
from pathlib import Path

from aphascope.engine.phonology.lexicon import Lexicon

# The items of the Boston Naming Test's short form, which are the starter AQFormer's classes.
BNT_WORDS = (
    *("beaver", "bench", "cactus", "canoe", "comb", "hammock", "house", "octopus"),
    *("palette", "sphinx", "stethoscope", "toothbrush", "tripod", "unicorn", "volcano"),
)
_NOT_TARGETS = frozenset(
    {
        *(
            "audio",
            "baseline",
            "clip",
            "copy",
            "demo",
            "item",
            "memo",
            "new",
            "patient",
            "post",
            "pre",
            "rec",
        ),
        *(
            "record",
            "recording",
            "response",
            "sample",
            "session",
            "speaker",
            "take",
            "test",
            "trial",
            "voice",
        ),
    }
)


def suggest_target(path: Path, lexicon: Lexicon) -> str | None:
    """The word that a file's name most likely gives, as in `P03_BNT12_cactus.wav`. A person must accept it."""
    parts = re.findall(r"[^\W\d_]{3,}", path.stem.lower())
    words = [part for part in parts if part in lexicon and part not in _NOT_TARGETS]
    return next((word for word in words if word in BNT_WORDS), words[-1] if words else None)
