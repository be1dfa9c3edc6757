"""Dealing with ids that a file has given to someone else."""

from steward.model.pairs import FROM_IMPORT, Caution, Pair
from steward.model.sources import Source
from steward.resolution.resolver import REPLACED
from steward.rules import Importing
from steward.store import Store
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.wording import counted
from steward.workspace.imports.file_rows import Update
from steward.workspace.imports.report import ImportReport
from steward.workspace.imports.row_identity import has_another_email, is_someone_else


class ReusedIds:
    """Keeps a person who takes over an id apart from the one who had it, during the import of one file."""

    def __init__(self, store: Store, rules: Importing, source: Source, action: int, report: ImportReport) -> None:
        self._store, self._rules, self._source, self._action, self._report = store, rules, source, action, report
        self.regrouped: set[int] = set()
        """The records whose entities must be worked out again."""

    def separate(self, updates: list[Update], known: int, is_pulled: bool) -> tuple[list[Update], list[Update]]:
        """Deal with ids that now name someone else. Return the updates that remain, and those that are new records."""
        replaced = [old for old, cells in updates if is_someone_else(self._source, old.cells, cells)]
        if not is_pulled:
            self._stop_if_another_source(len(replaced), known)
        reassigned = self._retire_where_email_changed(updates)
        retired = {old.id for old, _ in reassigned}
        self._question_replaced({old.id for old in replaced if old.id not in retired})
        return [(old, cells) for old, cells in updates if old.id not in retired], reassigned

    def _retire_where_email_changed(self, updates: list[Update]) -> list[Update]:
        """Retire the records with a new email and free their keys, if the rules say so. Return their updates."""
        if self._rules.same_person_when_email_changes:
            return []
        found = [(old, cells) for old, cells in updates if has_another_email(self._source, old.cells, cells)]
        keys = {old.id: f"{old.key}~{old.id}" for old, _ in found}
        self._store.record_changes.rekey(self._action, keys)
        self._store.record_changes.set_retired(self._action, keys, True)
        return found

    def _stop_if_another_source(self, replaced: int, known: int) -> None:
        if replaced > max(1, known / 2) or replaced > max(20, known / 10):
            raise StewardError(
                f"In {self._report.file}, {replaced:,} of {known:,} known ids now have another name and other "
                f"contact details, so it is probably not “{self._report.source}”. Rename its source.",
                Setting("source"),
            )

    def _question_replaced(self, ids: set[int]) -> None:
        """Take the records that now describe someone else out of their entities, and send them to review."""
        for entity in self._store.derived.entities_of(ids):
            stays = next((member for member in entity.members if member not in ids), None)
            self._store.matches.add(
                Pair(min(record, stays), max(record, stays), -2, Caution.DOUBT, REPLACED, FROM_IMPORT, direct=True)
                for record in ids.intersection(entity.members)
                if stays
            )
        self.regrouped.update(ids, self._store.matches.neighbours(ids))
        self._store.matches.forget(ids)
        self._store.record_changes.mark_replaced(self._action, ids)
        if ids:
            seem = "seems" if len(ids) == 1 else "seem"
            self._report.notes.append(f"{counted(len(ids), 'id')} now {seem} to be someone else, and went to review.")
