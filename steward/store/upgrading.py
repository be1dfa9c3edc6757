"""The migration from format 1, and a way to read a file of format 1 that is too damaged to migrate.

Until format 2 is released, list here each table, index or column that `schema.sql` gains.
"""

from steward.store.backups import save_automatic
from steward.store.database import schema, settings
from steward.store.database.connection import Connection
from steward.store.hashes import KeyedHashes

_NEW_TABLES = (
    "entry_cells",
    "meanings",
    "extents",
    "contact_keys",
    "golden_rows",
    "golden_changes",
    "crm_pulls",
    "source_links",
    "source_names",
    "stopped_files",
    "other_kinds",
    "pushes",
    "outbox",
    "link_decisions",
    "comments",
    "name_changes",
    "link_clues",
    "relatives",
    "links",
    "link_questions",
    "unknown_employers",
    "link_keys",
    "link_changes",
    *("hand_outs", "handed_records", "held_items", "hand_ins", "carried_actions", "erasure_requests"),
    "requested_hashes",
    *("kept_items", "kept_questions", "suspended", "clashes"),
)
_NEW_INDEXES = (
    "actions_by_uid",
    "entry_cells_by_entry",
    "domain_entries",
    "possible_phone_entries",
    "phone_entries",
    "outbox_by_state",
    "outbox_by_turn",
    "outbox_by_record",
    "outbox_by_duplicate",
    "lock_changes_by_field",
    "judged_records_by_judgement",
    "link_decisions_by_from",
    "link_decisions_by_to",
    "link_decisions_by_action",
    "carried_actions_by_uid",
    "comments_by_record",
    "comments_by_action",
    "links_by_target",
    "link_questions_in_order",
    "link_keys_by_key",
    *("actions_by_target", "handed_records_by_item", "carried_actions_by_hand_out"),
    *("suspended_by_record", "clashes_by_record"),
)
_CHANGED_VIEWS = ("live_judgements", "live_locks")
_NEW_COLUMNS = {
    "actions": {"uid": "keyed_hash('action ' || id || ' ' || at || ' ' || author)"},
    "imports": {"reading": "''"},
    "list_files": {"reading": "''", "list": "''"},
    **{
        table: {"kind": "(SELECT value FROM settings WHERE key = 'kind')"}
        for table in ("sources", "spot_checks", "snapshots", "exports", "model", "last_match", "cleaned")
    },
}
"""By table, each new text column and the SQL for its value in an old row.

An old action's uid is derived, not random, so that a workspace and its backups agree on it however they are upgraded.
"""


def back_up_and_upgrade(db: Connection) -> None:
    """Upgrade a workspace if it is in an older format. Raise `StewardError` if it cannot be backed up first."""
    if _is_older(db):
        save_automatic(db, "before an upgrade")
        upgrade(db)


def upgrade(db: Connection) -> None:
    """Bring an older file to the current format in one transaction, and note that its consent must be read again.

    Raise `StewardError` if it lacks some of its own format's tables or columns.
    """
    with db.writing(), db.utils() as file:
        if not _is_older(db):
            return
        _define_keyed_hash(db)
        for table, columns in _NEW_COLUMNS.items():
            for column, value in columns.items():
                file.table(table).add_column(column, str, not_null_default="")
                db.run(f"UPDATE {table} SET {column} = {value}")
        definitions = schema.definitions()
        for view in _CHANGED_VIEWS:
            db.run(f"DROP VIEW IF EXISTS {view}")
        for name in (*_NEW_TABLES, *_NEW_INDEXES, *_CHANGED_VIEWS):
            db.run(definitions[name])
        schema.check_complete(db)
        settings.put(db, "reread")
        db.run(f"PRAGMA user_version = {schema.FORMAT}")


def read_as_current(db: Connection) -> None:
    """Make an older file look like an upgraded one for as long as it is open, without writing to it."""
    if not _is_older(db):
        return
    _define_keyed_hash(db)
    # A temporary table or view hides the stored table of the same name.
    for table, columns in _NEW_COLUMNS.items():
        added = ", ".join(f"{value} AS {column}" for column, value in columns.items())
        db.run(f"CREATE TEMP VIEW {table} AS SELECT *, {added} FROM main.{table}")
    definitions = schema.definitions()
    for table in _NEW_TABLES:
        # AUTOINCREMENT would make a temporary `sqlite_sequence`, and so hide the ids that have been given out.
        db.run(definitions[table].replace("CREATE TABLE", "CREATE TEMP TABLE", 1).replace(" AUTOINCREMENT", ""))


def _define_keyed_hash(db: Connection) -> None:
    with db.utils() as file:
        file.register_function(KeyedHashes(db).of, name="keyed_hash")


def _is_older(db: Connection) -> bool:
    return schema.format_of(db) < schema.FORMAT
