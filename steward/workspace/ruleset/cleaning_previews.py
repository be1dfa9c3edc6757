"""What a change of cleaning rules would do to one field's golden values, and what a standard cannot read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from steward.fields.values import region_of
from steward.golden.survivorship import GoldenBuilder
from steward.golden.values import NAME_PARTS
from steward.model.entities import BETWEEN_NAMES
from steward.model.golden_rows import GoldenBatch
from steward.model.kinds import OTHERS, Field, Kind
from steward.model.records import SEPARATOR
from steward.rules import Rules
from steward.standardise.cleaner import DERIVED, Cleaner
from steward.standardise.standards import PHONE_FORMATS, Place
from steward.support.progress import Progress, part_of
from steward.support.wording import counted
from steward.workspace.core.core import Core
from steward.workspace.entities.replaced_holders import entities_affected
from steward.workspace.entities.service import EntityService


class ValueCount(NamedTuple):
    """A golden value, and how many entities have it."""

    value: str
    entities: int


class CleanedValue(NamedTuple):
    """A golden value as it is and as it would be, and for how many entities."""

    old: str
    new: str
    entities: int


@dataclass(frozen=True)
class CleaningPreview:
    """What a change of cleaning rules would do to one field."""

    field: str
    summary: str
    """The counts, in a sentence or two."""
    changes: list[CleanedValue]
    """The commonest first, as in `unread`."""
    locked: int
    """How many entities keep their value only because it is locked."""
    unread: list[ValueCount]
    """What the standard cannot read, and so leaves as it is."""
    makes_a_match_due: bool

    @property
    def changed(self) -> int:
        """Return how many entities would change."""
        return sum(each.entities for each in self.changes)


class CleaningPreviews:
    """Compares today's golden rows with those that other cleaning rules would give."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store
        self._entities = entities

    def of_rules(self, field: Field, rules: Rules, progress: Progress) -> CleaningPreview:
        """Return what rules would do that differ from today's in one field's replacements or standard."""
        before, table, name = self._core.rules(), self._entities.table, field.name
        only = entities_affected(self._store, before, rules, part_of(progress, 0, 0.2))
        builder = self._entities.golden_builder().cleaning_by(cleaner := Cleaner(rules.cleaning))
        is_of_replacements = not rules.matches_like(before)
        shown = [name, *([OTHERS[name]] if name in OTHERS else []), *NAME_PARTS * (name == "full_name")]
        changes, unread = Counter[tuple[str, str]](), Counter[str]()
        old_rows = (row for batch in table.batches(only) for row in zip(*_columns(batch, shown), strict=True))
        for batch in table.batches(only, builder, part_of(progress, 0.2, 1)):
            for position, (new, old) in enumerate(
                zip(zip(*_columns(batch, shown), strict=True), old_rows, strict=False)
            ):
                if old != new and not batch.left_out[position]:
                    changes[next(pair for pair in zip(old, new, strict=True) if pair[0] != pair[1])] += 1
            if not is_of_replacements:
                unread.update(self._unread_in(batch, name, cleaner))
        locked = self._held_by_locks(name, self._entities.golden_builder(), builder, only)
        return self._preview(field, changes, locked, unread, is_of_replacements)

    def of_titles(self, field: Field, rules: Rules, progress: Progress) -> CleaningPreview:
        """Return each title with the seniority and department that would be worked out from it."""
        cleaner, changes, unread = Cleaner(rules.cleaning), Counter[tuple[str, str]](), Counter[str]()
        for title, count in self._entities.table.value_counts(field.name, progress).items():
            if found := ", ".join(filter(None, cleaner.derived_from(title).values())):
                changes[title, found] = count
            else:
                unread[title] = count
        locked = {lock.record for lock in self._store.locks.on_values() if lock.field in DERIVED}
        return self._preview(field, changes, len(self._store.derived.entities_of(locked)), unread, False)

    def unread(self, field: Field, progress: Progress) -> list[ValueCount]:
        """Return the golden values that the field's standards cannot read."""
        rules, found = self._core.rules(), Counter[str]()
        if field.name in (cleaner := Cleaner(rules.cleaning)).standards:
            for batch in self._entities.table.batches(progress=progress):
                found.update(self._unread_in(batch, field.name, cleaner))
        if field.name == "title" and cleaner.derives:
            found |= Counter(dict(self.of_titles(field, rules, progress).unread))
        return commonest_first(found)

    def _unread_in(self, batch: GoldenBatch, name: str, cleaner: Cleaner) -> Iterator[str]:
        """Yield each unlocked value that is still not in the standard, once the rules have been applied."""
        if (standard := cleaner.standards.get(name)) is None:
            return
        regions = {each.name: each.region for each in self._core.sources()}
        rows = zip(*_columns(batch, [name, "country"]), batch.sources, batch.locked, batch.left_out, strict=True)
        for cell, country, sources, locked, left_out in rows:
            if not cell or left_out or name in locked.split(BETWEEN_NAMES):
                continue
            places = [Place(country)]
            if standard.name in PHONE_FORMATS:
                # A number without its calling code is in the standard if it is so for one of their countries.
                usual = [regions[source] for source in sources.split(BETWEEN_NAMES)]
                places = [Place("", each, each) for each in {*usual, *(region_of(country, each) for each in usual)}]
            for value in cell.split(SEPARATOR):
                forms = [standard.written(value, place) for place in places]
                if value not in forms and (standard.name in PHONE_FORMATS or not any(forms)):
                    yield value

    def _held_by_locks(self, name: str, before: GoldenBuilder, after: GoldenBuilder, only: set[int] | None) -> int:
        """Count the entities whose locked value, or whose value without the lock, the new rules would change."""
        locks = {lock.record: lock.value for lock in self._store.locks.on_values() if lock.field == name}
        held = 0
        for entity in self._entities.every().only(self._store.figures.entities_holding(list(locks))):
            record = next(each for each in entity.records if each.id in locks)
            value = locks[record.id]
            was, now = (each.cleaner.cleaned(name, value, record) for each in (before, after))
            if was == now and (only is None or entity.entity.id in only):
                was, now = (each.values(entity.records, {}).get(name, "") for each in (before, after))
            held += now not in (was, value)
        return held

    def _preview(
        self, field: Field, changes: Counter[tuple[str, str]], locked: int, unread: Counter[str], is_due: bool
    ) -> CleaningPreview:
        listed = [CleanedValue(*pair, count) for pair, count in sorted(changes.items(), key=lambda x: (-x[1], x[0]))]
        summary = _summary(self._core.kind, changes.total(), locked, unread)
        return CleaningPreview(field.name, summary, listed, locked, commonest_first(unread), is_due)


def commonest_first(counts: Counter[str]) -> list[ValueCount]:
    """Return values with their counts, the commonest first and then by the alphabet."""
    return [ValueCount(*each) for each in sorted(counts.items(), key=lambda each: (-each[1], each[0]))]


def _columns(batch: GoldenBatch, names: list[str]) -> list[list[str]]:
    return [list(batch.column(name)) for name in names]


def _summary(kind: Kind, changed: int, locked: int, unread: Counter[str]) -> str:
    def some(number: int) -> str:
        return counted(number, kind.name, kind.plural)

    parts = [f"This changes {some(changed)}." if changed else "This changes no golden value today."]
    parts += [f"A lock keeps the value of {some(locked)}."] * bool(locked)
    parts += [f"It cannot read {counted(len(unread), 'value')}, of {some(unread.total())}."] * bool(unread)
    return " ".join(parts)
