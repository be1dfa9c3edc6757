"""Writing and previewing exports."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

from steward.errors import StewardError
from steward.files.writing import write_table
from steward.progress import Progress, part_of, silent
from steward.workspace.erasing import Erasing
from steward.workspace.exports import CATALOGUE
from steward.workspace.exports.table import ExportReport, ExportTable, Options, Request
from steward.workspace.reviewing import Reviewing
from steward.workspace.snapshots import Snapshots
from steward.workspace.spot_checks import SpotChecks

EXPORTS = {name: export.title for name, export in CATALOGUE.items()}
_ROWS_PER_REPORT = 2000
_ALWAYS_TAKEN = ("limit", "today")


class Exporting(Erasing, Reviewing, Snapshots, SpotChecks):
    def export(
        self, what: str, path: str | PathLike[str], *, progress: Progress = silent, **options: Any
    ) -> ExportReport:
        """Write one of `EXPORTS` as .csv or .xlsx. The `options` are those of `exports.table.Options`."""
        self.check_destination(path)
        request = self._request(what, Options(**options))
        with self._action("export") as action:
            progress("Reading records", 0)
            table = CATALOGUE[what].table(request)
            write_table(Path(path), table.headers, _reported(table, part_of(progress, 0.3, 1)))
            table.report.path = str(path)
            self._store.outputs.add_export(action, what, str(Path(path).resolve()), request.held)
            self._done(action, f"Exported. {table.report.summary}")
        return table.report

    def preview_export(
        self, what: str, *, rows: int | None = 50, progress: Progress = silent, **options: Any
    ) -> ExportTable:
        """The first `rows` of an export, or all, with the counts for all of it. It reads the whole workspace."""
        request = self._request(what, Options(**options))
        with self._store.connection.reading():
            table = CATALOGUE[what].table(request)
            first = [row for number, row in enumerate(_reported(table, progress)) if rows is None or number < rows]
        return ExportTable(table.headers, first, table.report, len(first))

    def _request(self, what: str, options: Options) -> Request:
        if what not in CATALOGUE:
            raise StewardError(f"There is no export called “{what}”. Choose {', '.join(CATALOGUE)}.")
        for option in fields(options):
            # Every record is in the other exports anyway, so asking for those in review too does no harm.
            is_taken = option.name in (*CATALOGUE[what].options, *_ALWAYS_TAKEN, "pending")
            if not is_taken and getattr(options, option.name) != option.default:
                raise StewardError(f"The {what} export has no “{option.name}” option.")
        return Request(self, options, ExportReport(what, EXPORTS[what]))


def _reported(table: ExportTable, progress: Progress) -> Iterator[Sequence[str]]:
    for row in table.rows:
        if table.report.rows % _ROWS_PER_REPORT == 0:
            progress("Writing rows", table.report.rows / max(table.expected_rows, 1))
        table.report.rows += 1
        yield row
