"""`aphascope convert IN OUT`: rewrite a TextGrid in the plainest form, or list it as a table."""

import argparse
import json
from pathlib import Path

from aphascope.engine.document.tiers import Grid
from aphascope.engine.formats.table import read_table, write_table
from aphascope.engine.formats.textgrid import format_textgrid, read_textgrid, write_textgrid
from aphascope.engine.problems import Problem

_COLUMNS = ("tier", "start", "end", "label")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN", type=Path, help="a TextGrid in any of Praat's layouts")
    parser.add_argument("output", metavar="OUT", type=Path, help="a .TextGrid, .tsv or .csv file to write")
    parser.add_argument("--force", action="store_true", help="replace OUT even if it holds other annotations")


def run(args: argparse.Namespace) -> None:
    source, output = args.source, args.output
    suffix = output.suffix.lower()
    if suffix not in (".textgrid", ".tsv", ".csv"):
        raise Problem(f"{output}: the name must end in .TextGrid, .tsv or .csv")
    grid = read_textgrid(source)
    if output.is_file() and output.stat().st_size and not args.force and not _replaceable(output, grid):
        raise Problem(f"{output}: exists and holds something else; choose another name, or add --force")
    output.parent.mkdir(parents=True, exist_ok=True)
    rows = _rows(grid)
    if suffix == ".textgrid":
        write_textgrid(output, grid)
    else:
        write_table(output, _COLUMNS, rows)
    if args.json:
        print(json.dumps({"output": str(output), "tiers": len(grid.tiers), "labels": len(rows)}))
    else:
        print(f"{output}: {len(grid.tiers)} tiers, {len(rows)} labels")


def _rows(grid: Grid) -> list[tuple[str, float, float, str]]:
    return [
        (tier.name, *entry) for tier in grid.tiers for entry in tier.intervals if entry.label or tier.points
    ]


def _replaceable(output: Path, grid: Grid) -> bool:
    """Whether nobody's work would be lost: an earlier export, or a TextGrid with these very labels."""
    try:
        if output.suffix.lower() == ".textgrid":
            return format_textgrid(read_textgrid(output)) == format_textgrid(grid)
        return all(tuple(row.cells) == _COLUMNS for row in read_table(output, _COLUMNS))
    except Problem:
        return False
