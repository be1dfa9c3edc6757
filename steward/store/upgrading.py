"""The migration from format 1, and a way to read a file of format 1 that is too damaged to migrate."""

from steward.store import schema, settings
from steward.store.backups import save_automatic
from steward.store.connection import Connection

_NEW_TABLES = ("entry_cells", "meanings", "extents", "contact_keys")
_NEW_INDEXES = ("entry_cells_by_entry", "domain_entries", "phone_entries")


def back_up_and_upgrade(db: Connection) -> None:
    """Upgrade a workspace if it is in an older format. Raise `StewardError` if it cannot be backed up first."""
    if _is_older(db):
        save_automatic(db, "before an upgrade")
        upgrade(db)


def upgrade(db: Connection) -> None:
    """Bring an older file to the current format in one transaction, and note that its consent must be read again."""
    with db.writing():
        if not _is_older(db):
            return
        definitions = schema.definitions()
        for name in (*_NEW_TABLES, *_NEW_INDEXES):
            db.run(definitions[name])
        settings.put(db, "reread")
        db.run(f"PRAGMA user_version = {schema.FORMAT}")


def read_as_current(db: Connection) -> None:
    """Make an older file look like a current one for as long as it is open, without writing to it."""
    if not _is_older(db):
        return
    definitions = schema.definitions()
    for table in _NEW_TABLES:
        db.run(definitions[table].replace("CREATE TABLE", "CREATE TEMP TABLE", 1))


def _is_older(db: Connection) -> bool:
    return schema.format_of(db) < schema.FORMAT
