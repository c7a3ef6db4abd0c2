import json
import shutil

import numpy as np
import pytest

from aphascope.engine.document import operations
from aphascope.engine.formats.audio import open_audio, write_wav
from aphascope.engine.models.config import STARTER
from aphascope.engine.models.evidence import INDEX, SYMBOLS
from aphascope.engine.models.model import Model
from aphascope.engine.record import Record
from aphascope.engine.screening.ear import has_own_recogniser
from aphascope.main import main
from aphascope.resources import FOLDER

DEMO = FOLDER / "demo"
SAID = ["synthetic-02-correct.wav", "synthetic-07-insertion.wav"]  # octopus, and "stripod"


@pytest.fixture
def run(capsys):
    def command(*arguments):
        status = main([*map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        return status, json.loads(out or "null"), err

    return command


def test_words_are_typed_and_a_bad_file_costs_only_itself(run, tmp_path):
    (tmp_path / "bad.wav").write_text("no sound")
    write_wav(tmp_path / "silent.wav", np.zeros(8000), 16000)
    paths = [
        *(shutil.copy(DEMO / name, tmp_path) for name in SAID),
        tmp_path / "bad.wav",
        tmp_path / "silent.wav",
    ]
    status, result, err = run("screen", *paths)
    found = [[(w["type"], w["nearest"][0]["word"]) for w in one["words"]] for one in result["recordings"]]
    assert found == [[("unflagged", "octopus")], [("phonemic", "tripod")], []]
    assert status == 1 and "bad.wav" in err and len(err.splitlines()) == 1


def test_a_correction_survives_another_screening(run, tmp_path):
    path = shutil.copy(DEMO / SAID[0], tmp_path)
    run("screen", path)
    record = Record.open(open_audio(path))
    (mark,) = record.document["screening"].marks(0, 9)
    operations.place(record.document, "screening", mark._replace(label="phonemic"))
    record.save()
    for more in ([], ["--out", tmp_path / "out"]):
        (word,) = run("screen", path, *more)[1]["recordings"][0]["words"]
        assert (word["type"], word["checked"]) == ("phonemic", True)


def test_a_word_after_a_long_wait_keeps_its_time(run, tmp_path):
    word = open_audio(DEMO / SAID[0]).read(rate=16000)
    write_wav(tmp_path / "late.wav", np.r_[np.zeros(16000 * 45), word], 16000)
    (early,), (late,) = (
        r["words"]
        for r in run("screen", shutil.copy(DEMO / SAID[0], tmp_path / "a.wav"), tmp_path / "late.wav")[1][
            "recordings"
        ]
    )
    assert (late["start"] - 45, late["end"] - 45) == pytest.approx((early["start"], early["end"]), abs=0.06)


def test_all_methods_are_measured_on_the_same_words(run, tmp_path):
    shutil.copy(DEMO / SAID[1], tmp_path / "a.wav")
    (tmp_path / "set.tsv").write_text("file\ttarget\twords\na.wav\ttripod\t0.3 1.0 phonemic\n")
    methods = run("evaluate", "--task", "screen", tmp_path / "set.tsv")[1]["methods"]
    assert list(methods) == ["lexicon", "backbone", "audio-word2vec"]
    assert methods["lexicon"]["all"]["f1_phonemic"]["value"] == 1


def test_a_lab_s_own_recogniser_says_which_phones_were_said(run, tmp_path):
    def heard(folder):
        result = run("screen", DEMO / SAID[0], "--model", folder, "--out", tmp_path / folder.stem / "out")[1]
        return "".join(word["heard"] for word in result["recordings"][0]["words"])

    model = Model.load(STARTER)
    for layer in model.recogniser.output.parameters():
        rows = layer.view(3, len(SYMBOLS), -1)
        rows[:, [INDEX["K"], INDEX["G"]]] = rows[:, [INDEX["G"], INDEX["K"]]]
    assert has_own_recogniser(model) and not has_own_recogniser(Model.load(STARTER))
    model.save(tmp_path / "lab")
    assert "k" in heard(STARTER) and "k" not in heard(tmp_path / "lab")


def test_trained_clusters_screen_with_the_papers_method(run, shared, tmp_path, monkeypatch):
    monkeypatch.setattr("aphascope.engine.screening.learning.probing._EACH", 10)
    arguments = "--minutes", 1, "--epochs", 1, "--method", "audio-word2vec", "--out", tmp_path / "model"
    facts = run("train", "--task", "screen", shared / "speech" / "read", *arguments)[1]["methods"][
        "audio-word2vec"
    ]
    assert facts["clusters"] > 0 and "in_dictionary" in facts
    result = run("screen", DEMO / SAID[0], "--model", tmp_path / "model", "--out", tmp_path / "out")[1]
    assert result["method"] == "audio-word2vec" and result["recordings"][0]["words"][0]["nearest"]


def test_training_refuses_a_folder_in_use_and_a_test_split(run, tmp_path):
    (tmp_path / "set.tsv").write_text("file\ttarget\tsplit\na.wav\tcat\ttest\n")
    assert (
        "not an empty folder" in run("train", "--task", "screen", tmp_path / "set.tsv", "--out", tmp_path)[2]
    )
    assert (
        "test split" in run("train", "--task", "screen", tmp_path / "set.tsv", "--out", tmp_path / "new")[2]
    )
