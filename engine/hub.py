"""Finding a public model's files: in the user's folder, in the download cache, or else on the hub, once."""

import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from aphascope.engine.problems import Cancelled, Problem, Progress


def offline_folder(name: str) -> Path:
    """Where a machine that never goes online keeps the model that the hub calls `name`."""
    root = os.environ.get("APHASCOPE_MODELS") or platformdirs.user_data_path("aphascope") / "models"
    return Path(root, name.rpartition("/")[2])


@dataclass(frozen=True)
class PublicModel:
    """All of `files` are needed, and one of `weights`. The name may also be a folder."""

    name: str
    revision: str | None = None
    files: tuple[str, ...] = ("config.json",)
    weights: tuple[str, ...] = ("model.safetensors", "pytorch_model.bin")  # a .bin loads with weights_only

    def find(self) -> Path | None:
        """Its folder on this computer. The network is not asked."""
        for folder in (Path(self.name), offline_folder(self.name)):
            if self._whole(folder):
                return folder
        from huggingface_hub import try_to_load_from_cache

        first = (
            try_to_load_from_cache(self.name, self.files[0], revision=self.revision) if self._on_hub else None
        )
        return Path(first).parent if isinstance(first, str) and self._whole(Path(first).parent) else None

    def fetch(self, progress: Progress | None = None) -> Path:
        """Its folder, after a download if it must be."""
        if folder := self.find():
            return folder
        needed = f"{', '.join(self.files)} and {self.weights[0]}"
        if not self._on_hub:
            raise Problem(f"{self.name}: no model here: it needs {needed}")
        try:
            return self._download(progress)
        except Cancelled:
            raise
        except Exception as error:  # the hub, its HTTP client and the disk each have their own
            raise Problem(
                f"{self.name}: this model is not on this computer and could not be downloaded: "
                f"go online once, or copy its {needed} to {offline_folder(self.name)}"
            ) from error

    @property
    def _on_hub(self) -> bool:
        return len(Path(self.name).parts) == 2 and not Path(self.name).anchor and self.name[0] != "."

    def _whole(self, folder: Path) -> bool:
        return all((folder / f).is_file() for f in self.files) and any(
            (folder / f).is_file() for f in self.weights
        )

    def _download(self, progress: Progress | None) -> Path:
        from huggingface_hub import hf_hub_download, logging
        from huggingface_hub.errors import RemoteEntryNotFoundError
        from tqdm import tqdm

        logging.set_verbosity_error()  # it would print each retry before our one line
        name = self.name

        class Bar(tqdm):
            def __init__(self, *args: Any, **options: Any) -> None:
                super().__init__(
                    total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO()
                )

            def update(self, n: float | None = 1) -> None:
                super().update(n)
                if progress and self.total and self.total > 5e6:
                    progress(
                        f"Downloading {name}, once ({self.total / 1e6:.0f} MB)", min(self.n / self.total, 1)
                    )

        def fetch(file: str) -> Path:
            return Path(hf_hub_download(name, file, revision=self.revision, tqdm_class=Bar))

        first, *_ = [fetch(file) for file in self.files]
        try:
            fetch(self.weights[0])
        except RemoteEntryNotFoundError:
            fetch(self.weights[-1])
        return first.parent
