"""Counting the report's figures, and writing it."""

from collections.abc import Callable
from datetime import date
from os import PathLike
from pathlib import Path

from steward.support.atomic_files import cause_of, draft_beside, publish
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of, silent
from steward.support.workspace_names import workspace_name
from steward.workspace.browse import Figures
from steward.workspace.core.core import Core
from steward.workspace.exports.options import Options
from steward.workspace.exports.report.figures import ReportFigures
from steward.workspace.exports.report.page import page_of
from steward.workspace.exports.table import Request
from steward.workspace.exports.tables.sending import count_by_reason

PdfMaker = Callable[[str], bytes]
"""Turns the report's HTML into a PDF. It needs Qt, so `steward.gui.shared.report_pdf` has it."""


class ManagerReport:
    """Writes the one-page report. It shows no record, so the history does not log it as it does an export."""

    def __init__(self, core: Core, figures: Figures, request: Callable[[str, Options, Progress], Request]) -> None:
        self._core, self._store = core, core.store
        self._figures, self._request = figures, request

    def figures(self, progress: Progress = silent) -> ReportFigures:
        """Return what the report shows. It reads the whole workspace. Raise `StewardError` if there are no records."""
        store, figures = self._store, self._figures
        with store.connection.reading():
            if not (overview := figures.overview()).records:
                raise StewardError("There is nothing to report on yet. Import a file first.")
            before = figures.completeness_of_records(part_of(progress, 0, 0.3))
            after = figures.completeness(part_of(progress, 0.3, 0.5))
            singly = store.log.answers_since()
            return ReportFigures(
                workspace_name(self._core.path),
                self._core.kind,
                date.today(),
                overview,
                store.figures.duplicates_by_source(),
                count_by_reason(self._request("send-list", Options(), part_of(progress, 0.5, 0.95))),
                store.figures.has_opt_out_list(),
                list(zip(before, after, strict=True)),
                singly,
                store.log.answers_since(with_bulk=True) - singly,
                figures.team(),
            )

    def write(
        self, path: str | PathLike[str], *, make_pdf: PdfMaker | None = None, progress: Progress = silent
    ) -> ReportFigures:
        """Write the report as .html or, given `make_pdf`, as .pdf, and return its figures.

        Raise `StewardError` if there are no records or the file cannot be written. Any earlier file then stays.
        """
        file, formats = Path(path), {".html": str.encode, **({".pdf": make_pdf} if make_pdf else {})}
        if file.suffix.lower() not in formats:
            raise StewardError(f"Cannot write {file.name}: the name must end in {' or '.join(formats)}.")
        self._core.check_destination(file)
        figures = self.figures(progress)
        content = formats[file.suffix.lower()](page_of(figures))
        progress("Saving", 0.99)
        try:
            with draft_beside(file) as draft:
                draft.write_bytes(content)
                publish(draft, file)
        except OSError as error:
            raise StewardError(f"Cannot write {file.name}: {cause_of(error)}.") from error
        return figures
