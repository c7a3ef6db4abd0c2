import json
import sys

import pytest
from tiny import tiny_model_folder

from aphascope.engine import doctor
from aphascope.engine.hub import PublicModel
from aphascope.main import main


def checks(capsys, *options):
    assert main(["doctor", "--json", *map(str, options)]) == 0
    return json.loads(capsys.readouterr().out)["checks"]


def test_it_names_what_is_missing_and_what_to_do(capsys, monkeypatch, user_folders):
    monkeypatch.setattr(PublicModel, "find", lambda self: None)
    monkeypatch.setattr(PublicModel, "fetch", lambda *_: pytest.fail("it must not download"))
    (user_folders / "cache").write_text("a file in the folder's place")
    found = checks(capsys)
    assert {"device", "model", "window", "recovery"} <= {check["name"] for check in found}
    models = [check for check in found if check["name"] == "model"]
    assert len(models) == 4 and all("--download" in check["advice"] for check in models[:3])
    assert models[3]["ok"] and "whisper-small is for screening alone" in models[3]["found"]
    assert [check["ok"] for check in found if check["name"] in ("recovery", "cache")] == [True, False]


def test_a_machine_without_portaudio_is_told_which_package(monkeypatch):
    class Missing:
        def find_spec(self, name, *rest):
            if name == "sounddevice":
                raise OSError("PortAudio library not found")

    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    monkeypatch.setattr(sys, "meta_path", [Missing(), *sys.meta_path])
    (finding,) = doctor._sound()
    assert "libportaudio2" in finding.advice


def test_copied_models_serve_a_machine_that_is_never_online(tmp_path, monkeypatch):
    (tmp_path / "ears").mkdir()
    for name in ("config.json", "model.safetensors"):
        (tmp_path / "ears" / name).write_text("in place of a gigabyte")
    monkeypatch.setattr(doctor.screening, "PUBLIC", [PublicModel(str(tmp_path / "ears"))])
    doctor.copy_models(tmp_path / "stick", tiny_model_folder(tmp_path))
    monkeypatch.setenv("APHASCOPE_MODELS", str(tmp_path / "stick"))
    assert doctor.MEANINGS.find() == tmp_path / "stick" / "all-MiniLM-L6-v2"
    assert all((tmp_path / "stick" / name / "model.safetensors").is_file() for name in ("backbone", "ears"))
