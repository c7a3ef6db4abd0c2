"""Measuring a model: its error tiers, its naming and the faithfulness of its maps."""
