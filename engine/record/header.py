"""The label of the `aphascope` tier: `format=1; aq=62; ...; tiers=items,words,...`."""

from dataclasses import astuple
from math import isfinite
from urllib.parse import unquote

from aphascope.engine.document.details import Details
from aphascope.engine.document.settings import Settings

FORMAT = 1
_TEXTS = ("speaker", "date", "rule", "model", "audio")
_LARGEST_SETTING = 60


def is_header(label: str) -> bool:
    return "format" in _fields(label)


def format_header(details: Details, tiers: list[str]) -> str:
    fields = {name: getattr(details, name) for name in _TEXTS} | {
        "aq": "" if details.aq is None else f"{details.aq:g}",
        "channel": str(details.channel or ""),
        "filter": ",".join(f"{value:g}" for value in astuple(details.settings)),
        "tiers": ",".join(tiers),
    }
    escaped = {name: text.replace("%", "%25").replace(";", "%3B") for name, text in fields.items() if text}
    return "; ".join([f"format={FORMAT}", *(f"{name}={text}" for name, text in escaped.items())])


def parse_header(label: str) -> tuple[Details, list[str]]:
    """The details, and the names of our tiers. ValueError says what is wrong with a label."""
    fields = _fields(label)
    if fields["format"] != str(FORMAT):
        raise ValueError(f"format {fields['format']} needs a newer Aphascope")
    values = fields["filter"].split(",") if fields.get("filter") else []
    settings = [_number("filter", value, 0, _LARGEST_SETTING) for value in values]
    details = Details(
        aq=_number("aq", fields["aq"].replace(",", "."), 0, 100) if fields.get("aq") else None,
        channel=int(_number("channel", fields["channel"], 1, 1024)) if fields.get("channel") else None,
        settings=Settings(*settings[: len(astuple(Settings()))]),
        **{name: fields.get(name, "") for name in _TEXTS},
    )
    return details, fields.get("tiers", "").split(",")


def _fields(label: str) -> dict[str, str]:
    pairs = (part.partition("=") for part in label.split(";"))
    return {name.strip().lower(): unquote(value.strip()) for name, _, value in pairs}


def _number(name: str, text: str, low: float, high: float) -> float:
    try:
        value = float(text)
    except ValueError:
        value = float("nan")
    if not (isfinite(value) and low <= value <= high):
        raise ValueError(f"{name} must be a number from {low} to {high}, not {text!r}")
    return value
