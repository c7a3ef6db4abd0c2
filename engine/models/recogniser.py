"""The phoneme recogniser's head. It sees under half a second around a frame: too little to learn a vocabulary."""

from torch import Tensor, nn

from aphascope.engine.models.evidence import SYMBOLS
from aphascope.engine.models.layers import Standardise, TimeConvolution


class Recogniser(nn.Module):
    def __init__(self, features: int, width: int, blocks: int) -> None:
        super().__init__()
        self.standardise = Standardise(features)
        self.projection = nn.Linear(features, width)
        self.blocks = nn.ModuleList(_Block(width) for _ in range(blocks))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, 3 * len(SYMBOLS))

    def forward(self, features: Tensor, valid: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Log-probabilities: CTC's for each frame, and the phone being said for each half of a frame."""
        return self.phones(self.refine(features, valid))

    def refine(self, features: Tensor, valid: Tensor | None = None) -> Tensor:
        hidden = self.projection(self.standardise(features))
        for block in self.blocks:
            hidden = block(hidden, valid)
        return self.norm(hidden)

    def phones(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.output(hidden).float().unflatten(2, (3, len(SYMBOLS))).log_softmax(dim=3)
        return scores[:, :, 0], scores[:, :, 1:].flatten(1, 2)


class _Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.time = TimeConvolution(width, 7)
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, hidden: Tensor, valid: Tensor | None) -> Tensor:
        return hidden + self.mix(self.time(hidden, valid))
