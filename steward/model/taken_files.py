"""What a workspace remembers of a file that it took in, so that it can take the next one in the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from steward.fields.dates import DateOrder


@dataclass(frozen=True)
class Reading:
    """A file's state when it was read, and the steward's choices. It holds none of the file's cells."""

    digest: str
    modified: float
    """In seconds since 1970."""
    rows: int = 0
    encoding: str | None = None
    sheet: str | None = None
    columns: Sequence[str] = ()
    """A keyed hash of each header, since a list's first line may be someone's address."""

    # Only for a source's file.
    snapshot: bool = False
    dates: DateOrder | None = None
    unknown: Sequence[str] = ()
    """A keyed hash of each consent value that the steward left unanswered."""

    # Only for a suppression file.
    reason: str = ""
    owner: str = ""
    expires: str = ""
    region: str | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    which_rows: Literal["all", "flagged"] | None = None


@dataclass(frozen=True)
class TakenFile:
    """A file that was imported into a source, or loaded onto the suppression lists."""

    action: int
    at: str
    """UTC, in ISO form."""
    path: Path
    reading: Reading | None
    """None if it was taken by a version of Steward that kept none."""
    is_undone: bool
    is_stopped: bool
    """Whether the steward has said not to take it again."""
    source: str = ""
    """Empty for a suppression file."""
    known_rows: int = 0
    """How many of its rows its source had already."""
    list_name: str = ""
    note: str = ""
