"""Phonemes, their features, the lexicon and alignment."""
