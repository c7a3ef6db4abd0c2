"""`aphascope evaluate`: a model's figures on labelled recordings, with 95% confidence intervals."""

import argparse
import hashlib
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs

from aphascope.engine.analysis import Analyzer
from aphascope.engine.cli import train
from aphascope.engine.cli.common import ProgressBar, add_model_options
from aphascope.engine.document.settings import Settings
from aphascope.engine.evaluation.conditions import CONDITIONS
from aphascope.engine.evaluation.figures import Figure
from aphascope.engine.lab import held_out
from aphascope.engine.models.config import STARTER
from aphascope.engine.problems import Problem

if TYPE_CHECKING:
    from aphascope.engine.evaluation.naming import NamingScores
    from aphascope.engine.evaluation.run import Tables

_HEADLINE = ("false_alarms", "catches", "per", "fer", "accuracy", "precision", "recall", "f1", "ece")
_ROWS = ("words", "severity", "ablation")  # sections that are printed with a line for each entry
_PICTURES = (".png", ".svg", ".pdf")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", type=Path, help="a manifest, a PSST folder, or a folder with TextGrids")
    add("--split", help='the rows to use, or "all" (default: test, if there are any)')
    add("--condition", choices=CONDITIONS, default="clean", help="degrade the sound first")
    add("--sensitivity", metavar="S", type=float, default=Settings.sensitivity, help="0 to 1")
    add("--limit", metavar="N", type=int, help="use a seeded sample of this many recordings")
    add("--maps", action="store_true", help="also measure the maps; several seconds a clip")
    add("--no-baseline", action="store_true", help="leave out pocketsphinx")
    add(
        "--picture",
        metavar="FILE",
        type=Path,
        help="the confusion matrix goes here (default: the cache folder)",
    )
    add_model_options(parser)
    ablation = parser.add_argument_group("ablation")
    ablation.add_argument(
        "--ablate", action="store_true", help="train and test the five models of the paper's Table 7"
    )
    train.add_training_options(ablation)


def run(args: argparse.Namespace) -> None:
    if not 0 <= args.sensitivity <= 1 or (args.limit is not None and args.limit < 1):
        raise Problem("--sensitivity must be from 0 to 1, and --limit at least 1")
    if args.picture and (args.picture.suffix.lower() not in _PICTURES or not args.picture.parent.is_dir()):
        raise Problem(
            f"{args.picture}: the picture needs a folder that exists, and a name in .png, .svg or .pdf"
        )
    result, title, tables = _ablate(args) if args.ablate else _measure(args)
    lines = [title]
    for section, table in tables.items():
        for name, figures in table.items():
            if given := {key: figure for key, figure in figures.items() if figure}:
                lines += _lines(section, name, given, first=section not in result, width=max(map(len, table)))
                result.setdefault(section, {})[name] = {
                    key: figure._asdict() for key, figure in given.items()
                }
    if "confusion" in result:
        lines += ["", f"confusion matrix: {result['confusion']['picture']}"]
    print(json.dumps(result) if args.json else "\n".join(lines))


def _measure(args: argparse.Namespace) -> tuple[dict[str, Any], str, "Tables"]:
    clips = held_out.labelled_clips(args.data, args.split, args.condition, args.speaker_folders, _note)
    on_purpose = (args.split or "test").casefold() != "test"
    clips = held_out.sample(held_out.unheard(clips, args.model or STARTER, on_purpose, _note), args.limit)
    from aphascope.engine.evaluation.run import evaluate, has_baseline

    if not args.no_baseline and not has_baseline():
        _note("no baseline, since pocketsphinx is not installed (the train extra)")
    analyzer, baseline = Analyzer(args.model, args.recogniser), not args.no_baseline and has_baseline()
    with ProgressBar(len(clips), args.json) as bar:
        inference, settings = analyzer.load(bar.report), Settings(sensitivity=args.sensitivity)
        bar.report("Measuring", None)
        measures = evaluate(inference, clips, settings, baseline, args.maps, bar.update)
    result: dict[str, Any] = {
        "model": analyzer.config.identity,
        "recordings": len(clips),
        "condition": args.condition,
    }
    result |= {key: (figure := measures.headline[key]) and figure.value for key in _HEADLINE}
    if result["accuracy"] is not None:
        result["confusion"] = _confusion(measures.naming, args.picture)
    return result, f"{result['model']} on {len(clips)} recordings ({args.condition})", measures.tables


def _confusion(naming: "NamingScores", picture: Path | None) -> dict[str, Any]:
    found: dict[str, Any] = {"words": [*naming.words, None], "counts": naming.confusions().tolist()}
    if not picture:
        name = f"confusion-{hashlib.sha256(repr(found).encode()).hexdigest()[:8]}.png"
        picture = platformdirs.user_cache_path("aphascope") / "pictures" / name
        picture.parent.mkdir(parents=True, exist_ok=True)
    naming.draw(picture)
    return found | {"picture": str(picture)}


def _ablate(args: argparse.Namespace) -> tuple[dict[str, Any], str, "Tables"]:
    """Without --backbone, over the backbone that --model's AQFormer reads, or else the paper's."""
    if args.split or args.limit or args.maps or args.picture or args.condition != "clean":
        raise Problem("--ablate doesn't go with --split, --limit, --maps, --picture or --condition")
    if os.environ.get("WORLD_SIZE", "1") != "1":
        raise Problem("--ablate runs in one process; start it without torchrun")
    if args.model and not args.backbone:
        config = Analyzer(args.model).config
        args.backbone = (config.naming_backbone or config.backbone).name
    recipe, base = train.chosen_recipe(args, "paper"), args.model or STARTER
    cache = platformdirs.user_cache_path("aphascope")  # the system's temporary folder may be memory
    cache.mkdir(parents=True, exist_ok=True)
    with (
        train.Console(args.json) as console,
        tempfile.TemporaryDirectory(dir=cache, ignore_cleanup_errors=True) as work,
    ):
        dataset = train.chosen_dataset(args, console, base)
        if not (dataset.words and dataset.test):
            raise Problem(
                f"{args.data}: the ablation needs three speakers, and two words that recur among them"
            )
        train.tell_time(dataset, recipe, console, runs=3.5)
        from aphascope.engine.lab.ablation import ablate
        from aphascope.engine.lab.build import Run

        table = ablate(Run(dataset, recipe, base, Path(work), console.progress, console.plot))
    result = {"backbone": recipe.backbone, "recordings": len(dataset.test), "data": dataset.sizes()}
    return (
        result,
        f"{recipe.backbone}, on {len(dataset.test)} recordings of the test speakers",
        {"ablation": table},
    )


def _lines(section: str, name: str, given: dict[str, Figure], first: bool, width: int) -> list[str]:
    shown = {key: f"{f.value:7.3f}  [{f.low:.3f}, {f.high:.3f}]" for key, f in given.items()}
    if section not in _ROWS:
        return [
            "",
            f"{section}: {name}",
            *(f"  {key:28}{shown[key]}  n={f.size}" for key, f in given.items()),
        ]
    size = (given.get("accuracy") or given["recall"]).size
    line = f"  {name:{width}}  n={size:<4}" + "".join(f"  {key}{text}" for key, text in shown.items())
    return ["", section, line] if first else [line]


def _note(text: str) -> None:
    print(f"aphascope: {text}", file=sys.stderr)
