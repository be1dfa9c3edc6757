"""The `settings` table: single values that belong to the whole workspace."""

from typing import Literal

from steward.store.database.sql_runner import SqlRunner, plain_error

Chore = Literal["purge", "scrub", "reread"]
"""Work that must follow a transaction, noted in it so that a crash cannot lose it.

After an erasure, `purge` deletes the automatic backups and `scrub` rewrites the file. After an upgrade, `reread` reads
the consent columns again.
"""
Key = (
    Literal[
        "kind",
        "secret",
        "matched_in",
        "contact_keys",
        "golden_rows",
        "backup",
        "pinned",
        "steward_name",
        "pattern_draws",
        "missed_lists",
        "hand_out",
        "hash_key",
    ]
    | Chore
)


def get(db: SqlRunner, key: Key) -> str:
    """Return a setting, or "" if it is not set."""
    return str(db.value("SELECT value FROM settings WHERE key = ?", key) or "")


def is_set(db: SqlRunner, key: Key) -> bool:
    """Return whether a setting is there, even with an empty value."""
    return bool(db.value("SELECT 1 FROM settings WHERE key = ?", key))


def put(db: SqlRunner, key: Key, value: str | int = "") -> None:
    """Add or replace a setting."""
    db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, value)


def delete(db: SqlRunner, key: Key) -> None:
    """Remove a setting, if it is there."""
    db.run("DELETE FROM settings WHERE key = ?", key)


def secret(db: SqlRunner) -> str:
    """Return the secret, in hex, that a workspace shares with its backups. Raise `DamagedError` if it is missing."""
    if found := get(db, "secret"):
        return found
    raise plain_error(db.path, "SQLITE_CORRUPT")
