"""Setting, clearing, unlocking, approving or suppressing many rows at once, after a preview."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from steward.consent.activity import says_inactive
from steward.fields.call_remarks import asks_not_to_call
from steward.fields.email import addresses_in
from steward.model.actions import ActionType
from steward.model.decisions import Verdict
from steward.model.entities import Status
from steward.model.golden_rows import GoldenRow
from steward.model.kinds import Field, Kind
from steward.model.records import entity_id, label_from
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of, reporting, silent
from steward.support.wording import counted
from steward.table.columns import names_in
from steward.workspace.core.core import Core, Outcome
from steward.workspace.entities.goldens import as_approved
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.options import EntryOptions
from steward.workspace.lists.service import ListService
from steward.workspace.review.locks import Locks

_BATCH = 500
_ONE_PERSONS = ("email", "profile", "identifier")
"""The types of value that are one person's or company's alone."""
_STALE = "changed since the preview"
_ACTIONS = {
    "set": ActionType.BULK_EDIT,
    "unlock": ActionType.BULK_EDIT,
    "approve": ActionType.BULK_APPROVAL,
    "suppress": ActionType.SUPPRESS,
}


class RowChange(NamedTuple):
    """What a bulk edit would do to one row."""

    entity: int
    members: tuple[int, ...]
    label: str
    old: str
    new: str


@dataclass(frozen=True)
class BulkEdit:
    """What a bulk edit would do. Pass it to `BulkEdits.apply`."""

    what: Literal["set", "unlock", "approve", "suppress"]
    kind: Kind
    field: Field | None = None
    options: EntryOptions | None = None
    changes: tuple[RowChange, ...] = ()
    skipped: tuple[tuple[str, int], ...] = ()
    """Why rows are left alone, and how many."""

    @property
    def effect(self) -> str:
        """Return a sentence on what it would do."""
        if not self.changes:
            return "There is nothing to change in these rows."
        return self._in_words(("This sets", "This clears", "This unlocks", "This approves", "This suppresses"))

    @property
    def outcome(self) -> str:
        """Return the sentence for the history, once it is done."""
        return self._in_words(("Set", "Cleared", "Unlocked", "Approved", "Suppressed"))

    @property
    def skips(self) -> str:
        """Return a sentence on the rows that are left alone, or ""."""
        whys = "; ".join(f"{why}: {count:,}" for why, count in self.skipped)
        return whys and f"Left alone: {sum(count for _, count in self.skipped):,} ({whys})."

    @property
    def counts(self) -> list[tuple[str, str, int]]:
        """Return (old, new, rows) for each different change, the commonest first."""
        return [
            (*change, rows) for change, rows in Counter((each.old, each.new) for each in self.changes).most_common()
        ]

    def _in_words(self, verbs: tuple[str, str, str, str, str]) -> str:
        sets, clears, unlocks, approves, suppresses = verbs
        whom, values = counted(len(self.changes), self.kind.name, self.kind.plural), {each.new for each in self.changes}
        if self.options:
            return f"{suppresses} {whom}: {self.options.reason}."
        if not self.field:
            return f"{approves} {whom}, in bulk."
        if self.what == "unlock":
            return f"{unlocks} {self.field.label} for {whom}."
        value = f" to “{min(values)}”" if len(values) == 1 and any(values) else ""
        return f"{sets if any(values) else clears} {self.field.label}{value} for {whom}, as a lock."


class BulkEdits:
    """Previews and applies an edit of many rows, as one action. A lock is never overwritten.

    Each preview takes entities as `View.entities` gives them. `checked_field` returns the field of a name or a
    label, and refuses one that bears on consent.
    """

    def __init__(
        self,
        core: Core,
        entities: EntityService,
        lists: ListService,
        locks: Locks,
        checked_field: Callable[[str], Field],
    ) -> None:
        self._core, self._store = core, core.store
        self._entities, self._lists, self._locks, self._checked_field = entities, lists, locks, checked_field

    def preview_set(self, entities: Collection[int], field: str, value: str, progress: Progress = silent) -> BulkEdit:
        """Return what locking a field to one value, or clearing it with "", would do.

        Raise `StewardError` if the field is unknown or bears on consent, or the value does not fit it or cannot be
        shared, as an email address cannot.
        """
        target = self._checked_field(field)
        if (
            value.strip()
            and len(entities) > 1
            and target.type in _ONE_PERSONS
            and target.name in self._core.kind.fields
        ):
            raise StewardError(f"{target.label} cannot be set to one value for many. Edit the rows one by one.")
        return self.preview_values(target.name, dict.fromkeys(entities, value), progress)

    def preview_values(self, field: str, values: Mapping[int, str], progress: Progress = silent) -> BulkEdit:
        """Return what locking a field to a value of each entity's own would do. Raise as `preview_set` does."""
        target = self._checked_field(field)
        checked = {each: self._locks.checked_value(target, each) for each in set(values.values())}
        edit = BulkEdit("set", self._core.kind, target)
        return self._examined(edit, {entity: checked[value] for entity, value in values.items()}, progress)

    def preview_unlock(self, entities: Collection[int], field: str, progress: Progress = silent) -> BulkEdit:
        """Return what letting the sources decide a field again would do. Raise as `preview_set` does."""
        edit = BulkEdit("unlock", self._core.kind, self._checked_field(field))
        return self._examined(edit, dict.fromkeys(entities, "as the sources say"), progress)

    def preview_approve(self, entities: Collection[int], progress: Progress = silent) -> BulkEdit:
        """Return what approving would do. Those with an open question are left for Review."""
        return self._examined(BulkEdit("approve", self._core.kind), dict.fromkeys(entities, "approved"), progress)

    def preview_suppress(
        self, entities: Collection[int], options: EntryOptions, progress: Progress = silent
    ) -> BulkEdit:
        """Return what suppressing would do. Raise `StewardError` if the options are incomplete."""
        self._lists.check_options(options)
        edit = BulkEdit("suppress", self._core.kind, options=options)
        return self._examined(edit, dict.fromkeys(entities, options.reason), progress)

    def apply(self, preview: BulkEdit, note: str = "", progress: Progress = silent) -> Outcome:
        """Make a preview's changes as one action, and return the outcome. Rows that have changed since are left alone.

        Raise `StewardError` if there is nothing to change.
        """
        with self._core.write(
            _ACTIONS[preview.what], note or (preview.options.note if preview.options else "")
        ) as action:
            done = self._still_true(preview, part_of(progress, 0, 0.1))
            if not done.changes:
                raise StewardError(f"{done.effect} {done.skips}".strip())
            starts = range(0, len(done.changes), _BATCH)
            for start in reporting(starts, "Saving the changes", part_of(progress, 0.1, 0.5), every=1):
                self._write(action, done, done.changes[start : start + _BATCH])
            if done.what != "suppress":
                touched = [record for each in done.changes for record in each.members]
                self._entities.rebuild_around(touched, part_of(progress, 0.5, 0.7))
            self._entities.table.catch_up(part_of(progress, 0.7, 0.99))
            return self._core.finish(action, f"{done.outcome} {done.skips}".strip())

    def _still_true(self, preview: BulkEdit, progress: Progress) -> BulkEdit:
        if preview.what == "suppress":
            # Someone who has since been edited or merged must be suppressed all the same.
            there = {each.id for each in self._store.facts.states([each.entity for each in preview.changes])}
            changes = [each for each in preview.changes if each.entity in there]
        else:
            now = set(self._examined(preview, {each.entity: each.new for each in preview.changes}, progress).changes)
            changes = [each for each in preview.changes if each in now]
        stale = len(preview.changes) - len(changes)
        return replace(preview, changes=tuple(changes), skipped=preview.skipped + ((_STALE, stale),) * bool(stale))

    def _examined(self, edit: BulkEdit, wanted: Mapping[int, str], progress: Progress) -> BulkEdit:
        changes, skipped = [], Counter[str]()
        with self._store.connection.reading():
            for row, locked in self._rows(wanted, progress):
                old = row.values.get(edit.field.name, "") if edit.field else ""
                if why := _why_left_alone(edit, row, locked, old, wanted[row.entity]):
                    skipped[why] += 1
                else:
                    label = label_from(row.values) or entity_id(row.entity)
                    old = row.status.value if edit.what == "approve" else old
                    changes.append(RowChange(row.entity, row.members, label, old, wanted[row.entity]))
        skipped[_STALE] = len(wanted) - len(changes) - skipped.total()
        return replace(edit, changes=tuple(changes), skipped=tuple((+skipped).most_common()))

    def _rows(self, entities: Collection[int], progress: Progress) -> Iterator[tuple[GoldenRow, list[str]]]:
        for batch in self._entities.table.batches(entities, progress=progress):
            yield from zip(batch.rows(), map(names_in, batch.locked), strict=True)

    def _write(self, action: int, edit: BulkEdit, changes: Collection[RowChange]) -> None:
        if edit.options:
            self._lists.add_entities_in(action, [each.entity for each in changes], edit.options)
        elif edit.field:
            values = {each.members: each.new if edit.what == "set" else None for each in changes}
            self._locks.change_in(action, edit.field, values)
        else:
            for each in self._entities.every(with_earlier=True).only([each.entity for each in changes]):
                approved = as_approved(each.records, each.builder)
                self._store.log.judge(action, Verdict.PARTITION, (each.entity.members,), [approved])


def _why_left_alone(edit: BulkEdit, row: GoldenRow, locked: list[str], old: str, new: str) -> str:
    is_locked = edit.field is not None and edit.field.name in locked
    if edit.field and says_inactive(edit.field.name, old) and not says_inactive(edit.field.name, new):
        return "inactive, which keeps them off the send list"
    if edit.what == "set" and edit.field and asks_not_to_call(edit.field.name, old):
        return "their phone says not to call"
    if edit.what == "set":
        return "already so" if old == new else "locked" if is_locked else ""
    if edit.what == "unlock":
        return "" if is_locked else "not locked"
    if edit.what == "suppress":
        return "no email that could bounce" if new == "bounce" and not addresses_in(row.values.get("email", "")) else ""
    if row.status == Status.APPROVED:
        return "changed since approval" if row.changed_since_approval else "already approved"
    return {Status.REVIEW: "in an open question", Status.UNMATCHED: "not matched yet"}.get(row.status, "")
