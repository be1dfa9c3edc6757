"""Entities and review items."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields
from operator import attrgetter

import numpy as np

from steward.model.entities import Entity, Item, Resolution, Status
from steward.model.memberships import STATUSES, Memberships, differences
from steward.store.database.batches import insert, insert_numbers, rows_at_once, whole_numbers
from steward.store.database.sql import IN_LIST, at_most, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.golden_rows import GoldenRows
from steward.store.scope import Scope

_MANY = 1000
_ITEM_COLUMNS = [each.name for each in fields(Item)]
_ITEMS = f"SELECT {', '.join(_ITEM_COLUMNS)} FROM items"
_STATUSES = {status.value: status for status in Status}
_NUMBER_OF_STATUS = " ".join(f"WHEN '{status}' THEN {number}" for number, status in enumerate(STATUSES))
_STATUS_OF_NUMBER = " ".join(f"WHEN {number} THEN '{status}'" for number, status in enumerate(STATUSES))


class Derived:
    """The stored entities, their members and the review items, all of which the resolver can rebuild."""

    def __init__(self, db: SqlRunner, scope: Scope, golden_rows: GoldenRows) -> None:
        self._db, self._scope, self._golden_rows = db, scope, golden_rows

    def save(self, before: Memberships, after: Memberships, items: Sequence[Item]) -> None:
        """Replace `before` and its review items with `after` and `items`, writing only what differs."""
        gone, changed = differences(before.members(), after.members())
        self._db.run(f"DELETE FROM members WHERE record_id {IN_LIST}", listed(gone.tolist()))
        insert_numbers(self._db, "INSERT OR REPLACE INTO members VALUES {rows}", changed)
        entities, moved = after.entities(), changed[:, 0]
        gone, changed = differences(before.entities(), entities)
        regrouped = np.unique(np.concatenate([moved, gone, changed[:, 0]]))
        are_most = len(regrouped) > _MANY and 2 * len(regrouped) > self._members()
        self._golden_rows.note_changed(None if are_most else regrouped.tolist())
        if len(changed) > _MANY and 2 * len(changed) > len(entities) and len(after.record) == self._members():
            # Emptying the table is much quicker than replacing most of its rows.
            self._db.run("DELETE FROM entities")
            gone, changed = gone[:0], entities
        self._db.run(f"DELETE FROM entities WHERE id {IN_LIST}", listed(gone.tolist()))
        columns = f"column1, CASE column2 {_STATUS_OF_NUMBER} END, column3, column4, nullif(column5, 0)"
        insert_numbers(self._db, f"INSERT OR REPLACE INTO entities SELECT {columns} FROM (VALUES {{rows}})", changed)
        self._db.run(f"DELETE FROM items WHERE id {IN_LIST}", listed(set(before.item[before.item > 0].tolist())))
        insert(
            self._db,
            "INSERT INTO items VALUES {rows}",
            map(attrgetter(*_ITEM_COLUMNS), items),
        )

    def add_unmatched(self, first: int) -> None:
        """Make each record from `first` on an entity of its own, as the resolver would for a new record."""
        self._db.run("INSERT INTO members SELECT id, id FROM records WHERE id >= ?", first)
        sql = "INSERT INTO entities SELECT record_id, ?, 1, record_id, NULL FROM members WHERE record_id >= ?"
        self._db.run(sql, Status.UNMATCHED.value, first)

    def memberships(self, records: Collection[int] | None) -> Memberships:
        """Return the stored memberships of the records, or of all if None. Pass whole entities."""
        where, parameters = self._scope.where("record_id", records)
        return self._placements(f"members CROSS JOIN entities ON id = entity_id {where}", *parameters)

    def memberships_of(self, entities: Collection[int]) -> Memberships:
        """Return the memberships of the entities with these ids."""
        return self._placements(f"entities CROSS JOIN members ON entity_id = id WHERE id {IN_LIST}", listed(entities))

    def memberships_after(self, entity: int, limit: int) -> Memberships:
        """Return the memberships of the next `limit` entities after an id."""
        entities = f"SELECT * FROM entities WHERE id > ? AND {self._has} ORDER BY id LIMIT ?"
        return self._placements(f"({entities}) CROSS JOIN members ON entity_id = id", entity, limit)

    def resolution(self) -> Resolution:
        """Return every stored entity and review item."""
        return Resolution(
            self.entities(), [Item(*row) for row in self._db.rows(f"{_ITEMS} WHERE {self._has} ORDER BY id")]
        )

    def entities(self, ids: Collection[int] | None = None) -> list[Entity]:
        """Return the entities with these ids, or all, in order of id."""
        where, parameters = self._scope.where("id", ids)
        return self._entities(f"{where} ORDER BY id", *parameters)

    def ids(self) -> list[int]:
        """Return every entity's id."""
        return self._db.ids(f"SELECT id FROM entities WHERE {self._has}")

    def entities_after(self, entity: int, limit: int) -> list[Entity]:
        """Return the next `limit` entities after an id."""
        return self._entities(f"WHERE id > ? AND {self._has} ORDER BY id LIMIT ?", entity, limit)

    def entities_of(self, records: Collection[int]) -> list[Entity]:
        """Return the entities that hold any of the records."""
        return self.entities(
            self._db.column(f"SELECT entity_id FROM members WHERE record_id {IN_LIST}", listed(records))
        )

    def entities_in(self, items: Collection[int]) -> list[Entity]:
        """Return the entities in any of the review items."""
        return self.entities(self._db.column(f"SELECT id FROM entities WHERE item_id {IN_LIST}", listed(items)))

    def possible_duplicates(self, entities: Collection[int]) -> list[int]:
        """Return the ids of the entities that share a review item, or a suggested entity, with any of these."""
        theirs = "IN (SELECT {} FROM entities WHERE id IN (SELECT value FROM json_each(?1)))"
        alike = " OR ".join(f"{column} {theirs.format(column)}" for column in ("item_id", "suggested_id"))
        return self._db.ids(f"SELECT id FROM entities WHERE {alike}", listed(entities))

    def item(self, item: int) -> Item | None:
        """Return a review item, or None if there is none with that id."""
        return next((Item(*row) for row in self._db.rows(f"{_ITEMS} WHERE id = ?", item)), None)

    def items(self, ids: Collection[int]) -> dict[int, Item]:
        """Return the review items with these ids, by id."""
        return {row[0]: Item(*row) for row in self._db.rows(f"{_ITEMS} WHERE id {IN_LIST}", listed(ids))}

    def largest_first(self, status: Status | None, limit: int | None = None) -> list[int]:
        """Return the ids of the entities with a status, or of all, those with most records first."""
        sql = f"SELECT id FROM entities WHERE status = coalesce(?, status) AND {self._has}"
        return self._db.ids(f"{sql} ORDER BY records DESC, id LIMIT ?", status, at_most(limit))

    def count(self, status: Status | None) -> int:
        """Return the number of entities with a status, or of all."""
        where, parameters = (
            (f"WHERE status = ? AND {self._has}", [status.value]) if status else self._scope.where("id", None)
        )
        return int(self._db.value(f"SELECT count(*) FROM entities {where}", *parameters))

    def crosswalk(self) -> Iterator[tuple[int, str, str, int, str, int, int]]:
        """Yield (id, source, key, entity, status, suggested entity, retired) for every record, of every kind."""
        columns = ("records.id", "name", "key", "entity_id", "status", "suggested_id", "retired")
        tables = """records CROSS JOIN sources ON sources.id = source_id CROSS JOIN members ON record_id = records.id
            CROSS JOIN entities ON entities.id = entity_id WHERE records.id > ? ORDER BY records.id LIMIT 5000"""
        last = 0
        while rows := list(rows_at_once(self._db, columns, tables, last)):
            yield from rows
            last = rows[-1][0]

    def status_counts(self) -> dict[Status, int]:
        """Return the number of entities with each status."""
        counts = dict(self._db.rows(f"SELECT status, count(*) FROM entities WHERE {self._has} GROUP BY status"))
        return {status: counts.get(status.value, 0) for status in Status if status != Status.AWAITING}

    def queue_length(self) -> int:
        """Return the number of review items."""
        return int(self._db.value(f"SELECT count(*) FROM items {self._scope.where('id', None)[0]}"))

    @property
    def _has(self) -> str:
        return self._scope.has("id")

    def _placements(self, tables: str, *parameters: object) -> Memberships:
        columns = ("record_id", "id", f"CASE status {_NUMBER_OF_STATUS} END", "suggested_id", "coalesce(item_id, 0)")
        return Memberships.in_order(np.array(whole_numbers(self._db, columns, tables, *parameters)))

    def _members(self) -> int:
        return int(self._db.value("SELECT count(*) FROM members"))

    def _entities(self, which: str, *parameters: object) -> list[Entity]:
        members = "iif(records > 1, (SELECT group_concat(record_id) FROM members WHERE entity_id = id), NULL)"
        rows = self._db.rows(f"SELECT id, {members}, status, suggested_id, item_id FROM entities {which}", *parameters)
        return [
            Entity(key, tuple(sorted(map(int, several.split(",")))) if several else (key,), _STATUSES[status], *rest)
            for key, several, status, *rest in rows
        ]
