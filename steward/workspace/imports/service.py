"""Importing files as sources' records."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

from steward.files.reading.frames import read_frame
from steward.files.table import Table
from steward.model.actions import ActionType
from steward.model.kinds import Kind
from steward.model.sources import Source, source_called
from steward.rules import Rules
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, part_of, silent
from steward.workspace.core.contact_index import update_index
from steward.workspace.core.core import Core
from steward.workspace.entities.service import EntityService
from steward.workspace.imports.file_import import FileImport
from steward.workspace.imports.links import SourceLinks
from steward.workspace.imports.recognising import likeliest_source
from steward.workspace.imports.renaming import SourceRenaming
from steward.workspace.imports.report import ImportReport
from steward.workspace.matcher.cleaning import Cleaning
from steward.workspace.planning.checks import check_plan
from steward.workspace.planning.likeness import Likeness
from steward.workspace.planning.plan import ImportPlan
from steward.workspace.planning.reading import plan_import

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class SourceSummary:
    """A source, with its number of records and its latest import."""

    name: str
    kind: str
    records: int
    imported_at: str
    last_import: ImportReport


class ImportService:
    """Plans and applies imports."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store
        self._entities = entities
        self.links, self.names = SourceLinks(core), SourceRenaming(core, entities)

    def plan(self, path: str | PathLike[str], **options: Any) -> ImportPlan:
        """Read a file, and return a plan that can be corrected before `apply`. Nothing changes yet.

        It takes the options of `planning.plan_import`. Raise `StewardError` if the file cannot be read.
        """
        return plan_import(path, known=self._core.whole.sources(), usual=self._core.kind.name, **options)

    def plan_frame(self, frame: "pd.DataFrame", source: str, **options: Any) -> ImportPlan:
        """Return a plan, as `plan` does, for importing a DataFrame as the source with that name."""
        known, usual = self._core.whole.sources(), self._core.kind.name
        return plan_import(read_frame(frame, source), known=known, usual=usual, source=source, **options)

    def apply(
        self, plans: Sequence[ImportPlan], progress: Progress = silent, next_rules: Rules | None = None
    ) -> list[ImportReport]:
        """Import the planned files as one action, and return a report for each. The records then await a match.

        Give `next_rules` if they will be saved before that match, so that the values need not be cleaned again for it.
        Raise `StewardError` if any file is refused, and import none. Its subclasses `ChangedColumnsError`,
        `UnclearDatesError` and `LargeRetirementError` are questions, and say how to answer in the plan.
        """
        if not plans:
            raise StewardError("Name a file to import.")
        self._check(plans)
        with self._core.write(ActionType.IMPORT, next((plan.lift for plan in plans if plan.lift), "")) as action:
            self._follow_renaming(plans)
            helper = self._core.helper(sum(len(plan.table.rows) for plan in plans))
            if helper:
                helper.load("steward.matching.cleaned")
            # Only the last file's kind is cleaned now, since the helper has one job. The match cleans any other.
            last = self._core.of_kind(plans[-1].kind.name)
            cleaning, cleaned_under = Cleaning(last), next_rules if next_rules and last is self._core else last.rules()
            reports, touched, job = [], set(), None
            seen: dict[str, set[int]] = defaultdict(set)
            for number, plan in enumerate(plans):
                part = part_of(progress, 0.65 * number / len(plans), 0.65 * (number + 1) / len(plans))
                core = self._core.of_kind(plan.kind.name)
                file = FileImport(core.store, core.rules().importing, plan, action, seen[plan.source.strip()])
                file.update_known(part_of(part, 0, 0.2))
                # Until the last file, a record can still change, and so can the fields to clean.
                if helper and number == len(plans) - 1:
                    job = cleaning.start(helper, len(file.new), cleaned_under)
                file.add_new(part_of(part, 0.2, 1), job)
                # Several files can make up one snapshot, so only the last of them retires anything.
                if plan.snapshot and all(later.source != plan.source for later in plans[number + 1 :]):
                    file.retire_unseen()
                elif plan.gone:
                    file.retire_gone()
                reports.append(file.save_report())
                touched |= file.regrouped
            update_index(self._store, file.newest_records(part_of(progress, 0.65, 0.8)), helper)
            progress("Saving", 0.8)
            self._entities.rebuild_around(touched)
            if any(plan.snapshot or plan.gone for plan in plans) and not self._store.facts.any_await_match():
                self._entities.link_again()
            if cleaning.are_worth_storing(settings := cleaning.settings(cleaned_under)):
                cleaning.update(settings, part_of(progress, 0.85, 0.99), job)
            self._core.finish(action, "Imported " + " ".join(report.summary for report in reports))
            progress("Saving", 1)
        return reports

    def likeliest_source(self, table: Table, id_column: str | None = None) -> Likeness | None:
        """Return the source that a table seems to be a newer file of, if any."""
        return likeliest_source(self._store, table, id_column)

    def sources(self) -> list[Source]:
        """Return the sources of every kind, oldest first."""
        return self._core.whole.sources()

    def kinds(self) -> list[Kind]:
        """Return the main kind, and then each other kind that the workspace holds."""
        main, *others = self._core.each_kind()
        return [main.kind, *(each.kind for each in others if each.sources())]

    def source_summaries(self) -> list[SourceSummary]:
        """Return a summary of each source, of every kind, oldest first."""
        with self._store.connection.reading():
            counts, last = self._store.facts.counts_by_source(), self._store.imports.latest()
            return [
                SourceSummary(
                    each.name,
                    each.kind.name,
                    counts.get(each.id, 0),
                    last[each.id][0],
                    ImportReport(**last[each.id][1]),
                )
                for each in self._core.whole.sources()
            ]

    def _follow_renaming(self, plans: Sequence[ImportPlan]) -> None:
        """Point the plans at their sources' present names, so that a former name never makes a second source."""
        sources = self._store.facts.sources(withdrawn_too=True)
        for plan in plans:
            if source := source_called(plan.source.strip(), sources):
                plan.source = source.name

    def _check(self, plans: Sequence[ImportPlan]) -> None:
        for plan in plans:
            known = source_called(plan.source.strip(), self._core.whole.sources())
            kind = known.kind if known else next(each.kind for each in plans if each.source == plan.source)
            if kind.name != plan.kind.name:
                raise StewardError(
                    f"The source “{plan.source}” holds {kind.plural}. Import {plan.kind.plural} under another name.",
                    Setting("source"),
                )
            check_plan(plan, plans)
        if any(plan.lift for plan in plans) and not any(plan.corrected for plan in plans):
            raise StewardError(
                "Name the column that was misread, with its right field or meaning.",
                Setting("mapping"),
                Setting("meanings"),
            )
