"""Approving again, all at once, the entities whose golden values have changed since their approval."""

from dataclasses import dataclass
from typing import NamedTuple

from steward.golden.approval import approved_value
from steward.golden.values import NAME_PARTS
from steward.model.actions import ActionType
from steward.model.decisions import Verdict
from steward.model.kinds import OTHERS
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of, reporting, silent
from steward.support.wording import counted
from steward.workspace.core.core import Core, Outcome
from steward.workspace.entities.goldens import GoldenEntity, as_approved
from steward.workspace.entities.service import EntityService

_LABELS = {OTHERS["email"]: "Other emails", OTHERS["phone"]: "Other phones"}


class ChangedValue(NamedTuple):
    """A golden value as it was approved and as it is now, with the rule that chose the new one."""

    field: str
    """Its label."""
    was: str | None
    """None where it is no longer known."""
    now: str
    why: str


@dataclass(frozen=True)
class ChangedEntity:
    """An approved entity that has changed since its approval."""

    id: str
    label: str
    members: tuple[int, ...]
    values: tuple[ChangedValue, ...]
    has_other_members: bool
    """If so, it needs a person's own look, since approving it would confirm a merge."""


class Reapproval:
    """Finds the approved entities that have changed since, and approves them again."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store
        self._entities = entities

    def changed(self, progress: Progress = silent) -> list[ChangedEntity]:
        """Return each approved entity that has changed, with what it was and what it is now."""
        with self._store.connection.reading():
            return list(map(_described, self._entities.changed_approvals(progress)))

    def approve(self, shown: list[ChangedEntity], note: str = "", progress: Progress = silent) -> Outcome:
        """Approve entities that `changed` gave, as one action, and return the outcome.

        Skip those whose members have changed, or that are no longer as shown. Raise `StewardError` if that is all of
        them.
        """
        with self._core.write(ActionType.BULK_APPROVAL, note) as action:
            wanted = {each for each in shown if not each.has_other_members}
            changed = self._entities.changed_approvals(part_of(progress, 0, 0.5))
            found = [each for each in changed if _described(each) in wanted]
            if not found:
                raise StewardError("None of these can be approved in bulk. Look at them one by one.")
            for each in reporting(found, "Approving", part_of(progress, 0.5, 1), every=100):
                approved = as_approved(each.records, each.builder)
                self._store.log.judge(action, Verdict.PARTITION, (each.entity.members,), [approved])
            self._entities.rebuild_around([each.entity.id for each in found])
            did = f"Approved the changed values of {counted(len(found), self._core.kind.name, self._core.kind.plural)}."
            left = len(shown) - len(found)
            return self._core.finish(action, did + f" Skipped {left:,}, to be looked at one by one." * bool(left))


def _described(entity: GoldenEntity) -> ChangedEntity:
    fields, values = entity.builder.fields, []
    then = entity.approval.values if entity.approval else {}
    changed = entity.changed_fields
    for name in changed:
        field, now = fields.get(name), entity.golden.get(name)
        if name == "full_name" and now and not now.record and not set(NAME_PARTS).isdisjoint(changed):
            continue  # it is made of the parts, which are listed
        was = approved_value(then, field, entity.records) if field else None
        label = field.label if field else _LABELS.get(name, name)
        values.append(ChangedValue(label, was, now.value if now else "", now.rule if now else "no real value"))
    return ChangedEntity(entity.id, entity.label, entity.entity.members, tuple(values), entity.has_other_members)
