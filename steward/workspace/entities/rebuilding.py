"""Keeping the stored entities and review items true to the pairs and decisions."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np

from steward.model.decisions import Judgement
from steward.model.entities import Item, Resolution
from steward.model.link_clues import Relative
from steward.model.memberships import Memberships, differences
from steward.resolution.families import relatives_by_decision
from steward.resolution.packed import PackedNeighbourhood
from steward.resolution.plain import plain_entities
from steward.resolution.resolver import Neighbourhood, resolve
from steward.rules import Matching
from steward.support.progress import Progress, silent
from steward.workspace.core.core import Core
from steward.workspace.entities.linking import Linker

_FEW = 1000
_WORTH_RESOLVING_ALL = 0.05


class Rebuilder:
    """Works out entities and review items from the stored pairs and decisions, and stores them."""

    def __init__(self, core: Core, rules: Matching) -> None:
        self._core, self._store, self._rules = core, core.store, rules

    def around(self, touched: Collection[int] | None, progress: Progress = silent) -> None:
        """Rebuild the entities near the records, or all of them, and the links that this can affect."""
        self._relink(touched, *self.regroup(touched, progress))

    def regroup(self, touched: Collection[int] | None, progress: Progress = silent) -> tuple[Memberships, Memberships]:
        """Do as `around` does, but leave the links to the caller. Return the entities as they were and as they are."""
        derived = self._store.derived
        if touched is None or len(touched) > max(_FEW, _WORTH_RESOLVING_ALL * self._store.facts.last_id()):
            before, (after, items) = derived.memberships(None), self._everything(progress)
        else:
            records = self.connected_to(touched)
            before, (entities, items) = derived.memberships(records), self.resolution(records)
            after = Memberships.of(entities)
        derived.save(before, after, items)
        return before, after

    @contextmanager
    def removing(self, gone: Collection[int], touched: Collection[int] = ()) -> Iterator[None]:
        """Rebuild the entities around records that the block deletes, or otherwise touches."""
        around = self.connected_to({*gone, *touched})
        before = self._store.derived.memberships(around)
        yield
        entities, items = self.resolution(around.difference(gone))
        self._store.derived.save(before, after := Memberships.of(entities), items)
        self._relink(touched, before, after)

    def resolution(self, records: Collection[int] | None) -> Resolution:
        """Return the entities and review items that some records make, or all with None. Nothing is stored."""
        return resolve(self.neighbourhood(records), self._rules)

    def neighbourhood(self, records: Collection[int] | None) -> Neighbourhood:
        """Return the pairs, judgements and locks on some records, or on all with None."""
        return self._packed(records).unpacked()

    def connected_to(self, touched: Collection[int]) -> set[int]:
        """Return the records, and all that a chain of pairs, decisions, entities or items links them to."""
        store = self._store
        found, frontier = set(touched), set(touched)
        while frontier:
            entities = store.derived.entities_of(frontier)
            # What was stored together is replaced together, even if the link between them has just gone.
            entities += store.derived.entities_in({entity.item for entity in entities if entity.item})
            reached = {record for entity in entities for record in (*entity.members, entity.suggested)}
            reached.update(store.matches.neighbours(frontier), store.loaded.neighbours(frontier))
            reached.update(record for judgement in store.log.judgements(frontier) for record in judgement.records)
            reached.update(record for lock in store.locks.all_locks(frontier) for record in (lock.record, *lock.holds))
            reached.update(record for group in self._set_together(frontier) for record in group)
            frontier = reached - found
            found |= frontier
        return found

    def _set_together(self, records: Collection[int] | None) -> list[list[int]]:
        """Return the records of each clash, and of each item that a hand-out was given, that has any of these."""
        clashes, kept = self._store.suspensions.clashes(records), self._store.own_hand_out.kept_items(records)
        return [*(list(each.records) for each in clashes), *(each.records for each in kept)]

    def _relink(self, touched: Collection[int] | None, before: Memberships, after: Memberships) -> None:
        if self._store.links.is_in_use():
            Linker(self._core).around(None if touched is None else {*touched, *regrouped(before, after)})

    def _packed(self, records: Collection[int] | None) -> PackedNeighbourhood:
        store = self._store
        judgements = store.log.judgements(records)
        return PackedNeighbourhood(
            store.facts.packed_states(records),
            store.matches.packed_pairs(records),
            judgements,
            store.locks.all_locks(records),
            store.loaded.pairs(records),
            store.suspensions.clashes(records),
            store.own_hand_out.kept_items(records),
            [] if store.kind.is_of_people else self._relatives(records, judgements),
        )

    def _relatives(self, records: Collection[int] | None, judgements: Sequence[Judgement]) -> list[Relative]:
        linking = self._store.link_decisions.actions_that_link({each.action for each in judgements})
        decided = relatives_by_decision(each for each in judgements if each.action in linking)
        return [*self._store.link_clues.relatives(records), *decided]

    def _everything(self, progress: Progress) -> tuple[Memberships, list[Item]]:
        ids = self._store.facts.ids()
        ever_matched = np.isin(ids, self._store.facts.never_matched(), invert=True)
        plain, batches = plain_entities(ids, ever_matched, self._store.matches.pair_arrays(), self._ties(), self._rules)
        parts, items = [plain], list[Item]()
        helper, resolved = (
            self._core.helper(sum(map(len, batches))),
            partial(PackedNeighbourhood.resolved, rules=self._rules),
        )
        neighbourhoods = (self._packed(batch.tolist()) for batch in batches)
        for number, (placed, asked) in enumerate((helper.map if helper else map)(resolved, neighbourhoods)):
            progress("Grouping the records", number / len(batches))
            parts.append(placed)
            items += asked
        return Memberships.joined(parts), items

    def _ties(self) -> list[tuple[int, int]]:
        """Return the records that must be resolved together although the matcher may not have paired them."""
        store = self._store
        groups = [
            *(list(judgement.records) for judgement in store.log.judgements(None)),
            *([lock.record, *lock.holds] for lock in store.locks.all_locks()),
            *([record] for record in store.facts.replaced()),
            *self._set_together(None),
            *([record] for record in store.scope.among([each.record for each in store.link_clues.relatives(None)])),
        ]
        return [*((group[0], record) for group in groups for record in group), *store.loaded.ever_loaded()]


def regrouped(before: Memberships, after: Memberships) -> set[int]:
    """Return the entities, present or gone, that a record has joined or left."""
    old, new = before.members(), after.members()
    return {*differences(old, new)[1][:, 1].tolist(), *differences(new, old)[1][:, 1].tolist()}
