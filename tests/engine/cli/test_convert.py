import json

import pytest

from aphascope.engine.document.tiers import Grid, Interval, Tier
from aphascope.engine.formats.textgrid import read_textgrid, write_textgrid
from aphascope.main import main

GRID = Grid(
    0, 2, (Tier("words", (Interval(0.5, 1.0, "=cat"),)), Tier("marks", (Interval(1.5, 1.5, "ʃ"),), True))
)


@pytest.fixture
def convert(tmp_path):
    write_textgrid(tmp_path / "in.TextGrid", GRID)
    return lambda name, *flags: main(["convert", str(tmp_path / "in.TextGrid"), str(tmp_path / name), *flags])


def test_to_textgrid(convert, tmp_path, capsys):
    assert convert("new/out.TextGrid", "--json") == 0
    assert json.loads(capsys.readouterr().out)["labels"] == 2
    assert read_textgrid(tmp_path / "new/out.TextGrid") == read_textgrid(tmp_path / "in.TextGrid")


def test_to_tsv_twice(convert, tmp_path):
    assert convert("out.tsv") == convert("out.tsv") == 0
    lines = (tmp_path / "out.tsv").read_text("utf-8").splitlines()
    assert lines == ["tier\tstart\tend\tlabel", "words\t0.5\t1.0\t'=cat", "marks\t1.5\t1.5\tʃ"]


def test_other_work_is_not_replaced_unasked(convert, tmp_path, capsys):
    write_textgrid(other := tmp_path / "other.TextGrid", Grid(0, 1, (Tier("mine", (Interval(0, 1, "x"),)),)))
    (tmp_path / "manifest.tsv").write_text("file\ttarget\n")
    assert convert("other.TextGrid") == convert("manifest.tsv") == convert("a.wav") == 1
    assert len(capsys.readouterr().err.splitlines()) == 3
    assert read_textgrid(other).tiers[0].name == "mine"
    assert convert("other.TextGrid", "--force") == 0
    assert read_textgrid(other).tiers[0].name == "words"
