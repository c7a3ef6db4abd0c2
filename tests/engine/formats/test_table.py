import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aphascope.engine.formats.table import read_table, write_table
from aphascope.engine.problems import Problem

CLEAN = [{"file": "a.wav", "target": "café, noir", "aq": ""}, {"file": "b.wav", "target": "cat", "aq": ""}]


def read(tmp_path, data):
    (tmp_path / "t.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return read_table(tmp_path / "t.csv", ("file", "target"), ("aq",))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'file,target\na.wav,"café, noir"\nb.wav,cat',
        "file\ttarget\r\na.wav\tcafé, noir\r\nb.wav\tcat\r\n",
        "sep=;\rFile ; TARGET;;\ra.wav; café, noir;;\r;;;\r\rb.wav;cat\r",
        'Naming test, May\n\n,target, file\n, "café, noir", a.wav\n,target,file\n,cat,b.wav\n',
        '"file";"target"\n"a.wav";"café, noir"\n"b.wav";"cat"\n',
    ],
)
def test_tables_as_people_save_them(tmp_path, text, encoding):
    assert [row.cells for row in read(tmp_path, text.encode(encoding))] == CLEAN


def test_rows_know_their_line(tmp_path):
    assert [row.line for row in read(tmp_path, 'Title\nfile,target\n\na,"b\nc"\nd,e\n')] == [4, 6]


def test_a_workbook_reads_like_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the test"])
    sheet = book.create_sheet()
    for row in (
        ["May"],
        [],
        ["File", "Target", "AQ"],
        ["a.wav", " cat ", 61.5],
        [],
        ["b.wav", "dog", None, "a stray note"],
    ):
        sheet.append(row)
    book.save(path := tmp_path / "t.xlsx")
    rows = read_table(path, ("file", "target"))
    assert [(row.line, row["target"], row["aq"]) for row in rows] == [(4, "cat", "61.5"), (6, "dog", "")]
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(Problem, match="2 sheets"):
        read_table(path, ("file", "target"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        ("file;word\na;b", "no column named target"),
        ("file,target,Target\na,b,c", "line 1: two columns are named target"),
        ("file,target,aq\na,b,61,5", "line 2: more cells"),
        ('file,target\na,"b\nc,d\n', "line 2: a quotation mark"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (b"RIFF\0\0\0\0", "not a table"),
    ],
)
def test_what_is_unclear_gets_a_message(tmp_path, data, cause):
    with pytest.raises(Problem, match=cause):
        read(tmp_path, data)


@pytest.mark.parametrize("name", ["t.csv", "t.tsv"])
@given(cells=st.lists(st.text("aʃ=+-@'\",;\t\n |", max_size=6).map(str.strip), max_size=5))
def test_written_text_comes_back_the_same(tmp_path_factory, name, cells):
    write_table(path := tmp_path_factory.getbasetemp() / name, ("n", "text"), enumerate(cells))
    assert [row["text"] for row in read_table(path, ("n", "text"))] == cells


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    write_table(tmp_path / "t.tsv", ("a", "b", "c", "d"), [("=1+1", " @x", -1.5, None)])
    assert (tmp_path / "t.tsv").read_text().splitlines()[1] == "'=1+1\t' @x\t-1.5\t"
