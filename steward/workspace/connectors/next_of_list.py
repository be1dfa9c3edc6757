"""Choosing and checking the next files of a suppression list."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from steward.model.taken_files import Reading, TakenFile
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress
from steward.support.wording import counted
from steward.workspace.connectors.next_files import (
    FileStatus,
    NextFile,
    doubt_about,
    held,
    is_much_smaller,
    nothing_new,
    passed_over,
)
from steward.workspace.core.core import Core
from steward.workspace.lists.list_files import open_list
from steward.workspace.lists.reading import list_columns, remembered
from steward.workspace.lists.service import ListService
from steward.workspace.planning.series import Found, Series, look_for

_FEW_ENTRIES = 25


class NextOfList:
    """Finds what is new in one series of suppression files."""

    def __init__(self, core: Core, lists: ListService, series: Series, every_file: Sequence[TakenFile]) -> None:
        self._core, self._lists, self._series, self._every_file = core, lists, series, every_file
        self._last = series.last.reading or Reading("", 0)
        self._options, self._how = remembered(series.last)

    def files(self, others_digests: set[str], progress: Progress) -> list[NextFile]:
        """Return every file that was never loaded, oldest first, since each may have opt-outs of its own."""
        series, found = self._series, look_for(self._series, self._series.files[0])
        files, unlike, seen = list[NextFile](), list[Path](), series.digests
        for each in found:
            digest = each.state.digest if each.state else ""
            if digest in seen or (digest in others_digests and each.path != series.last.path):
                continue
            seen |= {digest} - {""}
            if file := self._judged(each, progress):
                files.append(file)
            else:
                unlike.append(each.path)
        files = files or nothing_new(series, found)
        return [*files[:-1], files[-1].with_remark(passed_over(unlike, "for having other columns"))]

    def _judged(self, found: Found, progress: Progress) -> NextFile | None:
        """Return a changed file as ready or held back, or None if only its name is like those of the series."""
        series, last, how = self._series, self._last, self._how
        try:
            table = open_list(found.path, how.encoding, how.sheet, how.region or self._core.usual_region(), progress)
            columns, before = set(list_columns(self._core, table)), set(last.columns)
            is_unlike = len(columns) > 1 and 2 * len(columns & before) < len(columns)
            if is_unlike and series.last.reading and found.path != series.last.path:
                return None
            if why := doubt_about(series, found, self._every_file) or self._doubt(columns != before):
                return held(series, found, why)
            report = self._lists.preview_file(found.path, self._options, progress=progress, **vars(how))
        except CancelledError:
            raise
        except StewardError as error:
            return held(series, found, str(error))
        added, most = sum(report.added.values()), max(each.reading.rows if each.reading else 0 for each in series.files)
        if added > max(_FEW_ENTRIES, 2 * most):
            why = f"It would add {added:,} entries, and no earlier file had over {counted(most, 'row')}."
            return held(series, found, f"{why} It may be some other list.")
        says = report.summary
        if is_much_smaller(len(table.rows), last.rows):
            # Holding it back would only keep out the opt-outs that it does have.
            says += (
                f" It has {counted(len(table.rows), 'row')}, and the last had {last.rows:,}: check that it is whole."
            )
        return NextFile(series, found.path, FileStatus.READY, says, found.state.digest if found.state else "")

    def _doubt(self, has_other_columns: bool) -> str:
        if (expires := self._options.expires) and expires < date.today():
            return f"Its entries were to count until {expires.isoformat()}, which has passed."
        return "Its columns have changed." if has_other_columns else ""
