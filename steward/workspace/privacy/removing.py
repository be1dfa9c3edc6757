"""Removing a person's data from every table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

from steward.model.entries import as_erased
from steward.rules import Rules
from steward.store import Store
from steward.store.backups import delete_automatic
from steward.support.errors import DamagedError, StewardError
from steward.support.wording import ERASED
from steward.workspace.core.core import Core
from steward.workspace.core.erased import entry_fingerprint
from steward.workspace.core.pushed import prune_cursors
from steward.workspace.entities.indexing import index_again, search_words
from steward.workspace.entities.service import EntityService
from steward.workspace.matcher.cleaning import Cleaning
from steward.workspace.privacy.personal_data import FIELD_OF_ENTRY, PersonalData, PersonalDataFinder
from steward.workspace.privacy.replaced_values import replaced_values


class PersonalDataRemover:
    """Deletes people's rows, and takes their names out of the history, the lists, the model and the rules."""

    def __init__(self, core: Core, entities: EntityService, finder: PersonalDataFinder) -> None:
        self._core, self._store = core, core.store
        self._entities, self._finder = entities, finder

    def remove(self, action: int, people: Sequence[PersonalData]) -> None:
        """Remove these people from every table, within an action that is under way."""
        store = self._store
        for person in people:
            about_them = [each.id for each in store.log.actions_on(person.records)]
            locks = store.eraser.locks_touching(person.records)
            about_them += self._hash_entries(action, person)
            with self._entities.removing(person.members):
                store.eraser.delete_records(person.records)
            store.eraser.blank_actions(about_them)
            store.eraser.retire_empty_actions(about_them)
            store.eraser.delete_other_rows(person.other_rows)
            index_again(store, {*person.records, *(row.record for row in person.other_rows)})
            values = {value for each in person.versions for value in each.values.values()}
            store.eraser.blank_unused_locks(values, locks)
            store.eraser.rewrite_text(partial(person.identifiers.replaced, by=ERASED))
            person.identifiers.also_find(
                store.answers.values_ever(), lambda text: not store.search.records_with(search_words(text))
            )
            store.eraser.rewrite_labels(partial(person.identifiers.replaced, by=ERASED))
        if people:
            self._entities.link_again()
        store.search.purge()
        store.contact_keys.drop()
        prune_cursors(store, self._core.whole.sources())
        for core in self._core.each_kind():
            core.store.golden_rows.drop()
        self._forget_values(action, people)
        store.eraser.set_due("scrub", True)

    def _hash_entries(self, action: int, person: PersonalData) -> list[int]:
        """Replace the entries that name someone with keyed hashes of their addresses, which block the same mail.

        Return the actions that spoke only of those entries.
        """
        store, found = self._store, self._finder.entries_naming(person)
        entries = store.lists.entries(undone_too=True)
        in_force = {0, *(each.id for each in store.lists.entries())}  # one that is not stored has no number
        theirs = {each.id for _, each in found} | {each.id for each in entries if each.record in person.records}
        kept = [(key, each) for key, each in found if key and each.id in in_force and each.type != "erased"]
        # An address that only an undone import had is in no record, and still must not be written to.
        kept += [(each.key, each) for each in entries if each.id in theirs & in_force and each.type in FIELD_OF_ENTRY]
        actions = store.lists.actions_naming(theirs)
        going = [each for each in entries if each.id in theirs and each.type != "erased"]
        store.hashes.add_erased(entry_fingerprint(each.key) for each in going if each.type in FIELD_OF_ENTRY)
        store.lists.delete([each.id for each in going])
        for (key, _), each in {(key, each.reason): each for key, each in kept}.items():
            # Someone else on a shared address may be the one who opted out, and keeps that.
            record = None if each.record in person.records else each.record
            store.lists.add(action, [as_erased(replace(each, record=record), store.hashes.of(key))])
        return actions

    def _forget_values(self, action: int, people: Sequence[PersonalData]) -> None:
        """Take out of the model and the rules whatever values no remaining record has."""
        from steward.matching.forgetting import forget_values, values_held

        records = list(self._store.facts.records().values())
        remaining, kinds = set[str]().union(*(record.values.values() for record in records)), self._core.each_kind()
        for core in kinds:
            model, run, cleaning = core.model(), core.store.matches.last_run(), Cleaning(core)
            core.store.cleaned.drop()
            in_use = values_held(cleaning.update(cleaning.settings(core.matched_rules())))
            if model and run:
                core.store.matches.save_model(run._replace(updated_in=action), forget_values(model, in_use).to_json())
            remaining.update(*in_use.values())

        identifiers, erased = [each.identifiers for each in people], [one for each in people for one in each.versions]
        versions = map(Rules.from_toml, set(self._store.log.rule_versions().values()))
        every_version = (each for rules in versions for each in (rules, *map(rules.for_kind, rules.kinds)))
        fields = {name: field for core in kinds for name, field in core.kind.fields.items()}
        replaced = replaced_values(every_version, fields, erased, records)
        remaining |= replaced.given_to_others

        def is_theirs(text: str) -> bool:
            return text not in remaining and any(each.replaced(text, "") != text for each in identifiers)

        def finds_only_them(words: str) -> bool:
            could_find = any(each.could_be_found_by(words) for each in identifiers)
            return is_theirs(words) or (could_find and not self._store.search.records_with(search_words(words)))

        def reworded(name: str) -> str:
            return reduce(lambda text, each: each.replaced(text, ERASED), identifiers, name)

        def without_them(toml: str) -> str:
            rules = Rules.from_toml(toml)
            kept = rules.for_each_kind(
                lambda each: each.without_values(is_theirs, replaced.theirs).with_presets_cleared(
                    finds_only_them, reworded
                )
            )
            return toml if kept == rules else kept.to_toml()

        def unquoted(summary: str) -> str:
            return reduce(lambda text, each: text.replace(f"“{each}”", f"“{ERASED}”"), replaced.theirs, summary)

        matched = [core.matched_rules().cleaning for core in kinds]
        self._store.eraser.rewrite_rules(without_them)
        if replaced.theirs:
            self._store.eraser.rewrite_text(unquoted)
        for core, cleaned_by in zip(kinds, matched, strict=True):
            if cleaned_by != core.matched_rules().cleaning:
                core.store.cleaned.drop()  # they were cleaned by replacements that are gone


def finish_erasing(store: Store) -> bool:
    """Clear what an erasure left in backups, free pages and the journal. Return False if the last two must wait."""
    eraser = store.eraser
    try:
        if eraser.is_due("purge") and delete_automatic(store.connection):
            eraser.set_due("purge", False)
        if eraser.is_due("scrub") and store.connection.scrub():
            eraser.set_due("scrub", False)
    except DamagedError:
        raise
    except StewardError:
        return False
    return not eraser.is_due("scrub")
