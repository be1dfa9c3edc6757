"""The locks on values, and the choices of a surviving record."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from steward.fields.crm_ids import salesforce_object
from steward.model.decisions import Lock
from steward.store.database.sql import IN_LIST, listed, place_of
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope

_LOCK_PLACE = place_of("lock.action_id")
_LOCKS = f"SELECT id, action_id, record_id, field, value, holds, author, at, note, {_LOCK_PLACE} FROM live_locks lock"
_CHOICES = f"""SELECT lock.id, action_id, record_id, name, key, holds, author, at, note, {_LOCK_PLACE}
    FROM live_locks AS lock CROSS JOIN records ON records.id = record_id CROSS JOIN sources ON sources.id = source_id"""
SURVIVOR = "\x1fsurvivor"
"""The field under which the choice of a surviving record is stored. No header has it, since headers are trimmed."""


def choice_field(source: str, key: str) -> str:
    """Return the `Lock.field` of the choice of a record to survive."""
    return f"survivor in {source} {salesforce_object(key)}".strip()


class Locks:
    """The locks that actions have set or released. The choice of a surviving record is stored as one."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def set_lock(self, action: int, record: int, field: str, value: str | None, holds: Sequence[int] = ()) -> None:
        """Lock a field to a value, or unlock it with None. The lock is anchored to `record` and covers `holds`."""
        lock = self._db.run(
            "INSERT INTO lock_changes (action_id, record_id, field, value, holds) VALUES (?, ?, ?, ?, ?)",
            *(action, record, field, value, listed(holds)),
        )
        self._db.run_many("INSERT INTO held_records VALUES (?, ?)", ((each, lock) for each in {record, *holds}))

    def set_choice(self, action: int, record: int, is_chosen: bool, holds: Sequence[int] = ()) -> None:
        """Choose a record to survive, with a lock that covers `holds`, or release that lock."""
        self.set_lock(action, record, SURVIVOR, "yes" if is_chosen else None, holds)

    def set_again(self, action: int, lock: Lock) -> None:
        """Make a lock or a choice the newest, so that it outranks those that it clashes with."""
        if lock.is_choice:
            self.set_choice(action, lock.record, True, lock.holds)
        else:
            self.set_lock(action, lock.record, lock.field, lock.value, lock.holds)

    def all_locks(self, records: Collection[int] | None = None) -> list[Lock]:
        """Return what `on_values` and `choices` do, together."""
        return [*self.on_values(records), *self.choices(records)]

    def choices(self, records: Collection[int] | None = None) -> list[Lock]:
        """Return the choices of a surviving record, as `on_values` returns the locks on values."""
        rows, found = self._lock_rows(f"{_CHOICES} WHERE field = ?", "lock.id", records), []
        for lock, action, record, source, key, holds, author, at, note, place in rows:
            field, held = choice_field(source, key), tuple(json.loads(holds))
            found.append(Lock(lock, action, record, field, f"{source}:{key}", held, author, at, note, True, place))
        return found

    def on_values(self, records: Collection[int] | None = None) -> list[Lock]:
        """Return the locks on values that are anchored to any of the records or hold one, or all, oldest first."""
        rows = self._lock_rows(f"{_LOCKS} WHERE field != ?", "id", records)
        return [
            Lock(lock, action, record, field, value, tuple(json.loads(holds)), author, at, note, place=place)
            for lock, action, record, field, value, holds, author, at, note, place in rows
        ]

    def values_ever_locked(self, records: Collection[int]) -> list[tuple[int, str, str]]:
        """Return (record, field, value) for every value that was locked on the records, even if unlocked since.

        Undone locks are left out, since they may have been typed on the wrong person.
        """
        return self._db.rows(
            f"""SELECT DISTINCT record_id, field, value FROM lock_changes JOIN actions ON actions.id = action_id
            WHERE value != '' AND undone_by IS NULL AND field != ? AND record_id {IN_LIST}""",
            *(SURVIVOR, listed(records)),
        )

    def values_locked_after(self, action: int) -> list[tuple[int, str, str]]:
        """Return (record, field, value) for every value that was locked after an action, undone or not."""
        sql = "SELECT record_id, field, value FROM lock_changes WHERE action_id > ? AND value != '' AND field != ?"
        return self._db.rows(sql, action, SURVIVOR)

    def locked_fields(self, besides: Collection[str] = ()) -> list[str]:
        """Return the fields that have a lock in force, `besides` some."""
        # It steps through the index from field to field, since a bulk edit leaves very many locks.
        return self._db.column(
            f"""WITH RECURSIVE ever (name) AS (SELECT min(field) FROM lock_changes
                UNION ALL SELECT (SELECT min(field) FROM lock_changes WHERE field > name) FROM ever WHERE name NOT NULL)
            SELECT name FROM ever WHERE name NOT {IN_LIST}
            AND EXISTS (SELECT 1 FROM live_locks WHERE field = name AND {self._scope.has("record_id")})""",
            listed([*besides, SURVIVOR]),
        )

    def changes_to_same_locks(self, action: int) -> list[int]:
        """Return the actions in force, this one included, that set or release the same locks as it does."""
        return self._db.column(
            """SELECT other.action_id FROM lock_changes AS own JOIN lock_changes AS other USING (record_id, field)
            JOIN actions ON actions.id = other.action_id WHERE own.action_id = ? AND undone_by IS NULL""",
            action,
        )

    def _lock_rows(self, query: str, id_column: str, records: Collection[int] | None) -> list[Any]:
        if records is None:
            return self._db.rows(
                f"{query} AND {self._scope.has('record_id')} ORDER BY {_LOCK_PLACE}, {id_column}", SURVIVOR
            )
        touching = f"SELECT lock_id FROM held_records WHERE record_id {IN_LIST}"
        return self._db.rows(
            f"{query} AND {id_column} IN ({touching}) ORDER BY {_LOCK_PLACE}, {id_column}", SURVIVOR, listed(records)
        )
