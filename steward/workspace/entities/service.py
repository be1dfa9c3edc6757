"""Finding entities, loading them with their golden values, and keeping them true to the pairs and decisions."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from steward.golden.contacts import SharedContacts
from steward.golden.survivorship import GoldenBuilder
from steward.model.entities import Entity, Status
from steward.model.records import anchor_of, entity_id
from steward.rules import Rules
from steward.standardise.cleaner import Cleaner
from steward.support.progress import Progress, reporting, silent
from steward.workspace.core.core import Core, Ref
from steward.workspace.entities.clue_columns import clue_columns
from steward.workspace.entities.golden_table import GoldenTable
from steward.workspace.entities.goldens import EveryEntity, GoldenEntity, load_golden
from steward.workspace.entities.indexing import search_terms
from steward.workspace.entities.linking import Linker
from steward.workspace.entities.links import LinkReader
from steward.workspace.entities.rebuilding import Rebuilder
from steward.workspace.entities.suspending import Suspender

_BATCH = 500


class EntityService:
    """Loads entities with their golden values, and keeps the stored entities and review items true."""

    def __init__(self, core: Core) -> None:
        self._core, self._store = core, core.store
        self.table = GoldenTable(core, self.every, self.golden_builder)
        self.links, self.linker = LinkReader(core.store), Linker(core)
        self._suspender = Suspender(core.store)

    def of_kind(self, name: str) -> "EntityService":
        """Return the service for a kind of record."""
        core = self._core.of_kind(name)
        return self if core is self._core else EntityService(core)

    def kind_of(self, ref: Ref) -> str:
        """Return the name of the kind of the record that a reference leads to. Raise `StewardError` if unknown."""
        return next(iter(self._store.scope.by_kind([self._core.whole.record_id(ref)])))

    def by_kind(self, records: Collection[int]) -> dict[str, list[int]]:
        """Return some records, in their order, by the name of their kind."""
        return self._store.scope.by_kind(records)

    def get(self, refs: Iterable[Ref]) -> list[GoldenEntity]:
        """Return the entities that `refs` lead to, of any kind, oldest first. Raise `StewardError` if unknown."""
        with self._store.connection.reading():
            return self.load(self._store.derived.entities_of(_records(self._core.whole, refs)))

    def find(self, search: str, status: Status | None = None, limit: int | None = None) -> list[int]:
        """Return the ids of the entities that match a search, as `BrowseService.find` describes."""
        if (anchor := anchor_of(search.strip())) is not None:
            records = self._store.scope.among([self._core.current_record(anchor) or 0])
            return [entity.id for entity in self._store.derived.entities_of(records)]
        if terms := search_terms(search):
            return self._store.search.entities(terms, status, limit)
        return self._store.derived.largest_first(status, limit)

    def remaining(self, records: Iterable[int]) -> list[GoldenEntity]:
        """Return the entities of some records, less any that an erasure or an undone import has taken away."""
        with self._store.connection.reading():
            return self.load(self._store.derived.entities_of(list(records)))

    def disputed(self) -> list[GoldenEntity]:
        """Return the entities with a lock that a newer source value contradicts. To keep the lock, set it again."""
        with self._store.connection.reading():
            locked = self._store.derived.entities_of({lock.record for lock in self._store.locks.on_values()})
            return [each for each in self.load(locked) if each.disputes]

    def check(self) -> list[str]:
        """Return the faults in the file, and where its entities, items, golden rows and links differ from a rebuild."""
        with self._store.connection.reading():
            kinds = (self.of_kind(each.kind.name) for each in self._core.each_kind())
            return self._store.damage() or [
                *self._suspender.faults(),
                *(fault for each in kinds for fault in each._faults()),
                *(f"The links of {entity_id(key)} differ from a rebuild." for key in self.linker.faults()),
            ]

    def _faults(self) -> list[str]:
        stored, rebuilt = self._store.derived.resolution(), self.rebuilder().resolution(None)
        faults, wrong_rows = [], self.table.faults()
        for what, ours, theirs in (
            ("The grouping of", stored.entities, rebuilt.entities),
            ("The review item of", stored.items, rebuilt.items),
        ):
            one, other = {each.id: each for each in ours}, {each.id: each for each in theirs}
            differing = sorted(key for key in one.keys() | other.keys() if one.get(key) != other.get(key))
            faults += [f"{what} {entity_id(key)} differs from a rebuild." for key in differing]
        return faults + [f"The golden record of {entity_id(key)} differs from a rebuild." for key in wrong_rows]

    def named(self, refs: Iterable[Ref]) -> list[Entity]:
        """Return the entities as `get` does, but only their members and status, which is quicker.

        Raise `StewardError` for one of another kind.
        """
        return self._store.derived.entities_of(_records(self._core, refs))

    def label(self, record: int) -> str:
        """Return the name of the entity that a record is in."""
        return self.load(self._store.derived.entities_of([record]))[0].label

    def golden_builder(self, policy: str | None = None) -> GoldenBuilder:
        """Return what chooses golden values, under a merge policy if named. Raise `StewardError` if unknown."""
        rules = self._core.rules()
        shared, cleaner = self._shared_contacts(rules), Cleaner(rules.cleaning)
        view = rules.policy(policy)
        clues = clue_columns(self._core.sources(), rules.survivorship.best_record_under(view))
        return GoldenBuilder(self._core.fields(), rules.survivorship, view, shared, cleaner, clues)

    def _shared_contacts(self, rules: Rules) -> SharedContacts | None:
        """Return the emails and phones that the matcher or the steward takes to be many people's."""
        if not self._core.kind.is_of_people:
            return None
        model, trusted, ignored = self._core.model(), rules.matching.trusted_values, rules.matching.ignored_values
        found = model.shared_values if model else {}
        emails, phones = (
            frozenset(found.get(name, ())).difference(trusted.get(name, ())).union(ignored.get(name, ()))
            for name in ("email", "phone")
        )
        return SharedContacts(emails, phones, frozenset(trusted.get("phone", ())))

    def load(self, entities: Sequence[Entity]) -> list[GoldenEntity]:
        """Return stored entities of any kinds, with their records, earlier versions, locks and golden values."""
        by_id, loaded = {each.id: each for each in entities}, dict[int, GoldenEntity]()
        for kind, ids in self._store.scope.by_kind(by_id).items():
            builder, wanted = self.of_kind(kind).golden_builder(), [by_id[each] for each in ids]
            found = load_golden(self._store, builder, wanted, with_earlier=True, may_be_merged=True)
            loaded.update(zip(ids, found, strict=True))
        return [loaded[each.id] for each in entities]

    def load_all(self, with_earlier: bool = False) -> list[GoldenEntity]:
        """Return every entity as `load` does, but with earlier versions only if asked or if the rules need them."""
        return list(self.every(with_earlier))

    def every(self, with_earlier: bool = False, progress: Progress = silent) -> EveryEntity:
        """Return every entity, to be read a batch at a time. `with_earlier` adds their records' earlier versions."""
        return EveryEntity(self._store, self.golden_builder(), with_earlier or self._core.rules().appends, progress)

    def changed_approvals(self, progress: Progress = silent) -> list[GoldenEntity]:
        """Return the approved entities whose members or values have changed since."""
        ids, every = sorted(self._store.derived.largest_first(Status.APPROVED)), self.every(with_earlier=True)
        starts = reporting(range(0, len(ids), _BATCH), "Checking approvals", progress, every=1)
        return [
            each for start in starts for each in every.only(ids[start : start + _BATCH]) if each.changed_since_approval
        ]

    def rebuilder(self) -> Rebuilder:
        """Return what works out entities, under the rules of the last match."""
        return Rebuilder(self._core, self._core.matched_rules().matching)

    def rebuild_around(self, touched: Collection[int], progress: Progress = silent) -> None:
        """Store anew the entities and review items that a change to some records, of any kinds, can affect."""
        if affected := self._suspender.around(touched):
            touched = affected.union(touched)
        for kind, records in self._store.scope.by_kind(touched).items():
            self.of_kind(kind).rebuilder().around(records, progress)

    def relink_around(self, entities: Collection[int]) -> None:
        """Store anew the links that a decision on some entities' links can affect. It may also answer a clash."""
        members = [record for each in self._store.derived.entities(entities) for record in each.members]
        self.rebuild_around(self._suspender.around(members))
        self.linker.around(entities)

    @contextmanager
    def removing(self, gone: Collection[int], touched: Collection[int] = ()) -> Iterator[None]:
        """Rebuild the entities around records, of any kinds, that a `with` block deletes or otherwise touches."""
        nearby = self._suspender.bearing_on(gone)
        going, staying = map(self._store.scope.by_kind, (gone, [*touched, *nearby]))
        with ExitStack() as afterwards:
            for kind in {*going, *staying}:
                rebuilder = self.of_kind(kind).rebuilder()
                afterwards.enter_context(rebuilder.removing(going.get(kind, ()), staying.get(kind, ())))
            yield
            self._suspender.around([*gone, *nearby])

    def link_again(self) -> None:
        """Make the links follow records that were withdrawn, brought back or retired, for which no match is needed."""
        if any(core.store.matches.last_run() for core in self._core.each_kind()):
            _, moved = self.linker.read_clues()
            self.rebuild_around([state.id for state in self._store.facts.states(moved)])
        self.linker.around(None)

    def catch_up(self, progress: Progress = silent) -> None:
        """Store the golden rows of every kind that are out of date, as the last step of a long write."""
        for core in self._core.each_kind():
            self.of_kind(core.kind.name).table.catch_up(progress)


def _records(core: Core, refs: Iterable[Ref]) -> list[int]:
    each = [refs] if isinstance(refs, str) else refs  # a lone reference is not a list of letters
    return [core.record_id(ref) for ref in each]
