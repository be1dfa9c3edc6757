"""Keeping the matcher's cleaned values up to date with the records."""

from functools import partial
from typing import TYPE_CHECKING

from steward.model.record_table import PackedCells
from steward.rules import Matching
from steward.support.helper import Helper, Job
from steward.support.progress import Progress, silent
from steward.workspace.session import Session

if TYPE_CHECKING:
    from steward.matching.cleaned import Cleaned, CleaningSettings

CleaningJob = Job[PackedCells, "Cleaned"]
"""A helper's cleaning of the records that have changed."""

_WORTH_STORING = 0.05
"""Storing rewrites them all, so while fewer records than this share have changed, those are cleaned each time."""


class Cleaning(Session):
    def _recipe(self, rules: Matching) -> "CleaningSettings":
        from steward.matching.cleaned import CleaningSettings

        return CleaningSettings(self.kind, self._own_types(), rules)

    def _start_cleaning(self, helper: Helper, coming: int) -> CleaningJob | None:
        """Hand over the records that have changed, if those and so many new ones are worth storing."""
        from steward.matching.cleaned import Cleaned

        recipe = self._recipe(self.rules().matching)
        if not self._are_worth_storing(recipe, coming):
            return None
        facts, as_of = self._store.facts, self._store.cleaned.as_of(recipe.fingerprint)
        job = helper.start(partial(Cleaned.of_packed, recipe, facts.count(as_of) + coming))
        for packed in facts.packed_cells(as_of):
            job.give(packed)
        return job

    def _cleaned(
        self, recipe: "CleaningSettings", progress: Progress = silent, underway: CleaningJob | None = None
    ) -> "Cleaned":
        from steward.matching.cleaned import Cleaned

        facts, as_of = self._store.facts, self._store.cleaned.as_of(recipe.fingerprint)
        stored = Cleaned.from_parts(self._store.cleaned.load()) if as_of else None
        if stored and not facts.count(as_of):
            return stored
        changed = underway.result(progress) if underway else None
        changed = changed or Cleaned.of_packed(recipe, facts.count(as_of), facts.packed_cells(as_of), progress)
        return stored.updated(changed) if stored else changed

    def _are_worth_storing(self, recipe: "CleaningSettings", coming: int = 0) -> bool:
        facts, as_of = self._store.facts, self._store.cleaned.as_of(recipe.fingerprint)
        return facts.count(as_of) + coming > _WORTH_STORING * (facts.count() + coming)

    def _store_cleaned(
        self, recipe: "CleaningSettings", progress: Progress = silent, underway: CleaningJob | None = None
    ) -> "Cleaned":
        """The cleaned values, which are also stored if that is worth it."""
        cleaned = self._cleaned(recipe, progress, underway)
        if self._are_worth_storing(recipe):
            self._store.cleaned.save(recipe.fingerprint, cleaned.to_parts())
        return cleaned
