"""Checking an outside file against the lists, without importing it."""

from collections import Counter
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from steward.consent.details import contact_details
from steward.consent.values import listed_in
from steward.entries import REASONS
from steward.errors import StewardError
from steward.fields.email import addresses_in, clean_emails
from steward.fields.values import phone_region
from steward.progress import Progress, reporting, silent
from steward.records import Record
from steward.sources import Source
from steward.wording import counted
from steward.workspace.erased import ErasedPeople
from steward.workspace.output_files import write_output
from steward.workspace.planning import plan_import
from steward.workspace.standings import MAY_HAVE_OPTED_OUT, Check, Standings, reasons_in

_CHECKED = {"email", "phone", "linkedin_url", "domain"}


@dataclass
class ScreenReport:
    read: int = 0
    kept: int = 0
    removed: dict[str, int] = field(default_factory=dict)
    """By reason."""
    cells_blanked: int = 0

    @property
    def summary(self) -> str:
        removed = ", ".join(f"{count:,} {reason}" for reason, count in self.removed.items())
        phones = (
            f" Blanked {counted(self.cells_blanked, 'cell')} with a blocked number or address."
            if self.cells_blanked
            else ""
        )
        counts = f"{self.kept:,} kept, {self.read - self.kept:,} removed{f' ({removed})' if removed else ''}"
        return f"{counted(self.read, 'row')} read: {counts}.{phones}"


class Screening(Standings):
    def screen(
        self,
        path: str | PathLike[str],
        kept: str | PathLike[str],
        removed: str | PathLike[str],
        *,
        encoding: str | None = None,
        progress: Progress = silent,
        **campaign: Any,
    ) -> ScreenReport:
        """Write the file's rows to `kept` and, with their reasons, to `removed`.

        `campaign` takes `include_customers`, `owner` and `contacted_days`.
        """
        if len({Path(each).resolve() for each in (path, kept, removed)}) < 3:
            raise StewardError("The file, its kept rows and its removed rows need three different names.")
        for destination in (kept, removed):
            self.check_destination(destination)
        plan = plan_import(path, self.kind.name, encoding=encoding, region=self._usual_region())
        table, source = plan.table, plan.applied_to(None)
        if _CHECKED.isdisjoint(plan.mapping.values()):
            raise StewardError(
                f"{table.path.name} has no column of emails, phones, LinkedIn addresses or domains to check."
            )
        with self._action("screen") as action:
            progress("Reading the lists", 0)
            entities = self._golden(with_earlier=True)
            check, erased = (
                self._check(entities, self._campaign(**campaign)),
                ErasedPeople(self._store, source),
            )
            report, good, bad = ScreenReport(len(table.rows) + len(table.set_aside)), [], []
            for row in reporting(table.rows, "Checking rows", progress):
                cells = _with_blocked_cells_blanked(check, source, row)
                if reasons := _reasons(check, source, row, cells) or ["erased"] * erased.includes("", row):
                    bad.append([*row, "; ".join(reasons)])
                else:
                    good.append(cells)
                    report.cells_blanked += sum(before != after for before, after in zip(row, cells, strict=True))
            width = len(table.headers)
            bad += [[", ".join(row.cells), *[""] * (width - 1), "unreadable row"] for row in table.set_aside]
            report.kept, report.removed = len(good), dict(Counter(row[-1].partition(";")[0] for row in bad))
            write_output(self._store, Path(removed), [*table.headers, "removed_because"], bad)
            write_output(self._store, Path(kept), table.headers, good)
            for file, rows in ((kept, good), (removed, bad)):
                listed = {key for row in rows for cell in row if "@" in cell for key in clean_emails(cell)}
                held = [
                    each.id
                    for one in entities
                    for each in one.records
                    if not listed.isdisjoint(clean_emails(each.values.get("email", "")))
                ]
                self._store.outputs.add_export(action, "screened file", str(Path(file).resolve()), held, None)
            self._done(action, f"Screened {table.path.name}. {report.summary}")
        return report


def _reasons(check: Check, source: Source, row: list[str], blanked: list[str]) -> list[str]:
    record = Record(0, "", "", source.values(row), region=source.region)
    subject = contact_details(0, [record], (), record.values.get("company", ""), with_phones=True)
    entries = check.on_emails(record.values.get("email", ""))
    found = {*reasons_in(entries + check.reach.on_outsider(subject)), *source.refusals(row)}
    has_email = bool(addresses_in(record.values.get("email", "")))
    is_unreachable = "phone" in record.values and not has_email and "phone" not in source.values(blanked)
    found = (found - {"do-not-call"}) | ({"do-not-call"} if is_unreachable else set())
    in_doubt = [] if check.addresses_in_doubt.isdisjoint(subject.emails) else [MAY_HAVE_OPTED_OUT]
    return [reason for reason in REASONS if reason in found] or in_doubt


def _with_blocked_cells_blanked(check: Check, source: Source, row: list[str]) -> list[str]:
    record = Record(0, "", "", source.values(row), region=source.region)
    subject = contact_details(0, [record], (), "", with_phones=False)
    not_at_all = "do-not-call" in (*source.refusals(row), *reasons_in(check.reach.on_outsider(subject)))

    def is_blocked(name: str, cell: str) -> bool:
        if name != "phone":
            return name != "email" and check.must_be_blanked(cell, source.region)
        keys = [each.key for each in listed_in(cell, phone_region(record)) if each.type == "phone"]
        return not_at_all or any(check.reach.on_phone(key) for key in keys)

    return ["" if cell and is_blocked(name, cell) else cell for name, cell in zip(source.field_names, row, strict=True)]
