"""The role of every column, which tells an erasure what to do with it. A column without one fails a test."""

from enum import Enum, auto


class Role(Enum):
    """What a column holds, as far as erasing a person goes."""

    IMPERSONAL = auto()
    """Nothing about a person in the lists. It may name a steward, a source or a column."""

    # An erasure acts on every column that has one of these roles.
    RECORD_ID = auto()
    """A record's id. The row is deleted with the record, and so are the rows that refer to it."""
    RECORD_IDS = auto()
    """A JSON list of record ids. The row is deleted with any of them."""
    SHARED_RECORD_IDS = auto()
    """A JSON list of record ids. An erased one is taken out, and the row stays for the others."""
    RECORD_DATA = auto()
    """Personal data that is deleted with its row, so the table needs a `RECORD_ID` or `RECORD_IDS` column."""
    CELLS = auto()
    """An imported row, as JSON. Like `RECORD_DATA`, but also searched for a person who is not its record's."""
    TEXT = auto()
    """Free text, such as a path or a query. The person's full name and contact details are replaced."""
    LABEL = auto()
    """`TEXT` that only people read, so that a first or last name by itself can safely be replaced too."""
    EXPORT_PATH = auto()
    """`TEXT` whose last part, the file's name, is a `LABEL`."""
    IMPORT_REPORT = auto()
    """A JSON report, whose file name and notes are `TEXT`."""
    RULES = auto()
    """Rules as TOML, which lose the values that only the person had."""

    # Each of these is cleared by code that knows its table. A new column that takes one needs such code too.
    JUDGEMENT = auto()
    """A judgement's groups of records and their digests, which lose the erased records together."""
    LOCKED_VALUE = auto()
    """A value that a steward locked. It is `TEXT` once the lock is no longer in force."""
    ENTRY = auto()
    """Whom a suppression entry covers. The entry gives way to a keyed hash, so that the opt-out still holds."""
    DERIVED = auto()
    """Worked out from the records, and worked out again without the erased ones."""


def _impersonal(names: str) -> dict[str, Role]:
    return dict.fromkeys(names.split(), Role.IMPERSONAL)


def _derived(names: str) -> dict[str, Role]:
    return dict.fromkeys(names.split(), Role.DERIVED)


_RECORD = {"id": Role.RECORD_ID, "key": Role.RECORD_DATA, "cells": Role.CELLS} | _impersonal(
    "source_id as_of imported_in created_in seen_in retired replaced_in entered_in touched_in"
)
_PAIR = {"left": Role.RECORD_ID, "right": Role.RECORD_ID}

ROLES: dict[str, dict[str, Role]] = {
    "settings": _impersonal("key value"),
    "actions": {"summary": Role.LABEL, "note": Role.LABEL} | _impersonal("id at author type undone_by about uid"),
    # Facts
    "sources": _impersonal("id name columns id_column region date_order kind"),
    "imports": {"path": Role.TEXT, "report": Role.IMPORT_REPORT}
    | _impersonal("id action_id source_id follows other_source reading"),
    "set_aside_rows": {"cells": Role.CELLS} | _impersonal("import_id line reason"),
    "records": _RECORD,
    "earlier_versions": {"record_id": Role.RECORD_ID, "cells": Role.CELLS}
    | _impersonal("as_of imported_in seen_in superseded_in"),
    "other_records": _RECORD | _impersonal("action_id"),
    # An id may go on leading to an erased record: the number alone says nothing.
    "successors": {"record_id": Role.RECORD_ID} | _impersonal("successor"),
    "other_kinds": _impersonal("its_record its_kind"),
    "erased": _impersonal("hash"),
    "backups": {"path": Role.TEXT} | _impersonal("at is_folder"),
    # Decisions
    "judgements": {"groups": Role.JUDGEMENT, "approved": Role.JUDGEMENT} | _impersonal("id action_id verdict"),
    "judged_records": {"record_id": Role.RECORD_ID} | _impersonal("judgement_id"),
    "lock_changes": {"record_id": Role.RECORD_ID, "value": Role.LOCKED_VALUE, "holds": Role.SHARED_RECORD_IDS}
    | _impersonal("id action_id field"),
    "held_records": {"record_id": Role.RECORD_ID} | _impersonal("lock_id"),
    "link_decisions": {"from_record": Role.RECORD_ID, "to_record": Role.RECORD_ID, "holds": Role.SHARED_RECORD_IDS}
    | _impersonal("id action_id is_yes"),
    "comments": {"record_id": Role.RECORD_ID} | _impersonal("action_id type about asked"),
    "name_changes": _impersonal("former name at"),
    "entries": {"value": Role.ENTRY, "key": Role.ENTRY, "record_id": Role.ENTRY}
    | {"list": Role.TEXT, "origin": Role.TEXT, "note": Role.LABEL}
    | _impersonal("id action_id type reason date expires owner author"),
    "entry_cells": {"value": Role.TEXT} | _impersonal("entry_id action_id source header"),
    "list_files": {"path": Role.TEXT, "list": Role.TEXT} | _impersonal("action_id reading"),
    "stopped_files": {"path": Role.TEXT} | _impersonal("action_id taken_in"),
    "entry_repeats": _impersonal("entry_id action_id"),
    "entry_removals": _impersonal("entry_id action_id"),
    "meanings": {"value": Role.LABEL} | _impersonal("action_id source header target meaning"),
    "extents": _impersonal("action_id is_whole"),
    "rule_changes": {"rules": Role.RULES} | _impersonal("action_id"),
    "connections": {"query": Role.TEXT} | _impersonal("action_id name settings"),
    "crm_pulls": _impersonal("action_id source_id object_type settings"),
    "source_links": {"pattern": Role.TEXT} | _impersonal("action_id source_id"),
    "source_names": _impersonal("action_id source_id old new"),
    "spot_checks": {"members": Role.RECORD_IDS} | _impersonal("action_id kind"),
    # Copies
    "snapshots": {"name": Role.LABEL} | _impersonal("action_id policy fields kind"),
    "snapshot_rows": {"members": Role.RECORD_IDS, "golden": Role.RECORD_DATA}
    | _impersonal("snapshot_id entity_id status changed"),
    "exports": {"path": Role.EXPORT_PATH} | _impersonal("action_id what records digests kind"),
    # Hand-outs
    "hand_outs": _impersonal("action_id uid recipient place waiting"),
    "handed_records": {"record_id": Role.RECORD_ID} | _impersonal("hand_out entity_id item_id"),
    "held_items": _impersonal("hand_out item_id is_question taken_back_in answered_in"),
    "hand_ins": _impersonal("action_id hand_out switched"),
    "carried_actions": {"changed": Role.SHARED_RECORD_IDS}
    | _impersonal("action_id hand_in hand_out their_uid is_kept number branch branch_from place since"),
    # The number must outlast the record, to be handed in.
    "erasure_requests": _impersonal("action_id record_id"),
    "requested_hashes": _impersonal("action_id hash"),
    "kept_items": {"records": Role.RECORD_IDS} | _impersonal("record_id item"),
    "kept_questions": {"entity_id": Role.RECORD_ID, "candidates": Role.RECORD_IDS, "question": Role.RECORD_DATA},
    "suspended": _derived("about id record_id"),
    "clashes": _derived("record_id clash"),
    "pushes": {"stopped": Role.LABEL}
    | _impersonal("action_id source_id crm organisation organisation_name options reverts was_checked"),
    "outbox": {"record_id": Role.RECORD_ID, "duplicate": Role.RECORD_ID, "members": Role.RECORD_IDS, "why": Role.LABEL}
    | dict.fromkeys(("crm_id", "duplicate_id", "id_after", "label", "cells"), Role.RECORD_DATA)
    | dict.fromkeys(("before", "duplicate_before", "after"), Role.RECORD_DATA)
    | _impersonal("push_id number change object_type state turn sent_after"),
    # Matches
    "loaded_pairs": _PAIR | _impersonal("action_id weight fields"),
    "model": {"rules": Role.RULES, "model": Role.DERIVED} | _impersonal("fitted_in updated_in kind"),
    "last_match": _impersonal("report kind"),
    "pairs": _PAIR | _impersonal("weight caution reason step direct doubts settles"),
    "link_clues": _derived("record_id clues"),
    "relatives": _derived("record_id family place differs_from"),
    # Derived
    "members": _derived("record_id entity_id"),
    "entities": _derived("id status records suggested_id item_id"),
    "items": _derived("id probability reason priority records left right postponed sources"),
    "links": _derived("entity_id relation to_entity how why is_past last_seen made_in"),
    "link_questions": _derived("entity_id relation why choices first_choice candidates"),
    "unknown_employers": _derived("entity_id name domain"),
    "link_keys": _derived("entity_id side key"),
    "link_changes": _derived("entity_id action_id"),
    "cleaned": _derived("part recipe as_of data kind"),
    "golden_rows": _derived("entity_id packed"),
    "golden_changes": _derived("record_id action_id"),
    "contact_keys": _derived("id"),
    "search": _derived("text"),
}
"""By table and column."""


def columns_with(*roles: Role) -> list[tuple[str, str]]:
    """Return (table, column) for every column that has one of the roles."""
    return [(table, column) for table, columns in ROLES.items() for column, role in columns.items() if role in roles]


def select_cells(table: str, column: str) -> str:
    """Return a query for a `CELLS` column, which gives `row`, `record` (0 if the table names none) and `cells`."""
    record = next((name for name, role in ROLES[table].items() if role is Role.RECORD_ID), "0")
    return f"SELECT rowid AS row, {record} AS record, {column} AS cells FROM {table}"
