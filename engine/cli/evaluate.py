"""`aphascope evaluate`: a model's figures on labelled recordings, with 95% confidence intervals."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from aphascope.engine.analysis import Analyzer
from aphascope.engine.cli.common import ProgressBar, add_model_options
from aphascope.engine.document.settings import Settings
from aphascope.engine.evaluation.conditions import CONDITIONS
from aphascope.engine.problems import Problem


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", type=Path, help="a manifest, or a folder of segmented recordings"
    )
    parser.add_argument("--split", help='the rows to use, or "all" (default: test, if there are any)')
    parser.add_argument("--condition", choices=CONDITIONS, default="clean", help="degrade the sound first")
    parser.add_argument("--sensitivity", metavar="S", type=float, default=Settings.sensitivity, help="0 to 1")
    parser.add_argument("--limit", metavar="N", type=int, help="use a seeded sample of this many recordings")
    parser.add_argument("--maps", action="store_true", help="also measure the maps; several seconds a clip")
    parser.add_argument("--no-baseline", action="store_true", help="leave out pocketsphinx")
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    from aphascope.engine.evaluation.clips import read_clips
    from aphascope.engine.evaluation.run import evaluate, has_baseline

    if not 0 <= args.sensitivity <= 1 or (args.limit is not None and args.limit < 1):
        raise Problem("--sensitivity must be from 0 to 1, and --limit at least 1")
    clips = read_clips(args.data, args.split, args.condition, args.limit)
    if not args.no_baseline and not has_baseline():
        print(
            "aphascope: no baseline, since pocketsphinx is not installed (the train extra)", file=sys.stderr
        )
    analyzer, baseline = Analyzer(args.model, args.recogniser), not args.no_baseline and has_baseline()
    with ProgressBar(len(clips), args.json) as bar:
        inference, settings = analyzer.load(bar.report), Settings(sensitivity=args.sensitivity)
        bar.report("Measuring", None)
        tables = evaluate(inference, clips, settings, baseline, args.maps, bar.update)
    result: dict[str, Any] = {
        "model": analyzer.config.identity,
        "recordings": len(clips),
        "condition": args.condition,
    }
    lines = [f"{result['model']} on {len(clips)} recordings ({args.condition})"]
    for section, table in tables.items():
        for name, figures in table.items():
            if given := {key: figure for key, figure in figures.items() if figure}:
                result.setdefault(section, {})[name] = {
                    key: figure._asdict() for key, figure in given.items()
                }
                lines += ["", f"{section}: {name}"]
                lines += [
                    f"  {key:28}{f.value:7.3f}  [{f.low:.3f}, {f.high:.3f}]  n={f.size}"
                    for key, f in given.items()
                ]
    for key in ("false_alarms", "catches", "per", "accuracy"):
        figure = (tables["tiers"]["aphascope"] | tables["naming"]["aqformer"])[key]
        result[key] = figure and figure.value
    print(json.dumps(result) if args.json else "\n".join(lines))
