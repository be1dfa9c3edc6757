"""The columns of an update file: the source's own, or a CRM's names for one type of object."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from steward.consent.reading import ConsentReader
from steward.files.column_kinds import MAIN, kind_named
from steward.files.consent import speaks_of_consent
from steward.files.vocabulary import mentions, words_of
from steward.golden.values import ABOUT_THE_EMAIL

CONSENT_FIELDS = ("opted_out", "do_not_call")
_CRMS_OWN = ("created_at", "updated_at", *ABOUT_THE_EMAIL)


class Column(NamedTuple):
    header: str
    field: str
    position: int | None
    """Among the source's cells."""
    kind: str = MAIN
    """Of a phone, an email or a part of an address."""


def own_columns(reader: ConsentReader, locked: Collection[str]) -> list[Column]:
    """Return the source's columns, with one for each opt-out.

    None that could hold an opt-in is among them: repeated, a stale yes would undo a no that the CRM has had since.
    """
    source, columns, opt_outs = reader.source, [], dict[str, Column]()
    for name, column in zip(source.field_names, reader.all_columns, strict=True):
        field, words = source.kind.fields.get(name), words_of(column.header)
        if name in CONSENT_FIELDS:
            if not mentions(words, "date") and not mentions(words, "detail", "consent"):
                opt_outs.setdefault(name, Column(column.header, name, column.position))
        elif field and name not in _CRMS_OWN:
            kind = kind_named(column.header) if field.several or field.unit == "address" else MAIN
            columns.append(Column(column.header, name, column.position, kind))
        elif (
            name
            and not field
            and not column.is_read
            and not speaks_of_consent(column.header)
            and (column.target != "flag" or name in locked)
        ):
            columns.append(Column(column.header, name, column.position))
    in_order = sorted([*columns, *opt_outs.values()], key=lambda each: each.position or 0)
    return in_order + [Column(name, name, None) for name in CONSENT_FIELDS if name not in opt_outs]


def crm_columns(columns: list[Column], headers: Mapping[str, Any]) -> list[Column]:
    """Return those that the CRM has a name for, under that name. Of two with one name, the first counts."""
    named: dict[str, Column] = {}
    for column in columns:
        if header := (headers.get(column.kind, {}) if column.kind else headers).get(column.field):
            named.setdefault(header, column._replace(header=header))
    return list(named.values())
