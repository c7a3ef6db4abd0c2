"""What a model folder says about itself, readable without torch."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path

from aphascope.engine.hub import PublicModel
from aphascope.engine.problems import Problem
from aphascope.resources import FOLDER

STARTER = FOLDER / "starter"
FORMAT = 1
CONFIG, WEIGHTS, CARD = "config.json", "heads.safetensors", "card.md"


@dataclass(frozen=True)
class Pretrained:
    """A public model that the heads were trained on, and that no other may stand in for."""

    name: str
    revision: str
    layers: tuple[int, ...]  # those that the heads read, from 1
    fingerprint: str = ""  # of its weights

    @property
    def public(self) -> PublicModel:
        return PublicModel(self.name, self.revision)


@dataclass(frozen=True)
class Calibration:
    """From log-likelihood ratios to decisions and probabilities, fitted on validation speakers."""

    threshold: float = 3.0
    error_slope: float = 1.0
    error_bias: float = 0.0
    word_slope: float = 1.0
    word_bias: float = 0.0

    def threshold_at(self, sensitivity: float) -> float:
        """None at a sensitivity of 1, the fitted one at 0.5, and three times that at 0."""
        return self.threshold * 2 * (1 - sensitivity) * (1.5 - sensitivity)

    def confidence(self, ratio: float) -> float:
        return 0.5 + 0.5 * math.tanh((self.error_slope * ratio + self.error_bias) / 2)


@dataclass(frozen=True)
class ModelConfig:
    name: str
    notice: str  # its limits, in words for the screen
    backbone: Pretrained
    listener: Pretrained | None  # a Whisper encoder that the recogniser hears beside the backbone
    words: tuple[str, ...]
    recogniser_width: int
    recogniser_blocks: int
    aqformer_width: int
    calibration: Calibration = Calibration()
    weights: str = ""  # a hash of the heads
    # What AQFormer reads, if not just the backbone's last layer. In `identity`, the heads' hash stands for these.
    joined_layers: bool = field(default=False, repr=False)  # all of `backbone.layers`
    naming_backbone: Pretrained | None = field(default=None, repr=False)  # or a backbone of its own,
    tuned_layers: int = field(
        default=0, repr=False
    )  # whose last layers were trained, and are kept with the heads

    @classmethod
    def read(cls, folder: Path) -> "ModelConfig":
        path = folder / CONFIG
        try:
            fields = json.loads(path.read_bytes())
            if fields.pop("format") != FORMAT:
                raise Problem(f"{path}: this model needs a newer Aphascope")
            for name in ("backbone", "listener", "naming_backbone"):
                if source := fields.get(name):
                    fields[name] = Pretrained(**source | {"layers": tuple(source["layers"])})
            calibration = Calibration(**fields["calibration"])
            return cls(**fields | {"words": tuple(fields["words"]), "calibration": calibration})
        except (FileNotFoundError, NotADirectoryError):
            raise Problem(f"{folder}: no model here: it has no {CONFIG}") from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Problem(f"{path}: this is not the configuration of an Aphascope model") from None

    def write(self, folder: Path) -> None:
        (folder / CONFIG).write_text(json.dumps({"format": FORMAT} | asdict(self), indent=2) + "\n", "utf-8")

    @property
    def identity(self) -> str:
        """The name, and a hash that changes with anything that could change a result."""
        return f"{self.name}-{hashlib.sha256(repr(self).encode()).hexdigest()[:8]}"
