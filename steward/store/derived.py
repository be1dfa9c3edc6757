"""Entities, the review queue and the search text."""

import itertools
from collections.abc import Collection, Iterable
from dataclasses import astuple

from steward.entities import Entity, Item, Resolution, Status
from steward.store.connection import IN_LIST, Connection, listed, where_in

_ITEMS = "SELECT id, probability, reason, priority, records, left, right, postponed FROM items"


class Derived:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def save(self, resolution: Resolution, before: Resolution) -> None:
        """Replace `before` with `resolution`, which covers the same records or more, writing only what differs."""
        old, new = ({entity.id: entity for entity in each.entities} for each in (before, resolution))
        changed = [entity for entity in resolution.entities if old.get(entity.id) != entity]
        self._db.run(f"DELETE FROM entities WHERE id {IN_LIST}", listed(old.keys() - new.keys()))
        self._db.run_many(
            "INSERT OR REPLACE INTO entities VALUES (?, ?, ?, ?, ?)",
            ((each.id, each.status.value, len(each.members), each.suggested, each.item) for each in changed),
        )
        self._db.run_many(
            "INSERT OR REPLACE INTO members VALUES (?, ?)",
            ((record, entity.id) for entity in changed for record in entity.members),
        )
        self._db.run(f"DELETE FROM items WHERE id {IN_LIST}", listed(item.id for item in before.items))
        self._db.run_many("INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?)", map(astuple, resolution.items))

    def resolution(self, records: Collection[int] | None = None) -> Resolution:
        """What is stored for a whole neighbourhood, or for the whole workspace."""
        where, parameters = where_in("id", records)
        items = [Item(*row) for row in self._db.rows(f"{_ITEMS} {where} ORDER BY id", *parameters)]
        return Resolution(self.entities(records), items)

    def entities(self, ids: Collection[int] | None = None) -> list[Entity]:
        where, parameters = where_in("entity_id", ids)
        rows = self._db.rows(
            f"""SELECT entity_id, status, suggested_id, item_id, record_id FROM members JOIN entities ON id = entity_id
            {where} ORDER BY entity_id, record_id""",
            *parameters,
        )
        return [
            Entity(entity, tuple(row[4] for row in members), Status(status), suggested, item)
            for (entity, status, suggested, item), members in itertools.groupby(rows, key=lambda row: row[:4])
        ]

    def entities_of(self, records: Collection[int]) -> list[Entity]:
        return self.entities(
            self._db.column(f"SELECT entity_id FROM members WHERE record_id {IN_LIST}", listed(records))
        )

    def entities_in(self, items: Collection[int]) -> list[Entity]:
        return self.entities(self._db.column(f"SELECT id FROM entities WHERE item_id {IN_LIST}", listed(items)))

    def item(self, item: int) -> Item | None:
        return next((Item(*row) for row in self._db.rows(f"{_ITEMS} WHERE id = ?", item)), None)

    def items(self, ids: Collection[int]) -> dict[int, Item]:
        return {row[0]: Item(*row) for row in self._db.rows(f"{_ITEMS} WHERE id {IN_LIST}", listed(ids))}

    def find_entities(self, terms: list[str], status: Status | None) -> list[int]:
        """The ids of the entities with a record in which every term occurs, those with most records first."""
        conditions = ["status = ?"] if status else ["1"]
        if terms:
            has_terms = " AND ".join(["instr(text, ?)"] * len(terms))
            conditions.append(f"id IN (SELECT entity_id FROM search JOIN members USING (record_id) WHERE {has_terms})")
        sql = f"SELECT id FROM entities WHERE {' AND '.join(conditions)} ORDER BY records DESC, id"
        return self._db.ids(sql, *([status.value] if status else []), *terms)

    def records_with(self, text: str) -> list[int]:
        return self._db.column("SELECT record_id FROM search WHERE instr(text || ' ', ? || ' ')", text)

    def crosswalk(self) -> list[tuple[int, str, str, int, str, int, int]]:
        """For every record: its id, source, key, entity, status, suggested entity, retired."""
        return self._db.rows(
            """SELECT records.id, name, key, entity_id, status, suggested_id, retired FROM records
            JOIN sources ON sources.id = source_id JOIN members ON record_id = records.id
            JOIN entities ON entities.id = entity_id ORDER BY records.id"""
        )

    def status_counts(self) -> dict[Status, int]:
        counts = dict(self._db.rows("SELECT status, count(*) FROM entities GROUP BY status"))
        return {status: counts.get(status.value, 0) for status in Status}

    def queue_length(self) -> int:
        return int(self._db.value("SELECT count(*) FROM items"))

    def forget(self, records: Collection[int]) -> None:
        """For records that are gone. Their entities are replaced by the next `save`."""
        self._db.run(f"DELETE FROM members WHERE record_id {IN_LIST}", listed(records))

    def clear_search_text(self, records: Collection[int]) -> None:
        self._db.run(f"DELETE FROM search WHERE record_id {IN_LIST}", listed(records))

    def add_search_text(self, texts: Iterable[tuple[int, str]]) -> None:
        """What a record once said stays searchable."""
        self._db.run_many(
            """INSERT INTO search VALUES (?, ?) ON CONFLICT (record_id)
            DO UPDATE SET text = text || ' ' || excluded.text WHERE NOT instr(text, excluded.text)""",
            texts,
        )
