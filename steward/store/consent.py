"""What the consent check needs besides entries: a steward's answers, and which records share a contact detail."""

from collections.abc import Collection, Iterable

import numpy as np

from steward.consent.contact_keys import RECORD_BITS, first_row
from steward.consent.reading import Answer
from steward.fields.consent import Meaning
from steward.model.entries import ConsentCell
from steward.model.memberships import Numbers
from steward.store.database import settings
from steward.store.database.batches import insert_numbers
from steward.store.database.sql import listed
from steward.store.database.sql_runner import SqlRunner


class ConsentAnswers:
    """What stewards have said that consent values mean, and whether the workspace holds all the records."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def add(self, action: int, answers: Iterable[Answer]) -> None:
        """Store an action's answers."""
        self._db.run_many(
            "INSERT INTO meanings VALUES (?, ?, ?, ?, ?, ?)",
            [
                (action, cell.source, cell.column, target, cell.value, meaning.value)
                for cell, target, meaning in answers
            ],
        )

    def in_force(self) -> list[Answer]:
        """Return the answers that have not been undone, oldest first."""
        rows = self._db.rows(
            """SELECT source, header, value, target, meaning FROM meanings JOIN actions ON id = action_id
            WHERE undone_by IS NULL ORDER BY meanings.rowid"""
        )
        return [Answer(ConsentCell(*cell), target, Meaning(meaning)) for *cell, target, meaning in rows]

    def values_ever(self) -> list[str]:
        """Return the answered values that have several words, undone or not: they may be remarks about someone."""
        return self._db.column("SELECT DISTINCT value FROM meanings WHERE value LIKE '% %'")

    def set_whole(self, action: int, is_whole: bool) -> None:
        """Store whether the workspace holds all the records, or only those of another engine's pairs."""
        self._db.run("INSERT INTO extents VALUES (?, ?)", action, is_whole)

    def is_whole(self) -> bool | None:
        """Return whether the workspace holds all the records, or None if that was never in question.

        Undoing a load of pairs brings no missing record, so only a "yes" can be undone.
        """
        said = self._db.value(
            """SELECT is_whole FROM extents JOIN actions ON id = action_id WHERE undone_by IS NULL OR NOT is_whole
            ORDER BY extents.rowid DESC LIMIT 1"""
        )
        return None if said is None else bool(said)


class ContactKeys:
    """An index from an address, number or employer to records. It may give too many, but never too few."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def as_of(self) -> int:
        """Return the last action that the index has caught up with."""
        return int(settings.get(self._db, "contact_keys") or 0)

    def add(self, rows: Numbers, as_of: int) -> None:
        """Add rows, and note the action that the index has now caught up with."""
        insert_numbers(self._db, "INSERT OR IGNORE INTO contact_keys VALUES {rows}", np.sort(rows).reshape(-1, 1))
        settings.put(self._db, "contact_keys", as_of)

    def records_with(self, keys: Collection[str]) -> list[int]:
        """Return the records that have or had one of the keys, and perhaps a few others."""
        return self._db.ids(
            """SELECT contact_keys.id - value AS id FROM json_each(?1) CROSS JOIN contact_keys
            WHERE contact_keys.id BETWEEN value AND value + ?2""",
            *(listed(map(first_row, keys)), 2**RECORD_BITS - 1),
        )

    def drop(self) -> None:
        """Empty the index, so that it is built again."""
        self._db.run("DELETE FROM contact_keys")
        settings.delete(self._db, "contact_keys")
