"""What every use case shares: the open file, references, the action log's entry point and the resolver's."""

import getpass
import secrets
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from steward.golden.contacts import SharedContacts
from steward.golden.survivorship import GoldenBuilder
from steward.model.actions import ActionType
from steward.model.entities import Entity, Status
from steward.model.kinds import Field, Kind, load_kind
from steward.model.records import anchor_of
from steward.model.sources import Source, usual_region
from steward.rules import Rules
from steward.store import Store
from steward.store.backups import delete_abandoned_drafts, delete_automatic
from steward.store.connection import Connection
from steward.store.upgrading import back_up_and_upgrade
from steward.support.errors import DamagedError, StewardError
from steward.support.helper import Helper, is_worth_a_helper, started_helper
from steward.support.progress import Progress, reporting, silent
from steward.workspace.contact_index import update_index
from steward.workspace.goldens import EveryEntity, GoldenEntity, load_golden
from steward.workspace.resolving import Resolving
from steward.workspace.upgrading import read_again

if TYPE_CHECKING:
    from steward.matching.model import Model

Ref = str | int
"""A record as SOURCE:ID or by its number, or an entity id, current or retired."""

_BATCH = 500
_READ_AS = {"date": "date", "flag": "flag", "identifier": "identifier"}
_NAME_PARTS = ("name_prefix", "first_name", "middle_name", "last_name", "name_suffix")


@dataclass(frozen=True)
class Outcome:
    action: int
    message: str


class StaleError(StewardError):
    def __init__(self) -> None:
        super().__init__(
            "These records were decided, changed or regrouped since they were shown, so nothing was saved. "
            "Look at them again."
        )


class Session:
    def __init__(self, connection: Connection, author: str | None = None) -> None:
        self._store = Store(connection)
        self._loaded_model: tuple[int, Model] | None = None
        self._running_helper: Helper | None = None
        self.author = author or _login_name()
        # The model is known by its action's number, which a rollback frees for another.
        connection.after_rollback = partial(setattr, self, "_loaded_model", None)

    @classmethod
    def create(cls, path: str | PathLike[str], kind: str = "person", author: str | None = None) -> Self:
        return cls(
            Connection.create(Path(path), {"kind": load_kind(kind).name, "secret": secrets.token_hex(32)}), author
        )

    @classmethod
    def open(cls, path: str | PathLike[str], author: str | None = None) -> Self:
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(closing(Connection.open(Path(path))))
            delete_abandoned_drafts(connection.path)
            back_up_and_upgrade(connection)
            workspace = cls(connection, author)
            workspace._finish_upgrading()
            workspace._finish_erasing()
            on_failure.pop_all()
        return workspace

    def before_each_query(self, check: Callable[[], object]) -> None:
        """`check` may raise `CancelledError`, which stops even a read that reports no progress."""
        self._store.connection.before_query = check

    def close(self) -> None:
        self._store.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        return self._store.connection.path

    @property
    def is_displaced(self) -> bool:
        """Whether the file has been moved, deleted or replaced since it was opened. Nothing can be saved then."""
        return self._store.connection.is_displaced

    @property
    def kind(self) -> Kind:
        return self._store.kind

    def sources(self) -> list[Source]:
        return self._store.facts.sources()

    def revision(self) -> int:
        """Rises with every write, by this or any other program."""
        return self._store.log.length()

    def rules(self) -> Rules:
        return Rules.from_toml(self._store.log.rules())

    def fields(self) -> dict[str, Field]:
        """The kind's fields that are in use, then the columns that keep their own headers."""
        sources = self.sources()
        used = {name for source in sources for name in source.field_names}
        used.update(self._store.log.locked_fields(), self._store.lists.consent_fields())
        used.update("date_of_birth" for source in sources if source.birth_parts)
        if "full_name" in used:
            used.update(_NAME_PARTS)
        own = {
            name: Field(name, name, _READ_AS.get(each, "note"))
            for source in sources
            for name, each in source.own_types().items()
        }
        # A lock outlasts its column, should the column be mapped to something else.
        own |= {name: Field(name, name, "note") for name in sorted(used - own.keys() - self.kind.fields.keys() - {""})}
        return {name: field for name, field in self.kind.fields.items() if name in used} | own

    def check_destination(self, path: str | PathLike[str]) -> None:
        target = Path(path)
        for taken in (self.path, *map(Path, self._store.imports.paths())):
            if target.exists() and taken.exists() and target.samefile(taken):
                raise StewardError(f"{target.name} is the workspace or one of its imported files. Choose another name.")

    @contextmanager
    def together(self) -> Iterator[None]:
        """Make several calls succeed or fail as one. A refusal that you catch inside undoes only its own call."""
        with self._store.connection.writing():
            yield

    @contextmanager
    def _action(self, action_type: ActionType, note: str = "") -> Iterator[int]:
        with self._store.connection.writing():
            yield self._store.log.begin(self.author, action_type, note=note)
            update_index(self._store)

    def _helper(self, records: int) -> Helper | None:
        """For work on so many records, if they are worth it. It lasts until the transaction ends."""
        if not (is_worth_a_helper(records) and self._store.connection.in_transaction):
            return None
        if self._running_helper is None:
            until_saved = self._store.connection.until_saved
            self._running_helper = until_saved.enter_context(started_helper())
            until_saved.callback(setattr, self, "_running_helper", None)
        return self._running_helper

    def _done(self, action: int, message: str) -> Outcome:
        self._store.log.describe(action, message)
        return Outcome(action, message)

    def _record_id(self, ref: Ref) -> int:
        if number := self._record_now(ref if isinstance(ref, int) else anchor_of(ref.strip())):
            return number
        text = str(ref).strip()
        # A source's name and its ids can both hold a colon.
        for cut in (position for position, char in enumerate(text) if char == ":"):
            if found := self._store.facts.find(text[:cut], text[cut + 1 :]):
                return found
        names = ", ".join(source.name for source in self.sources()) or "none yet"
        raise StewardError(f"There is no record or entity “{text}”. Write a record as SOURCE:ID (sources: {names}).")

    def _record_now(self, number: int | None) -> int | None:
        """That record or, if an undo or a restore withdrew it, the one that its id leads to."""
        while number is not None and not self._store.facts.states([number]):
            number = self._store.facts.successor(number)
        return number

    def _entities(self, refs: Iterable[Ref]) -> list[Entity]:
        return self._store.derived.entities_of([self._record_id(ref) for ref in refs])

    def _label(self, record: int) -> str:
        """The name of the entity that a record is in."""
        return self._golden(self._store.derived.entities_of([record]))[0].label

    def _chooser(self, policy: str | None = None) -> GoldenBuilder:
        rules = self.rules()
        return GoldenBuilder(self.fields(), rules.survivorship, rules.policy(policy), self._shared_contacts(rules))

    def _shared_contacts(self, rules: Rules) -> SharedContacts | None:
        """The emails and phones that the matcher or the steward takes to be many people's."""
        if not self.kind.is_of_people:
            return None
        model, trusted, ignored = self._model(), rules.matching.trusted_values, rules.matching.ignored_values
        found = model.shared_values if model else {}
        emails, phones = (
            frozenset(found.get(name, ())).difference(trusted.get(name, ())).union(ignored.get(name, ()))
            for name in ("email", "phone")
        )
        return SharedContacts(emails, phones, frozenset(trusted.get("phone", ())))

    def _golden(self, entities: Sequence[Entity] | None = None, with_earlier: bool = False) -> list[GoldenEntity]:
        """The given entities with their earlier versions; or all, with those only if they are needed."""
        if entities is None:
            return list(self._every_entity(with_earlier))
        return load_golden(self._store, self._chooser(), entities, with_earlier=True, may_be_merged=True)

    def _every_entity(self, with_earlier: bool = False, progress: Progress = silent) -> EveryEntity:
        return EveryEntity(self._store, self._chooser(), with_earlier or self.rules().appends, progress)

    def _changed_entities(self, progress: Progress = silent) -> list[GoldenEntity]:
        """The approved entities that have changed since."""
        ids, every = sorted(self._store.derived.largest_first(Status.APPROVED)), self._every_entity(with_earlier=True)
        starts = reporting(range(0, len(ids), _BATCH), "Checking approvals", progress, every=1)
        return [
            each for start in starts for each in every.only(ids[start : start + _BATCH]) if each.changed_since_approval
        ]

    def _finish_upgrading(self) -> None:
        if self._store.eraser.is_due("reread"):
            with self._action(ActionType.UPGRADE) as action:
                self._done(action, f"Upgraded the workspace. {self._read_as_today(action)}".strip())

    def _read_as_today(self, action: int) -> str:
        """Bring what follows from a format 1 workspace's facts up to date. Return sentences for the history."""
        said = [read_again(self._store, action)]
        # Its review items were given their percentages in another way.
        self._resolving().around(None)
        if changed := len(self._changed_entities()):
            said.append(f"Changed since approval: {changed:,}. To approve those, see Records.")
        return " ".join(filter(None, said))

    def _finish_erasing(self) -> bool:
        """Clear what an erasure left in backups, free pages and the journal. False if the last two must wait."""
        eraser = self._store.eraser
        try:
            if eraser.is_due("purge") and delete_automatic(self._store.connection):
                eraser.set_due("purge", False)
            if eraser.is_due("scrub") and self._store.connection.scrub():
                eraser.set_due("scrub", False)
        except DamagedError:
            raise
        except StewardError:
            return False
        return not eraser.is_due("scrub")

    def _matched_rules(self) -> Rules:
        """The rules that the stored pairs were found by. Newer ones wait for the next match."""
        run = self._store.matches.last_run()
        return Rules.from_toml(run.rules) if run else Rules()

    def _model(self) -> "Model | None":
        from steward.matching.model import Model

        run = self._store.matches.last_run()
        if run is None:
            return None
        if self._loaded_model is None or self._loaded_model[0] != run.updated_in:
            self._loaded_model = run.updated_in, Model.from_json(self._store.matches.model())
        return self._loaded_model[1]

    def _usual_region(self) -> str:
        return usual_region(self.sources())

    def _own_types(self) -> dict[str, str]:
        return {name: each for source in self.sources() for name, each in source.own_types().items()}

    def _resolving(self) -> Resolving:
        return Resolving(self._store, self._matched_rules().matching)

    def _resolve_around(self, touched: Collection[int]) -> None:
        self._resolving().around(touched)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "unknown"
