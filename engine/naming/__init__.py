"""Judging what was said against the target."""
