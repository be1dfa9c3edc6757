"""Every entity's golden values, a batch at a time, so that no workspace is too large for the memory."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import tee

from steward.golden.batches import Batch, batch_values
from steward.golden.survivorship import GoldenBuilder
from steward.model.decisions import locks_in_force
from steward.model.memberships import STATUSES
from steward.store import Store
from steward.store.outputs import GoldenRow
from steward.store.packed_history import packed_history
from steward.support.helper import Helper
from steward.workspace.entities.goldens import EveryEntity
from steward.workspace.entities.number_holders import possible_holders

_BATCH = 1000


def golden_rows(entities: EveryEntity, builder: GoldenBuilder, helper: Helper | None) -> Iterator[GoldenRow | str]:
    """Yield each entity's row in order of id or, if it has no golden record, why not.

    `builder` may be a policy's. An approval is still judged by the builder of `entities`, as it was given.
    """
    store, run = entities.store, helper.map if helper else map
    decided = set(store.log.records_ever_named())
    batches, to_pack = tee(_batches(store))
    packed = (_packed(store, members, entities.with_earlier) for members, _ in to_pack)
    for found, (members, statuses) in zip(run(partial(batch_values, builder), packed), batches, strict=True):
        # A batch knows of no locks or approvals, nor of who else has a phone number.
        to_load = {each[0] for each in members if not decided.isdisjoint(each)} if decided else set()
        to_load.update(members[n][0] for n, key, own in found.numbers if not own >= {*possible_holders(store, key)})
        loaded = {each.entity.id: each for each in entities.only(to_load)} if to_load else {}
        for ids, status, values in zip(members, statuses, found.values, strict=True):
            if isinstance(values, str):
                yield values
            elif entity := loaded.get(ids[0]):
                values = builder.values(entity.records, locks_in_force(entity.locks))
                yield GoldenRow(ids[0], entity.status, entity.changed_since_approval, ids, values)
            else:
                yield GoldenRow(ids[0], STATUSES[status], False, ids, values)


def _batches(store: Store) -> Iterator[tuple[list[tuple[int, ...]], list[int]]]:
    """Yield the members and the statuses of some entities at a time. An entity's id is that of its first member."""
    last = 0
    while len((placed := store.derived.memberships_after(last, _BATCH)).record):
        yield placed.members_by_entity(), placed.status[placed.record == placed.entity].tolist()
        last = int(placed.entity.max())


def _packed(store: Store, members: Sequence[Sequence[int]], with_history: bool) -> Batch:
    ids = sorted(record for each in members for record in each)
    records = store.facts.packed(ids)
    sources = [each.source for each in records.sources]
    return Batch(members, records, packed_history(store.connection, sources, ids) if with_history else None)
