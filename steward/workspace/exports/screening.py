"""Checking an outside file against the lists, without importing it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from steward.consent.campaign import Campaign
from steward.consent.check import ConsentCheck
from steward.consent.outside import OutsideCheck, OutsideFile
from steward.consent.summary import ColumnValues, about_unknown
from steward.consent.verdict import Verdict, reasons_in
from steward.fields.email import clean_emails
from steward.model.actions import ActionType
from steward.model.entries import MAY_WORK_THERE, NO_OPT_IN, NOT_NOW, UNKNOWN, Entry
from steward.support.errors import StewardError
from steward.support.progress import Progress, reporting, silent
from steward.support.wording import counted, joined
from steward.workspace.core.core import Core
from steward.workspace.core.erased import ErasedPeople
from steward.workspace.core.output_files import write_output
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.entities.linking import Newcomer
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.lists.outside_files import ERASED_PERSON, UNREADABLE, outside_reader, unreadable_rows
from steward.workspace.planning.consent_values import values_in_file
from steward.workspace.planning.reading import plan_import

_CHECKED = {"email", "phone", "linkedin_url", "domain"}


@dataclass
class ScreenReport:
    """How many rows of a screened file were kept, and why the others were removed."""

    read: int = 0
    kept: int = 0
    removed: dict[str, int] = field(default_factory=dict)
    """By reason."""
    cells_blanked: int = 0
    consent: list[ColumnValues] = field(default_factory=list)
    """How the file's own consent columns were read, and its other yes/no columns."""

    @property
    def notes(self) -> list[str]:
        """Return sentences about the file's unknown consent values and its unused yes/no columns."""
        unused = joined([f"“{each.header}”" for each in self.consent if not each.is_read])
        about_unused = [f"These yes/no columns were not used to remove anyone: {unused}."] if unused else []
        return [*about_unknown(self.consent), *about_unused]

    @property
    def summary(self) -> str:
        """Return the counts in a sentence or two."""
        removed = ", ".join(f"{count:,} {reason}" for reason, count in self.removed.items())
        blanked = f" Blanked {counted(self.cells_blanked, 'cell')} with a blocked number or address."
        counts = f"{self.kept:,} kept, {self.read - self.kept:,} removed{f' ({removed})' if removed else ''}"
        return f"{counted(self.read, 'row')} read: {counts}.{blanked if self.cells_blanked else ''}"


class Screening:
    """Checks an outside file against the lists, without importing it."""

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks) -> None:
        self._core, self._store = core, core.store
        self._entities, self._checks = entities, checks

    def screen(
        self,
        path: str | PathLike[str],
        kept: str | PathLike[str],
        removed: str | PathLike[str],
        *,
        encoding: str | None = None,
        mapping: Mapping[str, str] | None = None,
        kind: str | None = None,
        progress: Progress = silent,
        **campaign: Any,
    ) -> ScreenReport:
        """Write the file's rows to `kept` or, with their reasons, to `removed`, and return a report.

        `kind` says what the rows are; where the workspace holds several, it is otherwise guessed. `campaign` takes
        `include_customers`, `owner` and `contacted_days`. Raise `PartialWorkspaceError` if the workspace lacks some
        records, and `StewardError` if the file has nothing to check, or a file cannot be read or written.
        """
        if len({Path(each).resolve() for each in (path, kept, removed)}) < 3:
            raise StewardError("The file, its kept rows and its removed rows need three different names.")
        for destination in (kept, removed):
            self._core.check_destination(destination)
        self._checks.require_all_records()
        region, held = self._core.usual_region(), [each.kind.name for each in self._core.each_kind()]
        kind = kind or (None if held[1:] else held[0])
        plan = plan_import(path, kind, usual=held[0], beside=held, encoding=encoding, mapping=mapping, region=region)
        table = plan.table
        if _CHECKED.isdisjoint(plan.mapping.values()):
            raise StewardError(
                f"{table.path.name} has no column of emails, phones, LinkedIn addresses or domains to check."
            )
        with self._core.write(ActionType.SCREEN) as action:
            progress("Reading the lists", 0)
            entities = self._entities.load_all(with_earlier=True)
            reader = outside_reader(self._store, table, plan.kind, plan.mapping, plan.corrected, plan.region)
            mailing = self._checks.campaign(**campaign)
            erased = ErasedPeople(self._store, reader.source, may_lack_names=plan.has_names_by_values)
            everyone = self._checks.everyone(
                entities, mailing, for_outsiders=True, by_domain=not plan.kind.is_of_people
            )
            unmatched = self._store.whole.facts.awaiting_match()
            check = OutsideCheck(everyone, unmatched, outside := OutsideFile(reader, table.rows, mailing))
            by_accounts = self._held_by_accounts(outside, everyone, mailing)
            report, kept_rows, removed_rows = ScreenReport(len(table.rows) + len(table.set_aside)), [], []
            report.consent = values_in_file(reader, table)
            for number, row in enumerate(reporting(table.rows, "Checking rows", progress)):
                checked = check.checked(number)
                if passed := by_accounts.get(number):
                    own = checked if isinstance(checked, Verdict) else Verdict((), ())
                    reasons = dict.fromkeys((*own.reasons, *reasons_in(passed)))
                    checked = Verdict(tuple(reasons), (*own.entries, *passed))
                if isinstance(checked, Verdict):
                    removed_rows.append([*row, _why_removed(checked)])
                elif erased.includes("", row):
                    removed_rows.append([*row, ERASED_PERSON])
                else:
                    kept_rows.append(checked)
                    report.cells_blanked += sum(before != after for before, after in zip(row, checked, strict=True))
            removed_rows += [[*row, UNREADABLE] for row in unreadable_rows(table)]
            report.kept = len(kept_rows)
            report.removed = dict(Counter(re.split("[;:]", row[-1])[0] for row in removed_rows))
            write_output(self._store, Path(removed), [*table.headers, "removed_because"], removed_rows)
            write_output(self._store, Path(kept), table.headers, kept_rows)
            others = (self._entities.of_kind(each) for each in held if each != self._core.kind.name)
            entities += [entity for each in others for entity in each.every()]
            for file, rows in ((kept, kept_rows), (removed, removed_rows)):
                records = _records_with_emails_in(rows, entities)
                self._store.outputs.add_export(action, "screened file", str(Path(file).resolve()), records, None)
            self._core.finish(action, f"Screened {table.path.name}. {report.summary}")
        return report

    def _held_by_accounts(self, file: OutsideFile, check: ConsentCheck, mailing: Campaign) -> dict[int, list[Entry]]:
        """Return, by row, what would pass to its person from accounts if the file were imported."""
        if not (file.source.kind.is_of_people and self._checks.accounts.are_possible()):
            return {}
        people = [Newcomer([row], check.coverage.same_as(each)) for row, each in enumerate(file.outsiders)]
        employers = self._entities.linker.if_imported(file.source, file.rows, people)
        return dict(enumerate(self._checks.accounts.on_staff(employers, mailing)))


def _records_with_emails_in(rows: Iterable[list[str]], entities: Iterable[GoldenEntity]) -> list[int]:
    emails = {key for row in rows for cell in row if "@" in cell for key in clean_emails(cell)}
    records = (record for entity in entities for record in entity.records)
    return [each.id for each in records if not emails.isdisjoint(clean_emails(each.values.get("email", "")))]


def _why_removed(verdict: Verdict) -> str:
    """Return a verdict's reasons as text. A hold is on no list, so its cell or the accounts in question are named."""
    cells = {each.reason: str(each.cells[0]) for each in verdict.entries if each.cells}
    details = {reason: cells[reason] for reason in {UNKNOWN, NOT_NOW, NO_OPT_IN} & cells.keys()}
    details[MAY_WORK_THERE] = joined(
        sorted({each.account for each in verdict.entries if each.reason == MAY_WORK_THERE}), 3
    )
    return "; ".join(f"{reason}: {details[reason]}" if reason in details else reason for reason in verdict.reasons)
