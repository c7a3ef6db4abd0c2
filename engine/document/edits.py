"""The three edits from which every change to a document is made."""

from dataclasses import dataclass

from aphascope.engine.document.details import Details
from aphascope.engine.document.document import Document, Track
from aphascope.engine.document.tiers import Interval


@dataclass(frozen=True)
class Splice:
    """Put `new` where `old` stands in a tier, from `index` on."""

    key: str
    index: int
    old: tuple[Interval, ...]
    new: tuple[Interval, ...]

    def apply(self, document: Document) -> None:
        track = document[self.key]
        track.intervals[self.index : self.index + len(self.old)] = self.new
        track.revision += 1

    def inverse(self) -> "Splice":
        return Splice(self.key, self.index, self.new, self.old)


@dataclass(frozen=True)
class SetDetails:
    """Change the AQ, the settings or another fact about the whole recording."""

    old: Details
    new: Details

    def apply(self, document: Document) -> None:
        document.details = self.new

    def inverse(self) -> "SetDetails":
        return SetDetails(self.new, self.old)


@dataclass(frozen=True)
class SetTracks:
    """Add, remove or rename a tier."""

    old: tuple[Track, ...]
    new: tuple[Track, ...]

    def apply(self, document: Document) -> None:
        document.tracks = self.new

    def inverse(self) -> "SetTracks":
        return SetTracks(self.new, self.old)
