"""Keeping the matcher's cleaned values up to date with the records."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from steward.progress import Progress, part_of, silent
from steward.records import RecordBatch
from steward.rules import Matching
from steward.workspace.session import Session

if TYPE_CHECKING:
    from steward.matching.cleaned import Cleaned, Recipe

_WORTH_STORING = 0.05
"""Storing rewrites them all, so while fewer records than this share have changed, those are cleaned each time."""


class Cleaning(Session):
    def _recipe(self, rules: Matching) -> "Recipe":
        from steward.matching.cleaned import Recipe

        return Recipe(self.kind, self._own_types(), rules)

    def _cleaned(self, recipe: "Recipe", progress: Progress = silent) -> "Cleaned":
        from steward.matching.cleaned import Cleaned

        as_of = self._store.cleaned.as_of(recipe.fingerprint)
        facts = self._store.facts

        def batches() -> Iterator[RecordBatch]:
            read, total = 0, facts.count(as_of)
            for batch in facts.batches(recipe.fields, as_of):
                progress("Cleaning values", 0.4 * read / total)
                read += len(batch.ids)
                yield batch

        changed = Cleaned.of(batches(), recipe, part_of(progress, 0.4, 1))
        if not as_of:
            return changed
        stored = Cleaned.from_parts(self._store.cleaned.load())
        return stored.updated(changed) if len(changed.ids) else stored

    def _are_worth_storing(self, recipe: "Recipe") -> bool:
        facts = self._store.facts
        return facts.count(self._store.cleaned.as_of(recipe.fingerprint)) > _WORTH_STORING * facts.count()

    def _store_cleaned(self, recipe: "Recipe", progress: Progress = silent) -> "Cleaned":
        """The cleaned values, which are also stored if that is worth it."""
        cleaned = self._cleaned(recipe, progress)
        if self._are_worth_storing(recipe):
            self._store.cleaned.save(recipe.fingerprint, cleaned.to_parts())
        return cleaned
