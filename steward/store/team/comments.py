"""What stewards say to each other about records: questions, answers, and agreement with a decision."""

from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from steward.model.actions import ActionType
from steward.store.database.sql import in_types
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope

_ABOUT = """iif(comments.about = '', 0, coalesce((SELECT id FROM actions AS target WHERE target.uid = comments.about),
    (SELECT max(carried.action_id) FROM carried_actions AS carried WHERE their_uid = comments.about), 0))"""
"""An action that was made in a hand-out has another uid here."""


class Comment(NamedTuple):
    """One action's comment on some records. Its words are the action's note."""

    action: int
    about: int
    """The question that it answers or the decision that it agrees with, or 0."""
    asked: str
    """Whom a question is for, or "" for anyone."""
    records: tuple[int, ...]


class Comments:
    """The comments. They name another action by its uid, so that they mean the same in every copy of the workspace."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def add(self, action: int, records: Iterable[int], about: int = 0, asked: str = "") -> None:
        """Store an action's comment on some records."""
        self._db.run_many(
            """INSERT INTO comments SELECT id, ?2, type, coalesce((SELECT uid FROM actions WHERE id = ?3), ''), ?4
            FROM actions WHERE id = ?1""",
            ((action, record, about, asked) for record in records),
        )

    def has_any(self, action_type: ActionType) -> bool:
        """Return whether any action of one type has left a comment, in force or not."""
        return bool(self._db.value("SELECT 1 FROM comments WHERE type = ? LIMIT 1", action_type))

    def in_force(self, action_type: ActionType, records: Collection[int] | None = None) -> list[Comment]:
        """Return, oldest first, the whole of each comment of one type that names any of the records, or of all."""
        where, parameters = self._scope.where("record_id", records)
        rows = self._db.rows(
            f"""SELECT action_id, {_ABOUT}, asked, record_id FROM comments CROSS JOIN actions ON id = action_id
            WHERE undone_by IS NULL AND comments.type {in_types(action_type)}
            AND action_id IN (SELECT action_id FROM comments {where}) ORDER BY 1, 2, 3, 4""",
            *parameters,
        )
        groups = groupby(rows, itemgetter(0, 1, 2))
        return [Comment(action, about, asked, tuple(row[3] for row in each)) for (action, about, asked), each in groups]
