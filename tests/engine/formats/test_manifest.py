import pytest

from aphascope.engine.formats.manifest import Entry, read_manifest
from aphascope.engine.problems import Problem


def read(tmp_path, text):
    (tmp_path / "m.csv").write_text(text, "utf-8")
    return read_manifest(tmp_path / "m.csv")


def test_every_column(tmp_path):
    text = "file;target;speaker;AQ;said;correct;split;note\n"
    text += "sub\\a.wav;cat;007;61,5;K AE;No;Test;hi\n../b.wav;dog;;NA"
    assert read(tmp_path, text) == [
        Entry(tmp_path / "sub/a.wav", "cat", "007", 61.5, "K AE", False, "test", 2, {"note": "hi"}),
        Entry(tmp_path.parent / "b.wav", "dog", line=3, extra={"note": ""}),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a.wav,cat,101,", "line 2: the AQ is '101'"),
        ("a.wav,cat,mild,", "line 2: the AQ is 'mild'"),
        ("a.wav,cat,,maybe", "line 2: correct is 'maybe'"),
        (",cat,,", "line 2: no file"),
        ("", "lists no recordings"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    with pytest.raises(Problem, match=cause):
        read(tmp_path, f"file,target,aq,correct\n{row}")


def test_an_accent_finds_its_file_however_it_is_composed(tmp_path):
    (tmp_path / "cafe\u0301.wav").touch()
    assert read(tmp_path, "file,target\ncaf\xe9.wav,cup")[0].file.exists()
