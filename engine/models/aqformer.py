"""AQFormer above its backbone: two transformer layers, FiLM from the AQ, the mean over time, and an MLP."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from aphascope.engine.models.layers import Standardise, TimeConvolution


class AQFormer(nn.Module):
    """The last class is "none of these". A narrower `width` than the backbone's keeps a head small."""

    def __init__(self, features: int, words: int, width: int) -> None:
        super().__init__()
        self.standardise = Standardise(features)
        self.projection = nn.Linear(features, width)
        self.position = TimeConvolution(width, 31)  # the order of sounds, wherever in the clip the word lies
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, 4, 2 * width, 0.0, functional.gelu, batch_first=True, norm_first=True
            )
            for _ in range(2)
        )
        self.norm = nn.LayerNorm(width)
        self.film = nn.Sequential(nn.Linear(1, 32), nn.Tanh(), nn.Linear(32, 2 * width))
        self.classifier = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, words + 1))

    def forward(self, features: Tensor, aq: Tensor, valid: Tensor | None = None) -> Tensor:
        return self.classify(pool(self.refine(features, valid), valid), aq)

    def refine(self, features: Tensor, valid: Tensor | None = None) -> Tensor:
        """Reads the last channels of `features`: beside a backbone of its own, the first are the recogniser's."""
        hidden = self.projection(self.standardise(features[..., -self.projection.in_features :]))
        with torch.autocast(hidden.device.type, enabled=False):  # oneDNN can hang on this one in bfloat16
            hidden = hidden + functional.gelu(self.position(hidden.to(self.norm.weight.dtype), valid))
        for layer in self.layers:
            hidden = layer(hidden, src_key_padding_mask=None if valid is None else ~valid)
        return self.norm(hidden)

    def classify(self, pooled: Tensor, aq: Tensor) -> Tensor:
        """FiLM commutes with the mean, so it comes after it here, and a new AQ needs no pass over the sound."""
        gamma, beta = self.film(scaled_aq(aq)).chunk(2, dim=1)
        return self.classifier(pooled * (1 + gamma) + beta)

    def widen(self, mean: Tensor, scale: Tensor) -> None:
        """Read more channels, ahead of the present ones and with no weight as yet."""
        own, projection = self.standardise, self.projection
        own.mean, own.scale = torch.cat([mean, own.mean]), torch.cat([scale, own.scale])
        projection.weight = nn.Parameter(
            functional.pad(projection.weight, (len(mean), 0)), requires_grad=False
        )
        projection.in_features += len(mean)

    @torch.no_grad()
    def rename(self, old: Sequence[str], new: Sequence[str]) -> None:
        """Take another word list. The words on both keep what was learned of them."""
        before = cast(nn.Linear, self.classifier[-1])
        after = nn.Linear(before.in_features, len(new) + 1).to(before.weight)
        for word in set(old) & set(new):
            after.weight[new.index(word)] = before.weight[old.index(word)]
            after.bias[new.index(word)] = before.bias[old.index(word)]
        self.classifier[-1] = after


def scaled_aq(aq: Tensor) -> Tensor:
    """The paper feeds in the raw score. This fixed shift and scale could be folded into the next layer's weights."""
    return (aq[:, None] - 70) / 25


def pool(hidden: Tensor, valid: Tensor | None = None) -> Tensor:
    """The mean over the frames that aren't padding."""
    if valid is None:
        return hidden.mean(dim=1)
    return torch.where(valid[..., None], hidden, 0).sum(dim=1) / valid.sum(dim=1, keepdim=True)
