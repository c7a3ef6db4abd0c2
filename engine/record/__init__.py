"""A recording's TextGrid as the record of what a person decided."""
