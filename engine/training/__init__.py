"""Training data, recipes and evaluation."""
