"""A record: one row of one source, with its cells arranged by field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from steward.fields.dates import DateOrder
from steward.fields.values import region_of

SEPARATOR = "; "
"""Joins the values of a field that holds several, such as emails."""


@dataclass(slots=True)
class Record:
    """One version of one source's row."""

    id: int
    """Rises with age and is never reused. An entity takes its id from its oldest record."""
    source: str
    source_id: str
    values: dict[str, str]
    """Trimmed, non-empty cells by field name. A column that is none of the kind's fields goes by its header."""
    as_of: str = ""
    """The source's own date for this row, in ISO form, or "" where it gives none."""
    imported_in: int = 0
    """The action that brought this version."""
    retired: bool = False
    region: str = "US"
    date_order: DateOrder = "mdy"
    imported_on: str = ""
    """The day on which this version was first imported."""
    seen_on: str = ""
    """The last day on which a file had it."""
    earlier: Sequence["Record"] = ()
    """Its earlier versions, oldest first, where they were asked for."""
    cells: Sequence[str] = ()
    """As written, in the order of its source's columns."""
    other_holders: Sequence[tuple[str, int]] = ()
    """(the key of one of its phones, a record of another name that has it too), where they were looked for."""
    original_source: str = ""
    """The name under which its source was first imported, if that is known."""

    @property
    def lasting_key(self) -> tuple[str, str]:
        """Return its source and id in a form that no renaming changes, for breaking ties and for erasure's hashes."""
        return self.original_source or self.source, self.source_id

    @property
    def versions(self) -> list["Record"]:
        """Return its earlier versions and then itself."""
        return [*self.earlier, self]

    @property
    def as_written(self) -> "Record":
        """Return itself. A copy with a team's replacements in it returns its original."""
        return self

    @property
    def first_seen(self) -> str:
        """Return the source's day for this version, or else the day on which it was imported."""
        return self.as_of[:10] or self.imported_on

    @property
    def last_seen(self) -> str:
        """Return the source's day for this version, or else the last day on which a file had it."""
        return self.as_of[:10] or self.seen_on

    @property
    def phone_region(self) -> str:
        """Return the country that its phone numbers are dialled from."""
        return region_of(self.values.get("country", ""), self.region)

    @property
    def ref(self) -> str:
        """Return how a person refers to it, such as crm:C7."""
        return f"{self.source}:{self.source_id}"

    @property
    def label(self) -> str:
        """Return its name, company or email, or else its `ref`."""
        return label_from(self.values) or self.ref


class RecordBatch(NamedTuple):
    """Records of one source, field by field, which is quicker for many than a `Record` each."""

    ids: Sequence[int]
    cells: Mapping[str, Sequence[str]]
    """Like `Record.values`, with "" for a blank."""
    region: str
    date_order: str

    @classmethod
    def of(cls, record: Record) -> "RecordBatch":
        """Return a batch of one record."""
        return cls(
            [record.id], {name: [cell] for name, cell in record.values.items()}, record.region, record.date_order
        )


def label_from(values: Mapping[str, str]) -> str:
    """Return the name, company or email among a record's values, or ""."""
    get = values.get
    name = f"{get('first_name', '')} {get('last_name', '')}".strip()
    return " ".join((name or get("full_name") or get("company") or get("email", "")).split())


def entity_id(oldest_record: int) -> str:
    """Return the id, such as ENT-0000042, of the entity with this oldest record."""
    return "ENT-" + str(oldest_record).zfill(7)


def anchor_of(reference: str) -> int | None:
    """Return the record that an entity id is anchored to, or None if `reference` is not an entity id."""
    prefix, _, number = reference.partition("-")
    return int(number) if prefix.upper() == "ENT" and number.isdecimal() and len(number) < 18 else None
