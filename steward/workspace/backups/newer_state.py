"""Reading a later state of the workspace for a restore, even from a damaged file."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from steward.consent.passing import one_for_each_reason
from steward.model.entries import Entry
from steward.store.restore_transfer import LoggedAction
from steward.support.memory import is_out_of_memory
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.core.core import Core
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks


class NewerState:
    """Reads opt-outs, erasures and history from a workspace newer than the backup.

    If `is_damaged`, a part that cannot be read is listed in `unread`, instead of raising.
    """

    def __init__(self, core: Core, is_damaged: bool = False) -> None:
        core = core.whole
        self.store, self.is_damaged, self.unread = core.store, is_damaged, set[str]()
        self._entities = EntityService(core)
        self._checks = ConsentChecks(core, self._entities)

    @contextmanager
    def tolerating_damage(self, part: str) -> Iterator[None]:
        """Add `part` to `unread` if the block fails and the file is damaged. If it is sound, let the error through."""
        try:
            yield
        except Exception as error:
            # Damage can surface as any error, such as a cell that is no longer JSON.
            if not self.is_damaged or is_out_of_memory(error):
                raise
            self.unread.add(part)

    @cached_property
    def actions(self) -> list[LoggedAction]:
        """Return the history, oldest first, as far as it can be read."""
        found = []
        with self.tolerating_damage("history"):
            for action in self.store.transfer.actions():
                found.append(action)
        return found

    def opt_outs(self) -> list[Entry]:
        """Return the lasting entries in force or, if damage prevents that, those that can still be read."""
        with self.tolerating_damage("opt-outs"):
            return [each for each in self.store.lists.entries() if each.is_lasting]
        with self.tolerating_damage("opt-outs"):
            return [each for each in self.store.transfer.readable_entries() if each.is_lasting]
        return []

    def erasures(self) -> set[str]:
        """Return the keyed hashes of erased people or, if damage prevents that, those that can still be read."""
        with self.tolerating_damage("erasures"):
            return self.store.hashes.erased()
        with self.tolerating_damage("erasures"):
            return self.store.transfer.readable_erasures()
        return set()

    def opted_out_people(self, entries: list[Entry]) -> list[tuple[GoldenEntity, Entry]]:
        """Return each entity that these entries or its own cells cover, with one entry for each reason.

        Bounces and domains are left out, since they block the same addresses in any state of the workspace.
        """
        entries = [each for each in entries if each.reason != "bounce" and each.type != "domain"]
        with self.tolerating_damage("opt-outs"):
            is_needed = entries or consent_readers(self.store).read_anything
            entities = self._entities.load_all(with_earlier=True) if is_needed else []
            coverage = self._checks.coverage(entries + self._checks.unlisted_refusals(entities), entities)
            return [
                (entity, entry)
                for entity in entities
                for entry in one_for_each_reason(coverage.on_person(entity.entity.id))
            ]
        return []

    def row_hashes(self) -> set[int]:
        """Return a hash of each row that the workspace still holds, and so has not erased."""
        with self.tolerating_damage("records"):
            return set(map(hash, self.store.transfer.all_rows()))
        return set()
