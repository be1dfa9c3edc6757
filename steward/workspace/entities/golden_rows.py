"""Working out entities' golden rows, a batch at a time, so that no workspace is too large for the memory."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import tee

from steward.golden.batches import Batch, RowPacker, batch_rows
from steward.golden.survivorship import GoldenBuilder
from steward.model.decisions import locks_in_force
from steward.model.golden_rows import PackedGoldenRows
from steward.model.memberships import STATUSES, Memberships
from steward.store import Store
from steward.store.records.packed_history import packed_history
from steward.support.helper import Helper
from steward.workspace.entities.goldens import EveryEntity, GoldenEntity
from steward.workspace.entities.number_holders import possible_holders

BATCH = 1000


def golden_rows(
    entities: EveryEntity, builder: GoldenBuilder, helper: Helper | None, only: Collection[int] | None = None
) -> Iterator[PackedGoldenRows]:
    """Yield packed rows, in order of id, for all entities or `only` some.

    `builder` may be a policy's. An approval is still judged by the builder of `entities`, as it was given.
    """
    store, run, packer = entities.store, helper.map if helper else map, RowPacker(builder)
    batches, to_pack = tee(_batches(store, only))
    packed = (_packed(store, each, entities.with_earlier) for each in to_pack)
    has_decisions = store.log.names_any_record()
    for found, placed in zip(run(partial(batch_rows, builder), packed), batches, strict=True):
        # A batch knows of no locks or approvals, nor of who else has a phone number.
        to_load = {each for each, key, own in found.numbers if not own >= {*possible_holders(store, key)}}
        if has_decisions:
            to_load.update(store.figures.entities_holding(store.log.records_ever_named(placed.record.tolist())))
        loaded = entities.only(to_load) if to_load else []
        yield found.packed_rows | {each.entity.id: _row_of(each, builder, packer) for each in loaded}


def _row_of(entity: GoldenEntity, builder: GoldenBuilder, packer: RowPacker) -> str:
    locks = locks_in_force(entity.locks)
    values = builder.obeying(entity.choices).values(entity.records, locks) if builder.in_view(entity.records) else {}
    return packer.row(entity.records, entity.status, values, sorted(locks), entity.changed_since_approval)


def _batches(store: Store, only: Collection[int] | None) -> Iterator[Memberships]:
    if only is None:
        last = 0
        while len((placed := store.derived.memberships_after(last, BATCH)).record):
            yield placed
            last = int(placed.entity.max())
        return
    ids = sorted(only)
    for start in range(0, len(ids), BATCH):
        if len((placed := store.derived.memberships_of(ids[start : start + BATCH])).record):
            yield placed


def _packed(store: Store, placed: Memberships, with_history: bool) -> Batch:
    ids = placed.record.tolist()
    statuses = [STATUSES[each].value for each in placed.status[placed.record == placed.entity].tolist()]
    records = store.facts.packed(ids)
    history = packed_history(store.connection, [each.source for each in records.sources], ids) if with_history else None
    return Batch(placed.members_by_entity(), statuses, records, history)
