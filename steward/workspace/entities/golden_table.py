"""Every entity's golden row: read from the store where that is still true, and worked out where it is not."""

import hashlib
import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import compress
from operator import itemgetter, not_

from steward import golden, standardise
from steward.fields.version import reading_version
from steward.golden.batches import RowPacker
from steward.golden.survivorship import GoldenBuilder
from steward.model import golden_rows as row_layout
from steward.model import sources
from steward.model.golden_rows import GoldenBatch, PackedGoldenRows
from steward.rules import cleaning
from steward.support.progress import Progress, part_of, silent
from steward.workspace.core.core import Core
from steward.workspace.entities.golden_rows import BATCH, golden_rows
from steward.workspace.entities.goldens import EveryEntity
from steward.workspace.entities.number_holders import others_with_their_numbers
from steward.workspace.entities.replaced_holders import entities_affected

_QUICK_TO_WORK_OUT = 200
"""While no more rows than this are out of date, they are not worth storing again."""
_MOST_CHANGED = 0.25
"""Beyond this share of the records, it is quicker to start afresh than to find out which rows still hold."""


class GoldenTable:
    """Gives golden rows in batches. They are always today's; what is stored only saves time.

    `every` and `builder_for` are the methods of `EntityService` that load entities and choose their values.
    """

    def __init__(
        self, core: Core, every: Callable[[], EveryEntity], builder_for: Callable[[str | None], GoldenBuilder]
    ) -> None:
        self._core, self._store = core, core.store
        self._every, self._builder_for = every, builder_for
        self._stores_as_read = False

    def fields(self) -> list[str]:
        """Return the names of the values in each row."""
        return RowPacker(self._builder_for(None)).fields

    def batches(
        self, only: Collection[int] | None = None, builder: GoldenBuilder | None = None, progress: Progress = silent
    ) -> Iterator[GoldenBatch]:
        """Yield the rows of all entities, or `only` some, in order of id. Call it inside a transaction.

        Given a `builder`, such as a policy's or that of rules not yet saved, it chooses the values.
        """
        fields = RowPacker(builder).fields if builder else self.fields()
        outdated = None if builder else self._outdated()
        if outdated is None and self._stores_as_read and only is None and not builder and self._may_store():
            self._store.golden_rows.drop()
            pages = self._storing(None)
        elif outdated is None:
            pages = self._worked_out(only, builder)
        else:
            wanted = outdated if only is None else outdated.intersection(only)
            fresh = [row for page in self._worked_out(wanted) for row in page.items()]
            pages = _overlaid(self._store.golden_rows.pages(only), outdated, fresh)
        end = self._store.facts.last_id()
        for page in filter(None, pages):
            progress("Reading golden records", next(iter(page)) / end)
            yield GoldenBatch.of(fields, page)

    def value_counts(self, field: str, progress: Progress = silent) -> Counter[str]:
        """Return how many golden records have each value of a field. Blanks are not counted."""
        counts = Counter[str]()
        with self._store.connection.reading():
            for batch in self.batches(progress=progress):
                counts.update(compress(batch.values.get(field, ()), map(not_, batch.left_out)))
        del counts[""]
        return counts

    def fingerprint(self) -> str:
        """Return a hash of the rules, fields and code that choose the values. Rows made under another do not count."""
        rules = self._core.rules()
        used = {"survivorship": True, "cleaning": True, "matching": {"ignored_values", "trusted_values"}}
        code = reading_version(golden, standardise, cleaning, sources, row_layout)
        described = [rules.model_dump_json(include=used), repr(self._core.fields()), code]  # type: ignore[arg-type]
        if any(each.rule == "best_record" for each in rules.survivorship.rules().values()):
            described.append(repr(self._builder_for(None).ranker.columns))
        return hashlib.sha256(json.dumps(described).encode()).hexdigest()

    def changed_after(self, action: int) -> set[int] | None:
        """Return the entities, present or gone, whose rows may have changed since an action, or None if any may have.

        A change of `fingerprint` is not counted.
        """
        store = self._store
        if action == self._core.revision():
            return set()
        most = max(_MOST_CHANGED * store.facts.last_id(), _QUICK_TO_WORK_OUT)
        records = store.golden_rows.records_changed_after(action)
        if records is None or len(records) + store.facts.count(action) > most:
            return None
        if rewritten := store.facts.touched_after(action):
            records += [*rewritten, *others_with_their_numbers(store, rewritten, self._builder_for(None).shared)]
        records = list(store.scope.among(records))
        return {*records, *store.figures.entities_holding(records)}

    def catch_up(self, progress: Progress = silent) -> None:
        """Store the rows that are out of date, as the last step of a long write, so that reading them is quick.

        It does nothing in a dry run, or while a match is awaited, which will change many of them again.
        """
        stored = self._store.golden_rows
        if not self._may_store():
            return
        if (outdated := self._outdated()) is None:
            if self._stores_as_read:
                return
            stored.drop()
        elif len(outdated) <= _QUICK_TO_WORK_OUT:
            return
        else:
            stored.delete(outdated)
        self._store_rows(outdated, progress)

    @contextmanager
    def storing_as_read(self) -> Iterator[None]:
        """Put off storing all the rows afresh until a `with` block reads them. Use it inside a write.

        The helper then chooses values while this process exports the earlier ones.
        """
        was, self._stores_as_read = self._stores_as_read, True
        try:
            yield
        finally:
            self._stores_as_read = was
        self.catch_up()

    @contextmanager
    def following_rules(self, progress: Progress = silent) -> Iterator[None]:
        """Keep the stored rows true while a `with` block changes the rules.

        Where only replacements change, only the entities that hold their values are worked out again.
        """
        stored, before, outdated = self._store.golden_rows, self._core.rules(), self._outdated()
        yield
        after, affected = self._core.rules(), None
        if outdated is not None and before.cleaning != after.cleaning and not self._core.is_dry_run:
            affected = entities_affected(self._store, before, after, part_of(progress, 0, 0.2))
        if outdated is None or affected is None:
            self.catch_up(progress)
            return
        stored.delete(outdated)
        self._store_rows(outdated | affected, part_of(progress, 0.2, 1))

    def faults(self) -> list[int]:
        """Return the entities whose stored rows count as true, but differ from a rebuild."""
        if self._outdated() is None:
            return []
        stored, rebuilt = (
            {
                row[0]: hash(repr(row))
                for batch in batches
                for row in zip(*batch[:-1], *batch.values.values(), strict=True)
            }
            for batches in (self.batches(), self.batches(builder=self._builder_for(None)))
        )
        return sorted(key for key in stored.keys() | rebuilt.keys() if stored.get(key) != rebuilt.get(key))

    def _store_rows(self, only: Collection[int] | None, progress: Progress) -> None:
        total = len(only) if only else self._store.derived.count(None)
        for number, _ in enumerate(self._storing(only)):
            progress("Choosing golden values", min(number * BATCH / total, 1))

    def _storing(self, only: Collection[int] | None) -> Iterator[PackedGoldenRows]:
        """Work out rows, store them and yield them. They count as true once the last is read."""
        for page in self._worked_out(only):
            self._store.golden_rows.save(page)
            yield page
        self._store.golden_rows.mark_current(self.fingerprint())

    def _may_store(self) -> bool:
        return not (self._core.is_dry_run or self._store.scope.is_whole or self._store.facts.any_await_match())

    def _outdated(self) -> set[int] | None:
        as_of = self._store.golden_rows.as_of(self.fingerprint())
        return self.changed_after(as_of) if as_of else None

    def _worked_out(
        self, only: Collection[int] | None, builder: GoldenBuilder | None = None
    ) -> Iterator[PackedGoldenRows]:
        only = only and self._store.scope.among(only)
        if only is not None and not only:
            return iter(())
        entities = self._every()
        helper = self._core.helper(self._store.facts.last_id() if only is None else len(only))
        return golden_rows(entities, builder or entities.builder, helper, only)


def _overlaid(
    pages: Iterable[PackedGoldenRows], outdated: set[int], fresh: list[tuple[int, str]]
) -> Iterator[PackedGoldenRows]:
    """Yield the stored pages less their `outdated` rows, with the `fresh` ones in their places by id."""
    start = 0
    for page in pages:
        end = bisect_right(fresh, max(page), key=itemgetter(0))
        if end > start or not outdated.isdisjoint(page):
            page = dict(sorted([*(row for row in page.items() if row[0] not in outdated), *fresh[start:end]]))
        start = end
        yield page
    yield from (dict(fresh[first : first + BATCH]) for first in range(start, len(fresh), BATCH))
