"""The pushes to a CRM, and their outbox."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from typing import Any

from steward.model.outbox import Cell, Change, OutboxRow, Push, PushOptions, RowState
from steward.store.database.sql import IN_LIST, as_json, listed
from steward.store.database.sql_runner import SqlRunner, plain_errors
from steward.support.errors import StewardError

_ROW = """change, object_type, record_id, crm_id, label, members, cells, before, duplicate, duplicate_id,
    duplicate_before, state, why, after, id_after, sent_after, push_id, number"""
_OF_SOURCE = "push_id IN (SELECT action_id FROM pushes WHERE source_id = ?)"
_IS_MERGED = f"change = '{Change.MERGE}' AND state IN ('{RowState.SENT}', '{RowState.ALREADY}')"
_FOLLOWS_A_MERGE = f"""change != '{Change.MERGE}' AND duplicate
    AND (push_id, duplicate) IN (SELECT push_id, duplicate FROM outbox WHERE {_IS_MERGED})"""


class Outbox:
    """What was confirmed for a CRM, how far each change has got, and what the records held before."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    @contextmanager
    def sending(self) -> Iterator[None]:
        """Be the workspace's only sender for a `with` block. Raise `StewardError` if another window or command is.

        The lock is on an empty file beside the workspace, so it holds up no decision, and it ends with its process.
        """
        real = self._db.path.resolve()
        path = real.with_name(f".{real.name}-push")
        with plain_errors(path):
            lock = sqlite3.connect(path, timeout=0, isolation_level=None)
        with closing(lock):
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise StewardError("Another window or command is pushing. Wait until it has finished.") from None
            yield

    def add(self, push: Push, rows: Iterable[OutboxRow]) -> None:
        """Store a push and its rows, which are numbered in order."""
        self._db.run(
            "INSERT INTO pushes VALUES (?, ?, ?, ?, ?, ?, ?, '', 0)",
            *(push.id, push.source_id, push.crm, push.organisation, push.organisation_name),
            *(as_json(asdict(push.options)), push.reverts),
        )
        self._db.run_many(
            f"INSERT INTO outbox ({_ROW}) VALUES ({', '.join('?' * 18)})",
            (
                (
                    *(row.change, row.object_type, row.record, row.crm_id, row.label),
                    *(listed(row.members), as_json(row.cells)),
                    *(as_json(row.before), row.duplicate, row.duplicate_id, as_json(row.duplicate_before)),
                    *(RowState.WAITING, "", "{}", "", 0, push.id, number),
                )
                for number, row in enumerate(rows, 1)
            ),
        )

    def save(self, row: OutboxRow) -> None:
        """Store a row's state and what was read. A row that an erasure has deleted stays deleted."""
        self._db.run(
            """UPDATE outbox SET state = ?, why = ?, cells = ?, before = ?, duplicate_before = ?, after = ?,
            id_after = ?, sent_after = ?,
            turn = iif(turn OR NOT ?, turn, (SELECT max(turn) + 1 FROM outbox)) WHERE push_id = ? AND number = ?""",
            *(row.state, row.why, as_json(row.cells), as_json(row.before), as_json(row.duplicate_before)),
            *(as_json(row.after), row.id_after, row.sent_after, row.state.is_done, row.push, row.number),
        )

    def state_of(self, row: OutboxRow) -> RowState | None:
        """Return a row's stored state, or None if it is gone."""
        state = self._db.value("SELECT state FROM outbox WHERE push_id = ? AND number = ?", row.push, row.number)
        return RowState(state) if state else None

    def set_stopped(self, push: int, why: str) -> None:
        """Note why a push stopped short, or with "" that it did not."""
        self._db.run("UPDATE pushes SET stopped = ? WHERE action_id = ?", why, push)

    def requeue_failed(self, push: int) -> None:
        """Have a push's failed rows wait again."""
        sql = "UPDATE outbox SET state = ?, why = '' WHERE push_id = ? AND state = ?"
        self._db.run(sql, RowState.WAITING, push, RowState.FAILED)

    def cancel_unsent(self, pushes: Collection[int], why: str, spare_carried: bool) -> None:
        """Cancel some pushes' waiting and failed rows, perhaps sparing those that finish a merge which was made."""
        self._db.run(
            f"""UPDATE outbox SET state = ?, why = ? WHERE push_id {IN_LIST} AND state IN (?, ?)
            AND NOT (? AND {_FOLLOWS_A_MERGE})""",
            *(RowState.CANCELLED, why, listed(pushes), RowState.WAITING, RowState.FAILED, spare_carried),
        )
        self._db.run(f"UPDATE pushes SET stopped = '' WHERE action_id {IN_LIST}", listed(pushes))

    def pushes(self) -> list[Push]:
        """Return every push, newest first."""
        counts: dict[int, dict[tuple[Change, RowState], int]] = defaultdict(dict)
        for push, state, change, count in self._db.rows(
            "SELECT push_id, state, change, count(*) FROM outbox GROUP BY 1, 2, 3"
        ):
            counts[push][Change(change), RowState(state)] = count
        rows = self._db.rows(
            """SELECT id, source_id, crm, organisation, organisation_name, options, reverts, stopped, at, author
            FROM pushes JOIN actions ON id = action_id ORDER BY id DESC"""
        )
        return [
            Push(id_, source, crm, key, name, PushOptions(**json.loads(options)), reverts, why, at, who, counts[id_])
            for id_, source, crm, key, name, options, reverts, why, at, who in rows
        ]

    def rows(self, push: int) -> list[OutboxRow]:
        """Return a push's rows, in order."""
        return self._rows("push_id = ? ORDER BY number", push)

    def in_doubt(self, source: int) -> list[OutboxRow]:
        """Return the rows of a source whose requests may have left."""
        return self._rows(f"{_OF_SOURCE} AND state = ? ORDER BY push_id, number", source, RowState.SENDING)

    def left_after_merges(self, source: int) -> list[OutboxRow]:
        """Return a source's waiting rows that finish a merge which was made."""
        return self._rows(f"{_OF_SOURCE} AND state = ? AND {_FOLLOWS_A_MERGE}", source, RowState.WAITING)

    def done(self, source: int) -> list[OutboxRow]:
        """Return the rows that a source's CRM has, in the order in which they were made."""
        return self._rows(f"{_OF_SOURCE} AND turn ORDER BY turn", source)

    def last_write(self, source: int) -> int:
        """Return the latest action at which a source's push was confirmed, or one of its changes made, or 0."""
        sql = f"SELECT coalesce(max(max(push_id, sent_after)), 0) FROM outbox WHERE {_OF_SOURCE}"
        return int(self._db.value(sql, source))

    def last_pulled(self, source: int) -> dict[int, int]:
        """Return, for each record of a source that has been written to, the last import that had news of it."""
        sql = (
            f"SELECT DISTINCT id, seen_in FROM outbox JOIN records ON id = record_id WHERE {_OF_SOURCE} AND sent_after"
        )
        return dict(self._db.rows(sql, source))

    def merges(self, records: Collection[int] | None = None) -> list[OutboxRow]:
        """Return the merges that were made, in order: all, or those of some records."""
        if records is None:
            return self._rows(f"{_IS_MERGED} ORDER BY turn")
        return self._rows(f"(record_id {IN_LIST} OR duplicate {IN_LIST}) AND {_IS_MERGED}", *[listed(records)] * 2)

    def on(self, records: Collection[int]) -> list[OutboxRow]:
        """Return the rows that change or merge away any of some records."""
        return self._rows(f"record_id {IN_LIST} OR duplicate {IN_LIST}", *[listed(records)] * 2)

    def merges_before_check(self, organisation: str) -> int | None:
        """Return how many merges an organisation was sent, or None once its first ones have been read back."""
        if self._db.value("SELECT 1 FROM pushes WHERE organisation = ? AND was_checked", organisation):
            return None
        sql = "SELECT count(*) FROM pushes JOIN outbox ON push_id = action_id WHERE organisation = ? AND state = ?"
        return int(self._db.value(f"{sql} AND change = ?", organisation, RowState.SENT, Change.MERGE))

    def set_checked(self, push: int) -> None:
        """Note that a push has read back its organisation's first merges."""
        self._db.run("UPDATE pushes SET was_checked = 1 WHERE action_id = ?", push)

    def carry_from(self, later: "Outbox", actions: Collection[int], records: Collection[int]) -> None:
        """Take from a later state of the workspace these actions' pushes, and their rows about these records."""
        ours = self._db.column("SELECT id FROM sources")
        pushes = [each for each in later._db.rows("SELECT * FROM pushes") if each[0] in actions and each[1] in ours]
        self._db.run_many(
            f"""INSERT INTO pushes VALUES ({", ".join("?" * 9)})
            ON CONFLICT DO UPDATE SET stopped = excluded.stopped, was_checked = excluded.was_checked""",
            pushes,
        )
        sql = f"SELECT {_ROW}, turn FROM outbox WHERE push_id {IN_LIST}"
        self._db.run_many(
            f"INSERT OR REPLACE INTO outbox ({_ROW}, turn) VALUES ({', '.join('?' * 19)})",
            (
                (*row[:5], listed(each for each in found.members if each in records), *row[6:])
                for row in later._db.each_row(sql, listed(each[0] for each in pushes))
                if (found := _parsed(row[:-1])).record in records and (found.duplicate or found.record) in records
            ),
        )

    def _rows(self, where: str, *parameters: object) -> list[OutboxRow]:
        return [_parsed(row) for row in self._db.rows(f"SELECT {_ROW} FROM outbox WHERE {where}", *parameters)]


def _parsed(row: Sequence[Any]) -> OutboxRow:
    change, object_type, record, crm_id, label, members, cells, before, duplicate, duplicate_id, its, *rest = row
    state, why, after, *rest = rest
    return OutboxRow(
        Change(change),
        object_type,
        record,
        crm_id,
        label,
        tuple(json.loads(members)),
        [Cell(*each) for each in json.loads(cells)],
        json.loads(before),
        duplicate,
        duplicate_id,
        json.loads(its),
        RowState(state),
        why,
        json.loads(after),
        *rest,
    )
