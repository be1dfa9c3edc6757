"""The hand-outs that a workspace has made and who holds what; and, in a hand-out, what it was given."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from typing import NamedTuple

from steward.model.clashes import CHANGED_SINCE, DISAGREE
from steward.model.entities import Entity, Item, Status
from steward.model.entity_links import Candidate, LinkQuestion
from steward.model.hand_outs import EVERYONE, GivenRecord, HandOutLabel, KeptItem
from steward.store.database import settings
from steward.store.database.sql import IN_LIST, as_json, listed, where_in
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope


def _is_in_force(column: str) -> str:
    return f"({column} NOT NULL AND (SELECT undone_by FROM actions WHERE id = {column}) IS NULL)"


_TAKEN_BACK, _ANSWERED = _is_in_force("taken_back_in"), _is_in_force("answered_in")
_STILL_HELD = f"NOT {_TAKEN_BACK} AND NOT {_ANSWERED}"
_CLASHES = f"reason IN ('{DISAGREE}', '{CHANGED_SINCE}')"
_IS_OPEN = f"""iif(is_question, EXISTS (SELECT 1 FROM link_questions WHERE entity_id = item_id),
    EXISTS (SELECT 1 FROM items WHERE items.id = item_id AND NOT {_CLASHES}))"""


def held_by(holder: str | None, are_questions: bool = False) -> tuple[str, list[str]]:
    """Return a condition on `items`, or on `link_questions`, and its parameters: that someone holds it, or nobody."""
    if holder == EVERYONE:
        return "1", []
    theirs = "" if holder is None else "AND hand_out IN (SELECT action_id FROM hand_outs WHERE recipient = ?)"
    held = f"IN (SELECT item_id FROM held_items WHERE is_question = {are_questions:d} AND {_STILL_HELD} {theirs})"
    condition = f"entity_id {held}" if are_questions else f"id {held} AND NOT {_CLASHES}"
    return (f"NOT ({condition})", []) if holder is None else (condition, [holder])


@dataclass(frozen=True)
class HandOut:
    """A hand-out that was made, and what has become of its items and questions."""

    id: int
    """The action that made it."""
    to: str
    by: str
    at: str
    path: str
    size: int
    held: int
    """How many are still open, and theirs."""
    answered: int
    taken_back: int
    handed_in_at: str
    """When it last brought anything, or ""."""


class Holder(NamedTuple):
    """Who has an item, and since when."""

    hand_out: int
    to: str
    since: str


class HandOuts:
    """The hand-outs of a main workspace."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def add(self, action: int, uid: str, to: str, after: int, given: Collection[GivenRecord], waiting: int = 0) -> None:
        """Note a hand-out, which could see the actions up to `after`, and that its recipient holds its items."""
        self._db.run("INSERT INTO hand_outs VALUES (?, ?, ?, ?, ?)", action, uid, to, after, waiting)
        self._db.run_many("INSERT INTO handed_records VALUES (?, ?, ?, ?)", [(action, *each[:3]) for each in given])
        held = {(each.item, False) for each in given if each.item} | {
            (each.entity, True) for each in given if each.is_asked
        }
        sql = "INSERT INTO held_items (hand_out, item_id, is_question) VALUES (?, ?, ?)"
        self._db.run_many(sql, [(action, *each) for each in sorted(held)])

    def find(self, uid: str) -> int | None:
        """Return the number of the hand-out with a uid, or None."""
        found: int | None = self._db.value("SELECT action_id FROM hand_outs WHERE uid = ?", uid)
        return found

    def recipients(self) -> list[str]:
        """Return the names that hand-outs were made out to."""
        return self._db.column("SELECT DISTINCT recipient FROM hand_outs")

    def all(self) -> list[HandOut]:
        """Return every hand-out, oldest first."""
        rows = self._db.rows(
            f"""SELECT own.action_id, recipient, author, at,
            coalesce((SELECT path FROM exports WHERE exports.action_id = own.action_id), ''), count(item_id) + waiting,
            count(iif({_STILL_HELD} AND {_IS_OPEN}, 1, NULL)), count(iif({_ANSWERED}, 1, NULL)),
            count(iif({_TAKEN_BACK} AND NOT {_ANSWERED}, 1, NULL)),
            coalesce((SELECT max(at) FROM hand_ins JOIN actions ON id = hand_ins.action_id
                WHERE hand_ins.hand_out = own.action_id AND undone_by IS NULL), '')
            FROM hand_outs AS own JOIN actions AS made ON made.id = own.action_id
            LEFT JOIN held_items ON held_items.hand_out = own.action_id GROUP BY 1 ORDER BY 1"""
        )
        return [HandOut(*row) for row in rows]

    def holders(self, items: Collection[int] | None, are_questions: bool) -> dict[int, list[Holder]]:
        """Return who holds each of some open items or questions, or of all. Free ones are left out."""
        (where, parameters), found = where_in("item_id", items), dict[int, list[Holder]]()
        for item, *holder in self._db.rows(
            f"""SELECT item_id, hand_out, recipient, (SELECT at FROM actions WHERE id = hand_out) FROM held_items
            CROSS JOIN hand_outs ON action_id = hand_out {where or "WHERE 1"} AND is_question = ? AND {_STILL_HELD}
            AND {_IS_OPEN} ORDER BY hand_out""",
            *(*parameters, are_questions),
        ):
            found.setdefault(item, []).append(Holder(*holder))
        return found

    def count_held(self) -> int:
        """Return the number of this kind's open items that someone holds."""
        sql = f"""SELECT count(DISTINCT item_id) FROM held_items WHERE NOT is_question AND {_STILL_HELD} AND {_IS_OPEN}
            AND {self._scope.has("item_id")}"""
        return int(self._db.value(sql))

    def take_back(self, action: int, holds: Iterable[tuple[int, int, bool]]) -> None:
        """End holds, each given as (hand-out, item, whether it is a question)."""
        sql = "UPDATE held_items SET taken_back_in = ? WHERE hand_out = ? AND item_id = ? AND is_question = ?"
        self._db.run_many(sql, [(action, *each) for each in holds])

    def note_answers(self, hand_out: int) -> None:
        """End the holds on what a hand-out has answered, for as long as its first answer is in force."""
        answers = """JOIN carried_actions AS carried USING (action_id) JOIN actions ON actions.id = action_id
            WHERE carried.hand_out = ?1 AND undone_by IS NULL"""
        self._db.run(
            f"""UPDATE held_items SET answered_in = iif(is_question,
                (SELECT min(action_id) FROM link_decisions {answers} AND from_record IN
                    (SELECT record_id FROM members WHERE entity_id = item_id UNION SELECT item_id)),
                (SELECT min(action_id) FROM handed_records AS handed CROSS JOIN judged_records USING (record_id)
                    CROSS JOIN judgements ON judgements.id = judgement_id {answers} AND verdict != 'later'
                    AND handed.hand_out = ?1 AND handed.item_id = held_items.item_id))
            WHERE hand_out = ?1""",
            hand_out,
        )

    def given(self, hand_out: int) -> list[GivenRecord]:
        """Return the records that a hand-out was given, less any that were erased since."""
        rows = self._db.rows(
            """SELECT record_id, entity_id, item_id, EXISTS (SELECT 1 FROM held_items AS held
                WHERE held.hand_out = ?1 AND held.item_id = entity_id AND is_question)
            FROM handed_records WHERE hand_out = ?1 ORDER BY record_id""",
            hand_out,
        )
        return [GivenRecord(record, entity, item, bool(is_asked)) for record, entity, item, is_asked in rows]

    def entities_as_handed(self, records: Collection[int]) -> dict[tuple[int, int], int]:
        """Return, by hand-out and record, the entity that each of some records was in."""
        sql = f"SELECT hand_out, record_id, entity_id FROM handed_records WHERE record_id {IN_LIST}"
        return {(hand_out, record): entity for hand_out, record, entity in self._db.rows(sql, listed(records))}


class OwnHandOut:
    """What a hand-out was given. In a main workspace there is nothing."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    @cached_property
    def label(self) -> HandOutLabel | None:
        """Return whom it is for, or None if this is no hand-out."""
        stored = settings.get(self._db, "hand_out")
        return HandOutLabel(**json.loads(stored)) if stored else None

    @property
    def made_in(self) -> int:
        """Return the last action that came with it, or 0 in a main workspace."""
        return self.label.action if self.label else 0

    def fill(self, label: HandOutLabel, items: Iterable[KeptItem], questions: Iterable[LinkQuestion]) -> None:
        """Make a new file a hand-out."""
        settings.put(self._db, "hand_out", as_json(asdict(label)))
        vars(self).pop("label", None)
        for each in items:
            kept = as_json([list(map(astuple, each.entities)), each.item and astuple(each.item), each.until])
            rows = [(record, listed(each.records), kept) for record in each.records]
            self._db.run_many("INSERT INTO kept_items VALUES (?, ?, ?)", rows)
        self._db.run_many(
            "INSERT INTO kept_questions VALUES (?, ?, ?)",
            [(each.entity, listed(one.entity for one in each.candidates), as_json(each)) for each in questions],
        )

    def kept_items(self, records: Collection[int] | None) -> list[KeptItem]:
        """Return the items, as they were given, that have any of some records, or all."""
        if self.label is None:
            return []
        where, parameters = self._scope.where("record_id", records)
        stored = map(json.loads, self._db.column(f"SELECT DISTINCT item FROM kept_items {where}", *parameters))
        return [
            KeptItem(
                [Entity(key, tuple(members), Status(status), *rest) for key, members, status, *rest in entities],
                item and Item(*item),
                until,
            )
            for entities, item, until in stored
        ]

    def kept_questions(self) -> list[LinkQuestion]:
        """Return the questions about links, as they were given."""
        stored = map(json.loads, self._db.column("SELECT question FROM kept_questions") if self.label else ())
        return [
            LinkQuestion(entity, relation, why, tuple(map(Candidate._make, candidates)))
            for entity, relation, why, candidates in stored
        ]
