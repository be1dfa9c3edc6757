"""Keyed hashes: enough to recognise an erased person or an opted-out address, and nothing to read."""

from collections.abc import Iterable
from functools import cached_property

from steward.store.database import settings
from steward.store.database.sql_runner import SqlRunner
from steward.support.keyed_hash import KeyedHash

_HAND_OUTS = "\x1bhand-outs"


class KeyedHashes:
    """Hashes keyed by the workspace's secret, and the stored ones that stand for erased people."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def of(self, value: str) -> str:
        """Return a value's hash, as 32 hex digits."""
        return self.keyed.of(value)

    def all_of(self, value: str) -> tuple[str, str]:
        """Return each hash under which a value may be stored: the workspace's own, and that of its hand-outs."""
        return self.keyed.of(value), self._of_hand_outs.of(value)

    def pass_key_to(self, hand_out: "KeyedHashes") -> None:
        """Make a new hand-out hash with a key that this workspace can work out, and that does not reveal its secret."""
        settings.put(hand_out._db, "hash_key", self.of(_HAND_OUTS))
        vars(hand_out).pop("keyed", None)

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
        return KeyedHash(bytes.fromhex(settings.get(self._db, "hash_key") or settings.secret(self._db)))

    @cached_property
    def _of_hand_outs(self) -> KeyedHash:
        return KeyedHash(bytes.fromhex(self.of(_HAND_OUTS)))
