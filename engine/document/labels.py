"""Errors as the labels of the error tiers, and back."""

import re

from aphascope.engine.document.item import PHONE_ERRORS, Error, ErrorKind
from aphascope.engine.document.kinds import ERROR_TIERS
from aphascope.engine.document.tiers import Interval

_PHONES = r"[A-Z]{1,2}(?: [A-Z]{1,2})*"
_FORMS: dict[ErrorKind, re.Pattern[str]] = {
    "sub": re.compile(rf"sub (?P<expected>{_PHONES}) ?> ?(?P<said>{_PHONES})", re.IGNORECASE),
    "ins": re.compile(rf"ins(?: (?P<said>{_PHONES}))?", re.IGNORECASE),
    "dist": re.compile(r"dist(?: (?P<expected>[A-Z]{1,2}))?(?: .*)?", re.IGNORECASE),
    "del": re.compile(rf"del (?P<expected>{_PHONES})", re.IGNORECASE),
}


def tier_of(kind: ErrorKind) -> str:
    """The tier that holds errors of this kind."""
    general = "sub" if kind in PHONE_ERRORS and kind != "del" else kind
    return next(name for name, held in ERROR_TIERS.items() if held == general)


def mark_of(error: Error) -> Interval:
    phones = ">".join(filter(None, (error.expected, error.said))) if error.kind in PHONE_ERRORS else ""
    return Interval(error.start, error.end, f"{error.kind} {phones}".strip())


def error_of(tier: str, mark: Interval) -> Error:
    """Any label counts as its tier's kind of error; one in our own form also names the phones."""
    for kind, form in _FORMS.items():
        if tier_of(kind) == tier and (match := form.fullmatch(" ".join(mark.label.split()))):
            named = {part: phones.upper() for part, phones in match.groupdict().items() if phones}
            return Error(kind, mark.start, mark.end, named.get("expected"), named.get("said"))
    return Error(ERROR_TIERS[tier], mark.start, mark.end)
