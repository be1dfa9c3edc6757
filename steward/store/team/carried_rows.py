"""The rows that an action wrote in a hand-out, in a form that can be written into the main workspace."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple

from steward.model.decisions import Groups, Verdict, records_in
from steward.store.database.sql import listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.link_clues import LinkDecisions
from steward.store.locks import Locks
from steward.store.log import ActionLog
from steward.store.tables import ROLES, Role


class CarriedTable(NamedTuple):
    """A further table whose rows go with their action. Its columns are known by their roles in `tables.py`."""

    name: str
    goes_out: bool = False
    """Whether a hand-out gets the rows in force about its records."""


CARRIED_TABLES = [CarriedTable("comments", goes_out=True)]


class JudgementRow(NamedTuple):
    """The arguments of `ActionLog.judge`."""

    verdict: Verdict
    groups: Groups
    approved: list[dict[str, str]]

    @property
    def records(self) -> list[int]:
        """Return the records of all its groups."""
        return records_in(self.groups)

    def mapped(self, to: Mapping[int, int]) -> "JudgementRow | None":
        """Return it with its records renumbered, less those that `to` lacks. Return None if it then says nothing."""
        kept = [number for number, group in enumerate(self.groups) if not to.keys().isdisjoint(group)]
        groups = tuple(tuple(to[each] for each in self.groups[number] if each in to) for number in kept)
        approved = [self.approved[n] if to.keys() >= set(self.groups[n]) else {} for n in kept if self.approved]
        return JudgementRow(self.verdict, groups, approved) if len(groups) > (self.verdict == Verdict.APART) else None


class LockRow(NamedTuple):
    """The arguments of `Locks.set_lock`."""

    record: int
    field: str
    value: str | None
    holds: list[int]

    @property
    def records(self) -> list[int]:
        """Return its anchor and the records that it holds."""
        return [self.record, *self.holds]

    def mapped(self, to: Mapping[int, int]) -> "LockRow | None":
        """Return it with its records renumbered, or None if `to` lacks its anchor."""
        holds = [to[each] for each in self.holds if each in to]
        return self._replace(record=to[self.record], holds=holds) if self.record in to else None


class LinkRow(NamedTuple):
    """A yes or no to a link."""

    record: int
    to_record: int
    is_yes: bool
    holds: list[int]

    @property
    def records(self) -> list[int]:
        """Return both its ends, and the records that it holds."""
        return [self.record, self.to_record, *self.holds]

    def mapped(self, to: Mapping[int, int]) -> "LinkRow | None":
        """Return it with its records renumbered, or None if `to` lacks either end."""
        if self.record not in to or self.to_record not in to:
            return None
        return LinkRow(
            to[self.record], to[self.to_record], self.is_yes, [to[each] for each in self.holds if each in to]
        )


class OtherRow(NamedTuple):
    """A row of one of `CARRIED_TABLES`, less its action."""

    table: str
    values: dict[str, Any]

    @property
    def records(self) -> list[int]:
        """Return the records that it is deleted with."""
        single = [self.values[name] for name in self._columns(Role.RECORD_ID)]
        return single + [each for name in self._columns(Role.RECORD_IDS) for each in json.loads(self.values[name])]

    def mapped(self, to: Mapping[int, int]) -> "OtherRow | None":
        """Return it with its records renumbered, or None if `to` lacks any."""
        if not to.keys() >= set(self.records):
            return None
        values = self.values | {name: to[self.values[name]] for name in self._columns(Role.RECORD_ID)}
        for name in self._columns(Role.RECORD_IDS, Role.SHARED_RECORD_IDS):
            values[name] = listed(to[each] for each in json.loads(self.values[name]) if each in to)
        return OtherRow(self.table, values)

    def reworded(self, change: Callable[[str], str]) -> "OtherRow":
        """Return it with its free text passed through a function."""
        texts = {name: change(self.values[name]) for name in self._columns(Role.TEXT, Role.LABEL)}
        return OtherRow(self.table, self.values | texts)

    def _columns(self, *roles: Role) -> list[str]:
        return [name for name, role in ROLES[self.table].items() if role in roles and self.values[name] is not None]


Row = JudgementRow | LockRow | LinkRow | OtherRow


class ActionRows:
    """Reads and writes the rows of actions."""

    def __init__(self, db: SqlRunner, log: ActionLog, locks: Locks) -> None:
        self._db, self._log, self._locks, self._links = db, log, locks, LinkDecisions(db)

    def after(self, action: int) -> dict[int, list[Row]]:
        """Return, by action, the rows of all the actions after one, undone or not."""
        found: dict[int, list[Row]] = defaultdict(list)

        def rows(columns: str, table: str) -> list[Any]:
            return self._db.rows(f"SELECT action_id, {columns} FROM {table} WHERE action_id > ? ORDER BY id", action)

        for by, record, name, value, holds in rows("record_id, field, value, holds", "lock_changes"):
            found[by].append(LockRow(record, name, value, json.loads(holds)))
        for by, verdict, groups, approved in rows("verdict, groups, approved", "judgements"):
            found[by].append(
                JudgementRow(Verdict(verdict), tuple(map(tuple, json.loads(groups))), json.loads(approved))
            )
        for by, one, other, is_yes, holds in rows("from_record, to_record, is_yes, holds", "link_decisions"):
            found[by].append(LinkRow(one, other, bool(is_yes), json.loads(holds)))
        for table in CARRIED_TABLES:
            for by, row in self._others(table.name, f"action_id > {action:d}"):
                found[by].append(row)
        return found

    def going_out(self, records: Collection[int]) -> list[tuple[int, OtherRow]]:
        """Return, each with its action, the rows of further tables that a hand-out of some records gets."""
        in_force, among = "(SELECT undone_by FROM actions WHERE id = action_id) IS NULL", set(records)
        rows = (row for table in CARRIED_TABLES if table.goes_out for row in self._others(table.name, in_force))
        return [(action, row) for action, row in rows if row.records and among.issuperset(row.records)]

    def add(self, action: int, row: Row) -> None:
        """Store a row as an action's."""
        match row:
            case JudgementRow():
                self._log.judge(action, *row)
            case LockRow():
                self._locks.set_lock(action, *row)
            case LinkRow(record, other, True, holds):
                self._links.say_yes(action, record, other, holds)
            case LinkRow(record, other):
                self._links.say_no(action, [record], [other])
            case OtherRow(table, values):
                marks = ", ?" * len(values)
                self._db.run(
                    f"INSERT INTO {table} (action_id, {', '.join(values)}) VALUES (?{marks})", action, *values.values()
                )

    def _others(self, table: str, where: str) -> Iterator[tuple[int, OtherRow]]:
        names = [name for name in ROLES[table] if name != "action_id"]
        for action, *values in self._db.rows(f"SELECT action_id, {', '.join(names)} FROM {table} WHERE {where}"):
            yield action, OtherRow(table, dict(zip(names, values, strict=True)))
