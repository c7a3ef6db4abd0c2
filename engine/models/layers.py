"""Layers that both heads use."""

import torch
from torch import Tensor, nn

LIMIT = 6.0  # standard deviations


class Standardise(nn.Module):
    """Scales each feature by its spread in the training data: a few of a backbone's are huge."""

    mean: Tensor
    scale: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))

    def fit(self, frames: Tensor) -> None:
        self.mean, self.scale = frames.float().mean(dim=0), 1 / frames.float().std(dim=0).clamp(min=1e-3)

    def forward(self, features: Tensor) -> Tensor:
        """Clipped where the training features were."""
        return ((features.float() - self.mean) * self.scale).clamp(-LIMIT, LIMIT)


class TimeConvolution(nn.Module):
    """Each channel filtered along time, on [clips, frames, channels]. Padding counts as the clip's end."""

    def __init__(self, width: int, frames: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(width, width, (1, frames), padding=(0, frames // 2), groups=width)

    def forward(self, hidden: Tensor, valid: Tensor | None = None) -> Tensor:
        if valid is not None:
            hidden = hidden * valid[..., None]
        return self.conv(hidden[:, None].permute(0, 3, 1, 2))[:, :, 0].mT
