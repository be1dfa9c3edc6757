"""Sources that a database feeds, and the tables that are written back to one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from steward.model.actions import ActionType
from steward.model.connections import PASSWORD, WRITE_BACK, Database, Destination, Query
from steward.model.kinds import load_kind
from steward.remote.sql.urls import Secrets, without_secrets
from steward.remote.sql.writing import Rows, check_engine, replacing_tables
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, part_of, silent
from steward.workspace.connectors.pull.service import CrmService
from steward.workspace.connectors.push.service import PushService
from steward.workspace.connectors.queries import QueryPlan, plan_again
from steward.workspace.connectors.shrinking import ShrunkError
from steward.workspace.connectors.weekly import WeeklyRun
from steward.workspace.connectors.write_report import WriteReport
from steward.workspace.core.core import Core, Outcome
from steward.workspace.exports.catalogue import EXPORTS
from steward.workspace.exports.options import Options
from steward.workspace.exports.service import ExportService, counted_rows
from steward.workspace.imports.report import ImportReport
from steward.workspace.imports.service import ImportService
from steward.workspace.lists.service import ListService
from steward.workspace.matcher.report import MatchReport
from steward.workspace.matcher.service import MatchService
from steward.workspace.planning.checks import LargeRetirementError
from steward.workspace.planning.plan import ImportPlan


@dataclass
class RefreshReport:
    """The reports on each step of a refresh. `written` is None if the workspace writes back nowhere."""

    imports: list[ImportReport]
    match: MatchReport
    written: WriteReport | None


class ConnectorService:
    """Imports from SQL queries, and writes tables back to a database.

    `crm` pulls from Salesforce and HubSpot, and `weekly` takes the files again as well.
    """

    def __init__(
        self,
        core: Core,
        imports: ImportService,
        lists: ListService,
        matcher: MatchService,
        exports_of: Callable[[str], ExportService],
    ) -> None:
        self._core, self._store = core, core.store
        self._imports, self._matcher, self._exports_of = imports, matcher, exports_of
        self.crm = CrmService(core, imports)
        self.push = PushService(core, self.crm, exports_of)
        self.weekly = WeeklyRun(core, imports, lists, matcher, self, self.crm)

    def queries(self) -> list[Query]:
        """Return the stored queries, one for each connected source."""
        return self._store.databases.queries()

    def destination(self) -> Destination | None:
        """Return where the workspace writes back, or None if nowhere."""
        return self._store.databases.destination()

    def databases(self) -> list[Database]:
        """Return the databases that a refresh connects to: each query's, then the destination's."""
        return [each.database for each in (*self.queries(), self.destination()) if each]

    def connect(self, plan: QueryPlan, progress: Progress = silent) -> ImportReport:
        """Import a query's rows, remember the query, and return the import's report. Undoing the import forgets it.

        Raise `ShrunkError` if it would retire many records, and `StewardError` if the import is refused or the source's
        name is too like another's.
        """
        with self._core.together():
            self._check_own_variables(plan.query.database)
            if any(feed.source == plan.query.source for feed in self.crm.feeds()):
                raise StewardError(f"“{plan.query.source}” is pulled from a CRM. Give the source another name.")
            (report,) = self.import_rows([plan.rows], progress)
            self._store.databases.remember(self._core.revision(), plan.query)
        return report

    def disconnect(self, source: str | None) -> Outcome:
        """Forget a source's query or, with None, where to write back, and return the action.

        Records and tables stay as they are. Raise `StewardError` if there is nothing to forget.
        """
        with self._core.write(ActionType.CONNECT) as action:
            if source is None and self.destination() is None:
                raise StewardError("This workspace writes back nowhere.")
            connected = [query.source for query in self.queries()]
            if source is not None and source not in connected:
                raise StewardError(f"“{source}” has no query. Those that have: {', '.join(connected) or 'none'}.")
            self._store.databases.forget(action, source or WRITE_BACK)
            return self._core.finish(action, f"Forgot the query of “{source}”." if source else "Stopped writing back.")

    def write_back_to(
        self,
        url: str,
        schema: str | None = None,
        prefix: str = Destination.prefix,
        progress: Progress = silent,
        kinds: Sequence[str] = (),
    ) -> WriteReport:
        """Write back to a database now and at every refresh from now on, and return the report.

        The first of `kinds` goes in the table "golden", and any other in one such as "golden_companies". Left out, it
        is this service's kind. Raise `StewardError`, and remember nothing, if the database cannot be written to, or
        its "golden" holds another kind.
        """
        database, secrets = without_secrets(WRITE_BACK, url)
        destination = Destination(
            database, schema or None, prefix, list(dict.fromkeys(kinds or [self._core.kind.name]))
        )
        check_engine(destination)
        with self._core.write(ActionType.CONNECT) as action:
            self._check_own_variables(database)
            self._check_kinds(destination)
            self._store.databases.remember(action, destination)
            self._core.finish(action, f"Chose to write back to {database.url}.")
            return self.write_back(secrets, progress)

    def write_back(self, secrets: Secrets | None = None, progress: Progress = silent) -> WriteReport:
        """Replace the rows of every table, or of none, and return the report.

        Entities in review are written too, so that the tables join. Raise `StewardError` if there is no
        destination, or it cannot be written to.
        """
        with self._core.write(ActionType.EXPORT) as action:
            destination = self.destination()
            if destination is None:
                raise StewardError("This workspace writes back nowhere yet. Give the database's URL.")
            progress("Reading records", 0)
            main, options = self._store.scope.main, Options(pending="apart")
            requests = {"crosswalk": self._exports_of(main).request("crosswalk", options)}
            for name, kind in destination.golden_tables(main).items():
                requests[name] = self._exports_of(kind).request("golden", options)
            tables = {}
            for number, (what, request) in enumerate(requests.items(), 1):
                table, steps = EXPORTS[request.report.what].table(request), len(requests) + 1
                part = part_of(progress, number / steps, (number + 1) / steps)
                tables[what] = Rows(table.headers, counted_rows(table, part))
            # The workspace commits first, or the tables could hold ids that were never saved.
            replacing = replacing_tables(destination, secrets or {}, tables, self._store.hashes.of)
            self._store.connection.until_saved.enter_context(replacing)
            url = destination.database.url
            for what, request in requests.items():
                # So that an erasure names the tables among the places that held the person.
                self._store.outputs.add_export(
                    action, request.report.what, f"{url}/{destination.table(what)}", request.records_written, None
                )
            report = WriteReport(url, {destination.table(what): each.report.rows for what, each in requests.items()})
            self._core.finish(action, report.summary)
        progress("Done", 1)
        return report

    def refresh(
        self, secrets: Secrets | None = None, may_retire_many: bool = False, progress: Progress = silent
    ) -> RefreshReport:
        """Run every query, pull from every CRM, match, write back, and return the reports. A failure changes nothing.

        Raise `ShrunkError` if a query or a pull would retire many records, unless `may_retire_many`, and
        `StewardError` if nothing is connected or a step fails.
        """
        if not (self.databases() or self.crm.feeds()):
            raise StewardError(
                "There is nothing to refresh: no source has a query or a CRM, and nothing is written back."
            )
        # The queries run first, so that a slow database keeps nobody from reviewing meanwhile.
        plans = self.read_queries(secrets, may_retire_many, part_of(progress, 0, 0.1))
        pulls = self.crm.read_changes(self.crm.feeds(), progress=part_of(progress, 0.1, 0.25))
        with self._core.together():
            imports = self.import_rows(plans, part_of(progress, 0.25, 0.35)) if plans else []
            imports += self.crm.apply(pulls, may_retire_many, part_of(progress, 0.35, 0.45)) if pulls else []
            del plans, pulls
            matched = self._matcher.run(progress=part_of(progress, 0.45, 0.7))
            written = self.write_back(secrets, part_of(progress, 0.7, 1)) if self.destination() else None
        progress("Done", 1)
        return RefreshReport(imports, matched, written)

    def read_queries(self, secrets: Secrets | None, may_retire_many: bool, progress: Progress) -> list[ImportPlan]:
        """Run every query, and return the plans for `import_rows`. Raise `StewardError` if one fails."""
        plans = (plan_again(each, self._core.source(each.source), secrets or {}, progress) for each in self.queries())
        return [replace(plan, may_retire_many=may_retire_many) for plan in plans]

    def import_rows(self, plans: Sequence[ImportPlan], progress: Progress) -> list[ImportReport]:
        """Import queries' rows as one action. Raise `ShrunkError` if one would retire many records."""
        try:
            return self._imports.apply(plans, progress)
        except LargeRetirementError as error:
            raise ShrunkError(error) from error

    def _check_kinds(self, destination: Destination) -> None:
        """Raise `StewardError` if a kind is not here, or would take the place of another in a table that is in use."""
        held, main, earlier = self._imports.kinds(), self._store.scope.main, self.destination()
        if absent := [each for each in map(load_kind, destination.kinds) if each not in held]:
            raise StewardError(f"This workspace holds no {absent[0].plural}.")
        if earlier and (earlier.database.url, earlier.table("")) == (destination.database.url, destination.table("")):
            before = load_kind(earlier.golden_tables(main)["golden"])
            if before.name != destination.kinds[0]:
                raise StewardError(
                    f"“{earlier.table('golden')}” holds {before.plural}. Write both kinds, or choose another prefix.",
                    Setting("kind", (before.name, destination.kinds[0])),
                    Setting("prefix"),
                )

    def _check_own_variables(self, database: Database) -> None:
        """Raise `StewardError` if another database has the same password variable, and so would get its password."""
        for other in self.databases():
            if other.name != database.name and other.variable(PASSWORD) == database.variable(PASSWORD):
                raise StewardError(f"“{database.name}” is too like “{other.name}”. Give the source another name.")
