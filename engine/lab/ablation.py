"""The paper's Table 7: five models, each trained anew on the same clips and measured on the test speakers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor, nn

from aphascope.engine.evaluation.figures import Figures
from aphascope.engine.evaluation.naming import NamingScores
from aphascope.engine.lab.build import Run, own_backbone, with_backbone
from aphascope.engine.lab.encoding import Encoded, Encoding, below
from aphascope.engine.lab.fitting import arguments, batches
from aphascope.engine.lab.learners import NamingLearner
from aphascope.engine.models.aqformer import AQFormer, scaled_aq
from aphascope.engine.models.model import Model


class Variant(NamedTuple):
    tuned: bool
    encoder: bool
    aq: str  # how the AQ comes in: "", "joined" to the pooled features, or through "film"


ROWS = {
    "backbone (tuned) + MLP, audio": Variant(True, False, ""),
    "backbone (tuned) + MLP, audio + AQ": Variant(True, False, "joined"),
    "backbone + encoder + MLP, audio + AQ": Variant(False, True, "joined"),
    "backbone + encoder + FiLM + MLP, audio + AQ": Variant(False, True, "film"),
    "backbone (tuned) + encoder + FiLM + MLP, audio + AQ": Variant(True, True, "film"),
}


class _Ablated(AQFormer):
    def __init__(self, width: int, words: int, variant: Variant) -> None:
        super().__init__(width, words, width)
        self._variant = variant
        if not variant.encoder:
            del self.projection, self.position, self.layers, self.norm
        if variant.aq != "film":
            del self.film
            self.classifier[0] = nn.Linear(width + (variant.aq == "joined"), width)

    def refine(self, features: Tensor, valid: Tensor | None = None) -> Tensor:
        return super().refine(features, valid) if self._variant.encoder else self.standardise(features)

    def classify(self, pooled: Tensor, aq: Tensor) -> Tensor:
        if self._variant.aq == "film":
            return super().classify(pooled, aq)
        return self.classifier(torch.cat([pooled, scaled_aq(aq)], dim=1) if self._variant.aq else pooled)


def ablate(run: Run) -> dict[str, Figures]:
    """The run's recipe must name a backbone, and its dataset must have words and test speakers."""
    dataset, words = run.dataset, run.dataset.words
    arguments(run.work, run.recipe)
    old, own = Model.load(run.base, progress=run.progress), own_backbone(run.recipe, run.progress)
    assert own
    model = with_backbone(old, own, words, run.recipe, run.progress)
    backbone, top = model.naming_backbone, model.config.tuned_layers
    sides = {"train": dataset.train, "validation": dataset.validation, "test": dataset.test}
    encoding = Encoding(old, below(model, top), run.recipe, run.work / "words", True, run.progress)
    clips = [encoding.run(side, examples) for side, examples in sides.items()]
    original = {name: value.clone() for name, value in backbone.top(top).state_dict().items()}
    table = {}
    for number, (title, variant) in enumerate(ROWS.items(), 1):
        torch.manual_seed(run.recipe.seed)
        backbone.top(top).load_state_dict(original)
        head = _Ablated(backbone.width, len(words), variant).to(model.device.torch)
        learner = NamingLearner(
            head, backbone, words, replace(run.recipe, tuned_layers=top), frozen=not variant.tuned
        )
        learner.measure_features(clips[0])
        run.fit(f"row {number} of {len(ROWS)}", learner, clips, may_stay=False)
        table[title] = _measure(learner, clips[2], words)
    return table


@torch.no_grad()
def _measure(learner: NamingLearner, clips: Sequence[Encoded], words: Sequence[str]) -> Figures:
    scores = NamingScores(words)
    for batch in batches(clips):
        for clip, odds in zip(batch["clips"], learner.logits(batch["clips"]).softmax(dim=1), strict=True):
            scores.add(clip["target"], (*words, None)[int(odds.argmax())], float(odds.max()), clip["aq"])
    return {name: figure for name, figure in scores.figures().items() if name in ("accuracy", "f1", "ece")}
