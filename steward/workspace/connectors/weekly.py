"""The weekly run: taking the same files and queries again, and matching."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from steward.model.actions import ActionType
from steward.model.connections import Destination, Query
from steward.remote.sql.urls import Secrets
from steward.store.connectors.taken_files import TakenFiles
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress, part_of, silent
from steward.support.wording import counted, joined
from steward.workspace.connectors.next_files import FileStatus, NextFile
from steward.workspace.connectors.pull.planning import PullPlan
from steward.workspace.connectors.pull.service import CrmService
from steward.workspace.connectors.weekly_plan import WeeklyPlan, plan_run
from steward.workspace.connectors.write_report import WriteReport
from steward.workspace.core.core import Core, Outcome
from steward.workspace.imports.report import ImportReport
from steward.workspace.imports.service import ImportService
from steward.workspace.lists.options import ListReport
from steward.workspace.lists.reading import remembered
from steward.workspace.lists.service import ListService
from steward.workspace.matcher.report import MatchReport
from steward.workspace.matcher.service import MatchService
from steward.workspace.planning.file_state import state_of
from steward.workspace.planning.plan import ImportPlan
from steward.workspace.planning.series import Series, series_in

_ONLY_DATABASES = " To settle that, refresh only the databases."


class Databases(Protocol):
    """What a weekly run needs of `ConnectorService`, which describes each method."""

    def queries(self) -> list[Query]: ...

    def destination(self) -> Destination | None: ...

    def read_queries(self, secrets: Secrets | None, may_retire_many: bool, progress: Progress) -> list[ImportPlan]: ...

    def import_rows(self, plans: Sequence[ImportPlan], progress: Progress) -> list[ImportReport]: ...

    def write_back(self, secrets: Secrets | None, progress: Progress) -> WriteReport: ...


@dataclass
class WeeklyReport:
    """What a weekly run did with each file, and the reports of its steps."""

    files: list[NextFile] = field(default_factory=list)
    imports: list[ImportReport] = field(default_factory=list)
    lists: list[ListReport] = field(default_factory=list)
    match: MatchReport | None = None
    """None if nothing needed matching."""
    written: WriteReport | None = None
    database_problem: str = ""
    """Why the queries were not imported, or the tables not written back."""
    crm_problems: list[str] = field(default_factory=list)
    """For each CRM that was not pulled from, why not."""

    @property
    def waiting(self) -> list[NextFile]:
        """Return the files that were held back or are missing."""
        return [each for each in self.files if each.is_waiting]

    @property
    def summary(self) -> str:
        """Return how many files were taken, unchanged, held back and missing, as a sentence."""
        counts = {status: sum(each.status == status for each in self.files) for status in FileStatus}
        said = [f"{counted(count, 'file')} {status}" for status, count in counts.items() if count]
        return f"Ran again: {joined(said)}." if said else "Ran again."


def opt_outs_at_risk(files: Sequence[NextFile]) -> str:
    """Return a warning that names the suppression files which could not be read again, or "" if all could."""
    names = joined(list(dict.fromkeys(each.path.name for each in files if each.is_list and each.is_waiting)), 5)
    return names and f"Opt-outs may be missing: Steward could not take {names}. Settle that before you send anything."


class WeeklyRun:
    """Takes each source's and each list's newest files from where the last ones were, and reads what is connected."""

    def __init__(
        self,
        core: Core,
        imports: ImportService,
        lists: ListService,
        matcher: MatchService,
        databases: Databases,
        crm: CrmService,
    ) -> None:
        self._core, self._files, self._crm = core, TakenFiles(core.store.connection), crm
        self._imports, self._lists, self._matcher, self._databases = imports, lists, matcher, databases

    def series(self) -> list[Series]:
        """Return the series of files that a run looks for."""
        connected = [each.source for each in self._databases.queries()] + [each.source for each in self._crm.feeds()]
        return series_in(self._files.all(), connected)

    def plan(self, progress: Progress = silent) -> WeeklyPlan:
        """Read the files, and return what `run` would do with each. It changes nothing, and reaches no database."""
        with self._core.store.connection.reading():
            return plan_run(self._core, self._imports, self._lists, self.series(), self._files.all(), progress)

    def run(self, plan: WeeklyPlan, secrets: Secrets | None = None, progress: Progress = silent) -> WeeklyReport:
        """Take the files that are ready, run the queries, pull from the CRMs, match, write back, and return the report.

        A file that is refused is held back, and a database or CRM that fails is reported; the rest goes ahead. Raise
        `StewardError`, and change nothing, if the workspace has changed since the plan was made.
        """
        report, queries = WeeklyReport(list(plan.files)), []
        with self._noting_refusal() as refusals:
            queries = self._databases.read_queries(secrets, False, part_of(progress, 0, 0.05))
        pulls = self._read_crms(report, part_of(progress, 0.05, 0.1))
        with self._core.together():
            if plan.revision != self._core.revision():
                raise StewardError("The workspace changed after the files were checked. Run it again.")
            self._import_files(report, part_of(progress, 0.1, 0.3))
            with self._noting_refusal(refusals):
                report.imports += self._databases.import_rows(queries, part_of(progress, 0.3, 0.35)) if queries else []
            for name, plans in pulls.items():
                with self._noting_crm(name, report):
                    report.imports += self._crm.apply(plans, False, part_of(progress, 0.35, 0.4))
            self._load_lists(report, part_of(progress, 0.4, 0.5))
            self.remember_missed(report.files)
            if self._matcher.is_due():
                report.match = self._matcher.run(progress=part_of(progress, 0.5, 0.85))
            if self._databases.destination() and not (refusals or report.crm_problems):
                with self._noting_refusal(refusals):
                    report.written = self._databases.write_back(secrets, part_of(progress, 0.85, 1))
            report.database_problem = refusals[0] + _ONLY_DATABASES if refusals else ""
        progress("Done", 1)
        return report

    def remember_missed(self, files: Sequence[NextFile]) -> None:
        """Have send lists warn of the suppression files that wait. Only a plan that is not run needs this call."""
        self._lists.missed_files.remember([each.series for each in files if each.is_list and each.is_waiting])

    def still_waiting(self, files: Sequence[NextFile], since: int) -> list[NextFile]:
        """Return those of the waiting files whose series has not been taken or stopped after an action."""
        open_series = {each.key for each in self.series() if each.last.action <= since}
        return [each for each in files if each.is_waiting and each.series.key in open_series]

    def stop_taking(self, file: Series | str) -> Outcome:
        """Leave a series out of later runs, until one of its files is taken by hand. Its records and entries stay.

        Text names it by its last file. Raise `StewardError` unless that is one file that a run looks for.
        """
        with self._core.write(ActionType.STOP_TAKING) as action:
            series = self.series()
            if isinstance(file, Series):
                found = [each for each in series if each.key == file.key]
            else:
                found = [
                    each for each in series if file == each.last.path.name or Path(file).resolve() == each.last.path
                ]
            if len({each.last.path for each in found}) != 1:
                paths = ", ".join(str(each.last.path) for each in series) or "none"
                raise StewardError(f"Name one of the files that are taken again: {paths}.")
            for each in found:
                self._files.stop(action, each.last)
            return self._core.finish(action, f"Stopped taking {found[0].last.path.name} again. What it brought stays.")

    def _read_crms(self, report: WeeklyReport, progress: Progress) -> dict[str, list[PullPlan]]:
        """Return the plans by CRM, so that one that fails holds back no other."""
        pulls, feeds = {}, self._crm.feeds()
        for name in dict.fromkeys(each.address.name for each in feeds):
            with self._noting_crm(name, report):
                pulls[name] = self._crm.read_changes([n for n in feeds if n.address.name == name], progress=progress)
        return pulls

    @contextmanager
    def _noting_crm(self, name: str, report: WeeklyReport) -> Iterator[None]:
        with self._noting_refusal() as refusals:
            yield
        report.crm_problems += [
            f"Nothing was pulled from “{name}”, so its newest opt-outs may be missing. {each}" for each in refusals
        ]

    def _import_files(self, report: WeeklyReport, progress: Progress) -> None:
        """Import each source's files as an action of their own, so that one refusal holds back no other source."""
        sources = list(dict.fromkeys(each.plan.source for each in report.files if each.plan))
        for number, source in enumerate(sources):
            plans = {n: each.plan for n, each in enumerate(report.files) if each.plan and each.plan.source == source}
            with self._noting_refusal() as refusals:
                part = part_of(progress, number / len(sources), (number + 1) / len(sources))
                imported = self._imports.apply(list(plans.values()), part)
                report.imports += imported
                for n, each in zip(plans, imported, strict=True):
                    report.files[n] = replace(report.files[n], status=FileStatus.TAKEN, says=each.summary, plan=None)
            for n in plans if refusals else ():
                report.files[n] = report.files[n].held(refusals[0])

    def _load_lists(self, report: WeeklyReport, progress: Progress) -> None:
        for number, file in enumerate(report.files):
            if not (file.is_list and file.status == FileStatus.READY):
                continue
            with self._noting_refusal() as refusals:
                if not (state := state_of(file.path)) or state.digest != file.digest:
                    raise StewardError("It changed after it was checked. Run it again.")
                options, how = remembered(file.series.last)
                loaded = self._lists.add_file(file.path, options, progress=progress, **vars(how))
                report.lists.append(loaded)
                says = " ".join([loaded.summary, *loaded.notes])
                report.files[number] = replace(file, status=FileStatus.TAKEN, says=says)
            if refusals:
                report.files[number] = file.held(refusals[0])

    @contextmanager
    def _noting_refusal(self, refusals: list[str] | None = None) -> Iterator[list[str]]:
        """Yield a list, to which the message of a refusal in the block is added. Cancelling stops the whole run."""
        refusals = [] if refusals is None else refusals
        try:
            yield refusals
        except CancelledError:
            raise
        except StewardError as error:
            refusals.append(str(error))
