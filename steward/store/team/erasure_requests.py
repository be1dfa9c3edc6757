"""The requests to erase someone, which a hand-out makes and the main workspace confirms or declines."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import uuid4

from steward.model.actions import Action, ActionType
from steward.store.database.sql_runner import SqlRunner


class ErasureRequests:
    """Stores each request under its action. Undoing that action declines it."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def add(self, action: int, records: Iterable[int], hashes: Iterable[str]) -> None:
        """Note that an action asks for some records to be erased, and the hashes that identify their person."""
        self._db.run_many("INSERT INTO erasure_requests VALUES (?, ?)", [(action, each) for each in records])
        self._db.run_many("INSERT INTO requested_hashes VALUES (?, ?)", [(action, each) for each in hashes])

    def log_again(self, request: Action) -> int:
        """Add a copy of a request's action to the history, with its author and time, and return its number."""
        return self._db.run(
            "INSERT INTO actions (at, author, type, summary, note, uid) VALUES (?, ?, ?, ?, '', ?)",
            *(request.at, request.author, ActionType.ERASURE_REQUEST, request.summary, uuid4().hex),
        )

    def in_force(self) -> dict[int, list[int]]:
        """Return the records, erased or not, of each request that was not declined, by its action."""
        return self._by_action("1")

    def waiting(self) -> dict[int, list[int]]:
        """Return what `in_force` does, less the records that are not in use."""
        return self._by_action("record_id IN (SELECT id FROM records)")

    def hashes_of(self, action: int) -> list[str]:
        """Return the hashes that came with a request."""
        return self._db.column("SELECT hash FROM requested_hashes WHERE action_id = ?", action)

    def has(self, request: tuple[str, str], records: Iterable[int]) -> bool:
        """Return whether a request with this (author, time) is in force for all of some records."""
        sql = """SELECT record_id FROM erasure_requests JOIN actions ON id = action_id
            WHERE undone_by IS NULL AND author = ? AND at = ?"""
        asked = set(self._db.column(sql, *request))
        return bool(asked) and asked.issuperset(records)

    def _by_action(self, condition: str) -> dict[int, list[int]]:
        found = defaultdict(list)
        sql = "SELECT id, record_id FROM erasure_requests JOIN actions ON id = action_id WHERE undone_by IS NULL"
        for action, record in self._db.rows(f"{sql} AND {condition} ORDER BY 1, 2"):
            found[action].append(record)
        return dict(found)
