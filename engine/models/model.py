"""A model: frozen public encoders under a recogniser and an AQFormer, and its folder on disk."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor, nn

from aphascope.engine.models.aqformer import AQFormer
from aphascope.engine.models.backbone import Backbone, TwinBackbone
from aphascope.engine.models.config import WEIGHTS, ModelConfig, Pretrained
from aphascope.engine.models.device import Device, best_device
from aphascope.engine.models.listener import Listener
from aphascope.engine.models.precision import Precise
from aphascope.engine.models.recogniser import Recogniser
from aphascope.engine.problems import Problem, Progress

Encoder = TypeVar("Encoder", Backbone, Listener)


class Model(nn.Module):
    """The encoders run in the device's reduced precision. The heads are small, and stay in float32."""

    def __init__(
        self,
        config: ModelConfig,
        backbone: Backbone,
        listener: Listener | None,
        device: Device,
        naming: Backbone | None = None,
    ) -> None:
        super().__init__()
        own = config.naming_backbone
        self.config = replace(
            config,
            backbone=checked(config.backbone, backbone),
            listener=checked(config.listener, listener) if config.listener and listener else None,
            naming_backbone=checked(own, naming) if own and naming else None,
        )
        self.device = device
        self.backbone = TwinBackbone(backbone, naming) if naming else backbone
        self.precise = Precise(self.backbone, device)
        self.backbone.to(device.dtype)
        self.listener = listener and listener.to(device.dtype)
        heard = backbone.width * len(backbone.layers)
        sizes = heard + (listener.width if listener else 0), config.recogniser_width, config.recogniser_blocks
        self.recogniser = Beside(*sizes, heard, naming.width) if naming else Recogniser(*sizes)
        backbone.joined = config.joined_layers
        read = heard if config.joined_layers else self.naming_backbone.width
        self.aqformer = AQFormer(read, len(config.words), config.aqformer_width)
        self.to(device.torch).requires_grad_(False).eval()

    @property
    def naming_backbone(self) -> Backbone:
        """The backbone whose last layer AQFormer reads."""
        return self.backbone.naming if isinstance(self.backbone, TwinBackbone) else self.backbone

    @classmethod
    def untrained(
        cls, config: ModelConfig, device: Device | None = None, progress: Progress | None = None
    ) -> "Model":
        """New heads over the encoders that `config` names, which are downloaded if they must be."""
        backbone = load_encoder(Backbone.load, config.backbone, progress)
        listener = load_encoder(Listener.load, config.listener, progress) if config.listener else None
        own = config.naming_backbone
        naming = load_encoder(Backbone.load, own, progress) if own else None
        return cls(config, backbone, listener, device or best_device(), naming)

    @classmethod
    def load(cls, folder: Path, device: Device | None = None, progress: Progress | None = None) -> "Model":
        config = ModelConfig.read(folder)
        data = (folder / WEIGHTS).read_bytes() if (folder / WEIGHTS).is_file() else b""
        if _hash(data) != config.weights:
            raise Problem(f"{folder / WEIGHTS}: the model's weights are missing or damaged")
        model = cls.untrained(config, device, progress)
        model._heads().load_state_dict(load(data))
        return model

    def save(self, folder: Path) -> None:
        """Writes the heads and any tuned layers in float16, and a configuration that names the encoders."""
        data = save(
            {name: value.half().contiguous().cpu() for name, value in self._heads().state_dict().items()}
        )
        self.config = replace(self.config, weights=_hash(data))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / WEIGHTS).write_bytes(data)
        self.config.write(folder)

    def restore_tuned(self, folder: Path) -> None:
        """Before saving a loaded model anew: its tuned layers as they were saved, not as the device rounded them."""
        tuned = nn.ModuleDict({"tuned": self.naming_backbone.top(self.config.tuned_layers).float()})
        tuned.load_state_dict(load((folder / WEIGHTS).read_bytes()), strict=False)

    def join_layers(self) -> None:
        """Let AQFormer read all the layers that the recogniser does. Until it is trained, its answers stay."""
        if not (self.config.joined_layers or self.config.naming_backbone):
            lower, scales = self.backbone.width * (len(self.backbone.layers) - 1), self.recogniser.standardise
            self.aqformer.widen(scales.mean[:lower], scales.scale[:lower])
            self.config, self.backbone.joined = replace(self.config, joined_layers=True), True

    def side_features(self, waves: Tensor) -> list[Tensor]:
        """What the recogniser reads after the backbone's layers."""
        return [self.listener(waves)] if self.listener else []

    def _heads(self) -> nn.Module:
        tuned = self.naming_backbone.top(self.config.tuned_layers)
        return nn.ModuleDict({"recogniser": self.recogniser, "aqformer": self.aqformer, "tuned": tuned})


class Beside(Recogniser):
    """Passes over the channels of AQFormer's own backbone. Trained to name the word that was aimed at, they would
    draw the phones towards it."""

    def __init__(self, features: int, width: int, blocks: int, first: int, skipped: int) -> None:
        super().__init__(features, width, blocks)
        self._first, self._last = first, first + skipped

    def forward(self, features: Tensor, valid: Tensor | None = None) -> tuple[Tensor, Tensor]:
        return super().forward(self.own(features), valid)

    def own(self, features: Tensor) -> Tensor:
        return torch.cat([features[..., : self._first], features[..., self._last :]], dim=2)


def load_encoder(
    load: Callable[[Path, Sequence[int]], Encoder], source: Pretrained, progress: Progress | None = None
) -> Encoder:
    """It is downloaded if it must be."""
    transformers.logging.set_verbosity_error()  # it would list the weights that only pretraining uses
    transformers.logging.disable_progress_bar()
    folder = source.public.fetch(progress)
    if progress:
        progress("Loading the model", None)
    try:
        return load(folder, source.layers)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise Problem(
            f"{folder}: this model's files are incomplete or damaged; delete or replace them"
        ) from error


def checked(source: Pretrained, encoder: nn.Module) -> Pretrained:
    """Heads that were trained on other weights would give confident nonsense."""
    norms = [module.weight.data for module in encoder.modules() if isinstance(module, nn.LayerNorm)]
    fingerprint = _hash(torch.cat(norms).half().numpy().tobytes())
    if source.fingerprint not in ("", fingerprint):
        raise Problem(
            f"{source.name}: these are not the weights that the model needs (revision {source.revision})"
        )
    return replace(source, fingerprint=fingerprint)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
