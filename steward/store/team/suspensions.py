"""The decisions that are suspended, the clashes that are open, and what both are worked out from."""

import json
from collections.abc import Collection
from typing import Any

from steward.model.actions import ActionType
from steward.model.clashes import About, Decisions, LockChange, OpenClash, Origin, Suspensions
from steward.model.decisions import Groups, Judgement, Verdict
from steward.model.entity_links import LinkDecision
from steward.store.database.sql import IN_LIST, as_json, in_types, listed, place_of, where_in
from steward.store.database.sql_runner import SqlRunner
from steward.store.locks import SURVIVOR, choice_field
from steward.store.scope import Scope
from steward.store.team.hand_outs import HandOuts

_NOT_UNDONE = "(SELECT undone_by FROM actions WHERE actions.id = action_id) IS NULL"
_AMONG = "IN (SELECT value FROM json_each(?1))"


class StoredSuspensions:
    """Reads decisions whether or not they are suspended, and stores which of them are."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def are_possible(self) -> bool:
        """Return whether anything was ever handed in."""
        return bool(self._db.value("SELECT 1 FROM carried_actions LIMIT 1"))

    def records_handed_in(self) -> list[int]:
        """Return a record of every decision that was handed in, and of every suspension."""
        carried = "action_id IN (SELECT action_id FROM carried_actions)"
        return self._db.column(
            f"""SELECT record_id FROM judged_records JOIN judgements ON id = judgement_id WHERE {carried}
            UNION SELECT record_id FROM lock_changes WHERE {carried} UNION SELECT from_record FROM link_decisions
            WHERE {carried} UNION SELECT record_id FROM suspended UNION SELECT record_id FROM clashes"""
        )

    def records_decided_again(self) -> Collection[int]:
        """Return this kind's records that have a link decided, or a lock that was changed again or is suspended."""
        return self._scope.among(
            self._db.column(
                """SELECT record_id FROM lock_changes GROUP BY record_id, field HAVING count(*) > 1
                UNION SELECT record_id FROM suspended WHERE suspended.about = 'lock'
                UNION SELECT from_record FROM link_decisions"""
            )
        )

    def links_by_author(self) -> list[tuple[str, str]]:
        """Return (author, moment) for each action in force that decided a link of this kind, and judged nothing."""
        return self._db.rows(
            f"""SELECT author, at FROM actions WHERE undone_by IS NULL
            AND id IN (SELECT action_id FROM link_decisions WHERE {self._scope.has("from_record")})
            AND id NOT IN (SELECT action_id FROM judgements)"""
        )

    def connected_to(self, touched: Collection[int]) -> set[int]:
        """Return the records, and all that a chain of decisions or stored clashes leads to."""
        found, frontier = set(touched), set(touched)
        while frontier:
            reached = {record for each in self._judgements_on(frontier) for record in each.records}
            reached.update(record for each in self._locks_on(frontier) for record in each.records)
            for link in self._links_on(frontier):
                reached.update([link.from_record, link.to_record, *link.holds])
            reached.update(record for each in self.clashes(frontier) for record in each.records)
            frontier = reached - found
            found |= frontier
        return found

    def decisions_on(self, records: Collection[int]) -> Decisions:
        """Return the decisions on some records that are not undone."""
        judgements, locks, links = self._judgements_on(records), self._locks_on(records), self._links_on(records)
        origins = self.origins({each.action for found in (judgements, locks, links) for each in found})
        return Decisions(judgements, locks, links, origins, HandOuts(self._db, self._scope).entities_as_handed(records))

    def origins(self, actions: Collection[int]) -> dict[int, Origin]:
        """Return where each of some actions was made."""
        redone = f"SELECT max(id) FROM actions WHERE about = value AND type {in_types(ActionType.REDO)}"
        rows = self._db.rows(
            f"""SELECT value, max(value, coalesce(since, 0), coalesce(({redone}), 0)), coalesce(place, value),
            coalesce(hand_out, 0), coalesce(number, 0), coalesce(branch, ''), coalesce(branch_from, 0),
            coalesce(changed, '[]') FROM json_each(?) LEFT JOIN carried_actions ON action_id = value""",
            listed(actions),
        )
        return {
            action: Origin(action, since, after, hand_out, number, branch, start, frozenset(json.loads(changed)))
            for action, since, after, hand_out, number, branch, start, changed in rows
        }

    def stored(self, records: Collection[int]) -> Suspensions:
        """Return what is stored for some records."""
        parts = self._db.rows(f"SELECT about, id, record_id FROM suspended WHERE record_id {IN_LIST}", listed(records))
        return Suspensions(set(parts), self.clashes(records))

    def save(self, records: Collection[int], found: Suspensions) -> None:
        """Replace what is stored for some records."""
        for table in ("suspended", "clashes"):
            self._db.run(f"DELETE FROM {table} WHERE record_id {IN_LIST}", listed(records))
        self._db.run_many("INSERT INTO suspended VALUES (?, ?, ?)", found.parts)
        rows = [(record, as_json(each)) for each in found.clashes for record in each.records]
        self._db.run_many("INSERT INTO clashes VALUES (?, ?)", rows)

    def clashes(self, records: Collection[int] | None) -> list[OpenClash]:
        """Return the open clashes that have any of some records, or all."""
        where, parameters = self._scope.where("record_id", records)
        found = self._db.column(f"SELECT DISTINCT clash FROM clashes {where}", *parameters)
        return sorted(OpenClash._make(_as_tuples(json.loads(each))) for each in found)

    def suspended_ids(self, about: About) -> set[int]:
        """Return the ids of the suspended decisions of one sort."""
        return set(self._db.column("SELECT id FROM suspended WHERE about = ?", about))

    def judgements(self, column: str, among: Collection[int]) -> list[Judgement]:
        """Return the judgements, undone or not, whose `id` or `action_id` is among some."""
        return self._judgements(*where_in(column, among))

    def lock_changes(self, column: str, among: Collection[int]) -> list[LockChange]:
        """Return the changes of locks, as `judgements` does."""
        return self._locks(*where_in(f"change.{column}", among))

    def links(self, column: str, among: Collection[int]) -> list[LinkDecision]:
        """Return the decisions on links, as `judgements` does."""
        return self._links(*where_in(column, among))

    def _judgements_on(self, records: Collection[int]) -> list[Judgement]:
        touching = f"SELECT judgement_id FROM judged_records WHERE record_id {IN_LIST}"
        return self._judgements(f"WHERE id IN ({touching}) AND {_NOT_UNDONE}", [listed(records)])

    def _locks_on(self, records: Collection[int]) -> list[LockChange]:
        touching = f"SELECT lock_id FROM held_records WHERE held_records.record_id {IN_LIST}"
        return self._locks(f"WHERE change.id IN ({touching}) AND {_NOT_UNDONE}", [listed(records)])

    def _links_on(self, records: Collection[int]) -> list[LinkDecision]:
        holding = f"instr(holds, ',') AND EXISTS (SELECT 1 FROM json_each(holds) AS held WHERE held.value {_AMONG})"
        return self._links(f"WHERE (from_record {_AMONG} OR ({holding})) AND {_NOT_UNDONE}", [listed(records)])

    def _judgements(self, where: str, parameters: list[str]) -> list[Judgement]:
        sql = f"SELECT id, action_id, verdict, groups, approved, {place_of('judgements.action_id')} FROM judgements"
        return [
            Judgement(key, action, Verdict(verdict), _groups(groups), tuple(json.loads(approved)), place)
            for key, action, verdict, groups, approved, place in self._db.rows(
                f"{sql} {where} ORDER BY id", *parameters
            )
        ]

    def _locks(self, where: str, parameters: list[str]) -> list[LockChange]:
        rows = self._db.rows(
            f"""SELECT change.id, action_id, record_id, field, value, holds, name, key FROM lock_changes AS change
            CROSS JOIN records ON records.id = record_id CROSS JOIN sources ON sources.id = source_id
            {where} ORDER BY change.id""",
            *parameters,
        )
        found = []
        for lock, action, record, field, value, holds, source, key in rows:
            change = LockChange(lock, action, record, field, value, tuple(json.loads(holds)))
            choice = change._replace(field=choice_field(source, key), value=value and f"{source}:{key}")
            found.append(choice if field == SURVIVOR else change)
        return found

    def _links(self, where: str, parameters: list[str]) -> list[LinkDecision]:
        sql = f"SELECT id, action_id, from_record, to_record, is_yes, holds FROM link_decisions {where} ORDER BY id"
        rows = self._db.rows(sql, *parameters)
        return [LinkDecision._make((*row[:4], bool(row[4]), tuple(json.loads(row[5])))) for row in rows]


def _groups(text: str) -> Groups:
    return tuple(map(tuple, json.loads(text)))


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
