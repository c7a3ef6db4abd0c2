"""`aphascope train`: a model from a lab's own recordings and corrections."""

import argparse
import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from aphascope.engine.lab import card
from aphascope.engine.lab.dataset import TEST_SHARE, DataProblems, Dataset, Division, divide
from aphascope.engine.lab.examples import read_examples
from aphascope.engine.lab.recipes import PRESETS, Recipe
from aphascope.engine.models.config import STARTER, ModelConfig
from aphascope.engine.problems import Problem

if TYPE_CHECKING:
    from aphascope.engine.lab.fitting import Point


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        metavar="DATA",
        type=Path,
        help="a manifest, a PSST folder, or a folder with reviewed TextGrids",
    )
    add(
        "--out",
        metavar="MODEL",
        type=Path,
        required=True,
        help="a new folder; an unfinished run there resumes",
    )
    add("--preset", choices=PRESETS, default="paper", help="quick trains only the heads (default: paper)")
    add(
        "--from",
        metavar="MODEL",
        dest="base",
        type=Path,
        default=STARTER,
        help="start here (default: the starter)",
    )
    add("--only", choices=("aqformer", "recogniser"), help="leave the other as it is")
    add("--reviewed", action="store_true", help="of a manifest, use only what was confirmed in TextGrids")
    add(
        "--check", action="store_true", help="list the problems, the split and the time needed; train nothing"
    )
    add("--events", action="store_true", help="print progress as lines of JSON, as the window reads it")
    add_training_options(parser)


def add_training_options(parser: argparse._ActionsContainer) -> None:
    add = parser.add_argument
    add("--backbone", metavar="NAME", help=f"a hub name or a folder (default: {PRESETS['paper'].backbone})")
    add("--words", metavar="LIST", default="", help="AQFormer's words, with commas (default: the targets)")
    add("--speaker-folders", action="store_true", help="where no speaker is given, each folder is one")
    add("--resplit", action="store_true", help="ignore the split column, and divide the speakers anew")
    add(
        "--test-share",
        metavar="S",
        type=float,
        default=TEST_SHARE,
        help="of the speakers, where none are given",
    )
    add("--epochs", metavar="N", type=int, help="at most")
    add("--copies", metavar="N", type=int, help="augmented copies of each training response")
    add("--seed", metavar="N", type=int, default=0, help="for the split, the augmentation and the weights")


class Console:
    """Progress and remarks, for a person on standard error or for the window. Only the first process speaks."""

    def __init__(self, quiet: bool, events: bool = False) -> None:
        self._first, self._events = os.environ.get("RANK", "0") == "0", events
        self._quiet, self._last = quiet or events or not self._first, ("", -1)
        hidden = True if self._quiet else None
        self._bar = tqdm(
            total=100, bar_format="{desc}{percentage:3.0f}% |{bar}|", leave=False, disable=hidden
        )

    def __enter__(self) -> "Console":
        return self

    def __exit__(self, *unused: object) -> None:
        self._bar.close()

    def progress(self, message: str, fraction: float | None) -> None:
        now = message, round(100 * (fraction or 0))
        if now != self._last:
            self._last, self._bar.n = now, now[1]
            self._bar.set_description(message)
            self._emit(message=message, fraction=fraction)

    def plot(self, part: str, point: "Point") -> None:
        self._emit(part=part, **point._asdict())
        if point.side == "validation" and not self._quiet:
            self._bar.write(f"{part}, epoch {point.epoch:g}: validation loss {point.loss:.3f}", sys.stderr)

    def remark(self, kind: str, text: str) -> None:
        if self._events:
            self._emit(**{kind: text})
        elif self._first:
            self._bar.write(f"{kind}: {text}", sys.stderr)

    def _emit(self, **event: object) -> None:
        if self._events and self._first:
            print(json.dumps(event), flush=True)


def chosen_recipe(args: argparse.Namespace, preset: str) -> Recipe:
    if (
        (args.epochs is not None and args.epochs < 1)
        or min(args.copies or 0, args.seed) < 0
        or args.seed >= 2**32
    ):
        raise Problem("--epochs must be at least 1, --copies at least 0, and --seed from 0 to 4294967295")
    if not 0 < args.test_share < 0.9:
        raise Problem("--test-share must be over 0 and under 0.9")
    if args.backbone and not PRESETS[preset].backbone:
        raise Problem(
            "the quick preset keeps the starting model's backbone; leave out --backbone or --preset"
        )
    given = {name: getattr(args, name) for name in ("backbone", "epochs", "copies", "seed")}
    return replace(PRESETS[preset], **{name: value for name, value in given.items() if value is not None})


def chosen_dataset(
    args: argparse.Namespace, console: Console, base: Path, reviewed: bool = False, only: str | None = None
) -> Dataset:
    """Every problem is listed before the command gives up."""
    ModelConfig.read(base)
    reading = read_examples(args.data, reviewed, args.speaker_folders, console.progress)
    words = tuple(word for word in args.words.split(",") if word.strip())
    try:
        dataset = divide(
            args.data,
            reading,
            Division(words, args.resplit, args.test_share, args.seed, only),
            card.heard_by(base),
        )
    except DataProblems as found:
        for problem in found.problems:
            console.remark("problem", problem)
        raise
    for note in dataset.notes:
        console.remark("note", note)
    sizes = (f"{side} {n['responses']} by {n['speakers']}" for side, n in dataset.sizes().items())
    console.remark("split", "responses by speakers: " + ", ".join(sizes))
    return dataset


def tell_time(dataset: Dataset, recipe: Recipe, console: Console, runs: float = 1) -> list[int] | None:
    """The least and the most seconds that a backbone of its own will take, where there is no GPU."""
    from aphascope.engine.lab.estimate import in_words, seconds_needed
    from aphascope.engine.models.device import best_device

    if not (recipe.backbone and dataset.words) or best_device().torch.type != "cpu":
        return None
    share = runs / int(os.environ.get("WORLD_SIZE", "1"))
    least, most = (round(share * seconds) for seconds in seconds_needed(dataset, recipe))
    span = " to ".join(dict.fromkeys(map(in_words, (least, most))))
    advice = " Ctrl+C stops it, and the same command resumes. --preset quick takes minutes." * (runs == 1)
    console.remark("time", f"there is no GPU, and on this CPU training will take roughly {span}.{advice}")
    return [least, most]


def run(args: argparse.Namespace) -> None:
    recipe = chosen_recipe(args, args.preset)
    card.check_free(args.out)
    with Console(args.json, args.events) as console:
        dataset = chosen_dataset(args, console, args.base, args.reviewed, args.only)
        seconds = tell_time(dataset, recipe, console) if recipe.backbone else None
        if args.check:
            found = {
                "data": dataset.sizes(),
                "words": dataset.words,
                "notes": dataset.notes,
                "seconds": seconds,
            }
            print(
                json.dumps(found)
                if args.json
                else f"No problems. Words: {', '.join(dataset.words) or 'none'}."
            )
            return
        console.progress("Loading the model", None)
        from aphascope.engine.lab.build import build

        report = build(dataset, recipe, args.base, args.out, console.progress, console.plot)
    if report:
        _print(report, args)


def _print(report: dict[str, Any], args: argparse.Namespace) -> None:
    if args.json or args.events:
        headline = {key: report["after"].get(key, {}).get("value") for key in ("accuracy", "per", "fer")}
        print(
            json.dumps(
                {"folder": str(args.out)} | headline | {k: v for k, v in report.items() if k != "heard"}
            )
        )
        return
    print(f"{report['model']} is in {args.out}. {card.held_out(report)}")
    for title, old, new, verdict in [("", "before", "now", ""), *card.comparison(report)]:
        print(f"  {title:32}{old:24}{new:24}{verdict}".rstrip())
