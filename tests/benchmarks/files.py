"""The engine's share of the speed targets: a one-hour 48 kHz recording, 30,000 intervals, 10,000 files.

Usage: python tests/benchmarks/files.py SCRATCH_FOLDER [SUFFIX...]   (its recordings are kept for reuse)
Times are CPU time, so that other work on the machine does not count.
"""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from aphascope.engine.acoustics.overview import Overview
from aphascope.engine.document.tiers import Grid, Interval, Tier
from aphascope.engine.formats.audio import find_recordings, open_audio
from aphascope.engine.formats.manifest import read_manifest
from aphascope.engine.formats.table import write_table
from aphascope.engine.formats.textgrid import read_textgrid, write_textgrid

CODECS = {"wav": "pcm_s16le", "flac": "flac", "mp3": "libmp3lame", "m4a": "aac", "opus": "libopus"}
WIDTH = 1600


def timed(work, *args):
    before = time.process_time()
    result = work(*args)
    return time.process_time() - before, result


def make_hour(path):
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from recordings import encode, sweep

    minute = sweep(60, 48000) + np.random.default_rng(0).normal(0, 0.02, 60 * 48000)
    minute *= np.sin(np.arange(len(minute)) / 9000) ** 2
    encode(path, minute, 48000, CODECS[path.suffix[1:]], repeats=60)


def frame(overview, start, span):
    overview.envelope(start, start + span, WIDTH)
    overview.spectrogram(start, start + span, WIDTH)


def recording(path):
    opening, overview = timed(lambda: Overview(open_audio(path)))
    before, reports = time.process_time(), []
    overview.scan(lambda fraction: reports.append((fraction, time.process_time() - before)))
    sketch = opening + max(seconds for fraction, seconds in reports if not fraction)
    worst = []
    for span in np.geomspace(0.01, 3600, 16):
        start = (3600 - span) / 3
        frames = [timed(frame, overview, start + step * span / 30, span)[0] for step in range(40)]
        worst.append(np.percentile(frames, 95))
    print(
        f"{path.suffix:6} first picture {sketch:.2f} s, full detail {opening + reports[-1][1]:.1f} s, "
        f"95th percentile frame at the worst of 16 zooms {max(worst) * 1000:.1f} ms, {peak_memory()}"
    )


def peak_memory():
    status = Path("/proc/self/status")
    if not status.exists():
        return "memory not measured"
    return f"peak {int(status.read_text().split('VmHWM:')[1].split()[0]) // 1024} MB"


def text_files(folder):
    phones = tuple(Interval(n * 0.12, (n + 1) * 0.12, "AE") for n in range(30_000))
    writing, _ = timed(write_textgrid, folder / "hour.TextGrid", Grid(0, 3600, (Tier("phones", phones),)))
    reading, _ = timed(read_textgrid, folder / "hour.TextGrid")
    print(f"30,000 intervals: write {writing:.2f} s, read {reading:.2f} s")
    (folder / "many").mkdir(exist_ok=True)
    names = [f"many/item{n}.wav" for n in range(10_000)]
    for name in names:
        (folder / name).touch()
    write_table(folder / "many.tsv", ("file", "target"), ((name, "cat") for name in names))
    listing, manifest = (
        timed(find_recordings, folder / "many")[0],
        timed(read_manifest, folder / "many.tsv")[0],
    )
    print(f"10,000 recordings: folder {listing:.2f} s, manifest {manifest:.2f} s")


if __name__ == "__main__":
    target = Path(sys.argv[1])
    if target.is_file():
        recording(target)
    else:
        target.mkdir(exist_ok=True)
        text_files(target)
        for suffix in sys.argv[2:] or CODECS:
            if not (hour := target / f"hour.{suffix}").exists():
                make_hour(hour)
            subprocess.run(
                [sys.executable, __file__, hour], check=True
            )  # a fresh process, for its peak memory
