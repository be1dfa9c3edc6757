"""Checking a workspace's integrity."""

from steward.model.records import entity_id
from steward.workspace.session import Session


class Checking(Session):
    def check(self) -> list[str]:
        """The faults found in the file, and where stored entities and review items differ from a rebuild."""
        with self._store.connection.reading():
            if damage := self._store.damage():
                return damage
            stored, rebuilt = self._store.derived.resolution(), self._resolving().resolution(None)
        faults = []
        for what, ours, theirs in (
            ("Entity", stored.entities, rebuilt.entities),
            ("The review item of", stored.items, rebuilt.items),
        ):
            one, other = {each.id: each for each in ours}, {each.id: each for each in theirs}
            differing = sorted(key for key in one.keys() | other.keys() if one.get(key) != other.get(key))
            faults += [f"{what} {entity_id(key)} differs from a rebuild." for key in differing]
        return faults
