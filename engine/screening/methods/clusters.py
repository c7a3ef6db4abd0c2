"""The paper's judgement: a word's soft memberships in clusters of correct words, and three rules over them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from scipy.special import softmax
from torch import nn

from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.models.frames import HOP
from aphascope.engine.problems import Problem
from aphascope.engine.screening.passages import Passage
from aphascope.engine.screening.reading import Stretch
from aphascope.engine.screening.words import NEOLOGISTIC, PHONEMIC, UNCERTAIN, UNFLAGGED, Word

ALPHA, BETA, GAMMA, TOP = 0.75, 0.2, 0.5, 5
_FEWEST_FRAMES = 3


class Embedder(nn.Module):
    """From a word's frames to one vector."""

    def frames(self, passage: Passage) -> np.ndarray:
        """A row for each 20 ms."""
        raise NotImplementedError

    def embed(self, words: Sequence[np.ndarray]) -> np.ndarray:
        raise NotImplementedError

    def cut(self, passage: Passage, times: Sequence[tuple[float, float]]) -> list[np.ndarray]:
        """The frames of each word."""
        frames, words = self.frames(passage), []
        for span in times:
            first, last = (round((time - passage.start) / HOP) for time in span)
            words.append(frames.take(range(first, max(last, first + _FEWEST_FRAMES)), axis=0, mode="clip"))
        return words


@dataclass(frozen=True)
class Clusters:
    """The members of HDBSCAN's clusters, in order of the word that each cluster is named for."""

    words: list[str]
    firsts: np.ndarray  # the first member of each word
    members: np.ndarray  # [members, dimensions]
    reach: float = 1.0  # the distance at which a word is as likely to be in a cluster as in none
    sharpness: float = 1.0

    def distances(self, embeddings: np.ndarray) -> np.ndarray:
        """[embeddings, words]: to the nearest member."""
        apart = torch.cdist(torch.from_numpy(embeddings).float(), torch.from_numpy(self.members).float())
        return np.minimum.reduceat(apart.numpy(), self.firsts, axis=1).clip(1e-6)

    def memberships(self, distances: np.ndarray) -> np.ndarray:
        """[embeddings, words + 1], in proportion to a power of the inverse distance. The last is in no cluster."""
        return softmax(np.pad(self.sharpness * np.log(self.reach / distances), ((0, 0), (0, 1))), axis=1)


def rule(memberships: Sequence[float] | np.ndarray) -> str:
    """The neologistic rule comes before the phonemic one, which the paper's own neologisms also meet."""
    top = [*sorted(memberships, reverse=True)[:TOP], 0.0]
    if top[0] >= ALPHA:
        return UNFLAGGED
    if sum(top) <= GAMMA:
        return NEOLOGISTIC
    return PHONEMIC if top[0] - top[1] <= BETA else UNCERTAIN


@dataclass(frozen=True)
class ClusterJudge:
    embedder: Embedder
    clusters: Clusters

    def __call__(self, passage: Passage, stretches: Sequence[Stretch]) -> list[Word]:
        embeddings = self.embedder.embed(
            self.embedder.cut(passage, [(one.start, one.end) for one in stretches])
        )
        memberships = self.clusters.memberships(self.clusters.distances(embeddings))[:, :-1]
        return [
            stretch.word(rule(own), dict(zip(self.clusters.words, own, strict=True)))
            for stretch, own in zip(stretches, memberships, strict=True)
        ]

    def write(self, path: Path) -> None:
        clusters = self.clusters
        tensors = self.embedder.state_dict() | {"members": torch.from_numpy(clusters.members)}
        facts = {"words": clusters.words, "firsts": clusters.firsts.tolist()}
        text = json.dumps(facts | {"reach": clusters.reach, "sharpness": clusters.sharpness})
        write_atomically(
            path, save({name: one.half().contiguous() for name, one in tensors.items()}, {"clusters": text})
        )

    @classmethod
    def read(cls, path: Path, embedder: Embedder) -> "ClusterJudge":
        if not path.is_file():
            raise Problem(
                f"{path.parent}: no {path.stem} clusters here: `aphascope train --task screen` makes them"
            )
        try:
            with safe_open(path, "pt") as file:
                facts, names = json.loads(file.metadata()["clusters"]), file.keys()
                tensors = {name: file.get_tensor(name).float() for name in names}
            clusters = Clusters(
                **facts | {"firsts": np.array(facts["firsts"]), "members": tensors.pop("members").numpy()}
            )
            embedder.load_state_dict(tensors)
        except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
            raise Problem(f"{path}: this file of clusters is damaged") from None
        return cls(embedder.eval(), clusters)
