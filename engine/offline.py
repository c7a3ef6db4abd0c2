"""Where a machine that never goes online keeps its copies of public models."""

import os
from pathlib import Path

import platformdirs


def offline_folder(name: str) -> Path:
    """The folder for the model that the hub calls `name`."""
    root = os.environ.get("APHASCOPE_MODELS") or platformdirs.user_data_path("aphascope") / "models"
    return Path(root, name.rpartition("/")[2])
