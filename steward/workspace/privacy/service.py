"""Erasing a person for good."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from steward.fields.email import is_team_inbox
from steward.model.actions import ActionType
from steward.model.kinds import SAME_AS
from steward.store.backups import automatic_files, save_automatic
from steward.store.outputs import PastExport
from steward.support.errors import StewardError
from steward.support.wording import counted
from steward.workspace.core.core import Core, Ref
from steward.workspace.core.erased import (
    details_of,
    fingerprints,
    id_fingerprint,
    long_id_fingerprint,
    long_ids_of,
    names_of,
    other_names_of,
    record_fingerprint,
)
from steward.workspace.core.errors import StaleError
from steward.workspace.core.output_files import delete_leftover_drafts
from steward.workspace.core.pushed import crms_holding
from steward.workspace.core.references import References
from steward.workspace.core.shown_state import Seen
from steward.workspace.entities.indexing import search_words
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.privacy.personal_data import EntityData, PersonalData, PersonalDataFinder
from steward.workspace.privacy.removing import PersonalDataRemover, finish_erasing

NOT_CLEAN = (
    "The file could not be rewritten yet, as another program is reading it or the disk is full. "
    "Put that right and open the workspace again to finish."
)


@dataclass(frozen=True)
class PastBackup:
    """A backup or an unfinished file that an erasure cannot delete. `at` is when it was made, or "" if not known."""

    path: str
    at: str


@dataclass
class Erasure:
    """What erasing someone removes, and what it cannot."""

    entity_id: str
    """Empty for someone who has no record in use."""
    label: str
    records: list[str]
    possible_duplicates: list[str]
    """Records in an open question with it. They stay, unless they are merged with it first."""
    past_exports: list[PastExport]
    """Files that held it. They are outside the workspace, so they must be dealt with by hand."""
    same_name: list[str]
    """Other records in which the name occurs, as in a note. They stay; correct them at their source."""
    entries: int = 0
    """Suppression entries that name them. Those in force give way to keyed hashes."""
    other_rows: int = 0
    """Rows set aside, or under an id that has changed hands."""
    automatic_backups: int = 0
    """All are deleted, and a new one takes their place."""
    other_backups: list[PastBackup] = field(default_factory=list)
    """Backups that may hold them and are out of reach, so they must be dealt with by hand."""
    crms: list[str] = field(default_factory=list)
    """The connected CRMs that hold them. An erasure sends nothing there."""
    seen: list[tuple[int, ...]] = field(default_factory=list)
    """Pass a plan's to `erase`, so that nobody who was not shown is erased."""
    file_is_clean: bool = True
    """False if a reader or a full disk was in the way, so that the file's free pages are cleared at the next open."""

    @property
    def summary(self) -> str:
        """Return a sentence that names nobody, since it goes into the history."""
        return f"Erased {self.entity_id or 'someone with no record in use'} ({counted(len(self.records), 'record')})."


class PrivacyService:
    """Erases a person for good. `finder` finds all that is held about one."""

    def __init__(self, core: Core) -> None:
        # Someone's details can be in a record of any kind.
        self._core = core = core.whole
        self._store, entities = core.store, EntityService(core)
        checks = ConsentChecks(core, entities)
        self.finder = PersonalDataFinder(core, entities, checks)
        self._remover = PersonalDataRemover(core, entities, self.finder)

    def plan_erasure(self, ref: Ref) -> Erasure:
        """Return what `erase` would remove, and change nothing. Show it to a person first.

        Raise `StewardError` if `ref` names nobody, may name several people, or is an address of a record in use.
        """
        with self._store.connection.reading():
            return self._erasure_of_all(self._people(ref))

    def erase(self, ref: Ref, seen: Seen = None) -> Erasure:
        """Erase someone for good, and return what went. Keyed hashes remain, to keep opt-outs and stop re-imports.

        `ref` may also be a record of an undone import, or an email, phone or LinkedIn address that no record has. Raise
        `StaleError` if they changed since `seen`, and `StewardError` as `plan_erasure` does, or inside `together`.
        """
        store = self._store
        if store.connection.in_transaction:
            raise StewardError("An erasure cannot be combined with other changes.")
        with self._core.write(ActionType.ERASE) as action:
            self._core.check_unchanged(seen)
            people = self._people(ref)
            for person in people:
                if seen is not None and person.members and person.members not in map(tuple, map(sorted, seen)):
                    raise StaleError
            erasure = self._erasure_of_all(people)
            # Before the paths of past exports lose the name, and while no other export can be under way.
            undeleted = delete_leftover_drafts(store)
            if erasure.automatic_backups:
                # They are about to be deleted, and may be all that is sound.
                store.connection.verify()
            for person in people:
                self._keep_hashes(action, person)
            self._remover.remove(action, people)
            store.eraser.set_due("purge", True)
            self._core.finish(action, erasure.summary)
        erasure.file_is_clean = finish_erasing(store)
        erasure.other_backups += [PastBackup(str(each), "") for each in undeleted]
        if store.eraser.is_due("purge"):
            erasure.other_backups += [PastBackup(str(each), "") for each in automatic_files(store.connection)]
        elif erasure.automatic_backups:
            # The erasure is saved whatever happens here, and the next routine backup would say what is wrong.
            with suppress(StewardError):
                save_automatic(store.connection, "routine")
        return erasure

    def _people(self, ref: Ref) -> list[PersonalData]:
        """Return someone's data, then that of any other entity which a waiting request to erase them names too."""
        person = self.finder.of_anyone(ref)
        asked = {record for records in self._requests_for(person).values() for record in records}
        others = self._store.derived.entities_of(asked.difference(person.members))
        return [person, *(self.finder.of_ref(each.id) for each in others)]

    def _requests_for(self, person: PersonalData) -> dict[int, list[int]]:
        requests = self._store.erasure_requests.in_force().items()
        return {action: records for action, records in requests if not person.records.isdisjoint(records)}

    def _erasure_of_all(self, people: Sequence[PersonalData]) -> Erasure:
        whole, *others = map(self._erasure_of, people)
        for each in others:
            whole.records += each.records
            whole.seen += each.seen
            whole.entries += each.entries
            whole.other_rows += each.other_rows
            whole.possible_duplicates += each.possible_duplicates
            whole.same_name += each.same_name
            whole.past_exports += [one for one in each.past_exports if one not in whole.past_exports]
            whole.crms += [one for one in each.crms if one not in whole.crms]
        whole.possible_duplicates, whole.same_name = (
            [ref for ref in dict.fromkeys(refs) if ref not in whole.records]
            for refs in (whole.possible_duplicates, whole.same_name)
        )
        return whole

    def _erasure_of(self, person: PersonalData) -> Erasure:
        store = self._store
        entity = person.entity if isinstance(person, EntityData) else None
        in_question = store.derived.entities_in([(entity and entity.entity.item) or 0])
        members = [each for other in in_question for each in other.members]
        others = store.facts.records([each for each in members if each not in person.records])
        found = store.search.records_with(name) if " " in (name := search_words(person.label)) else []
        named = store.facts.records(set(found) - person.records)
        entries = {each.id for _, each in self.finder.entries_naming(person) if each.id and each.type != "erased"}
        return Erasure(
            entity_id=entity.id if entity else "",
            label=person.label,
            records=list(dict.fromkeys(record.ref for record in person.own if record.id in person.records)),
            possible_duplicates=[record.ref for record in others.values()],
            past_exports=store.outputs.exports_holding(person.records),
            same_name=[record.ref for record in named.values() if record.id not in others],
            entries=len(entries),
            other_rows=len(person.other_rows),
            automatic_backups=len(automatic_files(store.connection)),
            other_backups=[PastBackup(*each) for each in store.backups.out_of_reach()],
            crms=crms_holding(store, person.own),
            seen=[person.members] if person.members else [],
        )

    def _ids_only_theirs(self, person: PersonalData) -> set[str]:
        """Return the long ids that a person's records have or name, less any that someone else's record does too."""
        by_name = {each.name: each for each in self._core.whole.sources()}
        theirs = ((source, each) for each in person.versions if (source := by_name.get(each.source)))
        ids = {key for source, each in theirs for key in long_ids_of(source, source.own_id(each), each)}
        sources = list(by_name.values())
        for column in References(self._store.whole).columns(SAME_AS, sources, sources) if ids else ():
            ids.difference_update(*(keys for record, keys in column.ids.items() if record not in person.records))
            ids.difference_update(
                key for key, records in column.holders.items() if not person.records.issuperset(records)
            )
        return ids

    def _keep_hashes(self, action: int, person: PersonalData) -> None:
        """Store the keyed hashes by which an import or a restore recognises someone who was erased."""
        hashes, requests = self._store.hashes, self._store.erasure_requests
        names = {
            name
            for each in (*person.versions, *person.typed[:1])
            for name in names_of(person.kind, each) | other_names_of(person.kind, each)
        }
        by_details = list(fingerprints(names, person.identifiers.details))
        # A row without a name is known again by its details alone.
        nameless = [each for each in person.versions if not names_of(person.kind, each)]
        own_emails = {each for each in person.identifiers.details if "@" in each and not is_team_inbox(each)}
        by_details += fingerprints(set(), own_emails.union(*(details_of(person.kind, each) for each in nameless)))
        hashes.add_erased(by_details)
        for request in self._requests_for(person):
            hashes.add_hashed(requests.hashes_of(request))
        if self._store.own_hand_out.label:
            requests.add(action, person.members, map(hashes.of, by_details))
        hashes.add_erased(id_fingerprint(*each.lasting_key) for each in person.own if each.id in person.records)
        hashes.add_erased(map(long_id_fingerprint, self._ids_only_theirs(person)))
        hashes.add_erased(record_fingerprint(each) for each in person.versions)
