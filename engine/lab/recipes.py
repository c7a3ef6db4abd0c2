"""The presets of `aphascope train`. The paper gives no optimiser, rates or epochs: those are ours."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    preset: str
    backbone: str | None  # AQFormer's own; None shares the starting model's, frozen
    tuned_layers: int
    head_rate: float
    epochs: int  # at most
    copies: int | None  # augmented ones of each training response; None gives small sets more
    backbone_rate: float = 3e-5
    recogniser_rate: float = 3e-4
    patience: int = 3  # epochs without a lower validation loss
    seed: int = 0

    def copies_for(self, responses: int) -> int:
        return min(max(2400 // responses, 2), 6) if self.copies is None else self.copies


PRESETS = {
    # Five copies give about the paper's 5,138 samples from its 838 training responses.
    "paper": Recipe("paper", "microsoft/wavlm-large", tuned_layers=4, head_rate=2e-4, epochs=15, copies=5),
    "quick": Recipe("quick", None, tuned_layers=0, head_rate=1e-3, epochs=8, copies=None),
}
