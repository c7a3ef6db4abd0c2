"""The settings that shape an item's tiers and its aphasia filter."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """Times are in seconds. docs/methods.md gives the reason for each default."""

    pause_weight: float = 1.0
    mispronunciation_weight: float = 1.2
    boundary_weight: float = 1.5
    min_pause: float = 0.25
    min_gap: float = 0.25
    dilation: float = 0.02
    sensitivity: float = 0.5  # 0 marks only the surest errors, 1 every difference heard
