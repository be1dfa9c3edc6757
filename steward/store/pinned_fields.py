"""The fields that a team keeps at the top when records are side by side."""

import json

from steward.store.database import settings
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope


class PinnedFields:
    """Reads and writes the pinned fields' names."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def get(self) -> list[str]:
        """Return the names, in order."""
        return list(json.loads(settings.get(self._db, self._scope.key("pinned")) or "[]"))

    def set(self, names: list[str]) -> None:
        """Replace the names."""
        settings.put(self._db, self._scope.key("pinned"), json.dumps(names))
