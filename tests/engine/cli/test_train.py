import json
import subprocess
import sys
from dataclasses import replace
from unittest.mock import Mock

import pytest
import torch
from lab import SAID, lab_manifest, lab_rows, review, say, tiny_wavlm, write_rows
from safetensors.torch import load_file
from tiny import WORDS, tiny_model_folder

from aphascope.engine.lab.ablation import ROWS
from aphascope.engine.lab.recipes import PRESETS
from aphascope.engine.models.config import ModelConfig
from aphascope.main import main


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    tiny_model_folder(folder)
    tiny_wavlm(folder / "wavlm")
    lab_manifest(folder, takes=2, said=True)
    return folder


@pytest.fixture
def command(capsys):
    def run(*arguments):
        status = main([*map(str, arguments), "--json"])
        printed = capsys.readouterr()
        return json.loads(printed.out) if status == 0 else printed.err

    return run


def quick(lab, out, *more):
    return [
        "train",
        lab / "lab.tsv",
        "--out",
        out,
        "--from",
        lab / "model",
        "--preset",
        "quick",
        "--copies",
        1,
        *more,
    ]


def weights(folder):
    return (folder / "heads.safetensors").read_bytes()


def test_the_papers_preset_end_to_end_on_a_tiny_wavlm(lab, tmp_path, command, monkeypatch):
    monkeypatch.setitem(PRESETS, "paper", replace(PRESETS["paper"], head_rate=0.01, backbone_rate=1e-3))
    stock, out = (lab / "wavlm/model.safetensors").read_bytes(), tmp_path / "mine"
    report = command(
        "train",
        lab / "lab.tsv",
        "--out",
        out,
        "--from",
        lab / "model",
        "--backbone",
        lab / "wavlm",
        "--epochs",
        4,
    )
    assert report["accuracy"] > 0.6 and report["words"] == list(SAID)
    heard = [point["loss"] for point in report["losses"]["recogniser"] if point["side"] == "validation"]
    assert heard[-1] < heard[0]
    assert report["change"]["fer"]["value"] == pytest.approx(report["fer"] - report["before"]["fer"]["value"])
    assert {file.name for file in out.iterdir()} == {
        "card.md",
        "config.json",
        "confusion.png",
        "heads.safetensors",
        "training.json",
    }
    assert not any(
        text in (out / name).read_text() for text in ("P0", "bed0") for name in ("card.md", "training.json")
    )

    saved, original = load_file(out / "heads.safetensors"), load_file(lab / "wavlm/model.safetensors")
    assert {name.split(".")[1] for name in saved if name.startswith("tuned.")} == set("0123")
    name = "feed_forward.output_dense.weight"
    assert 1e-3 < (saved[f"tuned.3.{name}"] - original[f"encoder.layers.5.{name}"]).abs().max() < 0.05
    assert (lab / "wavlm/model.safetensors").read_bytes() == stock

    measured = command(
        "evaluate", lab / "lab.tsv", "--model", out, "--no-baseline", "--picture", tmp_path / "c.png"
    )
    assert (measured["recordings"], measured["accuracy"]) == (6, report["accuracy"])
    assert (measured["per"], measured["fer"]) == (report["per"], report["fer"])
    assert list(measured["words"]) == list(SAID) and len(measured["severity"]) == 1
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")
    assert (
        command("evaluate", lab / "lab.tsv", "--model", out, "--no-baseline", "--split", "all")["recordings"]
        == 24
    )

    analysed = command(
        "analyze", lab / "P0/cat0.wav", "--target", "cat", "--model", out, "--out", tmp_path / "a"
    )
    assert (
        analysed["model"] == report["model"] and report["model"] in (tmp_path / "a/cat0.TextGrid").read_text()
    )
    assert analysed["items"][0]["predicted"] in SAID and max(analysed["maps"]["prediction"]) > 0

    again = command(*quick(lab, tmp_path / "next", "--from", out, "--epochs", 1, "--seed", 5))
    assert again["before"]["per"] == report["after"]["per"]  # the same speaker, since it heard the others
    assert torch.equal(
        load_file(tmp_path / "next/heads.safetensors")[f"tuned.3.{name}"], saved[f"tuned.3.{name}"]
    )


def test_a_seeded_run_repeats_even_when_it_is_interrupted(lab, tmp_path, command, monkeypatch):
    options = "--epochs", 3
    command(*quick(lab, tmp_path / "whole", *options))
    epochs = []

    def interrupt(self, part, point):
        epochs.append(point.epoch)
        if (part, point.epoch) == ("AQFormer", 2) and epochs.count(0) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr("aphascope.engine.cli.train.Console.plot", interrupt)
    assert main(list(map(str, quick(lab, tmp_path / "broken", *options)))) == 130
    assert [file.name for file in (tmp_path / "broken").iterdir()] == ["aphascope-unfinished"]
    before = len(epochs)
    command(*quick(lab, tmp_path / "broken", *options))
    assert min(epochs[before + 1 :]) > 1
    assert weights(tmp_path / "whole") == weights(tmp_path / "broken")


def test_two_processes_share_the_work(lab, tmp_path):
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    arguments = quick(lab, tmp_path / "two", "--epochs", 2, "--copies", 4, "--json")
    done = subprocess.run(
        [*torchrun, "-m", "aphascope.main", *map(str, arguments)], capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    for curve in report["losses"].values():
        losses = [point["loss"] for point in curve if point["side"] == "validation"]
        assert losses[-1] < losses[0]
        assert (
            sum(point["side"] == "training" for point in curve) <= 6
        )  # each took half of an epoch's five batches
    assert report["processes"] == 2 and ModelConfig.read(tmp_path / "two").identity == report["model"]


def test_corrections_of_some_words_keep_the_others_and_are_measured_on_new_speakers(lab, tmp_path, command):
    for speaker in "abc":
        for word, said in (("house", "HH AW S"), ("bench", "B EH N")):
            review(say(tmp_path / "data" / speaker / f"{word}.wav", word), word, said, speaker=speaker)
    out = tmp_path / "mine"
    report = command(
        "train", tmp_path / "data", "--out", out, "--from", lab / "model", "--preset", "quick", "--epochs", 1
    )
    assert report["words"] == list(WORDS) and report["before"]["accuracy"]["size"] == 2
    assert command("evaluate", tmp_path / "data", "--model", out, "--no-baseline")["recordings"] == 2
    answers = [command("evaluate", tmp_path / "data" / one, "--model", out, "--no-baseline") for one in "abc"]
    assert sum("learned from all of these speakers" in answer for answer in answers) == 2


def test_the_ablation_gives_five_rows(lab, command):
    result = command(
        "evaluate",
        lab / "lab.tsv",
        "--ablate",
        "--model",
        lab / "model",
        "--backbone",
        lab / "wavlm",
        "--epochs",
        1,
        "--copies",
        0,
    )
    assert list(result["ablation"]) == list(ROWS) and len(ROWS) == 5
    assert {row["accuracy"]["size"] for row in result["ablation"].values()} == {6}
    assert len({row["ece"]["value"] for row in result["ablation"].values()}) > 3


def test_problems_come_before_any_training_and_a_model_is_never_written_over(lab, tmp_path, command):
    rows = lab_rows(tmp_path, speakers=1)
    rows[0]["aq"], rows[1]["file"] = 101, "gone.wav"
    said = command("train", write_rows(tmp_path / "bad.csv", rows), "--out", tmp_path / "out").splitlines()
    assert len(said) == 4 and "3 problems" in said[-1] and not (tmp_path / "out").exists()
    assert "holds a model already" in command(*quick(lab, lab / "model"))
    assert "in use" in command(*quick(lab, tmp_path))


def test_the_time_is_told_before_the_default_backbone_is_downloaded(lab, tmp_path, command, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: False)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *a, **k: None)
    monkeypatch.setattr("aphascope.engine.hub.PublicModel._download", Mock(side_effect=OSError))
    arguments = "train", lab / "lab.tsv", "--out", tmp_path / "out", "--from", lab / "model"
    least, most = command(*arguments, "--check")["seconds"]
    assert 0 < least < most
    said = command(*arguments)
    assert said.index("will take roughly") < said.index(
        "microsoft/wavlm-large: this model is not on this computer"
    )
    assert not (tmp_path / "out").exists()
