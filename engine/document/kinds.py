"""The tiers that are ours. One entry here gives a tier its place in the file and in the window."""

from dataclasses import dataclass

from aphascope.engine.document.item import PHONE_ERRORS, ErrorKind


@dataclass(frozen=True)
class TierKind:
    """`name` is the tier's name in the TextGrid, and its key in a document."""

    name: str
    title: str
    points: bool = False
    proposed: bool = False  # an analysis fills it, and the item's checksum covers it
    error: ErrorKind | None = None  # what a label counts as when its words say nothing else
    per_item: bool = False  # one label that spans its item
    drawn: bool = True
    optional: bool = False  # left out of the file while it is empty


KINDS = {
    kind.name: kind
    for kind in (
        TierKind("items", "Target"),
        TierKind("words", "Words", proposed=True),
        TierKind("phones", "Phones", proposed=True),
        TierKind("pauses", "Pauses", proposed=True, error="pause"),
        TierKind("mispronunciations", "Mispronunciations", proposed=True, error="sub"),
        TierKind("deletions", "Deletions", points=True, proposed=True, error="del"),
        TierKind("boundary-errors", "Boundary errors", proposed=True, error="gap"),
        TierKind("review", "Review", per_item=True, drawn=False),
        TierKind("confidence", "Confidence", per_item=True, drawn=False, optional=True),
        TierKind("paraphasia", "Paraphasia", per_item=True, drawn=False, optional=True),
        TierKind("notes", "Notes", per_item=True, drawn=False, optional=True),
    )
}
PROPOSED_TIERS = tuple(name for name, kind in KINDS.items() if kind.proposed)
ERROR_TIERS = {name: kind.error for name, kind in KINDS.items() if kind.error}
PHONE_ERROR_TIERS = tuple(name for name, error in ERROR_TIERS.items() if error in PHONE_ERRORS)
ITEM_TIERS = tuple(name for name, kind in KINDS.items() if kind.per_item)
