"""The stored golden rows, and which of them may be out of date."""

import json
from collections.abc import Collection, Iterator

from steward.model.actions import ActionType
from steward.model.entries import CONSENT_OF_REASON
from steward.model.golden_rows import BETWEEN_ROWS, PackedGoldenRows
from steward.store.database import settings
from steward.store.database.batches import insert
from steward.store.database.sql import IN_LIST, THIS_ACTION, in_types, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope

_PAGE = 250
"""Few enough rows to stay in the processor's cache while they are worked on."""
_EVERYONE = 0
"""In `golden_changes`, in place of a record's id."""
_LATER_ACTIONS = "(SELECT id FROM actions WHERE id > ?1 UNION SELECT about FROM actions WHERE id > ?1)"
_CHANGED_RECORDS = f"""SELECT record_id AS id FROM golden_changes WHERE action_id > ?1
    UNION SELECT id FROM other_records WHERE action_id > ?1
    UNION SELECT record_id FROM lock_changes WHERE action_id IN {_LATER_ACTIONS}
    UNION SELECT record_id FROM judgements CROSS JOIN judged_records ON judgement_id = id
        WHERE action_id IN {_LATER_ACTIONS}
    UNION SELECT record_id FROM entries WHERE record_id NOT NULL AND reason {IN_LIST} AND (action_id IN {_LATER_ACTIONS}
        OR id IN (SELECT entry_id FROM entry_removals WHERE action_id IN {_LATER_ACTIONS})
        OR id IN (SELECT entry_id FROM entry_repeats WHERE action_id IN {_LATER_ACTIONS}))"""


class GoldenRows:
    """One packed row for each entity, as it stood after some action, with a fingerprint of how it was chosen."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def as_of(self, fingerprint: str) -> int:
        """Return the last action that the rows reflect, or 0 if they were made in another way."""
        action, _, made_by = settings.get(self._db, self._scope.key("golden_rows")).partition(" ")
        return int(action) if made_by == fingerprint else 0

    def save(self, rows: PackedGoldenRows) -> None:
        """Add or replace rows."""
        insert(self._db, "INSERT OR REPLACE INTO golden_rows VALUES {rows}", rows.items())

    def mark_current(self, fingerprint: str) -> None:
        """Note that the rows reflect the current action."""
        settings.put(
            self._db, self._scope.key("golden_rows"), f"{self._db.value(f'SELECT {THIS_ACTION}')} {fingerprint}"
        )

    def delete(self, entities: Collection[int]) -> None:
        """Delete some entities' rows."""
        self._db.run(f"DELETE FROM golden_rows WHERE entity_id {IN_LIST}", listed(entities))

    def drop(self) -> None:
        """Delete every row."""
        self._db.run(f"DELETE FROM golden_rows {self._scope.where('entity_id', None)[0]}")
        settings.delete(self._db, self._scope.key("golden_rows"))

    def pages(self, only: Collection[int] | None = None) -> Iterator[PackedGoldenRows]:
        """Yield the rows of all entities, or `only` some, in order of id, some at a time."""
        if only is None:
            last = 0
            while page := self._page(f"> ? AND {self._scope.has('entity_id')} ORDER BY entity_id LIMIT ?", last, _PAGE):
                last = max(page)
                yield page
            return
        ids = sorted(self._scope.among(only))
        for start in range(0, len(ids), _PAGE):
            if page := self._page(f"{IN_LIST} ORDER BY entity_id", listed(ids[start : start + _PAGE])):
                yield page

    def note_changed(self, records: Collection[int] | None) -> None:
        """Note that the current action may have changed the rows of these records' entities, or with None of all.

        There is no need to note what `records_changed_after` and `Facts.touched_after` find by themselves.
        """
        ids = [_EVERYONE] if records is None else records
        sql = f"INSERT OR REPLACE INTO golden_changes SELECT value, {THIS_ACTION} FROM json_each(?)"
        self._db.run(sql, listed(ids))

    def records_changed_after(self, action: int) -> list[int] | None:
        """Return the records that were regrouped, decided on, retired or opted out since an action.

        Return None if any may have been, as after an erasure, a restore or the undo of an import.
        """
        rewrote = f"""SELECT 1 FROM actions AS later LEFT JOIN actions AS target ON target.id = later.about
            WHERE later.id > ?1 AND (later.type {in_types(ActionType.ERASE, ActionType.RESTORE)}
                OR target.type {in_types(ActionType.IMPORT)})
            UNION ALL SELECT 1 FROM golden_changes WHERE record_id = {_EVERYONE} AND action_id > ?1"""
        if self._db.value(rewrote, action):
            return None
        return list(self._scope.among(self._db.ids(_CHANGED_RECORDS, action, listed(CONSENT_OF_REASON))))

    def _page(self, which: str, *parameters: object) -> PackedGoldenRows:
        joined = f"json_group_array(entity_id), group_concat(packed, char({ord(BETWEEN_ROWS)}))"
        sql = f"SELECT {joined} FROM (SELECT * FROM golden_rows WHERE entity_id {which})"
        ids, rows = self._db.rows(sql, *parameters)[0]
        return dict(zip(json.loads(ids), rows.split(BETWEEN_ROWS), strict=True)) if rows else {}
