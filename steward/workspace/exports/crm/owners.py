"""The columns that say who owns a CRM's record, and the form in which each takes its owner."""

import re
from collections import Counter
from typing import NamedTuple

from steward.fields.text import is_placeholder
from steward.files.vocabulary import words_of
from steward.golden.clues import ClueColumn, read_clue
from steward.model.records import Record
from steward.model.sources import Source
from steward.store import Store
from steward.store.records.references import ReferenceCells
from steward.support.data_files import words

ID, EMAIL, NAME = "id", "email", "name"
_AN_ID = re.compile(r"(?=.*\d)[\w{}-]+", re.ASCII)
# "Owner Role" and "Owner Alias" are about the owner too, but no CRM assigns a record by them.
_HEADER = re.compile(
    r"(?:hubspot|hs|record|lead|contact|person|(?P<company>account|company|organi[sz]ation))*"
    r"(?P<owner>[a-z]+?)(?:(?P<id>id)|(?P<email>email(?:address)?)|(?:full)?name)?"
)


class OwnerColumn(NamedTuple):
    """One of a source's columns for a record's owner."""

    header: str
    field: str
    position: int
    form: str
    """`ID`, `EMAIL` or `NAME`."""

    def owner_in(self, record: Record) -> str:
        """Return a record's owner, or "" if the cell is blank or says something like "Unassigned"."""
        is_owned = read_clue("owner", record, [ClueColumn(self.header, self.field)])
        return record.values[self.field] if is_owned else ""


def owner_columns(store: Store, source: Source) -> list[OwnerColumn]:
    """Return the columns of the record's own owner. Beside "Owner", a "Sales Rep" is someone else."""
    found: dict[str, list[OwnerColumn]] = {}
    for position, (column, name) in enumerate(zip(source.columns, source.field_names, strict=True)):
        parts = _HEADER.fullmatch("".join(words_of(column.header)))
        if not (parts and name and parts["owner"] in words("survivors", "owner")) or name in source.kind.fields:
            continue
        if parts["company"] and source.kind.is_of_people:
            continue  # a report on people can show their account's owner
        cells = {cell.strip() for _, cell in ReferenceCells(store.connection).cells(source, position)}
        forms = Counter(form_of(cell) for cell in cells if not is_placeholder(cell))
        form = (
            ID if parts["id"] else EMAIL if parts["email"] else max(sorted(forms), key=forms.__getitem__, default=NAME)
        )
        found.setdefault(parts["owner"], []).append(OwnerColumn(column.header, name, position, form))
    return found.get("owner") or next(iter(found.values()), [])


def form_of(owner: str) -> str:
    """Return whether an owner is written as an `ID`, an `EMAIL` or a `NAME`."""
    return EMAIL if "@" in owner else ID if _AN_ID.fullmatch(owner) else NAME
