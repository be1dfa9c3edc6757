"""Writing and previewing exports."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from steward.model.actions import ActionType
from steward.model.records import anchor_of, entity_id
from steward.model.row_digests import RowHasher
from steward.store.outputs import PastExport
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of, reporting, silent
from steward.support.wording import counted, joined
from steward.workspace.browse import Figures
from steward.workspace.core.core import Core, Outcome
from steward.workspace.core.output_files import write_output
from steward.workspace.entities.service import EntityService
from steward.workspace.exports.catalogue import EXPORTS, check_options
from steward.workspace.exports.crm.updates import ROLLBACK
from steward.workspace.exports.lookup.service import Lookup
from steward.workspace.exports.options import Companion, ExportReport, Options, checked_options
from steward.workspace.exports.presets import Presets
from steward.workspace.exports.remembering import remembered
from steward.workspace.exports.report.service import ManagerReport
from steward.workspace.exports.screening import Screening
from steward.workspace.exports.snapshots import Snapshots
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables.updates import COMPARABLE
from steward.workspace.lists.options import EntryOptions
from steward.workspace.lists.service import ListService
from steward.workspace.matcher.service import MatchService
from steward.workspace.privacy.personal_data import PersonalDataFinder
from steward.workspace.review.spot_checks import SpotChecks
from steward.workspace.table.service import TableService

if TYPE_CHECKING:
    import pandas as pd

_ROWS_START = 0.3
"""The share of an export's progress that comes before its first row."""
_A_FRAME = "a DataFrame"
_Deliver = Callable[[int, ExportTable, Collection[int]], str]
"""Takes the action, the table and the records in it; reads every row; and returns where they went."""


class ExportService:
    """Writes and previews exports. Its parts keep snapshots and presets, screen or look up files, and report."""

    def __init__(
        self,
        core: Core,
        entities: EntityService,
        lists: ListService,
        spot_checks: SpotChecks,
        figures: Figures,
        finder: PersonalDataFinder,
        table: TableService,
        matcher: MatchService,
    ) -> None:
        self._core, self._store = core, core.store
        self._entities, self._lists, self._spot_checks, self._finder = entities, lists, spot_checks, finder
        self._table = table
        self.snapshots = Snapshots(core, entities)
        self.presets = Presets(core, table.segments)
        self.screening = Screening(core, entities, lists.checks)
        self.lookup = Lookup(core, entities, lists.checks, matcher)
        self.report = ManagerReport(core, figures, self.request)

    def write(
        self, what: str, path: str | PathLike[str], *, progress: Progress = silent, **options: Any
    ) -> ExportReport:
        """Write one of `EXPORTS` as .csv or .xlsx, and return its report. `options` are the fields of `Options`.

        Raise `StewardError` if the export is unknown or cannot be made with these options, or the file cannot be
        written.
        """
        self._core.check_destination(path)

        def to_file(action: int, table: ExportTable, records: Collection[int]) -> str:
            write_output(self._store, Path(path), table.headers, table.rows)
            table.report.path = str(path)
            self._write_companions(action, table, Path(path), records)
            return str(Path(path).resolve())

        return self._export(what, checked_options(options), to_file, progress)

    def frame(self, what: str, *, progress: Progress = silent, **options: Any) -> "pd.DataFrame":
        """Return one of `EXPORTS` as a DataFrame of text, with its report's summary in `attrs["summary"]`.

        It passes the same consent check as a file, and is logged like one. Raise `StewardError` as `write` does, and
        if part of the export is in further tables, which only `frames` returns.
        """
        with self._core.together():
            (_, frame), *others = self.frames(what, progress=progress, **options).items()
            if missed := [name for name, _ in others if not name.endswith(ROLLBACK)]:
                raise StewardError(f"This export has further tables ({joined(missed)}). Call frames() to get them all.")
        return frame

    def frames(self, what: str, *, progress: Progress = silent, **options: Any) -> dict[str, "pd.DataFrame"]:
        """Return, by name, an export as `frame` does and each table that `write` puts beside it. Raise as `write` does.

        A further table's name is the export's with a suffix, as in "crm-updates-clear".
        """
        import pandas as pd

        frames: dict[str, pd.DataFrame] = {}

        def to_frames(_action: int, table: ExportTable, _records: Collection[int]) -> str:
            main = Companion("", table.headers, list(table.rows), even_if_empty=True)
            for each in (main, *table.companions):
                if each.rows or each.even_if_empty:
                    frames[what + each.suffix] = pd.DataFrame(each.rows, columns=each.headers, dtype="str")
            return _A_FRAME

        report = self._export(what, checked_options(options), to_frames, progress)
        frames[what].attrs["summary"] = report.summary
        return frames

    def preview(self, what: str, *, rows: int | None = 50, progress: Progress = silent, **options: Any) -> ExportTable:
        """Return an export's first `rows`, or all for None, with the report on all of it. Nothing is written or logged.

        It reads the whole workspace. Raise `StewardError` if the export is unknown, or cannot be made with these
        options.
        """
        request = self.request(what, checked_options(options), part_of(progress, 0, _ROWS_START))
        with self._store.connection.reading():
            table = _with_columns(EXPORTS[what].table(request), request.options.columns)
            every_row = counted_rows(table, part_of(progress, _ROWS_START, 1))
            first = [row for number, row in enumerate(every_row) if rows is None or number < rows]
        return replace(table, rows=first, expected_rows=len(first))

    def check_destination(self, path: str | PathLike[str]) -> None:
        """Raise `StewardError` if writing there would overwrite the workspace or a file that it imported."""
        self._core.check_destination(path)

    def comparable(self) -> list[PastExport]:
        """Return, newest first, the exports that `updates` can start from. Give one's `action` as `since`."""
        return self._store.outputs.comparable_exports()

    def _export(self, what: str, options: Options, deliver: _Deliver, progress: Progress) -> ExportReport:
        """Make a table, hand it to `deliver`, and log whose data went where."""
        request = self.request(what, options, part_of(progress, 0, _ROWS_START))
        with self._core.write(ActionType.EXPORT) as action:
            progress("Reading records", 0)
            if "policy" in EXPORTS[what].options or options.segment:  # those are the exports that read golden rows
                self._entities.table.catch_up(request.progress)
            # The helper starts up while the consent check is being built.
            helper = self._core.helper(self._store.facts.last_id()) if what in COMPARABLE else None
            table, digests = EXPORTS[what].table(request), list[str]()
            if what in COMPARABLE:
                table.rows = remembered(table.rows, RowHasher(table.headers, self._store.hashes.keyed), helper, digests)
            chosen = _with_columns(table, options.columns)
            rows = counted_rows(chosen, part_of(progress, _ROWS_START, 1))
            place = deliver(action, replace(chosen, rows=rows), request.records_written)
            self._store.outputs.add_export(
                action, what, place, request.records_written, digests if what in COMPARABLE else None
            )
            self._core.finish(action, f"Exported. {table.report.summary}")
            if options.mark_contacted and digests:
                entities = [anchor_of(each) or 0 for packed in digests for each in json.loads(packed)]
                entities += [other for each in entities for other in request.also_reached.get(each, ())]
                marked = self._mark_contacted(entities, Path(place).name, options.today or date.today())
                table.report.notes.append(marked.message)
        return table.report

    def _write_companions(self, action: int, table: ExportTable, path: Path, records: Collection[int]) -> None:
        for each in table.companions:
            beside = path.with_stem(path.stem + each.suffix)
            # One left from an earlier export would be taken for this one's.
            if each.rows or each.even_if_empty or beside.exists():
                self._core.check_destination(beside)
                write_output(self._store, beside, each.headers, each.rows)
                self._store.outputs.add_export(action, table.report.what, str(beside.resolve()), records, None)
                table.report.other_files.append(str(beside))

    def _mark_contacted(self, entities: list[int], file: str, today: date) -> Outcome:
        """List entities as contacted, in an action of its own, which can be undone if the mail never goes out."""
        entry = replace(EntryOptions("contacted").template(file), date=today.isoformat())
        with self._core.write(ActionType.SUPPRESS) as action:
            entries = (replace(entry, value=entity_id(each), key=str(each), record=each) for each in entities)
            self._store.lists.add(action, entries)
            whom = counted(len(entities), self._core.kind.name, self._core.kind.plural)
            return self._core.finish(action, f"Marked {whom} in {file} as contacted.")

    def request(self, what: str, options: Options, progress: Progress = silent) -> Request:
        """Return the `Request` that an export's table is made from. Raise `StewardError` as `check_options` does."""
        check_options(what, options)
        if options.segment is not None:
            self._table.segments.get(options.segment)
        services = self._entities, self._lists, self._spot_checks, self._finder, self.snapshots, self._table
        report = ExportReport(what, EXPORTS[what].title, kind=self._core.kind.name)
        return Request(self._core, *services, options, report, progress)


def _with_columns(table: ExportTable, columns: Sequence[str] | None) -> ExportTable:
    if not columns:
        return table
    if unknown := [name for name in columns if name not in table.headers]:
        choices = ", ".join(dict.fromkeys([*table.headers, *table.on_request]))
        raise StewardError(f"This export has no column “{unknown[0]}”. Choose from {choices}.")
    # Addresses must never go out without the column that says which of them are not to be used.
    headers = list(dict.fromkeys([*columns, *(["suppressed"] if "suppressed" in table.headers else [])]))
    positions = [table.headers.index(name) for name in headers]
    return replace(table, headers=headers, rows=([row[position] for position in positions] for row in table.rows))


def counted_rows(table: ExportTable, progress: Progress) -> Iterator[Sequence[str]]:
    """Yield a table's rows, counting them in its report and reporting progress."""
    for row in reporting(table.rows, "Writing rows", progress, length=table.expected_rows):
        table.report.rows += 1
        yield row
