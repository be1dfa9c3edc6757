"""Bringing an unpacked backup up to date in what a restore must never take back: opt-outs, erasures and ids."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace

from steward.consent.passing import by_unblocked_address, on_record
from steward.consent.repeats import sort_copies
from steward.consent.verdict import reasons_in
from steward.fields.email import addresses_in, mailbox_key
from steward.model.actions import ActionType
from steward.model.entries import Entry
from steward.model.records import Record
from steward.store.sql import as_json
from steward.support.wording import ERASED
from steward.workspace.backups.newer_state import NewerState
from steward.workspace.core.core import Core
from steward.workspace.core.erased import (
    ErasedPeople,
    entry_fingerprint,
    hide_erased,
    nameless_fingerprint,
    record_fingerprint,
)
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.entities.indexing import index_again
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.matcher.cleaning import Cleaning
from steward.workspace.privacy.personal_data import FIELD_OF_ENTRY, PersonalData, PersonalDataFinder
from steward.workspace.privacy.removing import PersonalDataRemover

IsGone = Callable[[int, list[str]], bool]
"""Whether the later workspace lacks a row, given as its record or 0 and its cells."""


@dataclass
class Carried:
    taken_back: int = 0
    opt_outs: int = 0
    erased_records: int = 0
    without_address: list[str] = field(default_factory=list)
    """Records that opted out, are not in the backup, and have no address that could carry the opt-out."""


class RestoreMerger:
    """Carries what a restore must never take back from a newer state into the unpacked backup."""

    def __init__(self, core: Core) -> None:
        self._core, self._store = core, core.store
        self._entities = EntityService(core)
        self._checks = ConsentChecks(core, self._entities)
        self._finder = PersonalDataFinder(core, self._entities, self._checks)
        self._remover = PersonalDataRemover(core, self._entities, Cleaning(core), self._finder)

    def take_history(self, later: NewerState, carried: Carried) -> None:
        carrier = self._store.carrier
        own = {each.id: each for each in carrier.actions()}
        for action in later.actions:
            if action.id == len(own) + 1:
                carrier.add_later_action(action)
                own[action.id] = action
                carried.taken_back += ActionType(action.type).is_undoable
            elif (known := own.get(action.id)) and known.uid == action.uid and ERASED in action.summary + action.note:
                carrier.reword(action)
        shared = {each.id for each in later.actions if each.id in own and own[each.id].uid == each.uid}
        with later.trying("exports"):
            carrier.take_exports(later.store.carrier, shared)
        with later.trying("backups"):
            carrier.take_backup_places(later.store.carrier)
        with later.trying("ids"):
            for table, highest in later.store.carrier.sequences().items():
                carrier.reserve_ids(table, highest)

    def take_erasures(self, action: int, later: NewerState, carried: Carried) -> None:
        store = self._store
        if not (new := later.erasures() - store.hashes.erased()):
            return
        kept = later.rows_kept()

        def is_gone(record: int, cells: list[str]) -> bool:
            return hash((record, as_json(cells))) not in kept

        self._remove_strays(new, is_gone)
        people = [*self._erased_entities(new, is_gone), *self._erased_outside_records(new, is_gone)]
        for held in people:
            # They may share an address with someone whose rows the later workspace kept.
            held.strays = [row for row in held.strays if is_gone(row.record, row.cells)]
        carried.erased_records += len({record for held in people for record in held.records})
        self._remover.remove(action, people)
        store.hashes.add_hashed(new)

    def take_opt_outs(self, action: int, later: NewerState, carried: Carried) -> None:
        strangers, entries = self._strangers(later), later.opt_outs()
        present = {state.id for state in self._store.facts.states()} - strangers
        by_address = [
            replace(each, record=None) if each.record in strangers else each
            for each in entries
            if each.type != "entity" or each.record in present
        ]
        carried.opt_outs += self._add_unlisted(action, by_address)
        if people := later.opted_out_people(entries):
            entities = self._entities.load_all(with_earlier=True)
            carried.opt_outs += self._add_unlisted(action, self._on_records(people, entities, present))
            carried.opt_outs += self._add_unlisted(action, self._on_addresses(people, entities, present))
        for entity, _ in people:
            details = entity.details
            if present.isdisjoint(entity.entity.members) and not (details.emails or details.phones or details.profiles):
                carried.without_address += [record.ref for record in entity.records]

    def take_extent(self, action: int, later: NewerState) -> None:
        """A backup from before its pairs were loaded has no more records for that."""
        with later.trying("opt-outs"):
            if later.store.answers.is_whole() is False and self._store.answers.is_whole() is None:
                self._store.answers.set_whole(action, False)

    def take_successors(self, later: NewerState) -> None:
        """The id of a later record goes on leading to the entity that it had joined."""
        present = {state.id for state in self._store.facts.states()}
        heirs = present - self._strangers(later)
        with later.trying("merges"):
            for entity in later.store.derived.entities():
                if len(entity.members) > 1 and (heir := next((each for each in entity.members if each in heirs), None)):
                    self._store.imports.set_successors({each: heir for each in entity.members if each not in present})

    def _strangers(self, later: NewerState) -> set[int]:
        """Records whose numbers mean someone else there, because two copies of a workspace were both worked on."""
        own = {each.id: each.uid for each in self._store.carrier.actions()}
        diverged = [each.id for each in later.actions if own.get(each.id, each.uid) != each.uid]
        return self._store.carrier.records_created_in(diverged)

    def _erased_entities(self, new: set[str], is_gone: IsGone) -> Iterator[PersonalData]:
        """Only the records that were erased: the backup may have them merged with someone who was split off later."""
        store, found = self._store, set[int]()
        for source in self._core.sources():
            erased = ErasedPeople(store, source, new)
            for row in store.facts.stored_rows(source):
                if is_gone(row.id, row.cells) and (
                    erased.includes(row.key, row.cells)
                    or store.hashes.of(
                        record_fingerprint(Record(row.id, source.name, row.key, source.values(row.cells)))
                    )
                    in new
                ):
                    found.add(row.id)
        for entity in store.derived.entities_of(found):
            members = tuple(each for each in entity.members if each in found)
            yield self._finder.of_entity(*self._entities.load([replace(entity, id=members[0], members=members)]))

    def _erased_outside_records(self, new: set[str], is_gone: IsGone) -> Iterator[PersonalData]:
        store, versions = self._store, defaultdict(list)
        for row in store.eraser.undone_rows():
            erased = ErasedPeople(store, row.source, new)
            if row.is_withdrawn and is_gone(row.record, row.cells) and erased.includes(row.key, row.cells):
                versions[row.record].append(row.as_record())
        for record, found in versions.items():
            yield self._finder.outside_records(found, {record})
        addresses = {each.key: each for each in store.lists.entries(undone_too=True) if each.type in FIELD_OF_ENTRY}
        for key, entry in addresses.items():
            if not new.isdisjoint(map(store.hashes.of, (entry_fingerprint(key), nameless_fingerprint(key)))):
                yield replace(self._finder.outside_records([self._finder.as_record(entry)], set()), records=set())

    def _remove_strays(self, new: set[str], is_gone: IsGone) -> None:
        """Rows of people who had no record yet when the backup was made."""
        store = self._store
        by_source = [ErasedPeople(store, source, new) for source in self._core.sources()]

        def is_theirs(cells: list[str]) -> bool:
            nameless = (nameless_fingerprint(mailbox_key(each)) for each in addresses_in(" ".join(cells)))
            return any(each.may_be_in(cells) for each in by_source) or not new.isdisjoint(
                map(store.hashes.of, nameless)
            )

        rows = [row for row in store.eraser.stray_rows(()) if is_gone(row.record, row.cells) and is_theirs(row.cells)]
        store.eraser.delete_strays(rows)
        index_again(store, {row.record for row in rows})

    def _on_records(
        self, people: list[tuple[GoldenEntity, Entry]], entities: list[GoldenEntity], present: Collection[int]
    ) -> list[Entry]:
        """An opt-out may have reached them through a record or a merge that the backup lacks."""
        coverage = self._checks.coverage(self._store.lists.entries(), entities)
        entity_of = {record: each.entity.id for each in entities for record in each.entity.members}
        return [
            on_record(entry, record)
            for entity, entry in people
            for record in entity.entity.members
            if record in present and entry.reason not in reasons_in(coverage.on_person(entity_of[record]))
        ]

    def _on_addresses(
        self, people: list[tuple[GoldenEntity, Entry]], entities: list[GoldenEntity], present: set[int]
    ) -> list[Entry]:
        """Addresses that the backup lacks stay blocked, for when their file is imported again."""
        coverage = self._checks.coverage(self._store.lists.entries(), entities)
        return [
            each
            for entity, entry in people
            for each in by_unblocked_address(
                entry, entity.details, coverage, not present.isdisjoint(entity.entity.members)
            )
        ]

    def _add_unlisted(self, action: int, entries: list[Entry]) -> int:
        listed = self._store.lists.entries()
        unlisted, repeats = sort_copies(entries, listed)
        self._store.lists.add_grounds(action, repeats)
        # Once hashed, an erased person's entry may turn out to be listed too.
        new = sort_copies(hide_erased(self._store, unlisted), listed).new
        self._store.lists.add(action, new)
        return len(new)
