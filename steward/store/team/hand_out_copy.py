"""Copying some records, with their evidence and the decisions on them, into a new file.

Only what is named here is copied, so a new table stays out of a hand-out until it is added.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from steward.model.actions import ActionType
from steward.store import Store
from steward.store.database import settings
from steward.store.database.sql import IN_LIST, listed
from steward.store.locks import SURVIVOR
from steward.store.matches import LastRun
from steward.store.team.carried_rows import JudgementRow, LinkRow, LockRow, Row

_SETTINGS: tuple[settings.Key, ...] = ("pinned",)
"""Those that a hand-out gets, for each kind."""
_RECORD = (
    "id, source_id, key, cells, as_of, retired, imported_in, created_in, seen_in, replaced_in, entered_in, touched_in"
)
_VERSION = "record_id, cells, as_of, imported_in, seen_in, superseded_in"
_LOADED = "left, right, weight, fields, action_id"


class HandOutCopy:
    """Fills a new file from the main workspace, as part of the action that hands it out.

    Records keep their numbers. Actions are numbered anew, in the same order, since a history has no gaps.
    """

    def __init__(self, main: Store, new: Store, action: int, group_of: Mapping[int, int], whole_past: Collection[int]):
        """`group_of` has the records; pairs are copied within a group.

        Only those in `whole_past` keep the versions from before their id passed to someone else.
        """
        self._main, self._new, self._ids = main.whole, new.whole, listed(group_of)
        self._from, self._to, self._group_of = main.connection, new.connection, group_of
        self._records = self._from.rows(f"SELECT {_RECORD} FROM records WHERE id {IN_LIST}", self._ids)
        self._versions = self._from.rows(
            f"""SELECT {_VERSION} FROM earlier_versions WHERE record_id {IN_LIST}
            AND (SELECT undone_by FROM actions WHERE id = superseded_in) IS NULL
            AND (record_id {IN_LIST} OR superseded_in > (SELECT replaced_in FROM records WHERE id = record_id))
            ORDER BY rowid""",
            *(self._ids, listed(whole_past)),
        )
        self._loaded, self._decisions = self._pairs(_LOADED, "live_loaded_pairs"), self._decisions_in_force()
        self._link_patterns = self._from.rows(
            """SELECT source_id, pattern, max(id) FROM source_links JOIN actions ON id = action_id
            WHERE undone_by IS NULL GROUP BY source_id"""
        )
        actions = {
            action,
            *(row[-1] for row in (*self._loaded, *self._link_patterns)),
            *(each for each, _ in self._decisions),
        }
        actions.update(each for row in self._records for each in row[6:])
        actions.update(each for row in self._versions for each in row[3:])
        self._actions = sorted(actions - {0})
        self.action = len(self._actions)
        """The number, in the new file, of the action that hands it out."""

    def copy(self, summary: str, reworded: Callable[[str], str]) -> str:
        """Write it all, and return the uid of the hand-out's action.

        Of the history's words it gets only this summary, and stewards' questions and answers about its records,
        which are passed through `reworded`.
        """
        is_a_question = f"SELECT 1 FROM comments WHERE action_id = id AND type != '{ActionType.AGREE}'"
        rows = self._from.rows(
            f"""SELECT at, author, uid, iif(EXISTS ({is_a_question}), note, '') FROM actions
            WHERE id {IN_LIST} ORDER BY id""",
            listed(self._actions),
        )
        rows = [(*row[:3], reworded(row[3])) for row in rows]
        said = [(ActionType.EARLIER, "In the main workspace.")] * (len(rows) - 1) + [(ActionType.HAND_OUT, summary)]
        self._insert(
            "actions (at, author, uid, note, type, summary)", [row + each for row, each in zip(rows, said, strict=True)]
        )
        self._main.hashes.pass_key_to(self._new.hashes)
        self._new.names.add_changes(self._main.names.changes())
        self._copy_sources()
        self._insert(f"records ({_RECORD})", [self._renumbered(row, 6) for row in self._records])
        self._insert(f"earlier_versions ({_VERSION})", [self._renumbered(row, 3) for row in self._versions])
        self._insert(f"loaded_pairs ({_LOADED})", [self._renumbered(row, 4) for row in self._loaded])
        self._insert("pairs", self._pairs("*", "pairs"))
        self._insert("relatives", self._from.rows(f"SELECT * FROM relatives WHERE record_id {IN_LIST}", self._ids))
        for kind, records in self._main.scope.by_kind(list(self._group_of)).items():
            self._new.scope.note_added(kind, records)
            for name in _SETTINGS:
                if value := settings.get(self._from, Store(self._from, kind).scope.key(name)):
                    settings.put(self._to, Store(self._to, kind).scope.key(name), value)
        for action, row in self._decisions:
            self._new.action_rows.add(self._number(action), row)
        settings.put(self._to, "matched_in", self._number(int(settings.get(self._from, "matched_in") or 0)))
        return str(rows[-1][2])

    def save_model(self, kind: str, rules: str, model: str) -> None:
        """Store a kind's model, and the rules that its pairs were found by."""
        Store(self._to, kind).matches.save_model(LastRun(self.action, self.action, rules), model)

    def _copy_sources(self) -> None:
        kinds = listed(self._main.scope.by_kind(list(self._group_of)))
        self._insert(
            "sources", self._from.rows(f"SELECT * FROM sources WHERE columns != '[]' AND kind {IN_LIST}", kinds)
        )
        copied = {each.id for each in self._new.facts.sources()}
        links = [self._renumbered(row, 2) for row in self._link_patterns if row[0] in copied]
        self._insert("source_links (source_id, pattern, action_id)", links)

    def _decisions_in_force(self) -> list[tuple[int, Row]]:
        """Return each with its action, oldest first, and as far as it is about these records."""
        main, records = self._main, {record: record for record in self._group_of}
        rows: list[tuple[int, Row]] = [
            (each.action, JudgementRow(each.verdict, each.groups, list(each.approved)))
            for each in main.log.judgements(records)
        ]
        for lock in main.locks.all_locks(records):
            said = (SURVIVOR, "yes") if lock.is_choice else (lock.field, lock.value)
            rows.append((lock.action, LockRow(lock.record, *said, list(lock.holds))))
        for link in reversed(main.link_decisions.of(records)):
            rows.append((link.action, LinkRow(link.from_record, link.to_record, link.is_yes, list(link.holds))))
        rows += main.action_rows.going_out(records)
        return [(action, kept) for action, row in rows if (kept := row.mapped(records))]

    def _pairs(self, columns: str, table: str) -> list[Any]:
        rows = self._from.rows(f"SELECT {columns} FROM {table} WHERE left {IN_LIST}", self._ids)
        return [row for row in rows if self._group_of[row[0]] == self._group_of.get(row[1])]

    def _number(self, action: int) -> int:
        return bisect_right(self._actions, action)

    def _renumbered(self, row: Sequence[Any], first_action: int) -> list[Any]:
        return [*row[:first_action], *map(self._number, row[first_action:])]

    def _insert(self, table: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            self._to.run_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
