"""The type of a naming error."""
