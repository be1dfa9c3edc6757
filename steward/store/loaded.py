"""Pairs that another engine scored. They are kept apart from the matcher's own, so that no match wipes them."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from steward.model.pairs import FROM_ELSEWHERE, SCORED_ELSEWHERE, FieldWeight, Pair
from steward.store.sql import IN_LIST, as_json, listed, where_in
from steward.store.sql_runner import SqlRunner


class LoadedPair(NamedTuple):
    left: int
    right: int
    weight: float
    fields: list[FieldWeight]


class LoadedScore(NamedTuple):
    action: int
    weight: float
    fields: list[FieldWeight]


class LoadedPairs:
    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def add(self, action: int, pairs: Iterable[LoadedPair]) -> None:
        self._db.run_many(
            "INSERT INTO loaded_pairs VALUES (?, ?, ?, ?, ?)",
            ((left, right, action, weight, as_json(fields)) for left, right, weight, fields in pairs),
        )

    def pairs(self, records: Collection[int] | None = None) -> list[Pair]:
        """Those in force whose older record is among the records."""
        where, parameters = where_in("left", records)
        rows = self._db.rows(f"SELECT left, right, weight FROM live_loaded_pairs {where}", *parameters)
        return [Pair(left, right, weight, reason=SCORED_ELSEWHERE, step=FROM_ELSEWHERE) for left, right, weight in rows]

    def between(self, one: int, other: int) -> LoadedScore | None:
        sql = "SELECT action_id, weight, fields FROM live_loaded_pairs WHERE left = ? AND right = ?"
        for action, weight, fields in self._db.rows(sql, *sorted((one, other))):
            return LoadedScore(action, weight, [FieldWeight(*each) for each in json.loads(fields)])
        return None

    def ever_loaded(self) -> set[tuple[int, int]]:
        return set(self._db.rows("SELECT left, right FROM loaded_pairs"))

    def neighbours(self, records: Collection[int]) -> list[int]:
        """Pairs that are not in force count too, since an undo may be about to bring them back."""
        return self._db.column(
            f"""SELECT right FROM loaded_pairs WHERE left {IN_LIST}
            UNION SELECT left FROM loaded_pairs WHERE right {IN_LIST}""",
            *[listed(records)] * 2,
        )

    def records_of(self, action: int) -> list[int]:
        """One of each pair that the action loaded."""
        return self._db.ids("SELECT DISTINCT left AS id FROM loaded_pairs WHERE action_id = ?", action)
