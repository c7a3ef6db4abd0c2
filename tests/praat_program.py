"""Praat itself, as a reader and an editor of our files."""

import shutil
import subprocess

import pytest

_LIST = """
tiers = Get number of tiers
for tier to tiers
    name$ = Get tier name: tier
    intervals = Is interval tier: tier
    if intervals
        count = Get number of intervals: tier
        for n to count
            start = Get start time of interval: tier, n
            end = Get end time of interval: tier, n
            label$ = Get label of interval: tier, n
            appendInfoLine: name$, tab$, start, tab$, end, tab$, label$
        endfor
    else
        count = Get number of points: tier
        for n to count
            start = Get time of point: tier, n
            label$ = Get label of point: tier, n
            appendInfoLine: name$, tab$, start, tab$, start, tab$, label$
        endfor
    endif
endfor
"""


def _run(textgrid, commands):
    if not shutil.which("praat"):
        pytest.skip("Praat is not installed")
    script = textgrid.with_suffix(".praat")
    script.write_text(f'Read from file: "{textgrid}"\n{commands}', encoding="utf-8")
    done = subprocess.run(
        ["praat", "--utf8", "--no-pref-files", "--run", script], capture_output=True, check=True
    )
    return done.stdout.decode()


def read_in_praat(textgrid):
    """Each tier's labelled intervals or points."""
    tiers = {}
    for line in _run(textgrid, _LIST).splitlines():
        name, start, end, label = line.split("\t")
        tiers.setdefault(name, []).extend([(float(start), float(end), label)] if label else [])
    return tiers


def edit_in_praat(textgrid, *commands):
    _run(textgrid, "\n".join([*commands, f'Save as text file: "{textgrid}"']))
