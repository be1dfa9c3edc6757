"""The columns of an update file: the source's own, or a CRM's names for one type of object."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from steward.consent.reading import ConsentReader
from steward.files.columns.column_kinds import MAIN, is_the_column, kind_named
from steward.files.columns.consent import speaks_of_consent
from steward.files.vocabulary import mentions, without, words_of
from steward.golden.values import ABOUT_THE_EMAIL
from steward.model.records import Record

CONSENT_FIELDS = ("opted_out", "do_not_call")
_CRMS_OWN = ("created_at", "updated_at", *ABOUT_THE_EMAIL)


class Column(NamedTuple):
    """A column of an update file, and the field that it holds."""

    header: str
    field: str
    position: int | None
    """Among the source's cells."""
    kind: str = MAIN
    """Of a phone, an email or a part of an address."""


def cell_in(record: Record, column: Column) -> str:
    """Return a record's cell, or "" if its source or its row has no such column."""
    has_it = column.position is not None and column.position < len(record.cells)
    return record.cells[column.position or 0].strip() if has_it else ""


def own_columns(reader: ConsentReader, locked: Collection[str]) -> list[Column]:
    """Return the source's columns, with one for each opt-out.

    None that could hold an opt-in is among them: repeated, a stale yes would undo a no that the CRM has had since.
    """
    source, columns = reader.source, list[Column]()
    for name, column in zip(source.field_names, reader.all_columns, strict=True):
        field = source.kind.fields.get(name)
        if field and name not in (*_CRMS_OWN, *CONSENT_FIELDS):
            kind = kind_named(column.header) if field.several or field.unit == "address" else MAIN
            columns.append(Column(column.header, name, column.position, kind))
        elif not field and column.header != source.id_column:
            may_be_consent = column.is_read or speaks_of_consent(column.header)
            if not may_be_consent and (column.target != "flag" or name in locked):
                columns.append(Column(column.header, name, column.position))
    columns += (_opt_out_column(reader, name) for name in CONSENT_FIELDS)
    return sorted(columns, key=lambda each: len(source.columns) if each.position is None else each.position)


def main_first(columns: Sequence[Column], of_people: bool) -> list[Column]:
    """Return them so that, of several for one field, "Email" comes before "Billing Email"."""
    return sorted(
        columns, key=lambda each: (not is_the_column(each.header, each.field, of_people), len(words_of(each.header)))
    )


def crm_headers(columns: Sequence[Column], headers: Mapping[str, Any], of_people: bool) -> dict[Column, str]:
    """Return, in their order, the columns that are the CRM's own, each with the name that its import wants."""
    named: dict[str, Column] = {}
    for column in main_first(columns, of_people):
        name = (headers.get(column.kind, {}) if column.kind else headers).get(column.field)
        if name and (column.field in CONSENT_FIELDS or is_the_column(column.header, name, of_people)):
            named.setdefault(name, column)
    chosen = {column: name for name, column in named.items()}
    return {column: chosen[column] for column in columns if column in chosen}


def _opt_out_column(reader: ConsentReader, name: str) -> Column:
    """Return the source's column for an opt-out: of several, the one for all mail. A date cannot take a yes."""

    def narrowing_words(header: str) -> int:
        return len(without(without(words_of(header), "opt_out", "consent"), "for_all_mail", "consent"))

    flags = [
        each
        for each in reader.columns
        if each.target == name
        and not mentions(words := words_of(each.header), "date")
        and not mentions(words, "detail", "consent")
    ]
    best = min(
        flags,
        key=lambda each: (narrowing_words(each.header), not mentions(words_of(each.header), "usual", "consent")),
        default=None,
    )
    return Column(best.header, name, best.position) if best else Column(name, name, None)
