"""What a steward looks at: the queue, a cluster side by side, and lists of entities."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time

from steward.consent.verdict import Verdict, reasons_in
from steward.fields.consent import says_opted_out
from steward.fields.values import real_values, value_key
from steward.golden.disputes import Dispute
from steward.golden.timeline import Position
from steward.golden.values import OTHERS, Golden, GoldenValue, offers_of
from steward.model.decisions import Lock, locks_in_force
from steward.model.entities import Entity, Item, Status
from steward.model.entries import NO_OPT_IN, Entry
from steward.model.kinds import Field
from steward.model.pairs import SCORED_ELSEWHERE
from steward.model.records import Record, anchor_of
from steward.model.sources import OPTED_OUT
from steward.resolution.resolver import REPLACED
from steward.store.queue import ORDERS, QueueFilter
from steward.support.wording import joined
from steward.workspace.deciding import clashing_locks
from steward.workspace.goldens import GoldenEntity, label_of
from steward.workspace.indexing import search_terms
from steward.workspace.session import Ref
from steward.workspace.sighting import ShownState
from steward.workspace.standings import Standings

QUEUE_ORDERS = tuple(ORDERS)


@dataclass(frozen=True)
class QueueRow:
    item: Item
    label: str


@dataclass(frozen=True)
class FieldRow:
    field: Field
    cells: list[str]
    """One for each record."""
    keys: list[frozenset[str]]
    """Each cell's values, standardised. Two cells that share one only spell it differently; a placeholder has none."""
    golden: GoldenValue | None
    others: str = ""
    """The emails or phones that are kept beside the golden one."""

    @property
    def differs(self) -> bool:
        return len({keys for keys in self.keys if keys}) > 1


@dataclass(frozen=True)
class ClusterView:
    """Some entities side by side, and the golden record that they would make."""

    entities: list[GoldenEntity]
    records: list[Record]
    """Entity by entity, the largest first."""
    golden: Golden
    rows: list[FieldRow]
    label: str
    item: Item | None
    """The open question that these entities make up, if they do."""
    clashes: dict[str, list[Lock]]
    consequences: list[str]
    """What merging them would do to opt-outs and locks."""
    earlier_versions: list[Record]
    timeline: list[Position]
    disputes: list[Dispute]
    """Locks that a newer source value contradicts."""
    master: Record
    entries: list[Entry]
    """Those that cover these entities, or block an address or number of theirs."""
    verdicts: list[Verdict]
    """For each entity, whether it may be written to."""
    revision: int

    @property
    def seen(self) -> ShownState:
        return ShownState((each.entity.members for each in self.entities), self.revision)


@dataclass(frozen=True)
class Summary:
    records: int
    entities: dict[Status, int]
    review_items: int
    decided_today: int


class Reviewing(Standings):
    def summary(self) -> Summary:
        store = self._store
        with store.connection.reading():
            records = sum(store.facts.counts_by_source().values())
            return Summary(records, store.derived.status_counts(), self.items_left(), self.decided_today())

    def items_left(self) -> int:
        """Like `decided_today`, quick enough to ask after every decision. `summary` counts every record."""
        return self._store.derived.queue_length()

    def decided_today(self) -> int:
        midnight = datetime.combine(date.today(), time.min).astimezone(UTC)
        return self._store.log.answers_since(0, midnight.isoformat(timespec="seconds"), with_bulk=True)

    def queue(
        self, search: str = "", order: str = "useful", only: QueueFilter | None = None, limit: int | None = None
    ) -> list[int]:
        """The open items' ids, in one of `QUEUE_ORDERS`. Each id is also a `Ref` to one of the item's records."""
        unmeasured = self._unmeasured_reasons() if only and only.bounds_probability else []
        sources = self.sources() if order == "name" else ()
        return self._store.queue.ids(search_terms(search), order, only, unmeasured, sources, limit)

    def queue_reasons(self) -> dict[str, int]:
        """How many open items have each reason, the commonest first."""
        return self._store.queue.reasons()

    def queue_rows(self, items: Sequence[int]) -> dict[int, QueueRow]:
        """Those of the items that are still open."""
        with self._store.connection.reading():
            found = self._store.derived.items(items)
            records = self._store.facts.records(found)
            return {key: QueueRow(item, records[key].label) for key, item in found.items()}

    def find_entities(self, search: str = "", status: Status | None = None, limit: int | None = None) -> list[int]:
        """By how words begin in any value or id that one of their records has or had, or by an entity id.

        The largest come first, and each is a `Ref`. A search stops at `limit`, so it may miss larger ones.
        """
        if (anchor := anchor_of(search.strip())) is not None:
            return [entity.id for entity in self._store.derived.entities_of([self._record_now(anchor) or 0])]
        if terms := search_terms(search):
            return self._store.search.entities(terms, status, limit)
        return self._store.derived.largest_first(status, limit)

    def count_entities(self, status: Status | None = None) -> int:
        return self._store.derived.count(status)

    def entities_left(self, records: Iterable[int]) -> list[GoldenEntity]:
        """Like `entities`, less any records that an erasure or an undone import has taken away."""
        with self._store.connection.reading():
            return self._golden(self._store.derived.entities_of(list(records)))

    def disputed(self) -> list[GoldenEntity]:
        """The entities with a lock that a newer source value contradicts. To keep the lock, set it again."""
        with self._store.connection.reading():
            locked = self._store.derived.entities_of({lock.record for lock in self._store.log.locks()})
            return [each for each in self._golden(locked) if each.disputes]

    def entities(self, refs: Iterable[Ref]) -> list[GoldenEntity]:
        """The distinct entities that the references lead to, oldest first."""
        with self._store.connection.reading():
            return self._golden(self._entities(refs))

    def review_item(self, ref: Ref) -> ClusterView | None:
        """The open item that a record is part of, if any."""
        with self._store.connection.reading():
            (entity,) = self._entities([ref])
            return self._view(self._store.derived.entities_in([entity.item])) if entity.item else None

    def cluster(self, refs: Iterable[Ref], policy: str | None = None) -> ClusterView:
        with self._store.connection.reading():
            return self._view(self._entities(refs), policy)

    def _unmeasured_reasons(self) -> list[str]:
        """Only the learned model measures a probability. Another step's item has that step's name as its reason."""
        rules = self._matched_rules().matching
        if rules.learned is None:
            return [reason for reason in self.queue_reasons() if reason != SCORED_ELSEWHERE]
        return [REPLACED, *(step.name for step in rules.steps if step is not rules.learned)]

    def _view(self, entities: list[Entity], policy: str | None = None) -> ClusterView:
        loaded = self._golden(sorted(entities, key=lambda entity: (-len(entity.members), entity.id)))
        chooser = loaded[0].chooser if policy is None else self._chooser(policy)
        fields, records = chooser.fields, [record for each in loaded for record in each.records]
        locks = locks_in_force(lock for each in loaded for lock in each.locks)
        golden = chooser.golden(records, locks)
        as_one = replace(loaded[0], records=records, locks=list(locks.values()), chooser=chooser)
        asked = entities[0].item
        is_item = asked and {each.id for each in self._store.derived.entities_in([asked])} == {
            each.id for each in entities
        }
        clashes, check = clashing_locks(each.locks for each in loaded), self._check_around(loaded)
        members = [record.id for record in records]
        for consent in check.refused(members) & fields.keys():
            if not says_opted_out(golden.get(consent, GoldenValue("", "")).value):
                golden[consent] = GoldenValue(OPTED_OUT, "on a list")
        listed = [check.on_people(each.entity.members) for each in loaded]
        return ClusterView(
            loaded,
            records,
            golden,
            [_row(field, records, golden) for field in fields.values()],
            label_of(golden, records[0]),
            self._store.derived.item(asked) if asked and is_item else None,
            clashes,
            _consequences(loaded, listed, records, fields, clashes),
            [version for record in records for version in record.earlier],
            as_one.timeline,
            as_one.disputes,
            as_one.master,
            check.entries_on(members),
            [check.verdict(each.entity.members, each.values) for each in loaded],
            self.revision(),
        )


def standardised(field: Field, cell: str, record: Record) -> frozenset[str]:
    """What two spellings of a value share, as in `FieldRow.keys`. A blank or a placeholder has nothing."""
    return frozenset(value_key(field.type, value, record) for value in real_values(field.type, cell) if value)


def _row(field: Field, records: Sequence[Record], golden: Golden) -> FieldRow:
    cells = [record.values.get(field.name, "") for record in records]
    keys = [standardised(field, cell, record) for cell, record in zip(cells, records, strict=True)]
    others = golden.get(OTHERS.get(field.name, ""))
    return FieldRow(field, cells, keys, golden.get(field.name), others.value if others else "")


def _consequences(
    entities: Sequence[GoldenEntity],
    listed: Sequence[list[Entry]],
    records: Sequence[Record],
    fields: Mapping[str, Field],
    clashes: dict[str, list[Lock]],
) -> list[str]:
    found = []
    for reason in reasons_in(entry for entries in listed for entry in entries):
        covering = [[entry for entry in entries if entry.reason == reason] for entries in listed]
        others = [
            record for each, entries in zip(entities, covering, strict=True) if not entries for record in each.records
        ]
        if others and reason != NO_OPT_IN:
            entity, (entry, *_) = next(each for each in zip(entities, covering, strict=True) if each[1])
            number = (
                records.index(next((each for each in entity.records if each.id == entry.record), entity.records[0])) + 1
            )
            name = "phone" if entry.is_about_calls else "email"
            details = [offer.value for offer in offers_of(fields[name], others)] if name in fields else []
            did = (
                f"is on the list “{entry.list}”"
                if entry.id or entry.is_permanent
                else f"is held back ({entry.cells[0]})"
            )
            did = "opted out" if reason in ("unsubscribe", "complaint") else did
            covered = joined(list(dict.fromkeys(details))[:3]) or "the other records"
            found.append(f"Record {number} {did}, so that will cover {covered} too.")
    return found + [
        f"{fields[name].label} is locked to different values. You will choose which to keep." for name in clashes
    ]
