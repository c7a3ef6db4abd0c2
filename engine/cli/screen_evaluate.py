"""`aphascope evaluate --task screen`: the screening methods side by side, on the same words."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from aphascope.engine.cli import screen
from aphascope.engine.cli.common import ProgressBar
from aphascope.engine.evaluation.clips import read_clips
from aphascope.engine.formats.audio import open_audio
from aphascope.engine.lab.held_out import sample
from aphascope.engine.phonology.lexicon import target_words
from aphascope.engine.problems import Problem
from aphascope.engine.screening.learning import scoring


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        metavar="DATA",
        type=Path,
        help="a manifest; with no `words` column, every word counts as correct",
    )
    add("--split", help='the rows to use, or "all" (default: test, if there are any)')
    add("--limit", metavar="N", type=int, help="use a seeded sample of this many recordings")
    screen.add_method_options(parser, "default: all of them")


def run(args: argparse.Namespace) -> None:
    if args.limit is not None and args.limit < 1:
        raise Problem("--limit must be at least 1")
    entries = [clip.entry for clip in sample(read_clips(args.data, args.split, "clean"), args.limit)]
    for entry in entries:
        scoring.truth_of(entry)
    screeners = screen.screeners(args)
    counts: dict[str, dict[str, list[np.ndarray]]] = {one.method: defaultdict(list) for one in screeners}
    with ProgressBar(len(entries), args.json) as bar:
        for entry in entries:
            heard = list(screeners[0].readings(open_audio(entry.file), bar.report))
            for screener in screeners:
                found = scoring.confusions(entry, [word for pair in heard for word in screener.judge(*pair)])
                for group in ("all", "alone" if len(target_words(entry.target)) == 1 else "in sentences"):
                    counts[screener.method][group].append(found)
            bar.update()
    methods: dict[str, dict[str, dict[str, object]]] = {method: {} for method in counts}
    lines = [f"{len(entries)} recordings"]
    for method, groups in counts.items():
        for group, own in groups.items() if len(groups) > 2 else [("all", groups["all"])]:
            given = {name: figure for name, figure in scoring.figures(own).items() if figure}
            methods[method][group] = {name: figure._asdict() for name, figure in given.items()}
            methods[method][group]["confusions"] = np.sum(own, axis=0).astype(int).tolist()
            lines += ["", f"{method}, {group}: {np.sum(own):.0f} words"]
            lines += [f"  {name:18}{f.value:7.3f}  [{f.low:.3f}, {f.high:.3f}]" for name, f in given.items()]
    print(json.dumps({"recordings": len(entries), "methods": methods}) if args.json else "\n".join(lines))
