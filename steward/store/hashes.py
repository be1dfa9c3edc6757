"""Keyed hashes: enough to recognise an erased person or an opted-out address, and nothing to read."""

from collections.abc import Iterable
from functools import cached_property

from steward.store.database import settings
from steward.store.database.sql_runner import SqlRunner
from steward.support.keyed_hash import KeyedHash


class KeyedHashes:
    """Hashes keyed by the workspace's secret, and the stored ones that stand for erased people."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def of(self, value: str) -> str:
        """Return a value's hash, as 32 hex digits."""
        return self.keyed.of(value)

    def add_erased(self, fingerprints: Iterable[str]) -> None:
        """Hash texts that identify an erased person, and store the hashes."""
        self.add_hashed(map(self.of, fingerprints))

    def add_hashed(self, hashes: Iterable[str]) -> None:
        """Store hashes that identify an erased person."""
        self._db.run_many("INSERT OR IGNORE INTO erased VALUES (?)", [(each,) for each in hashes])

    def erased(self) -> set[str]:
        """Return every stored hash."""
        return set(self._db.column("SELECT hash FROM erased"))

    @cached_property
    def keyed(self) -> KeyedHash:
        """Return the hash itself, which needs no open file."""
        return KeyedHash(bytes.fromhex(settings.secret(self._db)))
