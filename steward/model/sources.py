"""A source: one system's list, and how its columns become a record's values."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from steward.fields.consent import says_opted_out
from steward.fields.crm_ids import ids_in
from steward.fields.dates import DateOrder, date_from_parts
from steward.fields.name import split_family_name_first, split_name
from steward.fields.phone import is_region
from steward.model.kinds import BIRTH_PARTS, REFERENCES, SAME_AS, Kind
from steward.model.links import link_from
from steward.model.records import SEPARATOR, Record
from steward.model.row_keys import MADE_UP_KEY

_EXPORT_COLUMNS = (
    *("entity_id", "status", "record_count", "suppressed", "changed_since_approval", "other_emails", "other_phones"),
    *("item", "record", "answer", "probability", "reason"),
    *("in_source", "locked_field", "health_issue", "any_value", "title_seniority", "title_department"),
)
"""The columns that exports, review sheets and the table add. A source's own column of that name is renamed."""
OPTED_OUT = "Yes"
NO_VALUE = "null"
"""What Marketo writes in an empty cell. The surname has a capital."""
_GUARDED_NUMBER = re.compile(r"'[+(]?\d[\d ().,/-]*")


def unguarded(cell: str) -> str:
    """Return a number without the apostrophe that keeps a spreadsheet from dropping its leading zeros."""
    return cell[1:] if cell[:1] == "'" and _GUARDED_NUMBER.fullmatch(cell) else cell


class SourceColumn(NamedTuple):
    """One column of a source's files, and what it is mapped to."""

    header: str
    target: str
    """One of `Kind.targets`."""
    guessed: str = ""
    """What the last file's values suggested, whatever a steward then chose."""
    former: Sequence[str] = ()
    """Its earlier headers. A kept column goes on under the first, which locks and rules may name."""
    optional: bool = False
    """Whether a file has been imported without it."""
    has_remarks: bool = False
    """Whether a refusal has been written into one of its cells, so that it is read for consent as well."""
    has_family_name_first: bool = False
    """Whether its full names start with the family name."""


@dataclass(frozen=True)
class Source:
    """One system's list, with its columns and how it writes phone numbers and dates."""

    name: str
    kind: Kind
    columns: Sequence[SourceColumn] = ()
    """Only ever appended to, since a record's cells are stored in this order."""
    id_column: str | None = None
    region: str = "US"
    """For phone numbers in rows with no country. Empty until a file or the steward has settled it."""
    date_order: DateOrder | None = None
    """None until a file or the steward has settled it."""
    id: int = 0
    link_pattern: str = ""
    """The web address of any of its records, with {id} for the record's id, or "" if none was given."""
    former_names: Sequence[str] = ()
    """The names that still lead to it, its original one first. It is empty if the source was never renamed."""

    @property
    def names(self) -> tuple[str, ...]:
        """Return its name, and the former ones that still lead to it."""
        return self.name, *self.former_names

    @cached_property
    def original_name(self) -> str:
        """Return the name under which it was first imported."""
        return self.former_names[0] if self.former_names else self.name

    @cached_property
    def field_names(self) -> list[str]:
        """Return the field that each column's cells go to. It is "" for the id column, which the crosswalk carries."""
        return [self._field_name(column) for column in self.columns]

    def column_named(self, name: str) -> SourceColumn | None:
        """Return the column that has or had a header, or None. Case matters only where two differ by nothing else."""
        wanted = name.strip().casefold()
        found = [each for each in self.columns if wanted in map(str.casefold, (each.header, *each.former))]
        return min(found, key=lambda each: each.header != name, default=None)

    def own_id(self, record: Record) -> str:
        """Return the id under which the source's own system knows a record, or "" if its key was made up here."""
        key = record.source_id
        if self.id_column is None or MADE_UP_KEY.fullmatch(key):
            return ""
        cells = zip(self.columns, record.cells, strict=False)
        written = next((unguarded(cell.strip()) for column, cell in cells if column.header == self.id_column), "")
        # A key has an ending of ours where two rows had one id.
        return written if written and key.startswith((f"{written}#", f"{written}~")) else key

    def link_to(self, record: Record) -> str:
        """Return a record's web address, or "" if the source has no link pattern or the record no id of its own."""
        return link_from(self.link_pattern, self.own_id(record))

    def own_types(self) -> dict[str, str]:
        """Return the type of each column that keeps its own header. As values, the ids of other records are notes."""
        types = ("note" if column.target in REFERENCES else column.target for column in self.columns)
        named = zip(self.field_names, types, strict=True)
        return {name: each for name, each in named if name and name not in self.kind.fields}

    def reference_positions(self, target: str) -> list[int]:
        """Return the positions of the columns that are read as one of `REFERENCES`, any called "primary" first."""
        found = [
            position
            for position, column in enumerate(self.columns)
            # A row's own id may be its id in another system too, but is never its account's or its parent's.
            if column.target == target and (target == SAME_AS or column.header != self.id_column)
        ]
        return sorted(found, key=lambda position: "primary" not in self.columns[position].header.casefold())

    def references(self, target: str, row: Record | Sequence[str]) -> list[str]:
        """Return the ids that a record, or a row's cells, has for one of `REFERENCES`, each as its `id_key`."""
        cells = row.cells if isinstance(row, Record) else row
        written = (cells[position] for position in self.reference_positions(target) if position < len(cells))
        return list(dict.fromkeys(each for cell in written for each in ids_in(cell)))

    @cached_property
    def birth_parts(self) -> list[int]:
        """Return the positions of the year, month and day of birth, if the source has all three."""
        targets = [column.target for column in self.columns]
        return [targets.index(part) for part in BIRTH_PARTS] if BIRTH_PARTS.keys() <= set(targets) else []

    def values(self, cells: Sequence[str]) -> dict[str, str]:
        """Return a row's filled cells by field, with a full name split up and a date of birth put together."""
        if "'" in "".join(cells):
            cells = [unguarded(cell.strip()) for cell in cells]
        if self._has_a_field_per_column:
            named = zip(self.field_names, map(str.strip, cells), strict=False)
            return {name: cell for name, cell in named if cell and name and cell != NO_VALUE}
        values: dict[str, str] = {}
        for name, written in zip(self.field_names, cells, strict=False):
            if name and (cell := written.strip()) and cell != NO_VALUE:
                if name not in values:
                    values[name] = cell
                elif name in ("email", "phone"):
                    values[name] += SEPARATOR + cell
        if self.birth_parts and max(self.birth_parts) < len(cells) and "date_of_birth" not in values:
            born = date_from_parts(*(cells[position].strip() for position in self.birth_parts))
            values |= {"date_of_birth": born} if born else {}
        if "full_name" in values and not ("first_name" in values and "last_name" in values):
            split = split_family_name_first if self._has_family_name_first else split_name
            parts = split(values["full_name"][:200])._asdict()
            given = {values.get("first_name"), values.get("last_name")}
            values |= {name: part for name, part in parts.items() if part and name not in values and part not in given}
        return values

    def values_by_field(self, rows: Sequence[Sequence[str]], wanted: Collection[str]) -> dict[str, list[str]]:
        """Return what `values` gives for each row, as a list for each wanted field, with "" for a blank."""
        if not self._has_a_field_per_column:
            found = list(map(self.values, rows))
            return {name: [each.get(name, "") for each in found] for name in set[str]().union(*found) if name in wanted}
        by_field = {}
        for name, written in zip(self.field_names, zip_longest(*rows, fillvalue=""), strict=False):
            if name in wanted:
                cells = list(map(str.strip, written))
                cells = list(map(unguarded, cells)) if "\n'" in "\n".join(["", *cells]) else cells
                by_field[name] = ["" if cell == NO_VALUE else cell for cell in cells] if NO_VALUE in cells else cells
        return by_field

    def _field_name(self, column: SourceColumn) -> str:
        if column.target in self.kind.fields:
            return column.target
        if column.header == self.id_column and column.target != "identifier":
            return ""
        header = column.former[0] if column.former else column.header
        return f"{header} (imported)" if header in _EXPORT_COLUMNS or header in self.kind.fields else header

    @cached_property
    def _has_family_name_first(self) -> bool:
        return any(column.has_family_name_first and column.target == "full_name" for column in self.columns)

    @cached_property
    def _has_a_field_per_column(self) -> bool:
        is_worked_out = "full_name" in self.field_names or bool(self.birth_parts)
        return not is_worked_out and len(set(self.field_names)) == len(self.field_names)


def source_called(name: str, sources: Iterable[Source]) -> Source | None:
    """Return the source that has a name or had it before it was renamed, or None."""
    return next((each for each in sources if name in each.names), None)


def usual_region(sources: Sequence[Source]) -> str:
    """Return the country for a phone number that is typed, or is in a file that is not imported."""
    return next((source.region for source in sources if is_region(source.region)), "US")


def consent_as_listed(cell: str, is_lifted: bool) -> str:
    """Return a consent cell as the record's suppression entries have it, which outrank what the cell says now."""
    if says_opted_out(cell) != is_lifted:
        return cell
    return "No" if is_lifted else OPTED_OUT
