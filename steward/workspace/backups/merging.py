"""Bringing an unpacked backup up to date in what a restore must never take back: opt-outs, erasures and ids."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace

from steward.consent.passing import by_unblocked_address, on_record
from steward.consent.repeats import divide_copies
from steward.consent.verdict import reasons_in
from steward.fields.email import addresses_in, mailbox_key
from steward.model.actions import ActionType
from steward.model.entries import Entry
from steward.model.records import Record
from steward.model.renaming import with_source_renamed
from steward.store.database.sql import as_json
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
from steward.workspace.privacy.personal_data import FIELD_OF_ENTRY, PersonalData, PersonalDataFinder
from steward.workspace.privacy.removing import PersonalDataRemover
from steward.workspace.privacy.requests import carry_requests

IsGone = Callable[[int, list[str]], bool]
"""Whether the newer workspace lacks a row, given as its record or 0 and its cells."""


@dataclass
class Carried:
    """The counts of what a restore took back, and of what it carried forward into the backup."""

    taken_back: int = 0
    """The later actions that could have been undone, and that the restore took back."""
    opt_outs: int = 0
    erased_records: int = 0
    without_address: list[str] = field(default_factory=list)
    """Records that opted out, are not in the backup, and have no address that could carry the opt-out."""


class RestoreMerger:
    """Carries what a restore must never take back from a newer state into the backup, and counts it in `carried`."""

    def __init__(self, core: Core, carried: Carried) -> None:
        core = core.whole
        self._core, self._store, self._carried = core, core.store, carried
        self._entities = EntityService(core)
        self._checks = ConsentChecks(core, self._entities)
        self._finder = PersonalDataFinder(core, self._entities, self._checks)
        self._remover = PersonalDataRemover(core, self._entities, self._finder)

    def carry_history(self, newer: NewerState) -> None:
        """Add the newer actions to the history, with their exports and backups, and reserve the ids they gave out."""
        transfer = self._store.transfer
        own = {each.id: each for each in transfer.actions()}
        for action in newer.actions:
            if action.id == len(own) + 1:
                transfer.add_later_action(action)
                own[action.id] = action
                self._carried.taken_back += ActionType(action.type).is_undoable
            elif (known := own.get(action.id)) and known.uid == action.uid and ERASED in action.summary + action.note:
                transfer.reword(action)
        shared = {each.id for each in newer.actions if each.id in own and own[each.id].uid == each.uid}
        with newer.tolerating_damage("exports"):
            transfer.carry_exports(newer.store.transfer, shared)
            present = {state.id for state in self._store.facts.states()} - self._diverged_records(newer)
            transfer.carry_hand_outs(newer.store.transfer, shared, present)
        with newer.tolerating_damage("backups"):
            transfer.carry_backup_locations(newer.store.transfer)
        with newer.tolerating_damage("names"):
            self._store.names.add_changes(newer.store.names.changes())
        with newer.tolerating_damage("ids"):
            for table, highest in newer.store.transfer.sequences().items():
                transfer.reserve_ids(table, highest)

    def carry_pushes(self, newer: NewerState) -> None:
        """Add what has been sent to a CRM since, so that it is not sent again and can still be reverted."""
        own = {each.id: each.uid for each in self._store.transfer.actions()}
        shared = {each.id for each in newer.actions if own.get(each.id) == each.uid}
        with newer.tolerating_damage("pushes"):
            if newer.store.outbox.pushes():
                present = {state.id for state in self._store.facts.states()} - self._diverged_records(newer)
                self._store.outbox.carry_from(newer.store.outbox, shared, present)

    def carry_erasures(self, action: int, newer: NewerState) -> None:
        """Erase from the backup whoever has been erased since."""
        store = self._store
        if not (new := newer.erasures() - store.hashes.erased()):
            return
        kept = newer.row_hashes()

        def is_gone(record: int, cells: list[str]) -> bool:
            return hash((record, as_json(cells))) not in kept

        self._remove_other_rows(new, is_gone)
        people = [*self._erased_entities(new, is_gone), *self._erased_outside_records(new, is_gone)]
        for person in people:
            # They may share an address with someone whose rows the newer workspace kept.
            person.other_rows = [row for row in person.other_rows if is_gone(row.record, row.cells)]
        self._carried.erased_records += len({record for person in people for record in person.records})
        self._remover.remove(action, people)
        store.hashes.add_hashed(new)

    def carry_opt_outs(self, action: int, newer: NewerState) -> None:
        """Add the lasting entries that the backup lacks, so that they cover the same people and addresses."""
        diverged, entries = self._diverged_records(newer), newer.opt_outs()
        present = {state.id for state in self._store.facts.states()} - diverged
        by_address = [
            replace(each, record=None) if each.record in diverged else each
            for each in entries
            if each.type != "entity" or each.record in present
        ]
        names = self._names_in_the_backup(newer)

        def add(found: list[Entry]) -> None:
            self._carried.opt_outs += self._add_unlisted(action, [with_source_renamed(each, names) for each in found])

        add(by_address)
        if people := newer.opted_out_people(entries):
            entities = self._entities.load_all(with_earlier=True)
            add(self._on_records(people, entities, present))
            add(self._on_addresses(people, entities, present))
        for entity, _ in people:
            details = entity.details
            if present.isdisjoint(entity.entity.members) and not (details.emails or details.phones or details.profiles):
                self._carried.without_address += [record.ref for record in entity.records]

    def carry_erasure_requests(self, newer: NewerState) -> None:
        """Add each unanswered request to erase someone that the backup lacks, as an action of its own."""
        with newer.tolerating_damage("erasures"):
            carry_requests(newer.store, self._store, self._diverged_records(newer))

    def carry_incompleteness(self, action: int, newer: NewerState) -> None:
        """Note that the workspace lacks some records, if the newer state says so and the backup does not say."""
        with newer.tolerating_damage("opt-outs"):
            if newer.store.answers.is_whole() is False and self._store.answers.is_whole() is None:
                self._store.answers.set_whole(action, False)

    def carry_successors(self, newer: NewerState) -> None:
        """Make the id of each record that the backup lacks go on leading to the entity that it had joined."""
        present = {state.id for state in self._store.facts.states()}
        in_both = present - self._diverged_records(newer)
        with newer.tolerating_damage("merges"):
            for entity in newer.store.derived.entities():
                members = entity.members
                if len(members) > 1 and (successor := next((each for each in members if each in in_both), None)):
                    self._store.imports.set_successors({each: successor for each in members if each not in present})

    def _names_in_the_backup(self, newer: NewerState) -> dict[str, str]:
        """Return, by each source's name in `newer`, the name that it has once later renamings are taken back."""
        own = {each.original_name: each.name for each in self._store.facts.sources(withdrawn_too=True)}
        with newer.tolerating_damage("sources"):
            sources = newer.store.facts.sources(withdrawn_too=True)
            return {each.name: own.get(each.original_name, each.original_name) for each in sources}
        return {}

    def _diverged_records(self, newer: NewerState) -> set[int]:
        """Return the records whose numbers mean someone else in `newer`, because two copies were both worked on."""
        own = {each.id: each.uid for each in self._store.transfer.actions()}
        actions = [each.id for each in newer.actions if own.get(each.id, each.uid) != each.uid]
        return self._store.transfer.records_created_in(actions)

    def _erased_entities(self, new: set[str], is_gone: IsGone) -> Iterator[PersonalData]:
        """Yield the erased records of each entity, without anyone who is merged with them only in the backup."""
        store, found = self._store, set[int]()
        for source in self._core.sources():
            erased = ErasedPeople(store, source, new)
            for row in store.facts.stored_rows(source):
                if is_gone(row.id, row.cells) and (
                    erased.includes(row.key, row.cells)
                    or store.hashes.of(
                        record_fingerprint(Record(row.id, source.original_name, row.key, source.values(row.cells)))
                    )
                    in new
                ):
                    found.add(row.id)
        for entity in store.derived.entities_of(found):
            members = tuple(each for each in entity.members if each in found)
            yield self._finder.of_entity(*self._entities.load([replace(entity, id=members[0], members=members)]))

    def _erased_outside_records(self, new: set[str], is_gone: IsGone) -> Iterator[PersonalData]:
        """Yield the erased people whom the backup has only in an undone import or on a list."""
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

    def _remove_other_rows(self, new: set[str], is_gone: IsGone) -> None:
        """Delete the set-aside and replaced rows of erased people, who may have no record in the backup."""
        store = self._store
        by_source = [ErasedPeople(store, source, new) for source in self._core.sources()]

        def is_theirs(cells: list[str]) -> bool:
            nameless = (nameless_fingerprint(mailbox_key(each)) for each in addresses_in(" ".join(cells)))
            return any(each.may_be_in(cells) for each in by_source) or not new.isdisjoint(
                map(store.hashes.of, nameless)
            )

        rows = [row for row in store.eraser.other_rows(()) if is_gone(row.record, row.cells) and is_theirs(row.cells)]
        store.eraser.delete_other_rows(rows)
        index_again(store, {row.record for row in rows})

    def _on_records(
        self, people: list[tuple[GoldenEntity, Entry]], entities: list[GoldenEntity], present: Collection[int]
    ) -> list[Entry]:
        """Return entries for the people's records, if the backup lacks the record or merge that covered them."""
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
        """Return entries for the people's addresses that the backup leaves open, in case they are imported again."""
        coverage = self._checks.coverage(self._store.lists.entries(), entities)
        entries = []
        for entity, entry in people:
            has_records = not present.isdisjoint(entity.entity.members)
            entries += by_unblocked_address(entry, entity.details, coverage, has_records)
        return entries

    def _add_unlisted(self, action: int, entries: list[Entry]) -> int:
        """Add the entries that the backup does not list yet, and return their number."""
        listed = self._store.lists.entries()
        unlisted, repeats = divide_copies(entries, listed)
        self._store.lists.add_grounds(action, repeats)
        # Once hashed, an erased person's entry may turn out to be listed too.
        new = divide_copies(hide_erased(self._store, unlisted), listed).new
        self._store.lists.add(action, new)
        return len(new)
