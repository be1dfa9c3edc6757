"""Erasing a person for good."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial, reduce

from steward.fields.email import is_team_inbox
from steward.model.actions import ActionType
from steward.model.entries import as_erased
from steward.rules import Rules
from steward.store.backups import automatic_files, save_automatic
from steward.store.outputs import PastExport
from steward.support.errors import StewardError
from steward.support.wording import ERASED, counted
from steward.workspace.cleaning import Cleaning
from steward.workspace.deciding import Deciding, Seen
from steward.workspace.erased import details_of, entry_mark, id_mark, marks, names_of, other_names_of, record_mark
from steward.workspace.holdings import FIELD_OF_ENTRY, EntityHoldings, Finding, PersonalData
from steward.workspace.indexing import index_again, search_words
from steward.workspace.output_files import delete_leftover_drafts
from steward.workspace.session import Ref, StaleError
from steward.workspace.traces import Identifiers

NOT_CLEAN = (
    "The file could not be rewritten yet, as another program is reading it or the disk is full. "
    "Put that right and open the workspace again to finish."
)


@dataclass(frozen=True)
class PastBackup:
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
    seen: list[tuple[int, ...]] = field(default_factory=list)
    """Pass a plan's to `erase`, so that nobody who was not shown is erased."""
    file_is_clean: bool = True
    """False if a reader or a full disk was in the way, so that the file's free pages are cleared at the next open."""

    @property
    def summary(self) -> str:
        """Names nobody, since it goes into the history."""
        return f"Erased {self.entity_id or 'someone with no record in use'} ({counted(len(self.records), 'record')})."


class Erasing(Deciding, Cleaning, Finding):
    def plan_erasure(self, ref: Ref) -> Erasure:
        """Changes nothing. Show this to a person before calling `erase`."""
        with self._store.connection.reading():
            return self._described(self._holdings_of_anyone(ref))

    def erase(self, ref: Ref, seen: Seen = None) -> Erasure:
        """This cannot be undone. Only keyed hashes remain, which keep the opt-out and keep old files out.

        `ref` may also be a record of an undone import, or an email, phone or LinkedIn address that no record has.
        """
        store = self._store
        if store.connection.in_transaction:
            raise StewardError("An erasure cannot be combined with other changes.")
        with self._action(ActionType.ERASE) as action:
            self._check_unchanged(seen)
            held = self._holdings_of_anyone(ref)
            if seen is not None and held.members and held.members not in map(tuple, map(sorted, seen)):
                raise StaleError
            erasure = self._described(held)
            # Before the paths of past exports lose the name, and while no other export can be under way.
            undeleted = delete_leftover_drafts(store)
            if erasure.automatic_backups:
                # They are about to be deleted, and may be all that is sound.
                store.connection.verify()
            self._keep_hashes(held)
            self._remove(action, [held])
            store.eraser.set_due("purge", True)
            self._done(action, erasure.summary)
        erasure.file_is_clean = self._finish_erasing()
        erasure.other_backups += [PastBackup(str(each), "") for each in undeleted]
        if store.eraser.is_due("purge"):
            erasure.other_backups += [PastBackup(str(each), "") for each in automatic_files(store.connection)]
        elif erasure.automatic_backups:
            # The erasure is saved whatever happens here, and the next routine backup would say what is wrong.
            with suppress(StewardError):
                save_automatic(store.connection, "routine")
        return erasure

    def _remove(self, action: int, people: Sequence[PersonalData]) -> None:
        store = self._store
        for held in people:
            about_them = [each.id for each in store.log.actions_on(held.records)]
            locks = store.eraser.locks_touching(held.records)
            about_them += self._hash_entries(action, held)
            with self._resolving().removing(held.members):
                store.eraser.delete_records(held.records)
            store.eraser.blank_actions(about_them)
            store.eraser.retire_empty_actions(about_them)
            store.eraser.delete_strays(held.strays)
            index_again(store, {*held.records, *(row.record for row in held.strays)})
            store.eraser.blank_unused_locks({value for each in held.versions for value in each.values.values()}, locks)
            store.eraser.rewrite_text(partial(held.traces.replaced, by=ERASED))
            held.traces.widen(
                store.answers.values_ever(), lambda text: not store.search.records_with(search_words(text))
            )
            store.eraser.rewrite_labels(partial(held.traces.replaced, by=ERASED))
        store.search.purge()
        store.contact_keys.drop()
        self._forget_values(action, [held.traces for held in people])
        store.eraser.set_due("scrub", True)

    def _described(self, held: PersonalData) -> Erasure:
        store = self._store
        entity = held.entity if isinstance(held, EntityHoldings) else None
        in_question = store.derived.entities_in([(entity and entity.entity.item) or 0])
        others = store.facts.records(
            [each for other in in_question for each in other.members if each not in held.records]
        )
        found = store.search.records_with(name) if " " in (name := search_words(held.label)) else []
        named = store.facts.records(set(found) - held.records)
        return Erasure(
            entity.id if entity else "",
            held.label,
            list(dict.fromkeys(record.ref for record in held.own if record.id in held.records)),
            [record.ref for record in others.values()],
            store.outputs.exports_holding(held.records),
            [record.ref for record in named.values() if record.id not in others],
            len({each.id for _, each in self._entries_at(held) if each.id and each.type != "erased"}),
            len(held.strays),
            len(automatic_files(store.connection)),
            [PastBackup(*each) for each in store.backups.out_of_reach()],
            [held.members] if held.members else [],
        )

    def _keep_hashes(self, held: PersonalData) -> None:
        hashes = self._store.hashes
        names = {
            name
            for each in (*held.versions, *held.typed[:1])
            for name in names_of(self.kind, each) | other_names_of(self.kind, each)
        }
        hashes.add_erased(marks(names, held.traces.details))
        # A row without a name is known again by its details alone.
        nameless = [each for each in held.versions if not names_of(self.kind, each)]
        own_emails = {each for each in held.traces.details if "@" in each and not is_team_inbox(each)}
        hashes.add_erased(marks(set(), own_emails.union(*(details_of(self.kind, each) for each in nameless))))
        hashes.add_erased(id_mark(each.source, each.source_id) for each in held.own if each.id in held.records)
        hashes.add_erased(record_mark(each) for each in held.versions)

    def _hash_entries(self, action: int, held: PersonalData) -> list[int]:
        """Entries that name them give way to keyed hashes of their addresses, which block the same mail and calls.

        Returns the actions that spoke only of those entries.
        """
        store, found = self._store, self._entries_at(held)
        entries = store.lists.entries(undone_too=True)
        in_force = {0, *(each.id for each in store.lists.entries())}  # one that is not stored has no number
        theirs = {each.id for _, each in found} | {each.id for each in entries if each.record in held.records}
        kept = [(key, each) for key, each in found if key and each.id in in_force and each.type != "erased"]
        # An address that only an undone import had is in no record, and still must not be written to.
        kept += [(each.key, each) for each in entries if each.id in theirs & in_force and each.type in FIELD_OF_ENTRY]
        actions = store.lists.actions_naming(theirs)
        going = [each for each in entries if each.id in theirs and each.type != "erased"]
        store.hashes.add_erased(entry_mark(each.key) for each in going if each.type in FIELD_OF_ENTRY)
        store.lists.delete([each.id for each in going])
        for (key, _), each in {(key, each.reason): each for key, each in kept}.items():
            # Someone else on a shared address may be the one who opted out, and keeps that.
            record = None if each.record in held.records else each.record
            store.lists.add(action, [as_erased(replace(each, record=record), store.hashes.of(key))])
        return actions

    def _forget_values(self, action: int, traces: Sequence[Identifiers]) -> None:
        """Take out of the model and the rules whatever values no remaining record has."""
        from steward.matching.forgetting import forget_values, values_held

        records = list(self._store.facts.records().values())
        model, run = self._model(), self._store.matches.last_run()
        self._store.cleaned.drop()
        held = values_held(self._store_cleaned(self._recipe(self._matched_rules().matching)))
        if model and run:
            self._store.matches.save_model(run._replace(updated_in=action), forget_values(model, held).to_json())
        remaining = set[str]().union(*held.values(), *(record.values.values() for record in records))

        def is_theirs(text: str) -> bool:
            return text not in remaining and any(each.replaced(text, "") != text for each in traces)

        def finds_only_them(words: str) -> bool:
            could_find = any(each.could_be_found_by(words) for each in traces)
            return is_theirs(words) or (could_find and not self._store.search.records_with(search_words(words)))

        def reworded(name: str) -> str:
            return reduce(lambda text, each: each.replaced(text, ERASED), traces, name)

        def without_them(toml: str) -> str:
            rules = Rules.from_toml(toml)
            kept = rules.without_values(is_theirs).with_presets_cleared(finds_only_them, reworded)
            return toml if kept == rules else kept.to_toml()

        self._store.eraser.rewrite_rules(without_them)
