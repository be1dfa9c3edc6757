"""Every entity's golden values, a batch at a time, so that no workspace is too large for the memory."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat, tee

import numpy as np

from steward.golden.newest import Newest, newest_values
from steward.golden.survivorship import GoldenBuilder
from steward.model.decisions import locks_in_force
from steward.model.memberships import STATUSES, Memberships, Numbers
from steward.store.outputs import GoldenRow
from steward.support.helper import Helper
from steward.workspace.entities.goldens import EveryEntity, GoldenEntity
from steward.workspace.entities.number_holders import note_other_holders, possible_holders

_BATCH = 1000
_RETIRED, _OUT_OF_VIEW = "no longer in any source", "not in this policy's sources"


class GoldenRows:
    def __init__(self, entities: EveryEntity, builder: GoldenBuilder, helper: Helper | None) -> None:
        """`builder` may be a policy's. An approval is still judged by that of `entities`, as it was given."""
        self._store, self._entities, self._chooser = entities.store, entities, builder
        self._map = helper.map if helper else map

    def __iter__(self) -> Iterator[GoldenRow | str]:
        """In the order of their ids. For an entity that has no golden record, why not."""
        facts, builder = self._store.facts, self._chooser
        if not builder.has_default_rules:
            yield from map(self._chosen, self._entities)
            return
        decided = np.array(self._store.log.records_ever_named(), np.int64)
        batches, to_pack = tee(self._batches())
        choose = partial(newest_values, builder.fields, builder.units(), builder.shared)
        packed = ((facts.packed(placed.record.tolist()), placed) for placed in to_pack)
        for newest, placed in zip(self._map(choose, packed), batches, strict=True):
            yield from self._rows(newest, placed, decided)

    def _batches(self) -> Iterator[Memberships]:
        last = 0
        while len((placed := self._store.derived.placements_after(last, _BATCH)).record):
            yield placed
            last = int(placed.entity.max())

    def _rows(self, newest: Newest, placed: Memberships, decided: Numbers) -> Iterator[GoldenRow | str]:
        ids, statuses, *_ = placed.entities().T
        need_chooser = newest.need_chooser | np.isin(ids, placed.entity[np.isin(placed.record, decided)])
        members = list(placed.members_by_entity())
        self._choose_own_numbers(newest, members)
        chosen = self._by_chooser(ids[need_chooser])
        by_field = map(dict, map(zip, repeat(list(newest.values)), zip(*newest.values.values(), strict=True)))
        about = (each.tolist() for each in (ids, statuses, need_chooser, newest.are_retired))
        rows = zip(*about, members, by_field, strict=True)
        for entity, status, is_chosen, is_retired, members, values in rows:
            if is_chosen or is_retired:
                yield next(chosen) if is_chosen else _RETIRED
            else:
                yield GoldenRow(entity, STATUSES[status], False, members, values)

    def _choose_own_numbers(self, newest: Newest, members: Sequence[Sequence[int]]) -> None:
        """Choose the phone again where someone else may have the newest one, which only the store can tell."""
        store, rivals = self._store, newest.rival_numbers.items()
        in_doubt = [place for place, key in rivals if not set(possible_holders(store, key)) <= set(members[place])]
        records = store.facts.records([record for place in in_doubt for record in members[place]]) if in_doubt else {}
        note_other_holders(store, records.values(), self._chooser.shared)
        for place in in_doubt:
            for name, value in self._chooser.phones([records[each] for each in members[place]]).items():
                newest.values[name][place] = value

    def _by_chooser(self, ids: Numbers) -> Iterator[GoldenRow | str]:
        """Nothing is read until a row is asked for."""
        yield from map(self._chosen, self._entities.only(ids.tolist()))

    def _chosen(self, each: GoldenEntity) -> GoldenRow | str:
        if all(record.retired for record in self._chooser.in_view(each.records)):
            return _RETIRED if each.is_retired else _OUT_OF_VIEW
        golden = self._chooser.golden(each.records, locks_in_force(each.locks))
        values = {name: chosen.value for name, chosen in golden.items()}
        return GoldenRow(each.entity.id, each.status, each.changed_since_approval, each.entity.members, values)
