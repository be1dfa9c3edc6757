"""Finding everything that the workspace holds about one person, in records or outside them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from steward.consent.coverage import Coverage
from steward.consent.details import ContactDetails, contact_details
from steward.consent.passing import by_blocked_key
from steward.consent.values import listed_in
from steward.model.entries import Entry
from steward.model.kinds import Kind
from steward.model.records import Record
from steward.store.backups import automatic_backups
from steward.store.erasure import OtherRow, UndoneRow
from steward.support.errors import StewardError
from steward.support.wording import joined
from steward.workspace.core.core import Core, Ref
from steward.workspace.core.erased import names_of
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.privacy.identifiers import Identifiers

FIELD_OF_ENTRY = {"email": "email", "phone": "phone", "linkedin": "linkedin_url"}
_MOST_NAMED = 5


@dataclass
class PersonalData:
    """Everything that the workspace holds about one person, whether or not they have a record in use."""

    label: str
    own: list[Record]
    """Their records, with earlier versions. For someone known only by an address, a record of just that."""
    versions: list[Record]
    """Each version of those records that is about them, and not about an earlier holder of the id."""
    typed: list[Record]
    """The golden record, each value that was ever locked, and what replacements give them, in the form of records."""
    identifiers: Identifiers
    members: tuple[int, ...]
    """Those of their records that are in use."""
    records: set[int]
    """The members, and the person's records that only an undone import had."""
    other_rows: list[OtherRow]
    """Their rows that were set aside, or are under an id that has changed hands."""
    kind: Kind

    @property
    def details(self) -> ContactDetails:
        """Return every address, number and profile that they have or had."""
        return contact_details(self.own[0].id, [*self.own, *self.typed])


@dataclass
class EntityData(PersonalData):
    """The personal data of someone whose records are in use, with their entity."""

    entity: GoldenEntity


class PersonalDataFinder:
    """Finds everything that the workspace holds about one person, in records or outside them."""

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks) -> None:
        self._core, self._store = core, core.store
        self._entities, self._checks = entities, checks

    def of_ref(self, ref: Ref) -> EntityData:
        """Return the data of the entity that a reference names. Raise `StewardError` if there is none."""
        return self.of_entity(*self._entities.load(self._entities.named([ref])))

    def of_entity(self, entity: GoldenEntity) -> EntityData:
        """Return the data of an entity that was loaded with its records' earlier versions."""
        members = entity.entity.members
        replaced_in = {state.id: state.replaced_in for state in self._store.facts.states(members)}
        # What a record said before its id changed hands was about someone else.
        versions = [
            each for record in entity.records for each in record.versions if each.imported_in >= replaced_in[record.id]
        ]
        typed = [replace(entity.records[0], values={each.field: each.value}, earlier=()) for each in entity.typed]
        values = {name: each.value for name, each in entity.golden.items()}
        golden = replace(entity.records[0], values=values, earlier=())
        kind = self._kind_of(entity.records)
        nameless = [each for each in typed if not names_of(kind, each)]
        copies = map(entity.builder.cleaner.replacer.record, versions)
        replaced = [
            replace(each.as_written, values=each.values, earlier=()) for each in copies if each is not each.as_written
        ]
        identifiers = Identifiers(kind, [*versions, golden, *nameless, *replaced])
        typed += replaced
        records, other_rows = self._rows_with(identifiers, set(members))
        return EntityData(
            entity.label,
            entity.records,
            versions,
            [golden, *typed],
            identifiers,
            members,
            records,
            other_rows,
            kind,
            entity,
        )

    def outside_records(self, versions: list[Record], records: set[int]) -> PersonalData:
        """Return the data of someone with no record in use, from their rows and the ids of their withdrawn records."""
        # Under an id that changed hands, the record and its entries are someone else's.
        versions = [each if each.id in records else replace(each, id=0, source_id="") for each in versions]
        identifiers = Identifiers(kind := self._kind_of(versions), versions)
        records, other_rows = self._rows_with(identifiers, records)
        return PersonalData(versions[0].label, versions, versions, [], identifiers, (), records, other_rows, kind)

    def _kind_of(self, records: Sequence[Record]) -> Kind:
        """Return the kind of the records' source, or the main kind for a bare address."""
        sources = self._store.facts.sources(withdrawn_too=True)
        return next((each.kind for each in sources if each.name == records[0].source), self._core.kind)

    def _rows_with(self, identifiers: Identifiers, known: set[int]) -> tuple[set[int], list[OtherRow]]:
        """Return `known` with the withdrawn records that identify the person, and the other rows that do."""
        eraser = self._store.eraser
        records = known | {record for record, cells in eraser.withdrawn_rows() if identifiers.are_in(cells)}
        return records, [row for row in eraser.other_rows(records) if identifiers.are_in(row.cells)]

    def of_anyone(self, ref: Ref) -> PersonalData:
        """Return the data of an entity, a record of an undone import, or an address or number that no record has.

        Raise `StewardError` if `ref` names nobody, may name several people, or is an address of a record in use.
        """
        try:
            record = self._core.record_id(ref)
        except StewardError:
            text, undone = str(ref).strip(), self._store.eraser.undone_rows()
            named = {
                row.record
                for row in undone
                if row.is_withdrawn and text in (f"{name}:{row.key}" for name in row.source.names)
            }
            if named:
                return self._in_undone_import([row for row in undone if row.record in named])
            found = [each for each in listed_in(text, self._core.usual_region()) if each.type in FIELD_OF_ENTRY]
            if len(found) != 1:
                raise
            return self._at_address(Entry(*found[0], "unsubscribe", "", "", ""), undone)
        return self.of_ref(record)

    def _in_undone_import(self, rows: Sequence[UndoneRow]) -> PersonalData:
        versions = [row.as_record() for row in rows]
        names = {name for each in versions for name in names_of(self._kind_of([each]), each)}
        if len({row.record for row in rows}) > 1 and len(names) > 1:
            people = list(dict.fromkeys(f"{each.label} ({each.ref})" for each in versions))[:_MOST_NAMED]
            raise StewardError(f"That may be several people: {joined(people)}. Name one record as SOURCE:ID.")
        withdrawn = {row.record for row in rows if row.is_withdrawn}
        self._refuse_if_in_use(self._entities.load(self._store.derived.entities_of(self._successors_of(withdrawn))))
        return self.outside_records(versions, withdrawn)

    def _at_address(self, address: Entry, undone: Sequence[UndoneRow]) -> PersonalData:
        def has_it(versions: Sequence[Record]) -> bool:
            alone = [replace(each, earlier=()) for each in versions]
            details = contact_details(0, alone, with_phones=address.type == "phone")
            return bool(Coverage([address], [details], self._store.hashes.all_of).on_anything_of(0))

        rows = [row for row in undone if has_it([row.as_record()])]
        entities = self._entities.load_all(with_earlier=True)
        coverage = self._checks.coverage([address], entities)
        reached = (self.of_entity(each) for each in entities if coverage.on_anything_of(each.entity.id))
        holders = (each.entity for each in reached if has_it([*each.versions, *each.typed]))
        self._refuse_if_in_use(list(islice(holders, _MOST_NAMED)))
        updated = [row.record for row in rows if not (row.is_withdrawn or row.changed_hands)]
        self._refuse_if_in_use(self._entities.load(self._store.derived.entities_of(updated)))
        if rows:
            return self._in_undone_import(rows)
        person = self.outside_records([self.as_record(address)], set())
        person.label = address.value
        if not (person.other_rows or any(each.type != "erased" for _, each in self.entries_naming(person))):
            nowhere = f"No record, undone import, row set aside or suppression list has “{address.value}”."
            if any(each.reason == "before a restore" for each in automatic_backups(self._store.connection)):
                nowhere += " A backup from before a restore may have it: restore that and erase them, or delete it."
            raise StewardError(nowhere)
        return person

    def entries_naming(self, person: PersonalData) -> list[tuple[str, Entry]]:
        """Return each entry that names them, in force or not, after the address or number that it blocks, or ""."""
        details, entries = person.details, self._store.lists.entries(undone_too=True)
        entries += self._checks.unlisted_refusals([person.entity]) if isinstance(person, EntityData) else []
        coverage = Coverage([each for each in entries if each.type != "domain"], [details], self._store.hashes.all_of)
        return by_blocked_key(coverage, details)

    def as_record(self, address: Entry) -> Record:
        """Return a record that has nothing but an entry's email, phone or LinkedIn address."""
        written = address.key if address.type == "phone" else address.value
        return Record(0, "", "", {FIELD_OF_ENTRY[address.type]: written}, region=self._core.usual_region())

    def _successors_of(self, records: set[int]) -> set[int]:
        """Return every record that these records' ids lead to."""
        successors, found = self._store.imports.successors(), set[int]()
        while records := {successors[each] for each in records if each in successors} - found:
            found |= records
        return found

    def _refuse_if_in_use(self, entities: Sequence[GoldenEntity]) -> None:
        """Raise `StewardError` for any entities: an address can be shared, so it is not enough to erase them by."""
        if entities:
            named = joined([f"{each.label} ({each.id})" for each in entities[:_MOST_NAMED]])
            raise StewardError(f"That belongs to {named}, whose records are in use. Erase them by that id.")
