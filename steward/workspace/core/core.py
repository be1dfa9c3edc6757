"""What every service shares: the open file, its settings, references to records, and the one route for writes."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from steward.model.actions import ActionType, Trait
from steward.model.kinds import Field, Kind, load_kind
from steward.model.records import anchor_of
from steward.model.sources import Source, source_called, usual_region
from steward.rules import Rules
from steward.store import Store
from steward.store.database.connection import Connection
from steward.support.errors import StewardError
from steward.support.helper import Helper, is_worth_a_helper, started_helper
from steward.support.paths import is_same_file
from steward.workspace.core.contact_index import update_index
from steward.workspace.core.errors import HandOutError, StaleError
from steward.workspace.core.fields_in_use import fields_in_use
from steward.workspace.core.names import Names
from steward.workspace.core.shown_state import Seen, ShownState

if TYPE_CHECKING:
    from steward.matching.model import Model

Ref = str | int
"""A record as "SOURCE:ID", or an entity id, current or retired. A number is a `Record.id`, never a source's id."""

_NOT_IN_A_HAND_OUT = {
    ActionType.IMPORT: "import",
    ActionType.MATCH: "match",
    ActionType.RULES: "change the rules",
    ActionType.MEANING: "say what consent values mean",
    ActionType.CONNECT: "connect to another system",
    ActionType.SNAPSHOT: "keep a snapshot",
}


@dataclass(frozen=True)
class Outcome:
    """What a call did: the number of its action, and the sentence that the history shows for it."""

    action: int
    message: str


@dataclass
class _Shared:
    """What the cores of one connection have in common."""

    names: Names
    cores: dict[str | None, "Core"]
    models: dict[str, tuple[int, "Model"]]
    helper: Helper | None = None
    is_dry_run: bool = False


class Core:
    """An open workspace file as one kind of record sees it, and the name under which its new actions are logged."""

    def __init__(self, store: Store, shared: _Shared) -> None:
        self.store, self._shared, self.names = store, shared, shared.names

    @classmethod
    def on(cls, connection: Connection, author: str | None = None) -> "Core":
        """Return the core of an open file's main kind."""
        store = Store(connection)
        shared = _Shared(Names(store, author), {}, {})
        # A model is cached under its action's number, which a rollback frees for another action.
        connection.after_rollback = shared.models.clear
        whole = shared.cores[None] = cls(store, shared)
        return whole.of_kind(whole.kind.name)

    def of_kind(self, name: str) -> "Core":
        """Return the core of another kind, in the same transactions. Raise `StewardError` if there is no such kind."""
        if name not in self._shared.cores:
            self._shared.cores[name] = Core(Store(self.store.connection, name), self._shared)
        return self._shared.cores[name]

    @property
    def author(self) -> str:
        """Return the name under which new actions are logged."""
        return self.names.own

    @property
    def whole(self) -> "Core":
        """Return the core that sees the records of every kind, under the main kind's rules."""
        return self._shared.cores[None]

    def each_kind(self) -> list["Core"]:
        """Return the main kind's core, and then that of each other kind that has or had a source."""
        sources = self.store.facts.sources(withdrawn_too=True) if self.store.scope.is_mixed() else ()
        return list(map(self.of_kind, dict.fromkeys([self.store.scope.main, *(each.kind.name for each in sources)])))

    @property
    def is_dry_run(self) -> bool:
        """Return whether what is being written will be rolled back."""
        return self._shared.is_dry_run

    def close(self) -> None:
        """Close the file."""
        self.store.connection.close()

    @property
    def path(self) -> Path:
        """Return where the file is."""
        return self.store.connection.path

    @property
    def kind(self) -> Kind:
        """Return the kind that it sees: people, companies or places."""
        return self.store.kind

    def sources(self) -> list[Source]:
        """Return the kind's sources, oldest first."""
        scope = self.store.scope
        return [each for each in self.store.facts.sources() if scope.is_whole or each.kind.name == scope.kind]

    def source(self, name: str) -> Source:
        """Return the source that has or had a name. Raise `StewardError` if there is none."""
        sources = self.whole.sources()
        if found := source_called(name.strip(), sources):
            return found
        names = ", ".join(each.name for each in sources) or "none yet"
        raise StewardError(f"There is no source called “{name}” (sources: {names}).")

    def revision(self) -> int:
        """Return the number of actions in the history, which rises with each one, by any program."""
        return self.store.log.length()

    def rules(self) -> Rules:
        """Return the kind's rules in force. The main kind's hold those of the others."""
        rules = Rules.from_toml(self.store.log.rules())
        return rules if self.kind.name == self.store.scope.main else rules.for_kind(self.kind.name)

    def set_rules(self, action: int, rules: Rules) -> None:
        """Put the kind's rules in force, as part of an action."""
        if self.kind.name != self.store.scope.main:
            rules = self.whole.rules().with_kind(self.kind.name, rules)
        self.store.log.set_rules(action, rules.to_toml())

    def fields(self) -> dict[str, Field]:
        """Return, by name, the kind's fields that are in use, any derived ones, then the sources' own columns."""
        return fields_in_use(self.store, self.sources(), self.own_types(), self.rules())

    def field(self, name: str) -> Field:
        """Return the field with a name or label, in any case. Raise `StewardError` if there is none."""
        fields = self.kind.fields | self.fields()
        alike = (each for each in fields.values() if name.casefold() in (each.name.casefold(), each.label.casefold()))
        if found := fields.get(name) or next(alike, None):
            return found
        raise StewardError(f"There is no field called “{name}”. Choose from {', '.join(self.fields())}.")

    def check_destination(self, path: str | PathLike[str]) -> None:
        """Raise `StewardError` if writing to a path would replace the workspace or a file that it imported."""
        target = Path(path)
        for taken in (self.path, *map(Path, self.store.imports.paths())):
            if is_same_file(target, taken):
                raise StewardError(f"{target.name} is the workspace or one of its imported files. Choose another name.")

    def require_main(self, doing: str) -> None:
        """Raise `HandOutError` in a hand-out. `doing` completes "A hand-out cannot"."""
        if self.store.own_hand_out.label:
            raise HandOutError(doing)

    def together(self) -> AbstractContextManager[None]:
        """Make the calls in a `with` block succeed or fail as one. A refusal caught inside undoes only its own call."""
        return self.store.connection.writing()

    @contextmanager
    def write(self, action_type: ActionType, note: str = "") -> Iterator[int]:
        """Log a new action, and yield its number. If the block raises, the action and all its writes roll back."""
        if not action_type.traits & (Trait.EXCHANGED | Trait.IN_HAND_OUT):
            self.require_main(_NOT_IN_A_HAND_OUT.get(action_type, "do this"))
        with self.store.connection.writing():
            yield self.store.log.begin(self.names.sign(), action_type, note=note)
            update_index(self.store)

    @contextmanager
    def dry_run(self) -> Iterator[None]:
        """Roll back whatever a `with` block writes."""
        was, self._shared.is_dry_run = self.is_dry_run, True
        try:
            with self.store.connection.dry_run():
                yield
        finally:
            self._shared.is_dry_run = was

    def helper(self, records: int) -> Helper | None:
        """Return a helper process that lasts until the transaction ends, or None if so few records start none."""
        if self._shared.helper is None and is_worth_a_helper(records) and self.store.connection.in_transaction:
            until_saved = self.store.connection.until_saved
            self._shared.helper = until_saved.enter_context(started_helper())
            until_saved.callback(setattr, self._shared, "helper", None)
        return self._shared.helper

    def finish(self, action: int, message: str) -> Outcome:
        """Save the sentence that the history shows for an action, and return both."""
        self.store.log.describe(action, message)
        return Outcome(action, message)

    def record_id(self, ref: Ref) -> int:
        """Return the number of the record that a reference leads to.

        Raise `StewardError` if there is none, or it is of another kind, which this kind's rules must not touch.
        """
        record, scope = self._record_of_any_kind(ref), self.store.scope
        if not scope.among([record]):
            kind = load_kind(next(iter(scope.by_kind([record]))))
            raise StewardError(
                f"“{ref}” is a {kind.name}, and only {self.kind.plural} can be named here. Records of two kinds are "
                "never merged, but can be linked."
            )
        return record

    def _record_of_any_kind(self, ref: Ref) -> int:
        if number := self.current_record(ref if isinstance(ref, int) else anchor_of(ref.strip())):
            return number
        text = str(ref).strip()
        # A source's name and its ids can both hold a colon.
        for cut in (position for position, char in enumerate(text) if char == ":"):
            if found := self.store.facts.find(text[:cut], text[cut + 1 :]):
                return found
        sources = self.whole.sources()
        # A review sheet may have been handed out before a source was renamed.
        for source, name in ((each, former) for each in sources for former in each.former_names):
            if text.startswith(f"{name}:") and (found := self.store.facts.find(source.name, text[len(name) + 1 :])):
                return found
        names = ", ".join(source.name for source in sources) or "none yet"
        raise StewardError(
            f"There is no record or {self.kind.name} “{text}”. Write a record as SOURCE:ID (sources: {names})."
        )

    def current_record(self, number: int | None) -> int | None:
        """Return that record or, if an undo or a restore withdrew it, the one that its id leads to, or else None."""
        while number is not None and not self.store.facts.states([number]):
            number = self.store.facts.successor(number)
        return number

    def check_unchanged(self, seen: Seen) -> None:
        """Raise `StaleError` if the entities were regrouped since `seen`, or it is a `ShownState` that is outdated."""
        if seen is not None:
            now = self.store.derived.entities_of([record for members in seen for record in members])
            if {entity.members for entity in now} != {tuple(sorted(members)) for members in seen}:
                raise StaleError
            if isinstance(seen, ShownState) and seen.is_outdated(self.store):
                raise StaleError

    def matched_rules(self) -> Rules:
        """Return the rules that the stored pairs were found by. Newer ones wait for the next match."""
        run = self.store.matches.last_run()
        return Rules.from_toml(run.rules) if run else Rules()

    def model(self) -> "Model | None":
        """Return the fitted model, or None before the first match."""
        from steward.matching.model import Model

        run = self.store.matches.last_run()
        if run is None:
            return None
        models, kind = self._shared.models, self.kind.name
        if kind not in models or models[kind][0] != run.updated_in:
            models[kind] = run.updated_in, Model.from_json(self.store.matches.model())
        return models[kind][1]

    def usual_region(self) -> str:
        """Return the phone country to assume for a number that comes from no source."""
        return usual_region(self.sources() or self.whole.sources())

    def own_types(self) -> dict[str, str]:
        """Return, by name, the type of each column that keeps its own header."""
        return {name: each for source in self.sources() for name, each in source.own_types().items()}
