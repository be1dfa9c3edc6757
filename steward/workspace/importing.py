"""Importing files as sources' records."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from steward.model.actions import ActionType
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, part_of, silent
from steward.workspace.cleaning import Cleaning
from steward.workspace.file_import import FileImport
from steward.workspace.import_report import ImportReport
from steward.workspace.planning import ImportPlan, plan_import


@dataclass(frozen=True)
class SourceSummary:
    name: str
    records: int
    imported_at: str
    last_import: ImportReport


class Importing(Cleaning):
    def plan_import(self, path: str | PathLike[str], **options: Any) -> ImportPlan:
        """Takes the options of `steward.workspace.plan_import`."""
        return plan_import(path, self.kind.name, self.sources(), **options)

    def import_files(self, plans: Sequence[ImportPlan], progress: Progress = silent) -> list[ImportReport]:
        for plan in plans:
            if plan.kind.name != self.kind.name:
                raise StewardError(f"This workspace holds {self.kind.plural}. Make another one for {plan.kind.plural}.")
            plan.check(plans)
        if any(plan.lift for plan in plans) and not any(plan.corrected for plan in plans):
            raise StewardError(
                "Name the column that was misread, with its right field or meaning.", Setting("map"), Setting("meaning")
            )
        with self._action(ActionType.IMPORT, next((plan.lift for plan in plans if plan.lift), "")) as action:
            helper = self._helper(sum(len(plan.table.rows) for plan in plans))
            reports, touched, underway = [], set(), None
            seen: dict[str, set[int]] = defaultdict(set)
            for number, plan in enumerate(plans):
                own = part_of(progress, 0.8 * number / len(plans), 0.8 * (number + 1) / len(plans))
                run = FileImport(self._store, self.rules().importing, plan, action, seen[plan.source.strip()])
                run.update_known(part_of(own, 0, 0.2))
                # Until the last file, a record can still change, and so can the fields to clean.
                if helper and number == len(plans) - 1:
                    underway = self._start_cleaning(helper, len(run.new))
                run.add_new(part_of(own, 0.2, 1), underway)
                # Several files can make up one snapshot, so only the last of them retires anything.
                if plan.snapshot and all(later.source != plan.source for later in plans[number + 1 :]):
                    run.retire_unseen()
                reports.append(run.log())
                touched |= run.regrouped
            progress("Saving", 0.8)
            self._resolve_around(touched)
            if self._are_worth_storing(recipe := self._recipe(self.rules().matching)):
                self._store_cleaned(recipe, part_of(progress, 0.85, 0.99), underway)
            self._done(action, "Imported " + " ".join(report.summary for report in reports))
            progress("Saving", 1)
        return reports

    def source_summaries(self) -> list[SourceSummary]:
        with self._store.connection.reading():
            counts, last = self._store.facts.counts_by_source(), self._store.imports.latest()
            return [
                SourceSummary(each.name, counts.get(each.id, 0), last[each.id][0], ImportReport(**last[each.id][1]))
                for each in self.sources()
            ]
