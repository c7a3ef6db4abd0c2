"""Measurements of the sound that need no model."""
