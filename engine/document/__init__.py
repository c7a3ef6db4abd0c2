"""Plain data: tiers, items, edits and their history."""
