"""What holds for a whole recording."""

from dataclasses import dataclass, field

from aphascope.engine.document.settings import Settings


@dataclass(frozen=True)
class Details:
    """The contents of the `aphascope` tier. Empty text and None mean "not given"."""

    speaker: str = ""
    date: str = ""
    aq: float | None = None
    channel: int | None = None
    rule: str = ""
    settings: Settings = field(default_factory=Settings)
    model: str = ""
    audio: str = ""  # the start of the recording's digest
