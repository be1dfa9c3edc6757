"""What a workspace knows of its stewards' names."""

from collections.abc import Iterable

from steward.model.stewards import NameChange
from steward.store.database import settings
from steward.store.database.sql_runner import SqlRunner


class StewardNames:
    """The changes of name, and the name under which a hand-out is worked on. Neither is an action."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def own(self) -> str:
        """Return the name that a hand-out's recipient has stated in it, or ""."""
        return settings.get(self._db, "steward_name")

    def set_own(self, name: str) -> None:
        """Have whoever opens this hand-out work under a name."""
        settings.put(self._db, "steward_name", name)

    def changes(self) -> list[NameChange]:
        """Return every change of name."""
        return [NameChange(*row) for row in self._db.rows("SELECT former, name, at FROM name_changes")]

    def add_changes(self, changes: Iterable[NameChange]) -> None:
        """Store those changes of name that are new."""
        self._db.run_many("INSERT OR IGNORE INTO name_changes VALUES (?, ?, ?)", changes)

    def authors(self) -> list[tuple[str, str]]:
        """Return (author, moment) for the first and the last action under each name."""
        return self._db.rows(
            "SELECT author, min(at) FROM actions GROUP BY 1 UNION SELECT author, max(at) FROM actions GROUP BY 1"
        )
