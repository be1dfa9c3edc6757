"""The stored cleaned values, which spare a match from cleaning every record again."""

from collections.abc import Mapping

from steward.store.database.sql import THIS_ACTION
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope


class CleanedValues:
    """Every record's cleaned values, in named parts, with a fingerprint of how they were cleaned: the recipe."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def as_of(self, recipe: str) -> int:
        """Return the last action that the stored values reflect, or 0 if none were made by this recipe."""
        return int(self._db.value("SELECT as_of FROM cleaned WHERE recipe = ? LIMIT 1", recipe) or 0)

    def load(self) -> dict[str, bytes]:
        """Return the stored parts, by name."""
        return dict(self._db.rows("SELECT part, data FROM cleaned WHERE kind = ?", self._scope.kind))

    def save(self, recipe: str, parts: Mapping[str, bytes]) -> None:
        """Replace the stored parts, as of the current action."""
        self.drop()
        for part, data in parts.items():
            sql = f"INSERT INTO cleaned VALUES (?, ?, {THIS_ACTION}, ?, ?)"
            self._db.run(sql, part, recipe, data, self._scope.kind)

    def drop(self) -> None:
        """Delete the stored parts."""
        self._db.run("DELETE FROM cleaned WHERE kind = ?", self._scope.kind)
