"""Recording that some records are one and differ from others, which a merge, a split and an approval all do."""

from collections.abc import Mapping

from steward.model.decisions import Groups, Judgement, Lock, Verdict, clashing_locks, contradicts, records_in
from steward.store import Store
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.wording import joined
from steward.workspace.entities.goldens import as_approved
from steward.workspace.entities.number_holders import note_other_holders
from steward.workspace.entities.service import EntityService


class LockClashError(StewardError):
    """Entities to be merged have locks that disagree. `clashes` has the locks by field; answer with `keep`."""

    def __init__(self, clashes: dict[str, list[Lock]]) -> None:
        self.clashes = clashes
        field, locks = next(iter(clashes.items()))
        values = joined([f"“{lock.value}”" for lock in locks])
        problem = f"Different records were chosen as the {field}"
        if not locks[0].is_choice:
            problem = f"These are locked to different values of {field}"
        wanted = "RECORD" if locks[0].is_choice else "VALUE"
        super().__init__(f"{problem}: {values}. Choose one.", Setting("keep", f"{field}={wanted}"))


def judge_partition(
    store: Store, entities: EntityService, action: int, groups: Groups, keep: Mapping[str, str]
) -> list[int]:
    """Save that each group is one approved entity, and return the earlier actions that this contradicts.

    The caller rebuilds the entities. Raise `LockClashError`, before any write, if `keep` leaves a clash unsettled.
    """
    ids = records_in(groups)
    if not ids:
        raise StewardError("Name the records to merge.")
    # The lock that is not kept stays with its record, and returns if the two are split again.
    for lock in _locks_to_keep(store, entities, groups, keep):
        store.locks.set_again(action, lock)
    new = Judgement(0, action, Verdict.PARTITION, groups)
    contradicted = {each.action for each in store.log.judgements(ids) if contradicts(new, each)}
    records, builder = store.facts.records(ids, with_earlier=True), entities.golden_builder()
    note_other_holders(store, records.values(), builder.shared)
    approved = [as_approved([records[record] for record in group], builder) for group in groups]
    store.log.judge(action, Verdict.PARTITION, groups, approved)
    return sorted(contradicted)


def _locks_to_keep(store: Store, entities: EntityService, groups: Groups, keep: Mapping[str, str]) -> list[Lock]:
    """Return the lock that `keep` chooses wherever a group's locks clash. Raise `LockClashError` if it has none."""
    kept = []
    for group in groups:
        locks = store.locks.all_locks(group)
        sides = [set(entity.members).intersection(group) for entity in entities.named(group)] if locks else []
        clashes = clashing_locks([lock for lock in locks if lock.record in side] for side in sides)
        chosen = {name: [lock for lock in each if lock.value == keep.get(name)] for name, each in clashes.items()}
        if unsettled := {name: clashes[name] for name, each in chosen.items() if not each}:
            raise LockClashError(unsettled)
        kept += [each[0] for each in chosen.values()]
    return kept
