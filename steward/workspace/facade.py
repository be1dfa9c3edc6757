"""`Workspace`, the object through which the window, the command line and scripts do everything."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import Any, Self

from steward.model.kinds import Field, Kind
from steward.model.sources import Source
from steward.rules import Rules
from steward.support.progress import Progress, silent
from steward.workspace.backups.service import BackupService
from steward.workspace.browse.service import BrowseService
from steward.workspace.connectors.service import ConnectorService
from steward.workspace.core.core import Core
from steward.workspace.entities.service import EntityService
from steward.workspace.exports.options import ExportReport
from steward.workspace.exports.service import ExportService
from steward.workspace.history.service import HistoryService
from steward.workspace.imports.report import ImportReport
from steward.workspace.imports.service import ImportService
from steward.workspace.imports.undoing import ImportUndo
from steward.workspace.lists.service import ListService
from steward.workspace.matcher.report import MatchReport
from steward.workspace.matcher.service import MatchService
from steward.workspace.opening import create_core, open_core
from steward.workspace.planning.plan import ImportPlan
from steward.workspace.privacy.service import PrivacyService
from steward.workspace.review.service import ReviewService
from steward.workspace.ruleset.service import RulesetService
from steward.workspace.table.service import TableService


class Workspace:
    """One open workspace file, with a service for each kind of work, as in `workspace.review.merge(...)`.

    Use it from the thread that opened it; other threads open their own.
    """

    def __init__(self, core: Core) -> None:
        self._core = core
        self.entities = entities = EntityService(core)
        self.lists = lists = ListService(core, entities)
        self.matcher = matcher = MatchService(core, entities)
        self.imports = ImportService(core, entities)
        self.review = review = ReviewService(core, entities, lists)
        self.ruleset = RulesetService(core, entities, matcher)
        self.privacy = PrivacyService(core)
        self.browse = BrowseService(core, entities, lists, matcher, review)
        self.table = TableService(core, entities, lists, review.locks, self.ruleset.cleaning.check_can_be_cleaned)
        self.exports = ExportService(
            core, entities, lists, review.spot_checks, self.browse.figures, self.privacy.finder, self.table, matcher
        )
        import_undo = ImportUndo(core, entities, lists.checks)
        self.history = HistoryService(core, entities, lists.checks, import_undo, self.imports.names)
        self.backups = BackupService(core)
        self.connectors = ConnectorService(
            core, self.imports, lists, matcher, lambda kind: Workspace(core.of_kind(kind)).exports
        )

    @classmethod
    def create(cls, path: str | PathLike[str], kind: str = "person", author: str | None = None) -> Self:
        """Create an empty workspace of people, companies or places. Raise `StewardError` if the file exists.

        The history names `author` for each action; left out, the login name.
        """
        return cls(create_core(Path(path), kind, author))

    @classmethod
    def open(cls, path: str | PathLike[str], author: str | None = None) -> Self:
        """Open a workspace, upgrading an older format. Raise `StewardError` if it is missing or damaged."""
        return cls(open_core(Path(path), author))

    def of_kind(self, name: str) -> Self:
        """Return the same open workspace, with its services working on another kind: "person", "company" or "place".

        Each kind has its own model, rules, queue and table. The history, imports, suppression lists and backups are
        shared, and a match covers every kind. Raise `StewardError` if there is no such kind.
        """
        return self if name == self.kind.name else type(self)(self._core.of_kind(name))

    def close(self) -> None:
        """Close the file. Leaving a `with` block does the same."""
        self._core.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        """Return where the file is."""
        return self._core.path

    @property
    def kind(self) -> Kind:
        """Return the kind that the services work on. As opened, that is the main kind."""
        return self._core.kind

    @property
    def is_displaced(self) -> bool:
        """Return whether the file has been moved, deleted or replaced since it was opened. If so, nothing is saved."""
        return self._core.store.connection.is_displaced

    def revision(self) -> int:
        """Return the number of actions in the history, which rises with each one, by any program."""
        return self._core.revision()

    def sources(self) -> list[Source]:
        """Return this kind's sources, oldest first. `imports.sources` gives every kind's."""
        return self._core.sources()

    def fields(self) -> dict[str, Field]:
        """Return, by name, the kind's fields that are in use, then the columns that keep their own headers."""
        return self._core.fields()

    def rules(self) -> Rules:
        """Return the rules in force. `ruleset` changes them."""
        return self._core.rules()

    def together(self) -> AbstractContextManager[None]:
        """Make the calls in a `with` block succeed or fail as one. A refusal caught inside undoes only its own call."""
        return self._core.together()

    def filling(self) -> AbstractContextManager[None]:
        """Do as `together` does, more quickly, for a workspace that was just created and is open nowhere else."""
        return self._core.store.connection.filling()

    def before_each_query(self, check: Callable[[], object]) -> None:
        """Call `check` before each query. It may raise `CancelledError` to stop a read that reports no progress."""
        self._core.store.connection.before_query = check

    def plan_import(self, path: str | PathLike[str], **options: Any) -> ImportPlan:
        """Read a file and return a plan for importing it. The same as `imports.plan`."""
        return self.imports.plan(path, **options)

    def import_files(self, plans: Sequence[ImportPlan], progress: Progress = silent) -> list[ImportReport]:
        """Import as planned, and return a report for each plan. The same as `imports.apply`."""
        return self.imports.apply(plans, progress)

    def match(self, refit: bool = False, progress: Progress = silent) -> MatchReport:
        """Find the duplicates, and return what changed. The same as `matcher.run`."""
        return self.matcher.run(refit, progress)

    def export(self, what: str, path: str | PathLike[str], **options: Any) -> ExportReport:
        """Write an export as .csv or .xlsx, and return its report. The same as `exports.write`."""
        return self.exports.write(what, path, **options)
