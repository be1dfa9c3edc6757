"""What the matcher left behind: its model and its scored pairs."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from steward.model.memberships import PairArrays
from steward.model.pairs import FROM_IMPORT, Pair
from steward.store.batches import insert, rows_at_once, whole_numbers
from steward.store.sql import IN_LIST, listed, where_in
from steward.store.sql_runner import SqlRunner

_PAIRS = "SELECT left, right, weight, caution, reason, step, direct, doubts, settles FROM pairs"


class LastRun(NamedTuple):
    fitted_in: int
    updated_in: int
    rules: str


class Score(NamedTuple):
    """The pairs of one weight, with one of them as an example."""

    weight: float
    is_held: bool
    """Whether a caution keeps them from merging on their own."""
    pairs: int
    left: int
    right: int
    reason: str


class Matches:
    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def last_run(self) -> LastRun | None:
        return next(map(LastRun._make, self._db.rows("SELECT fitted_in, updated_in, rules FROM model")), None)

    def model(self) -> str:
        return str(self._db.value("SELECT model FROM model"))

    def save_model(self, run: LastRun, model: str) -> None:
        self._db.run("DELETE FROM model")
        self._db.run("INSERT INTO model VALUES (?, ?, ?, ?)", *run, model)

    def pairs(self, records: Collection[int] | None = None) -> list[Pair]:
        """Those between two of the records."""
        where, parameters = where_in("left", records)
        among = None if records is None else set(records)
        rows = rows_at_once(self._db, Pair._fields, f"pairs {where}", *parameters)
        return [Pair._make(row) for row in rows if among is None or row[1] in among]

    def links(self) -> PairArrays:
        columns = ("left", "right", "CAST(round(weight * 1000) AS INTEGER)", "caution", "direct OR step < 0")
        return PairArrays(*whole_numbers(self._db, columns, "pairs"))

    def between(self, one: int, other: int) -> list[Pair]:
        rows = self._db.rows(f"{_PAIRS} WHERE left = ? AND right = ? ORDER BY step", *sorted((one, other)))
        return list(map(Pair._make, rows))

    def scores(self, step: int, lowest: float, highest: float) -> list[Score]:
        """Lowest first. Weights above `highest` count as that."""
        # SQLite takes `right` and `reason` from the row that gives min(left).
        rows = self._db.rows(
            """SELECT min(weight, ?), caution > 0, count(*), min(left), right, reason FROM pairs
            WHERE step = ? AND weight >= ? GROUP BY 1, 2 ORDER BY 1, 2""",
            *(highest, step, lowest),
        )
        return list(map(Score._make, rows))

    def neighbours(self, records: Collection[int]) -> list[int]:
        ids = listed(records)
        sql = f"SELECT right FROM pairs WHERE left {IN_LIST} UNION SELECT left FROM pairs WHERE right {IN_LIST}"
        return self._db.column(sql, ids, ids)

    def add(self, pairs: Iterable[Pair]) -> None:
        """Quickest when they come in order."""
        insert(self._db, "INSERT OR REPLACE INTO pairs VALUES {rows}", pairs)

    @contextmanager
    def rewriting(self) -> Iterator[None]:
        """For replacing most pairs, when it is quicker to index them afterwards."""
        index = self._db.value("SELECT sql FROM sqlite_schema WHERE name = 'pairs_by_right'")
        self._db.run("DROP INDEX pairs_by_right")
        yield
        self._db.run(index)

    def forget(self, records: Collection[int]) -> None:
        """Drop what the matcher found about the records."""
        ids = listed(records)
        self._db.run(
            f"DELETE FROM pairs WHERE (left {IN_LIST} OR right {IN_LIST}) AND step != ?", ids, ids, FROM_IMPORT
        )

    def forget_questions(self, records: Collection[int]) -> None:
        """Drop the questions that imports raised about the records."""
        ids = listed(records)
        self._db.run(f"DELETE FROM pairs WHERE (left {IN_LIST} OR right {IN_LIST}) AND step = ?", ids, ids, FROM_IMPORT)

    def forget_steps(self, but: int | None = None) -> None:
        self._db.run("DELETE FROM pairs WHERE step != ? AND step IS NOT ?", FROM_IMPORT, but)
