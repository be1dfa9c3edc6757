"""What an import writes to records."""

from collections.abc import Callable, Collection, Sequence
from json.encoder import encode_basestring

from steward.model.packed_records import PackedCells
from steward.model.sources import Source
from steward.store.database.batches import insert
from steward.store.database.sql import IN_LIST, THIS_ACTION, as_json, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope


class RecordChanges:
    """Adds and changes records, and keeps what an undo needs."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def add(
        self,
        source: Source,
        action: int,
        rows: Sequence[tuple[int, str, list[str]]],
        date_of: Callable[[list[str]], str],
    ) -> PackedCells:
        """Store new records from (id, key, cells), with ids from after `Facts.last_id`. Return their cells packed."""
        ids, keys, cells = zip(*rows, strict=True)
        encoded = [f"[{','.join(map(encode_basestring, each))}]" for each in cells]
        insert(
            self._db,
            """INSERT INTO records (id, key, cells, as_of, source_id, imported_in, created_in, seen_in, entered_in,
            touched_in) SELECT *, ?1, ?2, ?2, ?2, ?2, ?2 FROM (VALUES {rows})""",
            zip(ids, keys, encoded, map(date_of, cells), strict=True),
            *(source.id, action),
        )
        self._scope.note_added(source.kind.name, ids)
        return PackedCells(source, listed(ids), f"[{','.join(encoded)}]")

    def add_versions(self, action: int, rows: Sequence[tuple[int, list[str], str]]) -> None:
        """Give records new cells and dates from (id, cells, date), keeping the old as earlier versions."""
        ids = [row[0] for row in rows]
        self._keep_for_undo(action, ids)
        self._db.run(
            f"""INSERT INTO earlier_versions SELECT id, cells, as_of, imported_in, seen_in, ?
            FROM records WHERE id {IN_LIST}""",
            action,
            listed(ids),
        )
        self._db.run_many(
            "UPDATE records SET cells = ?1, as_of = ?2, imported_in = ?3, touched_in = ?3 WHERE id = ?4",
            ((as_json(cells), as_of, action, record) for record, cells, as_of in rows),
        )

    def fill_in(self, action: int, rows: Sequence[tuple[int, list[str], str]]) -> None:
        """Give records cells and dates from (id, cells, date) that say more of the same version."""
        self._keep_for_undo(action, [row[0] for row in rows])
        self._db.run_many(
            "UPDATE records SET cells = ?, as_of = ?, touched_in = ? WHERE id = ?",
            ((as_json(cells), as_of, action, record) for record, cells, as_of in rows),
        )

    def reread(self, action: int, dates: dict[int, str]) -> None:
        """Note that records are now read another way, and give each its new date."""
        self._keep_for_undo(action, dates)
        self._db.run_many(f"UPDATE records SET as_of = ?2, touched_in = {THIS_ACTION} WHERE id = ?1", dates.items())

    def rekey(self, action: int, keys: dict[int, str]) -> None:
        """Give records new keys."""
        self._keep_for_undo(action, keys)
        self._db.run_many("UPDATE records SET key = ?2 WHERE id = ?1", keys.items())

    def set_retired(self, action: int, ids: Collection[int], retired: bool) -> None:
        """Retire records, or bring them back into use."""
        self._keep_for_undo(action, ids)
        self._db.run(f"UPDATE records SET retired = ? WHERE id {IN_LIST}", retired, listed(ids))

    def mark_replaced(self, action: int, ids: Collection[int]) -> None:
        """Note that an import put another person under these records' keys."""
        self._keep_for_undo(action, ids)
        self._db.run(f"UPDATE records SET replaced_in = ? WHERE id {IN_LIST}", action, listed(ids))

    def mark_seen(self, action: int, ids: Collection[int]) -> None:
        """Note that an import still had these records."""
        # A dated row says for itself when it was last seen.
        self._db.run(f"UPDATE records SET seen_in = ? WHERE as_of = '' AND id {IN_LIST}", action, listed(ids))

    def _keep_for_undo(self, action: int, ids: Collection[int]) -> None:
        """Copy records as they were before an action first changed them."""
        self._db.run(
            f"INSERT OR IGNORE INTO other_records SELECT ?1, * FROM records WHERE created_in != ?1 AND id {IN_LIST}",
            action,
            listed(ids),
        )
