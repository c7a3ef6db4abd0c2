"""A frozen Whisper encoder, which hears through the noise and cheap microphones that wav2vec2-base never met."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, WhisperConfig
from transformers.audio_utils import mel_filter_bank
from transformers.models.whisper.modeling_whisper import WhisperEncoder

from aphascope.engine.models.frames import RATE, STRIDE

_WINDOW, _CONTEXT = 200, 30  # frames: the heads learned from short clips, so a long one is heard in pieces
_LEVEL = 0.05  # of a standardised wave; Whisper's features depend on loudness


def _by_head(_: nn.Module, *heads: Tensor | None, scaling: float, **__: Any) -> tuple[Tensor, None]:
    """Attention over many frames. In bfloat16 on a CPU, plain products take half the time of torch's fused kernel."""
    queries, keys, values = (part.unbind(1) for part in heads[:3] if part is not None)
    mixed = [((q * scaling) @ k.mT).softmax(dim=2) @ v for q, k, v in zip(queries, keys, values, strict=True)]
    return torch.stack(mixed, dim=2), None


AttentionInterface.register("by_head", _by_head)


class Listener(nn.Module):
    """Gives the chosen layers and the log-mel spectrogram, on the backbone's frames. Clips are not padded to 30 s.
    With `whole`, a clip of up to 30 s is heard in one piece."""

    def __init__(self, encoder: Any, layers: Sequence[int], whole: bool = False) -> None:
        super().__init__()
        self.encoder, self.layers, self._whole = encoder, tuple(layers), whole
        bins = encoder.config.num_mel_bins
        self.width: int = encoder.config.d_model * len(layers) + 2 * bins
        bank = mel_filter_bank(201, bins, 0, RATE / 2, RATE, norm="slaney", mel_scale="slaney")
        self._bank = torch.from_numpy(bank).float().T  # no buffer, so that it stays in float32
        self.requires_grad_(False).eval()

    @classmethod
    def load(cls, folder: Path, layers: Sequence[int], whole: bool = False) -> "Listener":
        """Reads the encoder's weights alone; the decoder is the larger part of the file."""
        with torch.device("meta"):
            attention = "by_head" if whole else "sdpa"
            encoder = WhisperEncoder(WhisperConfig.from_pretrained(folder, attn_implementation=attention))
        with safe_open(folder / "model.safetensors", "pt") as file:
            weights = {name: file.get_tensor(f"model.encoder.{name}") for name in encoder.state_dict()}
        encoder.load_state_dict(weights, assign=True)
        return cls(encoder, layers, whole)

    def forward(self, waves: Tensor) -> Tensor:
        window = torch.hann_window(400, device=waves.device)
        spectrum = torch.stft(waves.float() * _LEVEL, 400, STRIDE // 2, window=window, return_complex=True)
        mel = (self._bank.to(waves.device) @ spectrum[..., 1:].abs().square()).clamp(min=1e-10).log10()
        mel = (torch.maximum(mel, mel.amax(dim=(1, 2), keepdim=True) - 8) + 4) / 4
        mel, frames = mel.to(self.encoder.conv1.weight.dtype), mel.shape[2] // 2
        if self._whole or frames <= _WINDOW + 2 * _CONTEXT:
            return self._encode(mel)
        pieces = []
        for first in range(0, frames, _WINDOW):
            lead = min(first, _CONTEXT)
            heard = self._encode(mel[..., 2 * (first - lead) : 2 * (first + _WINDOW + _CONTEXT)])
            pieces.append(heard[:, lead : lead + _WINDOW])
        return torch.cat(pieces, dim=1)

    def _encode(self, mel: Tensor) -> Tensor:
        encoder = self.encoder
        hidden = functional.gelu(encoder.conv2(functional.gelu(encoder.conv1(mel)))).mT.contiguous()
        hidden = hidden + encoder.embed_positions.weight[: hidden.shape[1]]
        outputs = []
        for number, layer in enumerate(encoder.layers[: self.layers[-1]], 1):
            hidden = layer(hidden, None)
            if number in self.layers:
                outputs.append(encoder.layer_norm(hidden) if number == len(encoder.layers) else hidden)
        return torch.cat([*outputs, mel.mT.reshape(len(mel), hidden.shape[1], -1)], dim=2)
