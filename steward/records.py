"""A record: one row of one source, with its cells arranged by field."""

from dataclasses import dataclass
from typing import Literal

SEPARATOR = "; "
"""Joins the values of a field that holds several, such as emails."""


@dataclass(slots=True)
class Record:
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
    date_order: Literal["dmy", "mdy"] = "mdy"

    @property
    def ref(self) -> str:
        return f"{self.source}:{self.source_id}"

    @property
    def label(self) -> str:
        get = self.values.get
        name = f"{get('first_name', '')} {get('last_name', '')}".strip()
        return " ".join((name or get("full_name") or get("company") or get("email") or self.ref).split())


def entity_id(oldest_record: int) -> str:
    return f"ENT-{oldest_record:07}"


def anchor_of(reference: str) -> int | None:
    """The record that an entity id is anchored to, or None if `reference` is not an entity id."""
    prefix, _, number = reference.partition("-")
    return int(number) if prefix.upper() == "ENT" and number.isdecimal() and len(number) < 18 else None
