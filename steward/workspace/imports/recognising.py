"""Recognising a known source in a file with a new name, such as report123.csv."""

from steward.fields.crm_ids import short_id
from steward.fields.email import clean_emails
from steward.fields.text import clean_text
from steward.files.table import Table
from steward.model.row_keys import Cells, made_up_key, trimmed
from steward.model.sources import Source, unguarded
from steward.store import Store
from steward.workspace.planning.column_changes import same_columns
from steward.workspace.planning.likeness import ENOUGH_TO_BE_SURE, Likeness

_SAMPLE_ROWS = 200
_LEAST_SHARED_COLUMNS = 2 / 3


def likeliest_source(store: Store, table: Table, id_column: str | None = None) -> Likeness | None:
    """Return the source that a table seems to be a newer file of, if any. The same columns alone are no evidence."""
    with store.connection.reading():
        found = filter(None, (_likeness(store, table, id_column, source) for source in store.facts.sources()))
        return max(found, key=lambda each: each.agreeing, default=None)


def _likeness(store: Store, table: Table, id_column: str | None, source: Source) -> Likeness | None:
    shared = same_columns(source, table.headers)
    usual = sum(not column.optional for column in source.columns)
    if len(shared) < _LEAST_SHARED_COLUMNS * max(len(table.headers), usual):
        return None
    positions = {shared[header].header: n for n, header in enumerate(table.headers) if header in shared}
    if source.id_column and id_column:
        positions.setdefault(source.id_column, table.headers.index(id_column))
    sample = table.rows[:: len(table.rows) // _SAMPLE_ROWS + 1]
    rows = [
        [row[positions[each.header]] if each.header in positions else "" for each in source.columns] for row in sample
    ]
    agreeing = _agreeing_by_id(store, source, rows) if source.id_column else _agreeing_in_full(store, source, rows)
    is_enough = agreeing >= len(rows) / 2 or (source.id_column and agreeing >= ENOUGH_TO_BE_SURE)
    return Likeness(source.name, agreeing, len(rows), bool(source.id_column)) if agreeing and is_enough else None


def _agreeing_by_id(store: Store, source: Source, rows: list[Cells]) -> int:
    """Count the rows whose id is stored with the same name or email. Return 0 if the ids often name other people."""
    facts, position = store.facts, [each.header for each in source.columns].index(source.id_column or "")
    known = {}
    for row in rows:
        written = row[position].strip()
        spellings = dict.fromkeys((written, unguarded(written), short_id(written)))
        if record := next(filter(None, (facts.find(source.name, each) for each in spellings)), None):
            known[record] = row
    stored = facts.cells(known)
    agreeing = sum(bool(_identity(source, row) & _identity(source, stored[record])) for record, row in known.items())
    return agreeing if agreeing >= 0.9 * len(known) else 0


def _agreeing_in_full(store: Store, source: Source, rows: list[Cells]) -> int:
    """Count the distinct rows that are stored with the very same cells."""
    keys = {made_up_key(trimmed(row)) for row in rows}
    return sum(store.facts.find(source.name, key) is not None for key in keys)


def _identity(source: Source, cells: Cells) -> set[str]:
    """Return a row's cleaned name and emails."""
    values = source.values(cells)
    name_fields = ("first_name", "last_name") if source.kind.is_of_people else ("company",)
    name = clean_text(" ".join(values.get(each, "") for each in name_fields))
    return {name, *clean_emails(values.get("email", ""))} - {""}
