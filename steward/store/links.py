"""The links between entities and the questions about them, all of which can be worked out again."""

import json
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from typing import Any
from zlib import crc32

from steward.model.actions import ActionType
from steward.model.entity_links import (
    CHILD_OF,
    WORKS_AT,
    Candidate,
    How,
    Link,
    LinkCounts,
    Linking,
    LinkQuestion,
    UnknownEmployer,
)
from steward.store.database.batches import insert, rows_at_once
from steward.store.database.sql import IN_LIST, THIS_ACTION, as_json, at_most, in_types, listed, where_in
from steward.store.database.sql_runner import SqlRunner
from steward.store.team.hand_outs import held_by

_LINKS = """SELECT entity_id, relation, to_entity, how, why, is_past, last_seen, made_in, coalesce(author, ''),
    coalesce(at, ''), coalesce(note, '') FROM links LEFT JOIN actions ON actions.id = made_in"""
_IN_ORDER = "ORDER BY relation, choices, first_choice, entity_id"
MOST_ALIKE = 25

Rows = dict[str, set[tuple[Any, ...]]]
"""By table, some of its rows. Each starts with its entity's id."""


class Side(IntEnum):
    """Why an entity is listed under a key."""

    ACCOUNT = 0
    """It can be found by the key."""
    PERSON = 1
    """Their account depends on who has the key."""
    CHILD = 2
    """Its parent depends on who has the key."""
    ALIKE = 3
    """It can be found by the key, unless too many others can."""


def checksum(key: str) -> int:
    """Return a key as it is stored. Two may share a checksum, which only makes a neighbourhood larger."""
    return crc32(key.encode(errors="replace"))


def checksums(keys: Iterable[str]) -> set[int]:
    """Return the `checksum` of each key."""
    return set(map(checksum, keys))


def rows_of(found: Linking, keys: Mapping[tuple[int, Side], Collection[str]]) -> Rows:
    """Return the rows that store what was found, and the keys of each entity and side."""
    return {
        "links": {(*each[:3], each.how.value, *each[4:8]) for each in found.links},
        "link_questions": {
            (*each[:3], len(each.candidates), each.candidates[0].entity, as_json(each.candidates))
            for each in found.questions
        },
        "unknown_employers": set(found.unknown_employers),
        "link_keys": {(entity, side.value, key) for (entity, side), each in keys.items() for key in checksums(each)},
    }


class Links:
    """The stored links, questions and unknown employers, and the keys by which a change finds whom it affects."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def is_in_use(self) -> bool:
        """Return whether anything is linked or could be."""
        names = ("link_clues", "link_decisions", "link_keys", "kept_questions", "link_questions")
        tables = " UNION ALL ".join(f"SELECT 1 FROM {each}" for each in names)
        return bool(self._db.value(f"{tables} LIMIT 1"))

    def differing(self, entities: Collection[int], rows: Rows) -> dict[str, set[int]]:
        """Return, by table, those of some entities whose stored rows are not the given ones."""
        found = {}
        for table, wanted in rows.items():
            stored = self._db.rows(f"SELECT * FROM {table} WHERE entity_id {IN_LIST}", listed(entities))
            found[table] = {row[0] for row in wanted.symmetric_difference(stored)}
        return found

    def save(self, entities: Collection[int], rows: Rows) -> None:
        """Make these the only rows of some entities, writing only what differs."""
        for table, changed in self.differing(entities, rows).items():
            self._db.run(f"DELETE FROM {table} WHERE entity_id {IN_LIST}", listed(changed))
            insert(
                self._db,
                f"INSERT INTO {table} VALUES {{rows}}",
                sorted(row for row in rows[table] if row[0] in changed),
            )
            if table != "link_keys":
                sql = f"INSERT OR REPLACE INTO link_changes SELECT value, {THIS_ACTION} FROM json_each(?)"
                self._db.run(sql, listed(changed))

    def entities_with_rows(self) -> list[int]:
        """Return every entity that has anything stored."""
        tables = ("links", "link_questions", "unknown_employers", "link_keys")
        return self._db.ids(" UNION ".join(f"SELECT entity_id AS id FROM {each}" for each in tables))

    def keys_of(self, entities: Collection[int], side: Side) -> set[int]:
        """Return the checksums under which some entities are listed."""
        sql = f"SELECT key AS id FROM link_keys WHERE entity_id {IN_LIST} AND +side = ?"
        return set(self._db.ids(sql, listed(entities), side.value))

    def listed_under(self, keys: Collection[int], side: Side) -> set[int]:
        """Return the entities that are listed under any of some checksums."""
        return set(
            self._db.ids(
                f"SELECT entity_id AS id FROM link_keys WHERE key {IN_LIST} AND side = ?", listed(keys), side.value
            )
        )

    def crowded(self, keys: Collection[int]) -> set[int]:
        """Return those of some checksums under which too many accounts are alike for the likeness to mean anything."""
        beyond = "SELECT 1 FROM link_keys WHERE key = wanted.value AND side = ? LIMIT 1 OFFSET ?"
        sql = f"SELECT value AS id FROM json_each(?) AS wanted WHERE ({beyond})"
        return set(self._db.ids(sql, listed(keys), Side.ALIKE.value, MOST_ALIKE))

    def targets(self, relation: str, entities: Collection[int] | None) -> dict[int, int]:
        """Return the present account, or the parent, of those of some entities that have one, or of all."""
        where, parameters = where_in("entity_id", entities)
        tables = f"links {where or 'WHERE 1'} AND relation = ? AND NOT is_past"
        return dict(rows_at_once(self._db, ("entity_id", "to_entity"), tables, *parameters, relation))

    def lines(self, companies: Collection[int]) -> dict[int, int]:
        """Return the parents of some companies and of all their ancestors."""
        parents: dict[int, int] = {}
        while found := self.targets(CHILD_OF, companies):
            parents |= found
            companies = set(found.values()) - parents.keys()
        return parents

    def linked_to(self, relation: str, companies: Collection[int]) -> list[tuple[int, int]]:
        """Return (person or child, company) for the present links to some companies, in order."""
        sql = f"SELECT entity_id, to_entity FROM links WHERE to_entity {IN_LIST} AND relation = ? AND NOT is_past"
        return self._db.rows(f"{sql} ORDER BY 1", listed(companies), relation)

    def links_from(self, entities: Collection[int] | None) -> list[Link]:
        """Return the links of some entities, or of all, each one's present link first and then the latest."""
        where, parameters = where_in("entity_id", entities)
        return self._links(f"{where} ORDER BY entity_id, is_past, last_seen DESC, to_entity", *parameters)

    def links_to(self, company: int) -> list[Link]:
        """Return the links to a company, the past ones last."""
        return self._links("WHERE to_entity = ? ORDER BY is_past, entity_id", company)

    def question_ids(self, limit: int | None, holder: str | None) -> list[int]:
        """Return the entities whose question a holder has, or with None nobody, in the order in which to ask."""
        held, parameters = held_by(holder, are_questions=True)
        sql = f"SELECT entity_id FROM link_questions WHERE {held} {_IN_ORDER} LIMIT ?"
        return self._db.column(sql, *parameters, at_most(limit))

    def held_questions(self) -> int:
        """Return the number of questions that someone holds."""
        return int(self._db.value(f"SELECT count(*) FROM link_questions WHERE NOT {held_by(None, True)[0]}"))

    def question_count(self) -> int:
        """Return the number of questions."""
        return int(self._db.value("SELECT count(*) FROM link_questions"))

    def questions(self, entities: Collection[int] | None) -> list[LinkQuestion]:
        """Return the questions of some entities, or all, in the order in which to ask."""
        where, parameters = where_in("entity_id", entities)
        rows = self._db.rows(
            f"SELECT entity_id, relation, why, candidates FROM link_questions {where} {_IN_ORDER}", *parameters
        )
        return [
            LinkQuestion(entity, relation, why, tuple(map(Candidate._make, json.loads(candidates))))
            for entity, relation, why, candidates in rows
        ]

    def unknown_employers(self) -> list[UnknownEmployer]:
        """Return the people who name an employer that no account has, in order."""
        return list(map(UnknownEmployer._make, self._db.rows("SELECT * FROM unknown_employers ORDER BY entity_id")))

    def counts(self) -> LinkCounts:
        """Return the numbers of present links, questions and people with an unknown employer."""
        made = dict(self._db.rows("SELECT relation, count(*) FROM links WHERE NOT is_past GROUP BY 1"))
        unknown = self._db.value("SELECT count(*) FROM unknown_employers")
        return LinkCounts(made.get(WORKS_AT, 0), made.get(CHILD_OF, 0), self.question_count(), unknown)

    def changed_after(self, action: int) -> set[int] | None:
        """Return the entities whose links or questions have changed since an action, or None after a restore."""
        if self._db.value(f"SELECT 1 FROM actions WHERE id > ? AND type {in_types(ActionType.RESTORE)}", action):
            return None
        return set(self._db.ids("SELECT entity_id AS id FROM link_changes WHERE action_id > ?", action))

    def _links(self, clause: str, *parameters: object) -> list[Link]:
        rows = self._db.rows(f"{_LINKS} {clause}", *parameters)
        return [Link._make((*row[:3], How(row[3]), row[4], bool(row[5]), *row[6:])) for row in rows]
