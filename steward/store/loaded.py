"""Pairs that another engine scored. They are kept apart from the matcher's own, so that no match wipes them."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from steward.model.pairs import FROM_ELSEWHERE, SCORED_ELSEWHERE, FieldWeight, Pair
from steward.store.database.sql import as_json
from steward.store.database.sql_runner import SqlRunner
from steward.store.matches import paired_with
from steward.store.scope import Scope


class LoadedPair(NamedTuple):
    """Two records, the older first, and the score that another engine gave them."""

    left: int
    right: int
    weight: float
    fields: list[FieldWeight]


class LoadedScore(NamedTuple):
    """A pair's score from another engine, and the action that loaded it."""

    action: int
    weight: float
    fields: list[FieldWeight]


class LoadedPairs:
    """Every load of pairs. A pair's newest score is the one in force."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def add(self, action: int, pairs: Iterable[LoadedPair]) -> None:
        """Store the pairs that an action loaded."""
        self._db.run_many(
            "INSERT INTO loaded_pairs VALUES (?, ?, ?, ?, ?)",
            ((left, right, action, weight, as_json(fields)) for left, right, weight, fields in pairs),
        )

    def pairs(self, records: Collection[int] | None = None) -> list[Pair]:
        """Return the pairs in force whose older record is among these, or all."""
        where, parameters = self._scope.where("left", records)
        rows = self._db.rows(f"SELECT left, right, weight FROM live_loaded_pairs {where}", *parameters)
        return [Pair(left, right, weight, reason=SCORED_ELSEWHERE, step=FROM_ELSEWHERE) for left, right, weight in rows]

    def between(self, one: int, other: int) -> LoadedScore | None:
        """Return the score in force for two records, or None."""
        sql = "SELECT action_id, weight, fields FROM live_loaded_pairs WHERE left = ? AND right = ?"
        for action, weight, fields in self._db.rows(sql, *sorted((one, other))):
            return LoadedScore(action, weight, [FieldWeight(*each) for each in json.loads(fields)])
        return None

    def ever_loaded(self) -> set[tuple[int, int]]:
        """Return every pair of records that was loaded, in force or not."""
        return set(self._db.rows(f"SELECT left, right FROM loaded_pairs WHERE {self._scope.has('left')}"))

    def neighbours(self, records: Collection[int]) -> list[int]:
        """Return the records ever paired with any of these, since an undo may be about to bring a pair back."""
        return paired_with(self._db, "loaded_pairs", records)

    def records_of(self, action: int) -> list[int]:
        """Return the older record of each pair that an action loaded."""
        return self._db.ids("SELECT DISTINCT left AS id FROM loaded_pairs WHERE action_id = ?", action)
