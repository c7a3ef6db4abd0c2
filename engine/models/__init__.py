"""The backbone, the recogniser and AQFormer."""
