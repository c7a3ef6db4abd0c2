"""What is trained, and its loss. A learner holds only the weights that may change, so its checkpoints are small."""

from collections.abc import Sequence
from typing import TypedDict

import torch
from torch import Tensor, nn
from torch.nn import functional

from aphascope.engine.lab.encoding import Encoded, padded
from aphascope.engine.lab.recipes import Recipe
from aphascope.engine.models.aqformer import AQFormer
from aphascope.engine.models.backbone import Backbone
from aphascope.engine.models.evidence import log_likelihoods
from aphascope.engine.models.model import Beside
from aphascope.engine.models.recogniser import Recogniser

_DROPOUT = 0.2
_SAMPLE = 64  # clips that the features' spread is measured on


class Batch(TypedDict):
    clips: Sequence[Encoded]
    size: float  # the mean of its set's batches, so that a clip weighs the same in any of them


class Learner(nn.Module):
    head: AQFormer | Recogniser
    rates: list[tuple[nn.Module, float]]

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        return {"loss": self.loss(batch["clips"]) / batch["size"]}

    def loss(self, clips: Sequence[Encoded]) -> Tensor:
        """Summed over the clips."""
        raise NotImplementedError

    def padded(self, clips: Sequence[Encoded]) -> tuple[Tensor, Tensor]:
        features, valid = padded([clip["features"] for clip in clips], next(self.parameters()).device)
        return features.float(), valid

    def dropped(self, features: Tensor) -> Tensor:
        """In training, each clip loses a random share of its channels throughout."""
        if not self.training:
            return features
        kept = torch.rand(len(features), 1, features.shape[2], device=features.device) >= _DROPOUT
        return torch.lerp(self.head.standardise.mean, features.float(), kept / (1 - _DROPOUT))


class NamingLearner(Learner):
    """AQFormer and the last layers of its backbone, on what `encoding.below` gave."""

    def __init__(
        self, head: AQFormer, backbone: Backbone, words: Sequence[str], recipe: Recipe, frozen: bool = False
    ) -> None:
        super().__init__()
        backbone.float().requires_grad_(False).eval()
        self.head, self.tuned, self._top = (
            head,
            backbone.top(0 if frozen else recipe.tuned_layers),
            recipe.tuned_layers,
        )
        self.rates = [(self.head, recipe.head_rate), (self.tuned, recipe.backbone_rate)]
        self._above, self._classes = backbone.above, {word: index for index, word in enumerate(words)}
        self.requires_grad_(True)

    @torch.no_grad()
    def measure_features(self, clips: Sequence[Encoded]) -> None:
        """For a new head: how the backbone's channels spread."""
        sample = [self._features([clip])[0][0] for clip in clips[:: max(len(clips) // _SAMPLE, 1)]]
        self.head.standardise.fit(torch.cat(sample))

    def logits(self, clips: Sequence[Encoded]) -> Tensor:
        features, valid = self._features(clips)
        aq = torch.tensor([clip["aq"] for clip in clips], device=features.device)
        return self.head(self.dropped(features), aq, valid).float()

    def classes(self, clips: Sequence[Encoded]) -> Tensor:
        return torch.tensor([self._classes.get(clip["target"], len(self._classes)) for clip in clips])

    def loss(self, clips: Sequence[Encoded]) -> Tensor:
        logits = self.logits(clips)
        classes = self.classes(clips).to(logits.device)
        return functional.cross_entropy(logits, classes, label_smoothing=0.02, reduction="sum")

    def _features(self, clips: Sequence[Encoded]) -> tuple[Tensor, Tensor]:
        hidden, valid = self.padded(clips)
        return self._above(hidden, valid, self._top), valid


class HearingLearner(Learner):
    """The recogniser. CTC teaches which phones were said, and the frames' labels when."""

    head: Recogniser

    def __init__(self, head: Recogniser, recipe: Recipe) -> None:
        super().__init__()
        self.head, self.rates = head, [(head, recipe.recogniser_rate)]
        self.requires_grad_(True)

    def loss(self, clips: Sequence[Encoded]) -> Tensor:
        features, valid = self.padded(clips)
        features = self.dropped(self.head.own(features) if isinstance(self.head, Beside) else features)
        outputs = Recogniser.forward(self.head, features, valid)
        total = torch.zeros(())
        # On the CPU, since MPS has no CTC and CUDA's doesn't repeat.
        for clip, sequence, frames in zip(clips, *(output.cpu() for output in outputs), strict=True):
            length = len(clip["features"])
            phones = -log_likelihoods(sequence[None, :length], [clip["phones"]], finite=True)[0]
            times = functional.nll_loss(frames[: 2 * length], clip["frames"].long().cpu(), reduction="sum")
            total = total + phones + times / 10
        return total.to(features.device)
