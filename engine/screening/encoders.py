"""The frozen public encoders under the screening recogniser."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aphascope.engine.models.backbone import Backbone, standardised
from aphascope.engine.models.config import Pretrained
from aphascope.engine.models.device import Device
from aphascope.engine.models.frames import STRIDE, framed
from aphascope.engine.models.listener import Listener
from aphascope.engine.models.model import checked, load_encoder
from aphascope.engine.problems import Progress
from aphascope.engine.screening.cuts import pieces
from aphascope.engine.screening.public import BACKBONE, LISTENERS

_FEWEST = 500  # frames for Whisper


class Encoders(nn.Module):
    """Whisper learned from half-minutes, and its upper layers hear a short clip much worse than a long one. So it
    takes a passage whole, and a short passage is filled up with silence: repeating it does harm."""

    def __init__(
        self, device: Device, listeners: Sequence[Pretrained] = LISTENERS, progress: Progress | None = None
    ) -> None:
        super().__init__()
        self.device = device
        self.backbone = load_encoder(Backbone.load, BACKBONE, progress)
        self.listeners = nn.ModuleList(
            load_encoder(partial(Listener.load, whole=True), one, progress) for one in listeners
        )
        for source, encoder in zip((BACKBONE, *listeners), (self.backbone, *self.listeners), strict=True):
            checked(source, encoder)
        self.to(device.torch, device.dtype)

    @torch.no_grad()
    def forward(self, samples: np.ndarray) -> Tensor:
        """[frames, features]: the backbone's layers, then each listener's."""
        frames = framed(samples)
        filled = functional.pad(self._wave(frames), (0, STRIDE * max(_FEWEST - len(frames), 0)))
        heard = [listener(filled)[0, : len(frames)] for listener in self.listeners]
        layers = [
            torch.cat(self.backbone.encode(self.backbone.convolve(self._wave(piece))), dim=2)[0, own]
            for piece, own in pieces(frames)
        ]
        return torch.cat([torch.cat(layers), *heard], dim=1)

    def _wave(self, frames: np.ndarray) -> Tensor:
        return standardised(torch.from_numpy(frames).float().reshape(1, -1).to(self.device.torch))
