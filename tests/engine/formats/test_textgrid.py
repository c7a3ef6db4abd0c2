import json
from itertools import pairwise

import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

from aphascope.engine.document.tiers import Grid, Interval, Tier
from aphascope.engine.formats.textgrid import (
    format_textgrid,
    parse_textgrid,
    parse_unmended,
    read_textgrid,
    write_textgrid,
)
from aphascope.engine.problems import Problem

SAMPLE = Grid(
    -0.5,
    2.0,
    (
        Tier("words", (Interval(-0.5, 6.25e-05, ' "café" '), Interval(6.25e-05, 2.0, "ʃ!\n[2] 3 😀"))),
        Tier("words", (Interval(1.0, 1.0, "del T"),), points=True),
    ),
)
texts = st.text(
    st.characters(codec="utf-8", exclude_characters="\0\r") | st.sampled_from('"! \n1<['), max_size=6
)
times = st.floats(-1, 10) | st.sampled_from([0.0, 1.0, 2.0])


@st.composite
def untidy_tiers(draw):
    points = draw(st.booleans())
    entries = draw(st.lists(st.tuples(times, times, texts), max_size=6))
    return Tier(
        draw(texts),
        tuple(Interval(*((a, a) if points else sorted((a, b))), t) for a, b, t in entries),
        points,
    )


untidy_grids = st.builds(
    Grid, st.just(0.0), st.floats(0, 10), st.lists(untidy_tiers(), min_size=1, max_size=3)
)


def labels(grid):
    return [(tier.name, tier.points, [i.label for i in tier.intervals if i.label]) for tier in grid.tiers]


def through_praat(path, command="Save as binary file"):
    call(parselmouth.read(str(path)), command, str(copy := path.with_name("praat.TextGrid")))
    return read_textgrid(copy)


def assert_unbroken(grid):
    for tier in grid.tiers:
        if not tier.points:
            assert (tier.intervals[0].start, tier.intervals[-1].end) == (grid.start, grid.end)
            assert all(interval.end > interval.start for interval in tier.intervals)
            assert all(a.end == b.start for a, b in pairwise(tier.intervals))


def test_public_files_read_as_praat_reads_them_and_keep_every_label(shared, tmp_path):
    paths = sorted((shared / "formats/textgrid").glob("*.[tT]extGrid"))
    assert len(paths) == 50
    for path in paths:
        grid = parse_unmended(path.read_bytes(), path)
        tiers = [
            {
                "name": tier.name,
                "kind": "point" if tier.points else "interval",
                "items": [list(entry[1:] if tier.points else entry) for entry in tier.intervals],
            }
            for tier in grid.tiers
        ]
        expected = json.loads(path.with_suffix(".expected.json").read_bytes())
        assert {"xmin": grid.start, "xmax": grid.end, "tiers": tiers} == expected, path
        write_textgrid(tmp_path / "a.TextGrid", read_textgrid(path))
        again = through_praat(tmp_path / "a.TextGrid")
        assert labels(again) == labels(grid), path
        assert_unbroken(again)


def test_odd_public_files_open_whole_or_name_the_line(shared):
    folder = shared / "formats/textgrid-odd"
    whole = {
        "audiolabel_ipa": [6, 9, 3],
        "audiolabel_empty_name": [6, 9, 3],
        "audiolabel_multiline.short": [11],
    }
    for name, sizes in (whole | {"derived_zero_length": [3, 18]}).items():
        assert [len(tier.intervals) for tier in read_textgrid(folder / f"{name}.TextGrid").tiers] == sizes
    for name, line in (("emu_msajc003", 576), ("emu_msajc003_new", 10)):
        with pytest.raises(Problem, match=f"{name}.TextGrid, line {line}:"):
            read_textgrid(folder / f"{name}.TextGrid")


@pytest.mark.parametrize("layout", ["text", "short text", "chronological text", "binary"])
def test_every_layout_that_praat_saves(tmp_path, layout):
    write_textgrid(tmp_path / "a.TextGrid", SAMPLE)
    assert through_praat(tmp_path / "a.TextGrid", f"Save as {layout} file") == SAMPLE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, newline):
    assert (
        parse_textgrid(format_textgrid(SAMPLE).rstrip().replace("\n", newline).encode(encoding), "a")
        == SAMPLE
    )


@given(grid=untidy_grids)
def test_whatever_is_written_is_unbroken_and_praat_finds_every_label(tmp_path_factory, grid):
    write_textgrid(path := tmp_path_factory.getbasetemp() / "any.TextGrid", grid)
    written = parse_unmended(path.read_bytes(), path)
    assert_unbroken(written)
    assert [(*head, sorted(found)) for *head, found in labels(written)] == [
        (*head, sorted(found)) for *head, found in labels(grid)
    ]
    assert through_praat(path) == written
    assert format_textgrid(written).encode() == path.read_bytes()


def test_a_file_cut_anywhere_gets_a_message_with_the_line():
    text = format_textgrid(SAMPLE).rstrip()
    for size in range(len(text)):
        with pytest.raises(Problem, match=r"^a, line \d+: [^\n]+$"):
            parse_textgrid(text[:size].encode(), "a")


@given(st.integers(0, 600), st.integers(0, 9), st.binary(max_size=4) | texts.map(str.encode))
def test_a_damaged_file_gives_tiers_or_a_message(at, removed, added):
    data = format_textgrid(SAMPLE).encode()
    try:
        grid = parse_textgrid(data[:at] + added + data[at + removed :], "a")
    except Problem as problem:
        assert str(problem).startswith("a, line ")
    else:
        assert len(grid.tiers) == 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("number = 1 ", "number = 1,5 ", "line 31: expected a number, found '1,5'"),
        ("number = 1 ", "number = 1e999 ", "line 31: expected a number"),
        ('"del T"', '"del "T""', "line 32: expected"),
        ("points: size = 1", "points: size = 999999999", "cut off"),
        ('"TextGrid"', '"Pitch 1"', "not a TextGrid"),
    ],
)
def test_mistakes_are_named(old, new, cause):
    with pytest.raises(Problem, match=cause):
        parse_textgrid(format_textgrid(SAMPLE).replace(old, new).encode(), "a")
