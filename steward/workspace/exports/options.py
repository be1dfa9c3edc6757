"""An export's options, and its report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError, with_config

from steward.model.entries import ACCOUNT_UNKNOWN, NO_OPT_IN, UNKNOWN
from steward.model.kinds import load_kind
from steward.support.errors import StewardError
from steward.support.wording import counted, joined

Pending = Literal["hold", "apart"]


@with_config(extra="forbid")
@dataclass(frozen=True)
class Options:
    """What can be chosen for an export. Each of `EXPORTS` names those that it takes."""

    pending: Pending = "hold"
    """Whether entities in review are held back, or exported unmerged."""
    approved: bool = False
    policy: str | None = None
    snapshot: str | None = None
    """Export this snapshot instead of today's golden records."""
    since: str | None = None
    """The snapshot to compare with or, for `updates`, the earlier export's action number; left out, the last one."""
    where: dict[str, str] | None = None
    """Only entities whose golden fields have these words."""
    segment: str | None = None
    """Only those who are in this segment today."""
    columns: list[str] | None = None
    include_customers: bool = False
    owner: str | None = None
    """Whose open opportunities stay in."""
    contacted_days: int | None = None
    """Left out, as the rules say."""
    per_account: Annotated[int, Field(ge=1)] | None = None
    """At most this many people for each account."""
    one_per_household: bool = False
    repeat_addresses: bool = False
    """Whether everyone who shares an address gets a row."""
    mark_contacted: bool = False
    source: str | None = None
    crm: str | None = None
    accounts: str | None = None
    """The source of companies that is from the same CRM as `source`; left out, their ids or names must show it."""
    overwrite: Literal["changes", "never", "always"] = "changes"
    """Whether a CRM's filled cell gives way only to a real change, never, or to any other golden value."""
    list_name: str | None = None
    hashed: str | None = None
    """"md5" or "sha256"."""
    about: str | int | None = None
    """The record or entity that the `everything` export is about."""
    limit: int | None = None
    """At most this many rows or, of a sheet, items."""
    today: date | None = None


def checked_options(given: Mapping[str, object]) -> Options:
    """Return options from a caller's keywords. Raise `StewardError` for one that is unknown or of the wrong sort."""
    try:
        return TypeAdapter(Options).validate_python(given)
    except ValidationError as error:
        name, problem = error.errors()[0]["loc"][0], error.errors()[0]["msg"]
        if name not in (names := [each.name for each in fields(Options)]):
            raise StewardError(f"There is no export option called “{name}”. Choose from {', '.join(names)}.") from None
        raise StewardError(f"The export option “{name}” is not valid. {problem}.") from None


@dataclass(frozen=True)
class CellChange:
    """One cell that an update for a CRM would change."""

    record: str
    """Its id in its source."""
    name: str
    column: str
    old: str
    new: str
    how: str
    """filled, changed, locked, emptied or opt-out."""


@dataclass(frozen=True)
class FieldChanges:
    """The changes that an update for a CRM makes in one column."""

    column: str
    counts: dict[str, int]
    """By `CellChange.how`."""
    examples: list[CellChange]

    @property
    def summary(self) -> str:
        """Return the counts in words, as in "3 filled, 1 changed"."""
        return ", ".join(f"{count:,} {how}" for how, count in self.counts.items())


@dataclass(frozen=True)
class Companion:
    """A file that is written beside an export."""

    suffix: str
    """What its name adds to the export's."""
    headers: list[str]
    rows: Sequence[Sequence[str]]
    even_if_empty: bool = False


@dataclass
class ExportReport:
    """What an export wrote, and what it left out."""

    what: str
    title: str
    path: str = ""
    rows: int = 0
    left_out: dict[str, int] = field(default_factory=dict)
    """By reason. Where `entities` is given, it is these and the rows together."""
    entities: int = 0
    notes: list[str] = field(default_factory=list)
    suppressed: int = 0
    unmatched: int = 0
    unused_columns: dict[str, list[str]] = field(default_factory=dict)
    """By source, before its first send list: the yes/no columns that are not read for consent."""
    field_changes: list[FieldChanges] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)
    """Those written beside it."""
    kind: str = "person"
    """What the workspace holds."""

    @property
    def has_consent_questions(self) -> bool:
        """Return whether the steward should look at the consent columns: one is unused, or has held someone back."""
        return bool(self.unused_columns) or not {UNKNOWN, ACCOUNT_UNKNOWN, NO_OPT_IN}.isdisjoint(self.left_out)

    @property
    def about_unused(self) -> str:
        """Return a sentence that names the unused yes/no columns, or "" if there are none."""
        named = [f"“{header}” in {source}" for source, headers in self.unused_columns.items() for header in headers]
        return f"These yes/no columns are not used to leave anyone out: {joined(named)}." if named else ""

    @property
    def summary(self) -> str:
        """Return the whole report in a few sentences."""
        sentences = [f"{self.title}: {counted(self.rows, 'row')}{f' in {Path(self.path).name}' if self.path else ''}."]
        if self.left_out and self.entities:
            less = "".join(f" − {count:,} {why}" for why, count in self.left_out.items())
            sentences.append(f"{counted(self.entities, self.kind, load_kind(self.kind).plural)}{less} = {self.rows:,}.")
        elif self.left_out:
            sentences.append("Left out: " + ", ".join(f"{count:,} {why}" for why, count in self.left_out.items()) + ".")
        if self.suppressed:
            sentences.append(f"{self.suppressed:,} not to be contacted, as the “suppressed” column says.")
        if self.other_files:
            sentences.append(f"Beside it: {joined([Path(each).name for each in self.other_files])}.")
        if self.unmatched:
            sentences.append(f"{self.unmatched:,} not matched yet, and so possibly duplicates.")
        return " ".join(filter(None, [*sentences, self.about_unused, *self.notes]))
