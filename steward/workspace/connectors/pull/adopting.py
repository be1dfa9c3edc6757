"""Recognising a source that came from a CRM's exports, and which of the CRM's fields each of its columns is."""

from collections.abc import Sequence

from steward.fields.crm_ids import id_key
from steward.fields.email import clean_emails
from steward.fields.text import clean_text
from steward.files.vocabulary import words_of
from steward.model.crm import CrmField, RecordState, Values
from steward.model.crm_feeds import ACCOUNT_NAME, CHANGED_AT, ID
from steward.model.kinds import ABOUT_CONSENT
from steward.model.sources import Source, SourceColumn
from steward.remote.crm.client import CrmClient
from steward.store import Store
from steward.workspace.connectors.pull.known_fields import KnownFields
from steward.workspace.connectors.pull.spelling import says_the_same

_SAMPLE = 50
_IDENTIFYING = ("first_name", "last_name", "full_name", "email", "company")

_Sample = list[tuple[list[str], Values]]
"""Records as a source has them, with a cell for every column, and as the CRM does."""


def columns_if_same_records(
    store: Store, client: CrmClient, source: Source, object_type: str, fields: Sequence[CrmField], known: KnownFields
) -> dict[str, str] | None:
    """Return a source's headers by field if a sample of its ids name the same records in the CRM, or else None."""
    keys = [key for key in store.crm_feeds.keys_in_use(source) if known.may_be_an_id(key)]
    if not (source.id_column and keys):
        return None
    rows = store.facts.stored_rows(source, [(key, f"{key}!") for key in keys[:: len(keys) // _SAMPLE + 1]])
    candidates = {column.header: _candidates(column, fields, known) for column in source.columns}
    wanted = {name for names in candidates.values() for name in names}
    wanted.update(each.name for each in fields if each.name in known and known[each.name].target in _IDENTIFYING)
    found = {id_key(key): each for key, each in client.read(object_type, [r.key for r in rows], sorted(wanted)).items()}
    sample = [
        ([*row.cells, *[""] * (len(source.columns) - len(row.cells))], record.values)
        for row in rows
        if (record := found.get(id_key(row.key))) and record.state == RecordState.LIVE
    ]
    agreeing = sum(_is_one_record(source, cells, values, known) for cells, values in sample)
    # Merges may have replaced every id since it was disconnected.
    last = None if sample else store.crm_feeds.last_organisation(source)
    if agreeing <= len(sample) / 2 and not (last and last.id == client.organisation().id):
        return None
    columns = {ID: source.id_column} | _paired(source, candidates, sample, fields, known)
    own = {"updated_at": CHANGED_AT} | ({"company": ACCOUNT_NAME} if "AccountId" in known else {})
    for column in source.columns:
        if column.target in own and column.header not in columns.values():
            columns.setdefault(own[column.target], column.header)
    return columns


def _is_one_record(source: Source, cells: list[str], values: Values, known: KnownFields) -> bool:
    def identity(said: dict[str, str]) -> set[str]:
        parts = ("first_name", "last_name") if source.kind.is_of_people else ("company",)
        return {clean_text(" ".join(said.get(each, "") for each in parts)), *clean_emails(said.get("email", ""))} - {""}

    pulled = {field.target: values[name] for name, field in reversed(known.items()) if values.get(name)}
    return not identity(source.values(cells)).isdisjoint(identity(pulled))


def _candidates(column: SourceColumn, fields: Sequence[CrmField], known: KnownFields) -> list[str]:
    """Return the fields that a column could be: those named like it, then the standard ones that are read like it."""
    named = [each.name for each in fields if _is_named(column, each, known)]
    is_a_field = column.target != "note"
    alike = [
        each.name for each in fields if is_a_field and each.name in known and known[each.name].target == column.target
    ]
    return list(dict.fromkeys([*named, *alike]))


def _is_named(column: SourceColumn, field: CrmField, known: KnownFields) -> bool:
    standard = known.get(field.name)
    if standard and standard.target in ABOUT_CONSENT and standard.target != column.target:
        return False  # it gets a column of its own, so that no earlier reading can hide a refusal
    names = (field.name, field.label, *(standard.headers if standard else ()))
    # A report that spans several objects writes "Contact: Phone".
    written = {"".join(words_of(each)) for each in (column.header, column.header.rpartition(": ")[2])} - {""}
    return any("".join(words_of(name)) in written for name in names)


def _paired(
    source: Source, candidates: dict[str, list[str]], sample: _Sample, fields: Sequence[CrmField], known: KnownFields
) -> dict[str, str]:
    """Return headers by field. A name is enough for a standard field or for consent, or else values must agree."""
    ranked, by_name = [], {each.name: each for each in fields}
    for position, column in enumerate(source.columns):
        for name in candidates[column.header] if column.header != source.id_column else ():
            cells = [(row[position], values.get(name, "")) for row, values in sample]
            filled = [each for each in cells if any(map(str.strip, each))]
            same = sum(says_the_same(column.target, *each, source.date_order) for each in filled)
            is_named = _is_named(column, by_name[name], known)
            is_sure = is_named and (name in known or column.target in ABOUT_CONSENT or not filled)
            # Two boxes that are mostly empty agree by chance.
            if is_sure or (same > len(filled) / 2 and (is_named or _says_something(column, filled))):
                ranked.append((is_named, same, name, column.header))
    columns: dict[str, str] = {}
    for _, _, name, header in sorted(ranked, key=lambda each: each[:2], reverse=True):
        if name not in columns and header not in columns.values():
            columns[name] = header
    return columns


def _says_something(column: SourceColumn, cells: list[tuple[str, str]]) -> bool:
    """Return whether agreeing shows a column to be a field of another name. For consent, every cell must agree."""
    if column.target not in ABOUT_CONSENT:
        return True
    return any(pulled != "false" for _, pulled in cells) and all(says_the_same(column.target, *n, None) for n in cells)
