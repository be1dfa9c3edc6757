"""Bringing a file of an older format up to date."""

from steward.store.backups import save_automatic
from steward.store.connection import MIGRATIONS, Connection, current_format


def back_up_and_upgrade(db: Connection) -> None:
    if db.value("PRAGMA user_version") < current_format():
        save_automatic(db, "before an upgrade")
        upgrade(db)


def upgrade(db: Connection) -> None:
    """All the steps, or none."""
    with db.writing():
        for migrate in MIGRATIONS[db.value("PRAGMA user_version") - 1 :]:
            migrate(db)
        db.run(f"PRAGMA user_version = {current_format()}")
