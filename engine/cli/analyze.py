"""`aphascope analyze`: recordings to a TextGrid and a JSON file each."""

import argparse
import json
import sys
from pathlib import Path

from aphascope.engine.analysis import Analyzer
from aphascope.engine.batch.plan import plan
from aphascope.engine.batch.run import run_tasks
from aphascope.engine.cli.common import ProgressBar, add_model_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a recording, folder or manifest")
    parser.add_argument("--target", metavar="WORD", default="", help="the word or phrase that was asked for")
    parser.add_argument("--aq", metavar="N", type=float, help="the speaker's Aphasia Quotient, 0 to 100")
    parser.add_argument("--said", metavar="PHONES", default="", help="your own transcript, in ARPAbet or IPA")
    parser.add_argument("--out", metavar="DIR", type=Path, help="write here, and not beside the recordings")
    parser.add_argument("--no-maps", action="store_true", help="skip A-CAM, which takes most of the time")
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    tasks = plan(args.paths, args.out, args.target, args.aq, args.said)
    items, failed = [], False
    with ProgressBar(len(tasks), args.json) as bar:
        for outcome in run_tasks(tasks, Analyzer(args.model, args.recogniser), not args.no_maps, bar.report):
            bar.update()
            file, result = outcome.task.entry.file, outcome.result
            if result is None:
                failed = True
                bar.write(f"aphascope: {outcome.problem}", sys.stderr)
                continue
            for note in result["notes"]:
                bar.write(f"aphascope: {file}: {note}", sys.stderr)
            if args.json and len(tasks) == 1:
                print(json.dumps(result))
            elif args.json:
                items += [{"file": str(file), "json": str(outcome.task.json)} | i for i in result["items"]]
            else:
                bar.write("\n".join(f"{file.name}: {item['summary']}" for item in result["items"]))
    if args.json and len(tasks) > 1:
        print(json.dumps({"items": items}))
    return int(failed)
