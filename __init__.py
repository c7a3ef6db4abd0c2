"""Aphascope: what went wrong, and where, in the picture naming of a person with aphasia."""
