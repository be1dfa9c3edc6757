"""Renaming a source, so that nothing changes but its name."""

from itertools import islice

from steward.model.actions import Action, ActionType
from steward.model.connections import WRITE_BACK
from steward.model.sources import Source
from steward.rules import Rules
from steward.store.records.source_names import SourceNames
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of, silent
from steward.workspace.core.core import Core, Outcome
from steward.workspace.entities.indexing import search_texts
from steward.workspace.entities.service import EntityService
from steward.workspace.imports.renaming_in_rules import obstacle, rules_renamed

_LONGEST_NAME = 200
_ROWS_AT_ONCE = 5000


class SourceRenaming:
    """Renames sources. A former name goes on leading to its source, for next week's file and for review sheets."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store, self._entities = core, core.store, entities
        self._names = SourceNames(core.store.connection)

    def check(self, source: str, name: str) -> None:
        """Raise `StewardError` if there is no such source, or the name is unusable, its own or another source's."""
        known, name = self._core.source(source), name.strip()
        if name == known.name:
            raise StewardError(f"It is called “{name}” already.")
        if name in ("", WRITE_BACK) or not name.isprintable() or len(name) > _LONGEST_NAME:
            raise StewardError(f"Give the source another name, of one line and at most {_LONGEST_NAME} characters.")
        self._check_free(known, name)

    def rename(self, source: str, name: str, note: str = "", progress: Progress = silent) -> Outcome:
        """Give a source a new name wherever it is named, and return the outcome.

        Raise `StewardError` as `check` does, or if a rule would mean something else under the new name.
        """
        with self._core.write(ActionType.RENAME, note) as action:
            self.check(source, name)
            known, name = self._core.source(source), name.strip()
            self._names.add(action, known.id, known.name, name)
            self._rewrite(known, name, part_of(progress, 0, 0.6))
            self._entities.catch_up(part_of(progress, 0.6, 0.99))
            return self._core.finish(action, f"Renamed the source “{known.name}” to “{name}”.")

    def switch(self, target: Action, by: int, progress: Progress) -> str:
        """Undo a renaming, or redo an undone one, as part of the action `by`. Return any sentence on what stands."""
        source_id, given = self._names.renaming(target.id)
        (source,) = (each for each in self._store.facts.sources(withdrawn_too=True) if each.id == source_id)
        if target.undone:
            self._check_free(source, given)
        self._store.log.set_undone(target.id, not target.undone, by)
        name = self._names.last_given(source_id) or source.original_name
        if name == source.name:
            return f" It is still called “{name}”."
        self._rewrite(source, name, progress)
        return ""

    def _check_free(self, source: Source, name: str) -> None:
        for other in (each for each in self._store.facts.sources(withdrawn_too=True) if each.id != source.id):
            if other.columns and other.name.casefold() == name.casefold():
                raise StewardError(f"Another source is called “{other.name}”.")
            if name == other.name:
                raise StewardError(f"“{name}” is kept for an import that was undone, in case it is redone.")
            if name in other.former_names:
                raise StewardError(f"“{other.name}” was called “{name}”, and files and sheets of that name lead to it.")

    def _rewrite(self, source: Source, name: str, progress: Progress) -> None:
        progress("Renaming", 0)
        self._check_rules(source, name)

        def in_rules(toml: str) -> str:
            rules = Rules.from_toml(toml)
            renamed = rules.for_each_kind(lambda each: rules_renamed(each, source.name, name))
            return toml if renamed == rules else renamed.to_toml()

        self._names.rewrite(source.name, name, in_rules)
        self._store.golden_rows.note_changed(None)
        if source.columns:
            self._index_again(self._core.source(name), progress)

    def _check_rules(self, source: Source, name: str) -> None:
        core = self._core.of_kind(source.kind.name)
        rules = core.rules()
        others = [each.name for each in core.sources() if each.id != source.id]
        column = rules.survivorship.source_column
        origins = {each.values.get(column, "") for each in core.store.facts.records().values()} if column else ()
        if why := obstacle(rules, source.name, name, others, origins):
            raise StewardError(f"“{source.name}” cannot be renamed to “{name}”. {why} Change that first.")

    def _index_again(self, source: Source, progress: Progress) -> None:
        """Make the records' search texts anew, since each starts with its source's name."""
        search, done = self._store.search, set[int]()
        total, versions = (
            self._store.facts.counts_by_source().get(source.id, 1),
            self._store.versions.every_version(source),
        )
        while rows := [(row.id, row.key, row.cells) for row in islice(versions, _ROWS_AT_ONCE)]:
            progress("Updating the search", len(done) / total)
            texts = search_texts(source, rows)
            first = {record: text for record, text in reversed(texts) if record not in done}
            search.clear(first)
            search.add(sorted(first.items()))
            search.extend([(record, text) for record, text in texts if first.get(record) != text])
            done.update(first)
