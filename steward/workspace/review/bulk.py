"""Accepting or rejecting many review items at once, after a preview."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from steward.consent.verdict import reasons_in
from steward.model.actions import ActionType
from steward.model.clashes import CHANGED_SINCE, DISAGREE
from steward.model.decisions import Groups, Verdict, clashing_locks, group_numbers
from steward.model.entities import Entity, Item
from steward.model.entries import OPT_OUTS
from steward.model.pairs import FROM_IMPORT, Caution, Pair
from steward.resolution.resolver import REPLACED, torn_records
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of, reporting, silent
from steward.support.wording import counted
from steward.workspace.core.core import Core, Outcome
from steward.workspace.entities.goldens import GoldenEntity, as_approved
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.review.flags import Flags
from steward.workspace.review.queue import ReviewQueue

STALE = "changed since it was shown"
CLASHING_LOCKS = "locked values clash"
HARD_CONFLICT = "a hard conflict"
AMBIGUOUS = "fits more than one"
OPTED_OUT = "one of them opted out"
FLAGGED = "someone asked a question about it"
CHANGED_ID = "an id may have changed hands"


@dataclass(frozen=True)
class BulkItem:
    """A review item as a bulk answer would treat it."""

    id: int
    label: str
    reason: str
    seen: Groups
    """Its entities, each as its records."""
    conflict: str
    """Why it needs a person's own look and is skipped, or ""."""
    spreads_suppression: bool = False
    """Whether only some of its entities are suppressed, so that a merge would cover the others too."""
    frees_from_an_opt_out: bool = False
    """Whether only some of its entities opted out, so that a rejection would let the others be mailed."""
    probability: float | None = None
    """None where the learned model did not measure one."""


@dataclass(frozen=True)
class BulkPreview:
    """What accepting or rejecting many review items would do. Pass it to `BulkAnswers.decide`."""

    accept: bool
    items: list[BulkItem]
    nouns: tuple[str, str]
    """What the workspace holds, as in ("person", "people")."""
    basis: str = ""
    """What the answer rests on, in sentences for the history."""

    @property
    def answered(self) -> list[BulkItem]:
        """Return the items that would be answered."""
        return [each for each in self.items if not each.conflict]

    @property
    def skipped(self) -> dict[str, int]:
        """Return how many items would be skipped for each reason, the commonest first."""
        return dict(Counter(each.conflict for each in self.items if each.conflict).most_common())

    @property
    def effect(self) -> str:
        """Return a sentence on what the answer would do."""
        items, answered = counted(len(self.answered), "item"), self.answered
        if not answered:
            return "None of these items can be answered in bulk."
        if not self.accept:
            return f"Rejecting {items} keeps the {self.nouns[1]} in each apart for good."
        records = counted(sum(len(group) for each in answered for group in each.seen), "record")
        return f"Accepting {items} merges {records} into {counted(len(answered), *self.nouns)}, approved."

    @property
    def warning(self) -> str:
        """Return sentences on answers that go against the scores or spread a suppression, or ""."""
        measured = [each.probability for each in self.answered if each.probability is not None]
        against = sum(chance < 0.5 if self.accept else chance > 0.5 for chance in measured)
        spreading = sum(each.spreads_suppression for each in self.answered) if self.accept else 0
        freeing = 0 if self.accept else sum(each.frees_from_an_opt_out for each in self.answered)
        warnings = {
            f"In {counted(freeing, 'item')}, someone who may have opted out can then be mailed.": freeing,
            f"Steward rates {counted(against, 'item')} as {'under' if self.accept else 'over'} 50% likely.": against,
            f"In {counted(spreading, 'item')}, an opt-out or other suppression will cover the others too.": spreading,
        }
        return " ".join(said for said, items in warnings.items() if items)

    @property
    def skips(self) -> str:
        """Return a sentence on the skipped items, or ""."""
        whys = "; ".join(f"{why}: {count:,}" for why, count in self.skipped.items())
        return whys and f"Skipped {sum(self.skipped.values()):,}, to be decided one by one ({whys})."


class BulkAnswers:
    """Accepts or rejects many review items at once, after a preview."""

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks, queue: ReviewQueue) -> None:
        self._core, self._store = core, core.store
        self._entities, self._checks, self._queue = entities, checks, queue
        self._flags = Flags(core, entities)

    def preview(self, items: Sequence[int], accept: bool) -> BulkPreview:
        """Return what accepting or rejecting the items would do. `ReviewQueue.ids` gives their ids."""
        kind = self._core.kind
        with self._store.connection.reading():
            return BulkPreview(accept, self._examine(list(dict.fromkeys(items)), accept)[0], (kind.name, kind.plural))

    def decide(self, preview: BulkPreview, note: str = "", progress: Progress = silent) -> Outcome:
        """Answer the previewed items that have not changed since, as one action, and return the outcome.

        Nobody looked at these items one by one, so the matcher does not learn from them, and no spot check counts them.
        Raise `StewardError` if none can be answered.
        """
        with self._core.write(ActionType.BULK, note) as action:
            progress("Checking the items", 0)
            examined, entities_in = self._examine([each.id for each in preview.answered], preview.accept)
            now = {each.id: each for each in examined}
            items = [
                each if each.conflict or now[each.id] == each else BulkItem(each.id, "", "", (), STALE)
                for each in preview.items
            ]
            done = replace(preview, items=items)
            if not done.answered:
                raise StewardError(f"{done.effect} {done.skips}".strip())
            for item in reporting(done.answered, "Saving the answers", part_of(progress, 0.3, 0.8), every=100):
                self._answer(action, entities_in[item.id], preview.accept)
            progress("Regrouping the records", 0.8)
            self._entities.rebuild_around([record for item in done.answered for group in item.seen for record in group])
            did = f"{'Accepted' if preview.accept else 'Rejected'} {counted(len(done.answered), 'item')} in bulk."
            return self._core.finish(action, " ".join(filter(None, (did, done.basis, done.skips))))

    def _answer(self, action: int, entities: list[GoldenEntity], accept: bool) -> None:
        if accept:
            records = [record for each in entities for record in each.records]
            merged = tuple(record.id for record in records)
            self._store.log.judge(action, Verdict.PARTITION, (merged,), [as_approved(records, entities[0].builder)])
        else:
            self._store.log.judge(action, Verdict.APART, tuple(each.entity.members for each in entities))

    def _examine(self, ids: list[int], accept: bool) -> tuple[list[BulkItem], dict[int, list[GoldenEntity]]]:
        """Return the items as they are now, and the entities in each."""
        items, entities_in = self._store.derived.items(ids), defaultdict(list)
        for each in self._entities.load(self._store.derived.entities_in(items)):
            entities_in[each.entity.item or 0].append(each)
        loaded, rebuilder = [each for found in entities_in.values() for each in found], self._entities.rebuilder()
        around = rebuilder.neighbourhood(rebuilder.connected_to(items))
        torn = torn_records(around, self._core.matched_rules().matching)
        crossing = _pairs_across([each.entity for each in loaded], around.pairs)
        examined, unmeasured, check = [], self._queue.unmeasured_reasons(), self._checks.around(loaded)
        flags = self._flags.on([record.id for each in loaded for record in each.records])
        flagged = {record for each in flags if each.is_open for record in each.records}
        for key in ids:
            if key not in items:
                examined.append(BulkItem(key, "", "", (), STALE))
                continue
            entities = entities_in[key]
            seen = tuple(each.entity.members for each in entities)
            conflict = _conflict(items[key], entities, crossing[key], torn)
            if accept and not conflict and _joins_unlikely_entities(seen, crossing[key]):
                conflict = AMBIGUOUS
            if not all(map(flagged.isdisjoint, seen)):
                conflict = FLAGGED
            reasons = {tuple(reasons_in(check.on_people(each.entity.members))) for each in entities}
            frees = len({set(each).isdisjoint(OPT_OUTS) for each in reasons}) > 1
            label = " / ".join(dict.fromkeys(each.records[0].label for each in entities))
            chance = None if items[key].reason in unmeasured else items[key].probability
            examined.append(BulkItem(key, label, items[key].reason, seen, conflict, len(reasons) > 1, frees, chance))
        return examined, entities_in


def _pairs_across(entities: Sequence[Entity], pairs: Sequence[Pair]) -> dict[int | None, list[Pair]]:
    """Return, by item, the pairs from one of its entities to another."""
    entity_of = {record: entity for entity in entities for record in entity.members}
    found = defaultdict(list)
    for pair in pairs:
        one, other = entity_of.get(pair.left), entity_of.get(pair.right)
        if one and other and one is not other and one.item == other.item:
            found[one.item].append(pair)
    return found


def _joins_unlikely_entities(entities: Groups, pairs: Sequence[Pair]) -> bool:
    """Return whether a third entity is all that links two which seem to differ, as "M. Holt" links Maya and Megan."""
    side_of = group_numbers(entities)
    between = defaultdict(list)
    for pair in pairs if len(entities) > 2 else ():
        between[frozenset((side_of[pair.left], side_of[pair.right]))].append(pair)
    return any(
        any(pair.caution == Caution.DOUBT for pair in found) and max(pair.weight for pair in found) < 0
        for found in between.values()
    )


def _conflict(item: Item, entities: Sequence[GoldenEntity], pairs: Sequence[Pair], torn: set[int]) -> str:
    """Return why an item needs a person's own look, or "". Every pair counts, not only the one that gave its reason."""
    if item.reason in (DISAGREE, CHANGED_SINCE):
        return item.reason
    if item.reason == REPLACED or len(entities) < 2 or any(pair.step == FROM_IMPORT for pair in pairs):
        return CHANGED_ID
    if clashing_locks(each.all_locks for each in entities):
        return CLASHING_LOCKS
    if any(pair.caution == Caution.CONFLICT for pair in pairs):
        return HARD_CONFLICT
    return "" if all(torn.isdisjoint(each.entity.members) for each in entities) else AMBIGUOUS
