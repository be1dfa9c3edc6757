"""The remembered queries, and where the results are written back."""

import json
from dataclasses import asdict
from typing import Any

from steward.model.connections import WRITE_BACK, Database, Destination, Query
from steward.store.database.sql import as_json
from steward.store.database.sql_runner import SqlRunner


class RemoteConnections:
    """The databases that the workspace reads from and writes to. No password is stored."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def remember(self, action: int, connection: Query | Destination) -> None:
        """Store a source's query or the write-back destination, in place of any earlier one of that name."""
        settings = asdict(connection)
        sql = settings.pop("sql", "")
        self._db.run(
            "INSERT INTO connections VALUES (?, ?, ?, ?)", action, connection.database.name, sql, as_json(settings)
        )

    def forget(self, action: int, name: str) -> None:
        """Disconnect the source, or the destination, that has a name."""
        self._db.run("INSERT INTO connections VALUES (?, ?, '', NULL)", action, name)

    def queries(self) -> list[Query]:
        """Return the queries in force, in order of their sources' names."""
        return [Query(sql=sql, **settings) for name, sql, settings in self._in_force() if name != WRITE_BACK]

    def destination(self) -> Destination | None:
        """Return where results are written back, or None."""
        return next((Destination(**settings) for name, _, settings in self._in_force() if name == WRITE_BACK), None)

    def _in_force(self) -> list[tuple[str, str, dict[str, Any]]]:
        # SQLite takes the other columns from the row that gives max(action_id).
        rows = self._db.rows(
            """SELECT name, query, settings, max(action_id) FROM connections JOIN actions ON id = action_id
            WHERE undone_by IS NULL GROUP BY name ORDER BY name"""
        )
        return [(name, sql, _parsed(settings)) for name, sql, settings, _ in rows if settings]


def _parsed(text: str) -> dict[str, Any]:
    settings: dict[str, Any] = json.loads(text)
    database = settings["database"]
    return settings | {"database": Database(**database | {"withheld": tuple(database["withheld"])})}
