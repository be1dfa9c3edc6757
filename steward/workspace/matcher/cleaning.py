"""Keeping the matcher's cleaned values up to date with the records."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from steward.model.packed_records import PackedCells
from steward.rules import Rules
from steward.standardise.replacing import Replacer, rows_that_differ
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

    def settings(self, rules: Rules) -> "CleaningSettings":
        """Return what decides how this workspace's records are cleaned under these rules."""
        from steward.matching.cleaned import CleaningSettings

        return CleaningSettings(self._core.kind, self._core.own_types(), rules.matching, Replacer.of(rules.cleaning))

    def start(self, helper: Helper, coming: int, rules: Rules) -> CleaningJob | None:
        """Start cleaning the changed records in a helper process, and return the job, to be given `coming` more.

        Return None if they are too few to be worth storing.
        """
        from steward.matching.cleaned import Cleaned

        settings = self.settings(rules)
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
        if not (as_of or job) and (mended := self._after_new_replacements(settings, progress)):
            return mended
        stored = Cleaned.from_parts(self._store.cleaned.load()) if as_of else None
        if stored and not facts.count(as_of):
            return stored
        changed = job.result(progress) if job else None
        changed = changed or Cleaned.of_packed(settings, facts.count(as_of), facts.packed_cells(as_of), progress)
        return stored.updated(changed) if stored else changed

    def _after_new_replacements(self, settings: "CleaningSettings", progress: Progress) -> "Cleaned | None":
        """Return the last match's values with only the records cleaned again that other replacements change.

        Return None if no values are stored that differ only so.
        """
        from steward.matching.cleaned import Cleaned

        before = replace(settings, replacer=Replacer.of(self._core.matched_rules().cleaning))
        if not self._store.cleaned.as_of(before.fingerprint):
            return None
        progress("Cleaning values", 0)
        batches = (each.unpacked(settings.fields) for each in self._store.facts.packed_cells())
        changed = [rows for each in batches if (rows := rows_that_differ(each, before.replacer, settings.replacer)).ids]
        stored = self.values(before)
        return stored.updated(Cleaned.of(changed, settings, progress)) if changed else stored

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
