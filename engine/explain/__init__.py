"""The aphasia filter and the relevance maps."""
