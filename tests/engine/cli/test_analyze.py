import json

import pytest
from tiny import tiny_model_folder, warble

from aphascope.engine.document.tiers import Grid, Interval, Tier
from aphascope.engine.formats.audio import write_wav
from aphascope.engine.formats.textgrid import read_textgrid, write_textgrid
from aphascope.main import main

WRONG = ["--target", "cactus", "--said", "dæktəs"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_model_folder(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def analyze(model, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a/one.wav", "a/deep/two.wav", "b/one.wav"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write_wav(tmp_path / name, warble(seed=len(name) + ord(name[0])), 16000)

    def run(*arguments):
        capsys.readouterr()
        status = main(["analyze", *arguments, "--model", str(model), "--json"])
        printed = capsys.readouterr()
        return status, json.loads(printed.out or "null"), printed.err

    return run


def written(folder):
    return sorted(
        p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.suffix in (".TextGrid", ".json")
    )


def labels(path, name):
    return [
        one.label
        for tier in read_textgrid(path).tiers
        if tier.name == name
        for one in tier.intervals
        if one.label
    ]


def test_the_json_and_the_textgrid_hold_the_contract(analyze, tmp_path):
    status, result, _ = analyze("a/one.wav", *WRONG, "--aq", "50")
    assert status == 0
    assert result == json.loads((tmp_path / "a/one.json").read_text())
    (item,) = result["items"]
    (error,) = [error for error in item["errors"] if error["kind"] == "sub"]
    assert (item["target"], item["correct"], item["paraphasia"]) == ("cactus", False, "neologism")
    assert (error["expected"], error["said"], error["word"], error["position"]) == ("K", "D", 0, 0)
    assert {"start", "end", "predicted", "probability", "phones", "p_correct"} <= item.keys()
    maps = result["maps"]
    assert len(maps["prediction"]) == len(maps["impairment"]) == 0.8 / maps["hop"]
    assert max(maps["impairment"]) > 0
    assert labels(tmp_path / "a/one.TextGrid", "mispronunciations") == ["sub K>D"]


def test_outputs_mirror_the_inputs_folders(analyze, tmp_path):
    status, result, _ = analyze("a", "b/one.wav", "--out", "out", "--no-maps")
    assert (status, len(result["items"])) == (0, 3)
    assert written(tmp_path / "out") == [
        f"{n}.{s}" for n in ("a/deep/two", "a/one", "b/one") for s in ("TextGrid", "json")
    ]
    assert written(tmp_path / "a") == []


@pytest.mark.parametrize("out", [[], ["--out", "out"]])
def test_a_correction_made_in_praat_survives_and_the_map_follows_it(analyze, tmp_path, out):
    analyze("a/one.wav", *WRONG)
    grid = tmp_path / "a/one.TextGrid"
    grid.write_text(
        grid.read_text().replace('"sub K>D"', '""').replace('"pause"', '""').replace('"gap"', '""')
    )
    _, result, warning = analyze("a/one.wav", *WRONG, *out)
    assert result["items"][0]["errors"] == []
    assert max(result["maps"]["impairment"]) == 0
    assert "a person has worked on this item" in warning
    assert labels(tmp_path / "out/one.TextGrid" if out else grid, "mispronunciations") == []


def test_a_transcript_outlives_the_recogniser_but_not_a_newer_transcript(analyze):
    analyze("a/one.wav", *WRONG, "--no-maps")
    assert analyze("a/one.wav", "--no-maps")[1]["items"][0]["phones"][0]["label"] == "D"
    assert analyze("a/one.wav", "--said", "K AE K T AH S", "--no-maps")[1]["items"][0]["correct"]


def test_a_persons_own_textgrid_keeps_its_tiers(analyze, tmp_path):
    write_textgrid(tmp_path / "a/one.TextGrid", Grid(0, 0.8, (Tier("phones", (Interval(0.1, 0.5, "K1"),)),)))
    assert analyze("a/one.wav", *WRONG, "--no-maps")[0] == 0
    assert labels(tmp_path / "a/one.TextGrid", "phones") == ["K1"]
    assert labels(tmp_path / "a/one.TextGrid", "phones (aphascope)")[0] == "D"


def test_clashes_are_refused_before_anything_is_written(analyze, tmp_path):
    (tmp_path / "a/one.flac").write_bytes((tmp_path / "a/one.wav").read_bytes())
    status, _, message = analyze("a")
    assert (status, "would both be written" in message, written(tmp_path)) == (1, True, [])
    (tmp_path / "b/one.json").write_text('{"mine": 1}')
    status, _, message = analyze("a/deep", "b")
    assert (status, "in the way" in message, written(tmp_path)) == (1, True, ["b/one.json"])


def test_another_recordings_output_is_not_overwritten(analyze):
    analyze("a/one.wav", "--out", "out", "--no-maps")
    status, _, message = analyze("b/one.wav", "--out", "out")
    assert (status, "was not made for" in message) == (1, True)


def test_a_bad_row_costs_only_itself(analyze, tmp_path):
    (tmp_path / "a/empty.wav").touch()
    rows = [
        "file;target;said",
        "a/one.wav;cat;K AE T",
        "a/empty.wav;cat;",
        "a/gone.wav;cat;",
        "b/one.wav;cat;" + "K AE " * 60,
    ]
    (tmp_path / "list.csv").write_text("\n".join(rows))
    status, result, message = analyze("list.csv", "--no-maps")
    assert (status, [item["correct"] for item in result["items"]]) == (1, [True])
    assert all(
        name in line for name, line in zip(("empty", "gone", "one.wav"), message.splitlines(), strict=True)
    )
