"""The hand-ins, and the actions that they brought."""

import json
from collections.abc import Collection, Mapping
from typing import NamedTuple
from uuid import uuid4

from steward.model.actions import ActionType
from steward.store.database.sql import IN_LIST, in_types, listed
from steward.store.database.sql_runner import SqlRunner


class TheirAction(NamedTuple):
    """An action as a hand-out's history has it."""

    number: int
    uid: str
    at: str
    author: str
    type: ActionType
    summary: str
    note: str
    is_undone: bool
    about: int | None
    """For an undo or a redo, its target."""


class Branch(NamedTuple):
    """One copy of a hand-out, as in `Origin`."""

    name: str = ""
    start: int = 0


class Arrived(NamedTuple):
    """What an action of a hand-out became in the main workspace."""

    action: int
    number: int
    branch: Branch
    is_in_force: bool


class CarriedActions:
    """Stores a hand-out's actions as the main workspace's, each with where it came from."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def actions_after(self, action: int) -> list[TheirAction]:
        """Return the actions after one, oldest first."""
        sql = "SELECT id, uid, at, author, type, summary, note, undone_by NOT NULL, about FROM actions WHERE id > ?"
        return [
            TheirAction(number, uid, at, author, ActionType(name), summary, note, bool(is_undone), about)
            for number, uid, at, author, name, summary, note, is_undone, about in self._db.rows(
                f"{sql} ORDER BY id", action
            )
        ]

    def entries_after(self, action: int) -> list[tuple[int, int]]:
        """Return (action, entry) for each entry that a later action added or named again, undone or not."""
        both = "SELECT action_id, id FROM entries UNION SELECT action_id, entry_id FROM entry_repeats"
        return self._db.rows(f"SELECT * FROM ({both}) WHERE action_id > ? ORDER BY 1, 2", action)

    def last_of(self, uids: Collection[str]) -> int:
        """Return the latest action that has one of some uids and that no restore took back, or 0."""
        sql = f"SELECT max(id) FROM actions WHERE uid {IN_LIST} AND type NOT {in_types(ActionType.TAKEN_BACK)}"
        return int(self._db.value(sql, listed(uids)) or 0)

    def add_hand_in(self, action: int, hand_out: int) -> None:
        """Note that an action hands in a hand-out."""
        self._db.run("INSERT INTO hand_ins VALUES (?, ?, '[]')", action, hand_out)

    def arrived(self, hand_out: int) -> dict[str, Arrived]:
        """Return, by their uids there, a hand-out's actions that are here: not those of a hand-in that was undone."""
        rows = self._db.rows(
            """SELECT their_uid, action_id, number, branch, branch_from, own.undone_by IS NULL FROM carried_actions
            JOIN actions AS own ON own.id = action_id JOIN actions AS whole ON whole.id = hand_in
            WHERE hand_out = ? AND (is_kept OR whole.undone_by IS NULL)""",
            hand_out,
        )
        return {
            uid: Arrived(action, number, Branch(branch, start), bool(is_in_force))
            for uid, action, number, branch, start, is_in_force in rows
        }

    def add(self, hand_in: int, theirs: TheirAction, branch: Branch, is_kept: bool = False) -> int:
        """Add an action to the history with its own author and time, and return its number here."""
        action = self._db.run(
            "INSERT INTO actions (at, author, type, summary, note, uid) VALUES (?, ?, ?, ?, ?, ?)",
            *(theirs.at, theirs.author, theirs.type, theirs.summary, theirs.note, uuid4().hex),
        )
        self._db.run(
            """INSERT INTO carried_actions SELECT ?1, ?2, hand_out, ?3, ?4, ?5, ?6, ?7, place, ?1, '[]'
            FROM hand_ins JOIN hand_outs ON hand_outs.action_id = hand_out WHERE hand_ins.action_id = ?2""",
            *(action, hand_in, theirs.uid, is_kept, theirs.number, *branch),
        )
        return action

    def set_changed(self, action: int, records: Collection[int]) -> None:
        """Note which of an action's records had changed when it came into force here."""
        self._db.run("UPDATE carried_actions SET changed = ? WHERE action_id = ?", listed(sorted(records)), action)

    def switch(self, by: int, in_force: Mapping[int, bool]) -> dict[int, bool]:
        """Put actions in force or undo them, as part of the action `by`. Return those whose state this changed."""
        sql = f"SELECT id, undone_by IS NULL FROM actions WHERE id {IN_LIST}"
        changed = {key: not was for key, was in self._db.rows(sql, listed(in_force)) if was != in_force[key]}
        rows = [(None if is_in_force else by, action) for action, is_in_force in changed.items()]
        self._db.run_many("UPDATE actions SET undone_by = ? WHERE id = ?", rows)
        self._db.run(f"UPDATE carried_actions SET since = ? WHERE action_id {IN_LIST}", by, listed(changed))
        return changed

    def switched(self, hand_in: int) -> dict[int, bool]:
        """Return the actions that a hand-in, or its latest undo or redo, switched, each with whether into force."""
        return dict(json.loads(self._db.value("SELECT switched FROM hand_ins WHERE action_id = ?", hand_in)))

    def set_switched(self, hand_in: int, in_force: Mapping[int, bool]) -> None:
        """Store what `switched` is to return."""
        self._db.run("UPDATE hand_ins SET switched = ? WHERE action_id = ?", listed(in_force.items()), hand_in)

    def others_of_its_hand_out(self, hand_in: int) -> list[tuple[int, int | None]]:
        """Return every other hand-in of the same hand-out, each with the action that undid it, if any."""
        return self._db.rows(
            """SELECT id, undone_by FROM hand_ins JOIN actions ON id = action_id WHERE id != ?1
            AND hand_out = (SELECT hand_out FROM hand_ins WHERE action_id = ?1) ORDER BY id""",
            hand_in,
        )

    def hand_out_of(self, hand_in: int) -> int:
        """Return the hand-out that a hand-in brought back."""
        return int(self._db.value("SELECT hand_out FROM hand_ins WHERE action_id = ?", hand_in))

    def undone_hand_in_of(self, action: int) -> int | None:
        """Return the hand-in that brought an action and has been undone, with that action, or None."""
        sql = """SELECT hand_in FROM carried_actions JOIN actions ON id = hand_in
            WHERE action_id = ? AND NOT is_kept AND undone_by NOT NULL"""
        found: int | None = self._db.value(sql, action)
        return found

    def in_force(self, hand_out: int) -> list[int]:
        """Return the actions from a hand-out that are not undone."""
        sql = "SELECT id FROM carried_actions JOIN actions ON id = action_id WHERE hand_out = ? AND undone_by IS NULL"
        return self._db.ids(sql, hand_out)
