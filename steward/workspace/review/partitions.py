"""Recording that some records are one and differ from others, which a merge, a split and an approval all do."""

from collections.abc import Mapping

from steward.model.decisions import Groups, Judgement, Lock, Verdict, clashing_locks
from steward.store import Store
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.wording import joined
from steward.workspace.entities.goldens import as_approved
from steward.workspace.entities.number_holders import note_other_holders
from steward.workspace.entities.service import EntityService


class LockClashError(StewardError):
    def __init__(self, clashes: dict[str, list[Lock]]) -> None:
        self.clashes = clashes
        field, locks = next(iter(clashes.items()))
        values = joined([f"“{lock.value}”" for lock in locks])
        super().__init__(
            f"These are locked to different values of {field}: {values}. Choose one.", Setting("keep", f"{field}=VALUE")
        )


def judge_partition(
    store: Store, entities: EntityService, action: int, groups: Groups, keep: Mapping[str, str]
) -> list[int]:
    ids = [record for group in groups for record in group]
    if not ids:
        raise StewardError("Name the records to merge.")
    _settle_clashes(store, entities, action, groups, keep)
    contradicted = {each.action for each in store.log.judgements(ids) if _contradicts(each, groups)}
    records, builder = store.facts.records(ids, with_earlier=True), entities.golden_builder()
    note_other_holders(store, records.values(), builder.shared)
    approved = [as_approved([records[record] for record in group], builder) for group in groups]
    store.log.judge(action, Verdict.PARTITION, groups, approved)
    return sorted(contradicted)


def _settle_clashes(
    store: Store, entities: EntityService, action: int, groups: Groups, keep: Mapping[str, str]
) -> None:
    """The kept lock is renewed. The other stays with its record, and returns if the two are split again."""
    kept = []
    for group in groups:
        locks = store.log.locks(group)
        sides = [set(entity.members).intersection(group) for entity in entities.named(group)] if locks else []
        clashes = clashing_locks([lock for lock in locks if lock.record in side] for side in sides)
        chosen = {name: [lock for lock in each if lock.value == keep.get(name)] for name, each in clashes.items()}
        if unsettled := {name: clashes[name] for name, each in chosen.items() if not each}:
            raise LockClashError(unsettled)
        kept += [each[0] for each in chosen.values()]
    for lock in kept:
        store.log.set_lock(action, lock.record, lock.field, lock.value, lock.holds)


def _contradicts(earlier: Judgement, groups: Groups) -> bool:
    side_now = {record: side for side, group in enumerate(groups) for record in group}
    sides = [{side_now[record] for record in group if record in side_now} for group in earlier.groups]
    parts_what_was_joined = earlier.verdict == Verdict.PARTITION and any(len(each) > 1 for each in sides)
    return parts_what_was_joined or sum(map(len, sides)) > len(set[int]().union(*sides))
