"""Which records a store's queries about "all" of something cover: those of one kind, or of every kind."""

from collections.abc import Collection
from typing import cast

from steward.store.database import settings
from steward.store.database.sql import listed
from steward.store.database.sql_runner import SqlRunner


class Scope:
    """One kind's part of a workspace, or with no `kind` all of it.

    An entity, a review item and a pair are each numbered by a record, so one condition tells the kind of any of them.
    Only the records that are not of the main kind are listed, so a workspace of one kind pays nothing.
    """

    def __init__(self, db: SqlRunner, main: str, kind: str | None) -> None:
        self._db, self.main = db, main
        self.is_whole, self.kind = kind is None, kind or main

    def has(self, record: str) -> str:
        """Return the SQL condition that the record whose id is in a column is in scope."""
        if self.is_whole or (self.kind == self.main and not self.is_mixed()):
            return "1"
        return f"{self._kind_of(record)} = '{self.kind}'"

    def where(self, record: str, ids: Collection[int] | None) -> tuple[str, list[str]]:
        """Return a WHERE clause and its parameters: for these records, of whatever kind, or with None all in scope."""
        if ids is not None:
            return f"WHERE {record} IN (SELECT value FROM json_each(?))", [listed(ids)]
        return "" if (condition := self.has(record)) == "1" else f"WHERE {condition}", []

    def is_mixed(self) -> bool:
        """Return whether the workspace has ever held a record that is not of its main kind."""
        return bool(self._db.value("SELECT 1 FROM other_kinds LIMIT 1"))

    def note_added(self, kind: str, records: Collection[int]) -> None:
        """Note the kind of new records."""
        if kind != self.main:
            self._db.run("INSERT INTO other_kinds SELECT value, ? FROM json_each(?)", kind, listed(records))

    def by_kind(self, records: Collection[int]) -> dict[str, list[int]]:
        """Return some records, of whatever kind, by the name of their kind."""
        if not self.is_mixed():
            return {self.main: list(records)} if records else {}
        found: dict[str, list[int]] = {}
        for record, kind in self._db.rows(f"SELECT value, {self._kind_of('value')} FROM json_each(?)", listed(records)):
            found.setdefault(kind, []).append(record)
        return found

    def among(self, records: Collection[int]) -> Collection[int]:
        """Return those of some records that are in scope."""
        return records if self.has("id") == "1" else self.by_kind(records).get(self.kind, [])

    def key(self, name: settings.Key) -> settings.Key:
        """Return the key of a setting that each kind has for itself."""
        return name if self.kind == self.main else cast(settings.Key, f"{name} {self.kind}")

    def _kind_of(self, record: str) -> str:
        return f"coalesce((SELECT its_kind FROM other_kinds WHERE its_record = {record}), '{self.main}')"
