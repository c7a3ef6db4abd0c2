"""What this computer has of all that the app needs, and what to do about the rest. The network is not asked."""

import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import platformdirs

from aphascope.engine.hub import PublicModel, offline_folder
from aphascope.engine.models.config import STARTER, ModelConfig
from aphascope.engine.paraphasia.meaning import MEANINGS
from aphascope.engine.problems import Progress
from aphascope.engine.screening import public as screening

_START_QT = "from PySide6.QtWidgets import QApplication; QApplication([])"


@dataclass(frozen=True)
class Finding:
    name: str
    found: str
    advice: str = ""  # empty where all is well


def examine(model: Path | None = None) -> list[Finding]:
    system = f"Aphascope {version('aphascope')}, Python {platform.python_version()}, {platform.system()}"
    return [Finding("system", system), _device(), *_models(model), *_sound(), _window(), *_folders()]


def public_models(model: Path | None = None) -> list[PublicModel]:
    """All that the app would download to work with this model."""
    return [*dict.fromkeys([*_for_naming(model), *screening.PUBLIC])]


def _for_naming(model: Path | None) -> list[PublicModel]:
    config = ModelConfig.read(model or STARTER)
    encoders = (config.backbone, config.listener, config.naming_backbone)
    return [*(encoder.public for encoder in encoders if encoder), MEANINGS]


def copy_models(folder: Path, model: Path | None = None, progress: Progress | None = None) -> None:
    """Lay the public models out as a machine that never goes online wants them."""
    for public in public_models(model):
        source, copy = public.fetch(progress), folder / offline_folder(public.name).name
        for name in (*public.files, *public.weights):
            if (source / name).is_file() and source.resolve() != copy.resolve():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source / name, copy / name)


def _device() -> Finding:
    from aphascope.engine.models.device import best_device

    device = best_device()
    unused = device.torch.type == "cpu" and shutil.which("nvidia-smi")
    advice = "An NVIDIA driver is installed, but torch finds no GPU. Install torch's CUDA build to use it."
    return Finding("device", str(device), advice if unused else "")


def _models(model: Path | None) -> Iterator[Finding]:
    for public in public_models(model):
        if folder := public.find():
            yield Finding("model", f"{public.name}, in {folder}")
        elif public not in _for_naming(model):
            yield Finding(
                "model", f"{public.name} is for screening alone, and is fetched then or by --download"
            )
        else:
            offline = offline_folder(public.name)
            advice = f"Run `aphascope doctor --download` while online, or copy the model to {offline}."
            yield Finding("model", f"{public.name} is not on this computer", advice)


def _sound() -> Iterator[Finding]:
    try:
        import sounddevice
    except OSError:
        advice = "Install it to play and record (on Debian or Ubuntu: libportaudio2)."
        yield Finding("sound", "PortAudio is not installed", advice)
        return
    for kind, name, advice in (
        ("output", "playback", "Connect speakers or headphones."),
        (
            "input",
            "microphone",
            "To record a test, connect one, and allow it in the system's privacy settings.",
        ),
    ):
        try:
            yield Finding(name, sounddevice.query_devices(kind=kind)["name"])
        except (sounddevice.PortAudioError, ValueError):
            yield Finding(name, "no device", advice)


def _window() -> Finding:
    """In another process, since Qt ends its own where it finds no screen."""
    started = subprocess.run([sys.executable, "-c", _START_QT], capture_output=True)
    if started.returncode == 0:
        return Finding("window", f"Qt {version('PySide6-Essentials')}")
    advice = (
        "It needs a screen and, on Linux, the libraries that the README lists. The commands work without."
    )
    return Finding("window", "Qt does not start", advice)


def _folders() -> Iterator[Finding]:
    for name, path in {
        "settings": platformdirs.user_config_path("aphascope"),
        "recovery": platformdirs.user_data_path("aphascope"),
        "cache": platformdirs.user_cache_path("aphascope"),
    }.items():
        try:
            path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path).close()
            yield Finding(name, str(path))
        except OSError:
            yield Finding(
                name, f"{path} can't be written to", "Free some space, or ask for the right to write there."
            )
