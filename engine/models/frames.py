"""The time grid that the backbone, the heads and the maps share."""

RATE = 16000  # samples a second that the backbones expect
STRIDE = 320  # samples between frames
HOP = STRIDE / RATE
FINE_HOP = HOP / 2  # phone boundaries are placed on half frames
