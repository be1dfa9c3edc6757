"""Erasing a person for good."""

from dataclasses import dataclass, replace

from steward.entries import Entry, as_erased
from steward.errors import StewardError
from steward.fields.email import is_team_inbox
from steward.records import Record, entity_id
from steward.rules import Rules
from steward.store.erasure import StrayRow
from steward.store.outputs import PastExport
from steward.suppression.reach import Reach
from steward.suppression.subjects import subject_of
from steward.wording import ERASED, counted
from steward.workspace.deciding import Deciding, Seen
from steward.workspace.erased import details_of, id_mark, marks, names_of, other_names_of
from steward.workspace.goldens import GoldenEntity
from steward.workspace.indexing import index_again, words_of
from steward.workspace.session import Ref
from steward.workspace.standings import Standings
from steward.workspace.traces import Traces


@dataclass
class Erasure:
    """What erasing an entity removes, and what it cannot."""

    entity_id: str
    label: str
    records: list[str]
    possible_duplicates: list[str]
    """Records in an open question with it. They stay, unless they are merged with it first."""
    past_exports: list[PastExport]
    """Files that held it. They are outside the workspace, so they must be dealt with by hand."""
    same_name: list[str]
    """Other records in which the name occurs, as in a note. They stay; correct them at their source."""
    file_is_clean: bool = True
    """False if another program was reading the workspace, so that its free pages are cleared at the next open."""


@dataclass
class Holdings:
    entity: GoldenEntity
    versions: list[Record]
    typed: list[Record]
    """The golden record, and each value that was ever locked, in the form of records."""
    traces: Traces
    records: set[int]
    """The members, and the person's records that only an undone import had."""
    strays: list[StrayRow]


class Erasing(Deciding, Standings):
    def plan_erasure(self, ref: Ref) -> Erasure:
        """Changes nothing. Show this to a person before calling `erase`."""
        with self._store.connection.reading():
            return self._described(self._holdings(ref))

    def erase(self, ref: Ref, seen: Seen = None) -> Erasure:
        """This cannot be undone. Only keyed hashes remain, which keep the opt-out and keep old files out."""
        store = self._store
        if store.connection.in_transaction:
            raise StewardError("An erasure cannot be combined with other changes.")
        with self._action("erase") as action:
            self._check_unchanged(seen)
            held = self._holdings(ref)
            erasure, traces = self._described(held), held.traces
            about_them = [each.id for each in store.log.actions_on(held.records)]
            locks = store.eraser.locks_touching(held.records)
            self._keep_hashes(held)
            about_them += self._hash_entries(action, held)
            with self._removing(held.entity.entity.members):
                store.eraser.delete_records(held.records)
            store.eraser.blank_actions(about_them)
            store.eraser.retire_empty_actions(about_them)
            store.eraser.delete_strays(held.strays)
            index_again(store, {*held.records, *(row.record for row in held.strays)})
            store.search.purge()
            store.eraser.blank_unused_locks({value for each in held.versions for value in each.values.values()}, locks)
            store.eraser.rewrite_text(lambda text: traces.replaced(text, ERASED))
            self._forget_values(action, traces)
            store.eraser.set_scrub_due(True)
            self._done(
                action, f"Erased {entity_id(held.entity.entity.id)} ({counted(len(erasure.records), 'record')})."
            )
        erasure.file_is_clean = self._finish_erasing()
        return erasure

    def _holdings(self, ref: Ref) -> Holdings:
        (entity,) = self._golden(self._entities([ref]))
        replaced_in = {state.id: state.replaced_in for state in self._store.facts.states(entity.entity.members)}
        # What a record said before its id changed hands was about someone else.
        versions = [
            each for record in entity.records for each in record.versions if each.imported_in >= replaced_in[record.id]
        ]
        typed = [
            replace(entity.records[0], values={field: value}, earlier=())
            for field, value in self._store.log.values_ever_locked(entity.entity.members)
        ]
        golden = replace(
            entity.records[0], values={name: each.value for name, each in entity.golden.items()}, earlier=()
        )
        traces = Traces(self.kind, [*versions, golden, *(each for each in typed if not names_of(self.kind, each))])
        withdrawn = [record for record, cells in self._store.eraser.withdrawn_rows() if traces.are_in(cells)]
        records = {*entity.entity.members, *withdrawn}
        strays = [row for row in self._store.eraser.stray_rows(records) if traces.are_in(row.cells)]
        return Holdings(entity, versions, [golden, *typed], traces, records, strays)

    def _described(self, held: Holdings) -> Erasure:
        entity = held.entity
        in_question = self._store.derived.entities_in([entity.entity.item or 0])
        others = self._store.facts.records(
            [each for other in in_question for each in other.members if each not in held.records]
        )
        found = self._store.search.records_with(name) if " " in (name := words_of(entity.label)) else []
        named = self._store.facts.records(set(found) - held.records)
        return Erasure(
            entity.id,
            entity.label,
            [record.ref for record in entity.records],
            [record.ref for record in others.values()],
            self._store.outputs.exports_holding(held.records),
            [record.ref for record in named.values() if record.id not in others],
        )

    def _keep_hashes(self, held: Holdings) -> None:
        hashes = self._store.hashes
        names = {
            name
            for each in (*held.versions, held.typed[0])
            for name in names_of(self.kind, each) | other_names_of(self.kind, each)
        }
        hashes.add_erased(marks(names, held.traces.details))
        # A row without a name is known again by its details alone.
        nameless = [each for each in held.versions if not names_of(self.kind, each)]
        own_emails = {each for each in held.traces.details if "@" in each and not is_team_inbox(each)}
        hashes.add_erased(marks(set(), own_emails.union(*(details_of(self.kind, each) for each in nameless))))
        hashes.add_erased(id_mark(record.source, record.source_id) for record in held.entity.records)

    def _hash_entries(self, action: int, held: Holdings) -> list[int]:
        """Entries that name them give way to keyed hashes of their addresses, which block the same mail and calls.

        Returns the actions that spoke only of those entries.
        """
        store, entity = self._store, held.entity
        subject = subject_of(entity.entity.id, [*entity.records, *held.typed], entity.locks, "", with_phones=True)
        entries = store.lists.entries(removed_too=True, undone_too=True)
        in_force = {each.id for each in store.lists.entries()}
        reach = Reach([each for each in entries if each.type != "domain"], [subject], store.hashes.of)
        found = [(key, each) for key, written in subject.emails.items() for each in reach.on_email(key, written)]
        found += [(key, each) for key in subject.phones for each in reach.on_phone(key)]
        theirs = {each.id for _, each in found} | {each.id for each in reach.on_person(subject.id)}
        theirs |= {each.id for each in entries if each.record in held.records}
        kept: list[tuple[str, Entry]] = [
            (key, each) for key, each in found if each.id in in_force and each.type != "erased"
        ]
        # An address that only an undone import had is in no record, and still must not be written to.
        kept += [
            (each.key, each)
            for each in entries
            if each.id in theirs & in_force and each.type in ("email", "phone", "linkedin")
        ]
        actions = store.lists.actions_naming(theirs)
        store.lists.delete([each.id for each in entries if each.id in theirs and each.type != "erased"])
        for (key, _), each in {(key, each.reason): each for key, each in kept}.items():
            # Someone else on a shared address may be the one who opted out, and keeps that.
            record = None if each.record in held.records else each.record
            store.lists.add(action, [as_erased(replace(each, record=record), store.hashes.of(key))])
        return actions

    def _forget_values(self, action: int, traces: Traces) -> None:
        """Take out of the model and the rules whatever values no remaining record has."""
        from steward.matching.forgetting import forget_values, values_held

        records = list(self._store.facts.records().values())
        model, run = self._model(), self._store.matches.last_run()
        held = values_held(records, self.kind, self._own_types(), self._matched_rules().matching)
        if model and run:
            self._store.matches.save_model(run._replace(updated_in=action), forget_values(model, held).to_json())
        remaining = set[str]().union(*held.values(), *(record.values.values() for record in records))

        def is_theirs(text: str) -> bool:
            return text not in remaining and traces.replaced(text, "") != text

        def without_them(toml: str) -> str:
            rules = Rules.from_toml(toml)
            kept = rules.without_values(is_theirs)
            return toml if kept == rules else kept.to_toml()

        self._store.eraser.rewrite_rules(without_them)
