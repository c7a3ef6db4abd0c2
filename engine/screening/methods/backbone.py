"""The paper's clusters and rules, over embeddings from the backbone that the recogniser already runs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from aphascope.engine.models.layers import Standardise
from aphascope.engine.screening.methods import Judge, weights_path
from aphascope.engine.screening.methods.clusters import ClusterJudge, Embedder
from aphascope.engine.screening.passages import Passage

_WIDTH, _PARTS, DIMENSIONS = 768, 3, 128


class BackboneEmbedder(Embedder):
    """The means of each third of a word, side by side, on their principal components and of length 1."""

    def __init__(self) -> None:
        super().__init__()
        self.standardise = Standardise(_WIDTH * _PARTS)
        self.components = nn.Linear(_WIDTH * _PARTS, DIMENSIONS, bias=False)

    def frames(self, passage: Passage) -> np.ndarray:
        return passage.features[:, _WIDTH : 2 * _WIDTH].half().cpu().numpy()  # layer 9

    @torch.no_grad()
    def fit(self, words: Sequence[np.ndarray]) -> None:
        pooled = _pooled(words)
        self.standardise.fit(pooled)
        rank = min(DIMENSIONS, len(words))
        self.components.weight.zero_()[:rank] = torch.pca_lowrank(self.standardise(pooled), rank)[2].T

    @torch.no_grad()
    def embed(self, words: Sequence[np.ndarray]) -> np.ndarray:
        return functional.normalize(self.components(self.standardise(_pooled(words)))).numpy()


def _pooled(words: Sequence[np.ndarray]) -> torch.Tensor:
    parts = [[part.mean(axis=0, dtype=np.float32) for part in np.array_split(word, _PARTS)] for word in words]
    return torch.from_numpy(np.array(parts)).flatten(1)


def load(folder: Path) -> Judge:
    return ClusterJudge.read(weights_path("backbone", folder), BackboneEmbedder())
