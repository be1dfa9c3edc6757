"""Bringing a file of format 1 up to date."""

from steward.store.backups import save_automatic
from steward.store.connection import FORMAT, Connection, script


def back_up_and_upgrade(db: Connection) -> None:
    if _is_older(db):
        save_automatic(db, "before an upgrade")
        upgrade(db)


def upgrade(db: Connection) -> None:
    """Add the tables of format 2, and note that the consent columns must be read again."""
    with db.writing():
        if _is_older(db):
            db.run_script(script("consent"))
            db.run("INSERT INTO settings VALUES ('reread', '')")
            db.run(f"PRAGMA user_version = {FORMAT}")


def read_as_current(db: Connection) -> None:
    """Give an older file that is too damaged to upgrade the new tables, empty, for as long as it is open."""
    if _is_older(db):
        tables = (each for each in script("consent").split(";\n") if "CREATE TABLE" in each)
        db.run_script(";".join(tables).replace("CREATE TABLE", "CREATE TEMP TABLE"))


def _is_older(db: Connection) -> bool:
    return bool(db.value("PRAGMA user_version") < FORMAT)
