"""Insertion minus deletion as each of A-CAM's open settings moves away from one starting point.

python tests/benchmarks/acam_settings.py validation.tsv [CLIPS] [MODEL]
"""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from aphascope.engine.analysis import Analyzer
from aphascope.engine.evaluation.faithfulness import Faithfulness, silenced
from aphascope.engine.explain.maps import SMOOTHING, relevance
from aphascope.engine.explain.methods import acam
from aphascope.engine.explain.subject import subject_for
from aphascope.engine.formats.audio import open_audio
from aphascope.engine.formats.manifest import read_manifest
from aphascope.engine.phonology.lexicon import Lexicon

START = acam.AcamSettings(sigma=0.02, step=1.0, most_sigma=0.1, segment=4)
CHANGES = [
    {},
    {"sigma": 0.005, "most_sigma": 0.02},
    {"sigma": 0.1, "most_sigma": 0.3},
    {"sigma": 0.3, "most_sigma": 0.6},
    {"segment": 2},
    {"segment": 8},
]
SMOOTHINGS = [0, 1, 2, 3]

manifest, count, model = (*sys.argv[1:], None, None)[:3]
inference = Analyzer(model and Path(model)).load()
scores = Faithfulness(inference.model)
for entry in read_manifest(manifest)[: int(count or 30)]:
    listening, _ = inference.listen(open_audio(entry.file).read(rate=16000))
    subject = subject_for(listening, [entry.target], entry.aq, None, Lexicon())
    for change in CHANGES:
        *_, (kernels,) = acam.explain(inference.passes, [subject], replace(START, **change))
        for smoothing in [SMOOTHING] if change else SMOOTHINGS:
            values = relevance(kernels.prediction, smoothing=smoothing)
            scores.add_curves(
                f"{change} smoothing {smoothing}", subject, values, partial(silenced, listening.wave)
            )
for name, figures in scores.figures().items():
    print(
        f"{name:55}",
        *(f"{key} {figures[key].value:.3f}" for key in ("insertion", "deletion", "insertion_minus_deletion")),
    )
