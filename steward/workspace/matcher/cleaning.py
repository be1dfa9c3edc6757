"""Keeping the matcher's cleaned values up to date with the records."""

from functools import partial
from typing import TYPE_CHECKING

from steward.model.packed_records import PackedCells
from steward.rules import Matching, Rules
from steward.support.helper import Helper, Job
from steward.support.progress import Progress, silent
from steward.workspace.core.core import Core

if TYPE_CHECKING:
    from steward.matching.cleaned import Cleaned, CleaningSettings

CleaningJob = Job[PackedCells, "Cleaned"]
"""A helper's cleaning of the records that have changed."""

_WORTH_STORING = 0.05
"""Storing rewrites them all, so while fewer records than this share have changed, those are cleaned each time."""


class Cleaning:
    """Gives the matcher every record's cleaned values, cleaning only what has changed."""

    def __init__(self, core: Core) -> None:
        self._core, self._store = core, core.store

    def settings(self, rules: Matching) -> "CleaningSettings":
        """Return what decides how this workspace's records are cleaned under these rules."""
        from steward.matching.cleaned import CleaningSettings

        return CleaningSettings(self._core.kind, self._core.own_types(), rules)

    def start(self, helper: Helper, coming: int, rules: Rules) -> CleaningJob | None:
        """Start cleaning the changed records in a helper process, and return the job, to be given `coming` more.

        Return None if they are too few to be worth storing.
        """
        from steward.matching.cleaned import Cleaned

        settings = self.settings(rules.matching)
        if not self.are_worth_storing(settings, coming):
            return None
        facts, as_of = self._store.facts, self._store.cleaned.as_of(settings.fingerprint)
        job = helper.start(partial(Cleaned.of_packed, settings, facts.count(as_of) + coming))
        for packed in facts.packed_cells(as_of):
            job.give(packed)
        return job

    def values(
        self, settings: "CleaningSettings", progress: Progress = silent, job: CleaningJob | None = None
    ) -> "Cleaned":
        """Return every record's cleaned values, and store nothing. `job` may have cleaned the changed ones."""
        from steward.matching.cleaned import Cleaned

        facts, as_of = self._store.facts, self._store.cleaned.as_of(settings.fingerprint)
        stored = Cleaned.from_parts(self._store.cleaned.load()) if as_of else None
        if stored and not facts.count(as_of):
            return stored
        changed = job.result(progress) if job else None
        changed = changed or Cleaned.of_packed(settings, facts.count(as_of), facts.packed_cells(as_of), progress)
        return stored.updated(changed) if stored else changed

    def are_worth_storing(self, settings: "CleaningSettings", coming: int = 0) -> bool:
        """Return whether enough records have changed, with `coming` new ones, to store the cleaned values again."""
        facts, as_of = self._store.facts, self._store.cleaned.as_of(settings.fingerprint)
        return facts.count(as_of) + coming > _WORTH_STORING * (facts.count() + coming)

    def update(
        self, settings: "CleaningSettings", progress: Progress = silent, job: CleaningJob | None = None
    ) -> "Cleaned":
        """Return every record's cleaned values, and store them if enough have changed."""
        cleaned = self.values(settings, progress, job)
        if self.are_worth_storing(settings):
            self._store.cleaned.save(settings.fingerprint, cleaned.to_parts())
        return cleaned
