"""The action log, and the decisions that its actions made."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from uuid import uuid4

from steward.fields.text import fold
from steward.model.actions import Action, ActionType, Trait, types_with
from steward.model.decisions import Groups, Judgement, Verdict
from steward.store.database.sql import IN_LIST, in_types, listed, place_of, where_in
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope

_ACTIONS = "SELECT id, at, author, type, summary, note, undone_by IS NOT NULL FROM actions"
_IS_OWN = "id NOT IN (SELECT action_id FROM carried_actions)"
"""What a hand-in brought is undone with it, unless it is asked for by number."""
_IS_UNDOABLE = f"type {in_types(*types_with(Trait.UNDOABLE))}"
_PAGE = 20
_FIRST_RECORD = "json_extract(groups, '$[0][0]')"
_JUDGEMENTS = f"SELECT id, action_id, verdict, groups, approved, {place_of('judged.action_id')} FROM"
_LINKED_OR_COMMENTED = """SELECT from_record FROM link_decisions WHERE action_id = ?1
    UNION SELECT to_record FROM link_decisions WHERE action_id = ?1
    UNION SELECT record_id FROM comments WHERE action_id = ?1"""


class ActionLog:
    """The history, and the judgements, rules and spot checks that its actions made."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def begin(self, author: str, action_type: ActionType, summary: str = "", note: str = "") -> int:
        """Add an action to the history, and return its number."""
        at = datetime.now(UTC).isoformat(timespec="seconds")
        return self._db.run(
            "INSERT INTO actions (at, author, type, summary, note, uid) VALUES (?, ?, ?, ?, ?, ?)",
            *(at, author, action_type, summary, note, uuid4().hex),
        )

    def describe(self, action: int, summary: str) -> None:
        """Set an action's summary."""
        self._db.run("UPDATE actions SET summary = ? WHERE id = ?", summary, action)

    def set_undone(self, action: int, undone: bool, by: int) -> None:
        """Mark an action as undone or redone by the action `by`."""
        self._db.run("UPDATE actions SET undone_by = ? WHERE id = ?", by if undone else None, action)
        self._db.run("UPDATE actions SET about = ? WHERE id = ?", action, by)

    def action(self, action: int) -> Action | None:
        """Return the action with a number, or None."""
        return next(iter(self._actions("WHERE id = ?", action)), None)

    def actions(self, limit: int, offset: int) -> list[Action]:
        """Return a page of the history, newest first. A `limit` of -1 sets none."""
        return self._actions("ORDER BY id DESC LIMIT ? OFFSET ?", limit, offset)

    def numbered(self, numbers: Collection[int]) -> dict[int, Action]:
        """Return some actions by their numbers."""
        return {each.id: each for each in self._actions(f"WHERE id {IN_LIST}", listed(numbers))}

    def changed_after(self, action: int) -> list[Action]:
        """Return the actions after one, with what they undid or redid in place of the undos and redos."""
        return self._actions("WHERE id IN (SELECT coalesce(about, id) FROM actions WHERE id > ?)", action)

    def search(self, words: Sequence[str]) -> list[Action]:
        """Return the actions in whose date, author, type, summary or note every folded word occurs, newest first."""
        rows = self._db.rows(
            "SELECT id, at || ' ' || author || ' ' || type || ' ' || summary || ' ' || note FROM actions"
        )
        ids = [action for action, text in rows if all(word in folded for folded in [fold(text)] for word in words)]
        return self._actions(f"WHERE id {IN_LIST} ORDER BY id DESC", listed(ids))

    def actions_on(self, records: Collection[int]) -> list[Action]:
        """Return the decisions that name any of the records, undone or not, with their undos and redos, in order."""
        decisions = f"""SELECT action_id FROM judgements JOIN judged_records ON judgement_id = id WHERE record_id IN ids
            UNION SELECT action_id FROM lock_changes JOIN held_records ON lock_id = id
            WHERE held_records.record_id IN ids
            UNION SELECT action_id FROM link_decisions WHERE from_record IN ids OR to_record IN ids
            UNION SELECT action_id FROM comments WHERE record_id IN ids
            UNION SELECT action_id FROM entries JOIN actions ON actions.id = action_id
            WHERE entries.type = 'entity' AND record_id IN ids AND actions.type NOT {in_types(ActionType.IMPORT)}"""
        named = f"(WITH ids AS (SELECT value FROM json_each(?1)) {decisions})"
        return self._actions(f"WHERE id IN {named} OR about IN {named} ORDER BY id", listed(records))

    def were_rewritten(self, records: Collection[int], since: int) -> bool:
        """Return whether a restore, an import, or an import's undo or redo may have changed the records since."""
        switched = f"SELECT 1 FROM other_records WHERE action_id = actions.about AND id {IN_LIST}"
        return bool(
            self._db.value(
                f"""SELECT 1 FROM actions WHERE id > ? AND (type {in_types(ActionType.RESTORE)} OR EXISTS ({switched}))
                UNION ALL SELECT 1 FROM records WHERE imported_in > ? AND id {IN_LIST}""",
                *[since, listed(records)] * 2,
            )
        )

    def ids_of_type(self, action_type: ActionType) -> set[int]:
        """Return the numbers of the actions of one type, undone or not."""
        return set(self._db.column("SELECT id FROM actions WHERE type = ?", action_type))

    def length(self) -> int:
        """Return the number of the latest action, or 0."""
        return int(self._db.value("SELECT coalesce(max(id), 0) FROM actions"))

    def undoable(self, undone_too: bool = False) -> Iterator[Action]:
        """Yield the actions that can be undone, and if asked those that have been, newest first."""
        wanted = f"{_IS_UNDOABLE} AND {_IS_OWN}" + " AND undone_by IS NULL" * (not undone_too)
        before = self.length() + 1
        while page := self._actions(f"WHERE id < ? AND {wanted} ORDER BY id DESC LIMIT {_PAGE}", before):
            yield from page
            before = page[-1].id

    def undos_after(self, action: int = 0) -> list[tuple[Action, Action]]:
        """Return (undo, what it withdrew) for the undos after an action that have not been redone, newest first."""
        pairs = self._db.rows(
            f"""SELECT id, about FROM actions AS undo WHERE id > ? AND about IS NOT NULL AND {_IS_OWN}
            AND EXISTS (SELECT 1 FROM actions WHERE id = undo.about AND undone_by = undo.id AND {_IS_UNDOABLE})
            ORDER BY 1 DESC""",
            action,
        )
        actions = self.numbered([number for pair in pairs for number in pair]) if pairs else {}
        return [(actions[undo], actions[target]) for undo, target in pairs]

    def judge(self, action: int, verdict: Verdict, groups: Groups, approved: Sequence[dict[str, str]] = ()) -> None:
        """Store a verdict on groups of records. `approved` has, for each group, a digest of each golden value."""
        judgement = self._db.run(
            "INSERT INTO judgements (action_id, verdict, groups, approved) VALUES (?, ?, ?, ?)",
            *(action, verdict.value, json.dumps(groups), json.dumps(approved)),
        )
        self._db.run_many(
            "INSERT INTO judged_records VALUES (?, ?)", ((record, judgement) for group in groups for record in group)
        )

    def judgements(self, records: Collection[int] | None = None) -> list[Judgement]:
        """Return the judgements in force that name any of the records, or all, oldest first."""
        if records is None:
            return self._judgements(f"live_judgements AS judged WHERE {self._scope.has(_FIRST_RECORD)}")
        touching = f"SELECT judgement_id FROM judged_records WHERE record_id {IN_LIST}"
        return self._judgements(f"live_judgements AS judged WHERE id IN ({touching})", listed(records))

    def judgements_made_singly(self, records: Collection[int] | None = None) -> list[Judgement]:
        """Return the judgements in force, except bulk answers, which nobody examined one by one."""
        in_bulk = self.ids_of_type(ActionType.BULK) | self.ids_of_type(ActionType.BULK_APPROVAL)
        return [each for each in self.judgements(records) if each.action not in in_bulk]

    def answers_since(self, action: int = 0, moment: str = "", with_bulk: bool = False) -> int:
        """Return how many judgements in force, other than "later", came after an action and from a moment on."""
        return int(
            self._db.value(f"SELECT count(*) {self._answers(with_bulk)} AND actions.id > ? AND at >= ?", action, moment)
        )

    def answers_by_author(self) -> list[tuple[str, str, int]]:
        """Return (author, moment, count) for the answers that `answers_since` counts, bulk ones included."""
        return self._db.rows(f"SELECT author, at, count(*) {self._answers(with_bulk=True)} GROUP BY 1, 2")

    def judgements_of(self, action: int) -> list[Judgement]:
        """Return the judgements that an action made, in force or not."""
        return self._judgements("judgements AS judged WHERE action_id = ?", action)

    def records_touched_by(self, action: int) -> set[int]:
        """Return the records that an action decided or commented on, and those held by the locks that it replaced."""
        judged = [record for each in self.judgements_of(action) for record in each.records]
        held = self._db.column(
            f"""SELECT held.value FROM lock_changes AS change JOIN lock_changes AS other USING (record_id, field),
            json_each(other.holds) AS held WHERE change.action_id = ?1
            UNION SELECT record_id FROM lock_changes WHERE action_id = ?1 UNION {_LINKED_OR_COMMENTED}""",
            action,
        )
        return {*judged, *held}

    def records_named_by(self, action: int) -> set[int]:
        """Return the records that an action's own judgements, locks, links and comments name."""
        judged = "SELECT record_id FROM judged_records JOIN judgements ON id = judgement_id WHERE action_id = ?1"
        held = "SELECT held_records.record_id FROM held_records JOIN lock_changes ON id = lock_id WHERE action_id = ?1"
        return set(self._db.column(f"{judged} UNION {held} UNION {_LINKED_OR_COMMENTED}", action))

    def records_ever_named(self, among: Collection[int] | None = None) -> list[int]:
        """Return the records, of all or `among` some, that any judgement or lock names, in force or not."""
        where, parameters = where_in("record_id", among)
        sql = f"SELECT record_id FROM judged_records {where} UNION SELECT record_id FROM held_records {where}"
        return self._db.column(sql, *parameters, *parameters)

    def names_any_record(self) -> bool:
        """Return whether there has ever been a judgement or a lock."""
        return bool(self._db.value("SELECT 1 FROM judged_records UNION ALL SELECT 1 FROM held_records LIMIT 1"))

    def set_rules(self, action: int, toml: str) -> None:
        """Store the rules, as TOML, that an action puts in force."""
        self._db.run("INSERT INTO rule_changes VALUES (?, ?)", action, toml)

    def rules(self) -> str:
        """Return the rules in force as TOML, or "" if they were never changed."""
        sql = "SELECT rules FROM rule_changes JOIN actions ON id = action_id WHERE undone_by IS NULL ORDER BY id DESC"
        return str(self._db.value(f"{sql} LIMIT 1") or "")

    def rule_versions(self) -> dict[int, str]:
        """Return, by action, every version of the rules that was stored, undone or not."""
        return dict(self._db.rows("SELECT action_id, rules FROM rule_changes"))

    def switches_of_rules(self) -> dict[int, int]:
        """Return, for each undo or redo of a change to the rules, the action that it was about."""
        return dict(self._db.rows("SELECT id, about FROM actions WHERE about IN (SELECT action_id FROM rule_changes)"))

    def add_spot_check(self, action: int, entities: Iterable[Sequence[int]]) -> None:
        """Store the entities that a spot check drew, each as its records."""
        self._db.run_many(
            "INSERT INTO spot_checks VALUES (?, ?, ?)", ((action, listed(each), self._scope.kind) for each in entities)
        )

    def last_spot_check(self) -> list[tuple[int, ...]]:
        """Return the entities that the latest spot check drew, each as its records."""
        sampled = self._db.column(
            "SELECT members FROM spot_checks WHERE action_id = (SELECT max(action_id) FROM spot_checks WHERE kind = ?) "
            "ORDER BY rowid",
            self._scope.kind,
        )
        return [tuple(json.loads(members)) for members in sampled]

    def _answers(self, with_bulk: bool) -> str:
        uncounted = in_types(ActionType.BULK_APPROVAL, *([] if with_bulk else [ActionType.BULK]))
        return f"""FROM actions CROSS JOIN judgements ON actions.id = action_id WHERE undone_by IS NULL
            AND verdict != '{Verdict.LATER}' AND type NOT {uncounted} AND {self._scope.has(_FIRST_RECORD)}"""

    def _actions(self, clause: str, *parameters: object) -> list[Action]:
        rows = self._db.rows(f"{_ACTIONS} {clause}", *parameters)
        return [
            Action(id_, at, who, ActionType(type_), summary, note, bool(undone))
            for id_, at, who, type_, summary, note, undone in rows
        ]

    def _judgements(self, clause: str, *parameters: object) -> list[Judgement]:
        return [
            Judgement(
                id_, action, Verdict(verdict), tuple(map(tuple, json.loads(groups))), tuple(json.loads(approved)), place
            )
            for id_, action, verdict, groups, approved, place in self._db.rows(
                f"{_JUDGEMENTS} {clause} ORDER BY 6, id", *parameters
            )
        ]
