"""What a trained model's folder tells of it: `training.json` for programs, and a card for people. No torch."""

import json
from pathlib import Path
from typing import Any

from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.models.config import CARD, CONFIG, ModelConfig
from aphascope.engine.problems import Problem

REPORT, PICTURE = "training.json", "confusion.png"
UNFINISHED = "aphascope-unfinished"  # holds the features and checkpoints until the model is there
# The figures that an old and a new model are compared by, and whether more is better.
COMPARED = {
    "accuracy": ("Words named right", True),
    "no_response": ("Responses that went unheard", False),
    "accuracy_alone": ("Named right, with those too", True),
    "per": ("Phoneme error rate", False),
    "fer": ("Feature error rate", False),
    "false_alarms": ("Correct responses marked wrong", False),
    "real_catches": ("Wrong responses caught", True),
}
Report = dict[str, Any]


def check_free(out: Path) -> None:
    """A model is never written over, nor among other files."""
    if out.exists() and (not out.is_dir() or {path.name for path in out.iterdir()} - {UNFINISHED}):
        holds = "holds a model already" if (out / CONFIG).exists() else "is in use"
        raise Problem(f"{out}: it {holds}; choose a new or an empty folder")


def read_report(folder: Path) -> Report:
    """Empty for a model that `aphascope train` didn't make."""
    try:
        return dict(json.loads((folder / REPORT).read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, TypeError):
        raise Problem(f"{folder / REPORT}: this file is damaged") from None


def heard_by(folder: Path) -> set[str]:
    """The digests of the recordings that a model and its forebears were trained or validated on."""
    return set(read_report(folder).get("heard", ()))


def comparison(report: Report) -> list[tuple[str, str, str, str]]:
    """For each figure: its title, the old model's and the new one's, and what to make of the two."""
    rows = []
    for key, (title, more_is_better) in COMPARED.items():
        old, new = report["before"].get(key), report["after"].get(key)
        if new:
            verdict = "the old one had other words" if key == "accuracy" else ""
            if old:
                better = (new["value"] > old["value"]) == more_is_better
                clear = new["low"] > old["high"] or new["high"] < old["low"]
                if change := report.get("change", {}).get(key):
                    clear = change["low"] > 0 or change["high"] < 0
                verdict = ("better" if better else "worse") + ("" if clear else ", within the margin")
                verdict = "the same" if new["value"] == old["value"] else verdict
            rows.append((title, _shown(old), _shown(new), verdict))
    return rows


def held_out(report: Report) -> str:
    size = report["data"][report["measured_on"]]
    speakers = f"{size['speakers']} speaker{'s' * (size['speakers'] != 1)}"
    if report["measured_on"] == "test":
        return f"On {size['responses']} responses of {speakers} kept out of training, with 95% intervals."
    return f"On {size['responses']} responses of {speakers} who also chose when to stop, which flatters the new model."


def write_card(folder: Path, config: ModelConfig, report: Report) -> None:
    """Neither file names a speaker or a recording."""
    source, recipe = config.naming_backbone or config.backbone, report["recipe"]
    tuned = f"its last {config.tuned_layers} layers trained" if config.tuned_layers else "frozen"
    state = {part: _state(report["losses"].get(part, [])) for part in ("AQFormer", "recogniser")}
    lines = [
        f"# {config.name}\n\n{config.notice}\n",
        f"- Trained on {report['date']} from `{report['from']}`, "
        f"with the {recipe['preset']} preset and seed {recipe['seed']}.",
        f"- AQFormer: {state['AQFormer']}, over `{Path(source.name).name}` ({tuned}).",
        f"- Recogniser: {state['recogniser']}, over `{Path(config.backbone.name).name}` (frozen).",
        f"- Words: {', '.join(config.words)}.",
        f"\n## Figures\n\n{held_out(report)}\n\n| | before | this model | |\n|---|---|---|---|",
        *(f"| {' | '.join(row)} |" for row in comparison(report)),
        "\n## Data\n\n| split | speakers | responses | with a transcript |\n|---|---|---|---|",
        *(f"| {side} | {' | '.join(map(str, size.values()))} |" for side, size in report["data"].items()),
        "\nThe weights derive from these recordings: share them only as the speakers' consent allows.",
    ]
    write_atomically(folder / CARD, ("\n".join(lines) + "\n").encode())
    write_atomically(folder / REPORT, json.dumps(report, indent=1).encode())


def _state(curve: list[dict[str, Any]]) -> str:
    losses = [point["loss"] for point in curve if point["side"] == "validation"]
    return (
        "unchanged" if not losses else "trained" if min(losses) < losses[0] else "no better for its training"
    )


def _shown(figure: dict[str, float] | None) -> str:
    return (
        f"{figure['value']:.1%} ({100 * figure['low']:.1f} to {100 * figure['high']:.1f})" if figure else "–"
    )
