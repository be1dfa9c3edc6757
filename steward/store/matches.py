"""What the matcher left behind: its model and its scored pairs."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from steward.model.memberships import PairArrays
from steward.model.packed_records import PackedRows
from steward.model.pairs import FROM_IMPORT, Pair
from steward.store.database.batches import insert, packed_rows, whole_numbers
from steward.store.database.sql import IN_LIST, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope

_PAIRS = "SELECT left, right, weight, caution, reason, step, direct, doubts, settles FROM pairs"


class LastRun(NamedTuple):
    """The actions that fitted and last changed the model, and the rules, as TOML, that the pairs were found by."""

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


def paired_with(db: SqlRunner, table: str, records: Collection[int]) -> list[int]:
    """Return the records that a table of pairs joins to any of these."""
    sql = f"SELECT right FROM {table} WHERE left {IN_LIST} UNION SELECT left FROM {table} WHERE right {IN_LIST}"
    return db.column(sql, *[listed(records)] * 2)


class Matches:
    """The fitted model, the pairs that the matcher scored, and the pairs that imports asked about."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def last_run(self) -> LastRun | None:
        """Return the details of the last match, or None if there has been none."""
        rows = self._db.rows("SELECT fitted_in, updated_in, rules FROM model WHERE kind = ?", self._scope.kind)
        return next(map(LastRun._make, rows), None)

    def model(self) -> str:
        """Return the fitted model as JSON. There must have been a match."""
        return str(self._db.value("SELECT model FROM model WHERE kind = ?", self._scope.kind))

    def save_model(self, run: LastRun, model: str) -> None:
        """Replace the fitted model, given as JSON."""
        self._db.run("DELETE FROM model WHERE kind = ?", self._scope.kind)
        self._db.run("INSERT INTO model VALUES (?, ?, ?, ?, ?)", *run, model, self._scope.kind)

    def packed_pairs(self, records: Collection[int] | None) -> PackedRows:
        """Return the pairs whose left record is among these, or all, as rows of `Pair`'s fields."""
        where, parameters = self._scope.where("left", records)
        return packed_rows(self._db, Pair._fields, f"pairs {where}", *parameters)

    def pair_arrays(self) -> PairArrays:
        """Return every pair, as arrays."""
        columns = ("left", "right", "CAST(round(weight * 1000) AS INTEGER)", "caution", "direct OR step < 0")
        return PairArrays(*whole_numbers(self._db, columns, f"pairs WHERE {self._scope.has('left')}"))

    def between(self, one: int, other: int) -> list[Pair]:
        """Return the pairs of two records, one for each step that found them."""
        rows = self._db.rows(f"{_PAIRS} WHERE left = ? AND right = ? ORDER BY step", *sorted((one, other)))
        return list(map(Pair._make, rows))

    def scores(self, step: int, lowest: float, highest: float) -> list[Score]:
        """Return a step's pairs from `lowest` up, grouped by weight, lowest first. Weights are capped at `highest`."""
        # SQLite takes `right` and `reason` from the row that gives min(left).
        rows = self._db.rows(
            f"""SELECT min(weight, ?), caution > 0, count(*), min(left), right, reason FROM pairs
            WHERE step = ? AND weight >= ? AND {self._scope.has("left")} GROUP BY 1, 2 ORDER BY 1, 2""",
            *(highest, step, lowest),
        )
        return list(map(Score._make, rows))

    def neighbours(self, records: Collection[int]) -> list[int]:
        """Return the records that are paired with any of these."""
        return paired_with(self._db, "pairs", records)

    def add(self, pairs: Iterable[Pair]) -> None:
        """Add or replace pairs. It is quickest when they come in order."""
        insert(self._db, "INSERT OR REPLACE INTO pairs VALUES {rows}", pairs)

    @contextmanager
    def rewriting(self) -> Iterator[None]:
        """Drop the pairs' index for the block and then rebuild it, which is quicker when most are replaced."""
        index = self._db.value("SELECT sql FROM sqlite_schema WHERE name = 'pairs_by_right'")
        self._db.run("DROP INDEX pairs_by_right")
        yield
        self._db.run(index)

    def forget(self, records: Collection[int]) -> None:
        """Delete the matcher's pairs that have any of the records."""
        ids = listed(records)
        self._db.run(
            f"DELETE FROM pairs WHERE (left {IN_LIST} OR right {IN_LIST}) AND step != ?", ids, ids, FROM_IMPORT
        )

    def forget_questions(self, records: Collection[int]) -> None:
        """Delete the pairs that imports asked about that have any of the records."""
        ids = listed(records)
        self._db.run(f"DELETE FROM pairs WHERE (left {IN_LIST} OR right {IN_LIST}) AND step = ?", ids, ids, FROM_IMPORT)

    def forget_steps(self, but: int | None = None) -> None:
        """Delete the matcher's pairs, except those of the step `but`."""
        self._db.run(
            f"DELETE FROM pairs WHERE step != ? AND step IS NOT ? AND {self._scope.has('left')}", FROM_IMPORT, but
        )
