"""What a steward chooses when adding to a list, and the report on what was added."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from steward.consent.summary import ColumnValues
from steward.model.entries import PERMANENT, REASONS, Entry
from steward.support.errors import StewardError
from steward.support.wording import counted, joined
from steward.workspace.lists.list_tables import Rows


@dataclass(frozen=True)
class EntryOptions:
    """What new entries say, besides whom they name."""

    reason: str = ""
    """One of `REASONS`. A file that flags its own rows needs none."""
    list: str = ""
    """Left out, each reason has its usual list."""
    note: str = ""
    expires: date | None = None
    owner: str = ""

    def template(self, origin: str) -> Entry:
        """Return an entry with these options that names nobody yet.

        Raise `StewardError` if the reason is unknown, or if an expiry is given with a permanent reason or with none.
        """
        if self.reason and self.reason not in REASONS:
            raise StewardError(f"There is no reason called “{self.reason}”. Choose {', '.join(REASONS)}.")
        if self.expires and self.reason in ("", *PERMANENT):
            raise StewardError("Unsubscribes, complaints, bounces and do-not-calls are permanent, and cannot expire.")
        expires = self.expires.isoformat() if self.expires else ""
        name, owner = self.list.strip() or REASONS.get(self.reason, ""), self.owner.strip()
        return Entry("entity", "", "", self.reason, name, origin, "", expires, owner=owner, note=self.note.strip())


@dataclass(frozen=True)
class ListReading:
    """How to read a suppression file."""

    encoding: str | None = None
    sheet: str | None = None
    region: str | None = None
    mapping: Mapping[str, str] | None = None
    """By header, corrections to what its columns are read as."""
    rows: Rows | None = None
    """Whether the reason is for every row, or only what the file's own columns flag is listed."""


@dataclass
class ListReport:
    """What was added to the lists or, in a preview, what would be."""

    action: int = 0
    """0 in a preview."""
    added: dict[str, int] = field(default_factory=dict)
    """By list."""
    already_listed: int = 0
    notes: list[str] = field(default_factory=list)
    mapping: dict[str, str] = field(default_factory=dict)
    """What each column is read as. It is empty for a bare list."""
    consent: list[ColumnValues] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
    """How many rows give no entry, by the reason for that."""
    newly_covered: int | None = None
    """Only in a preview: how many people or companies the new entries reach, whom none of that reason did."""

    @property
    def summary(self) -> str:
        """Return the counts in a sentence or two."""
        added = joined([f"{counted(count, 'entry', 'entries')} to “{name}”" for name, count in self.added.items()])
        repeats = f" Already listed: {self.already_listed:,}." if self.already_listed else ""
        return f"{'Added' if self.action else 'It would add'} {added or 'nothing'}.{repeats}"
