"""Waveform, spectrogram, relevance and tiers on one time axis."""
