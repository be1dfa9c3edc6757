"""Writing and previewing exports."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields, replace
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

from steward.model.actions import ActionType
from steward.model.records import anchor_of, entity_id
from steward.rules.sending import ExportPreset
from steward.store.outputs import PastExport
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of, reporting, silent
from steward.support.wording import counted
from steward.workspace.exports import CATALOGUE
from steward.workspace.exports.table import ExportReport, ExportTable, Options, Request
from steward.workspace.exports.updates import COMPARABLE
from steward.workspace.holdings import Finding
from steward.workspace.meanings import Meanings
from steward.workspace.output_files import write_output
from steward.workspace.reviewing import Reviewing
from steward.workspace.session import Outcome
from steward.workspace.snapshots import Snapshots
from steward.workspace.spot_checks import SpotChecks
from steward.workspace.suppressing import EntryOptions

EXPORTS = {name: export.title for name, export in CATALOGUE.items()}
_BEFORE_THE_ROWS = 0.3
# Every record is in the other exports anyway, so asking for those in review too does no harm.
_ALWAYS_TAKEN = ("limit", "today", "pending")


class Exporting(Finding, Meanings, Reviewing, Snapshots, SpotChecks):
    def export(
        self, what: str, path: str | PathLike[str], *, progress: Progress = silent, **options: Any
    ) -> ExportReport:
        """Write one of `EXPORTS` as .csv or .xlsx. The `options` are those of `exports.table.Options`."""
        self.check_destination(path)
        request = self._request(what, Options(**options), part_of(progress, 0, _BEFORE_THE_ROWS))
        with self._action(ActionType.EXPORT) as action:
            progress("Reading records", 0)
            table = CATALOGUE[what].table(request)
            digests: dict[str, str] = {}

            def remembered() -> Iterator[Sequence[str]]:
                digest = request.digests(table.headers)
                for row in table.rows:
                    digests[row[0]] = digest(row)
                    yield row

            chosen = replace(table, rows=remembered()) if what in COMPARABLE else table
            chosen = _with_columns(chosen, request.options.columns)
            rows = reported(chosen, part_of(progress, _BEFORE_THE_ROWS, 1))
            write_output(self._store, Path(path), chosen.headers, rows)
            table.report.path = str(path)
            written = str(Path(path).resolve())
            self._store.outputs.add_export(action, what, written, request.held, digests if what in COMPARABLE else None)
            self._write_companions(action, table, Path(path), request.held)
            self._done(action, f"Exported. {table.report.summary}")
            if request.options.mark_contacted and digests:
                self._mark_contacted(
                    [anchor_of(each) or 0 for each in digests], Path(path).name, request.options.today or date.today()
                )
        return table.report

    def preview_export(
        self, what: str, *, rows: int | None = 50, progress: Progress = silent, **options: Any
    ) -> ExportTable:
        """The first `rows` of an export, or all, with the counts for all of it. It reads the whole workspace."""
        request = self._request(what, Options(**options), part_of(progress, 0, _BEFORE_THE_ROWS))
        with self._store.connection.reading():
            table = _with_columns(CATALOGUE[what].table(request), request.options.columns)
            every_row = reported(table, part_of(progress, _BEFORE_THE_ROWS, 1))
            first = [row for number, row in enumerate(every_row) if rows is None or number < rows]
        return ExportTable(table.headers, first, table.report, len(first), table.companions, table.changes)

    def comparable_exports(self) -> list[PastExport]:
        """Newest first, the exports that `updates` can start from: give one's `action` as `since`."""
        return self._store.outputs.comparable_exports()

    def export_preset(self, name: str) -> tuple[str, dict[str, Any]]:
        """A saved export's `what` and options."""
        presets = self.rules().exports
        if name not in presets:
            raise StewardError(
                f"There is no saved export called “{name}”. Choose from {', '.join(presets) or 'none yet'}."
            )
        return presets[name].what, presets[name].model_dump(exclude_none=True, exclude={"what"})

    def save_export_preset(self, name: str, what: str, **options: Any) -> Outcome:
        """Presets are part of the rules. One of the same name is replaced."""
        chosen = self._request(what, Options(**options)).options
        if not name.strip():
            raise StewardError("Give the preset a name.")
        given = {each.name: value for each in fields(chosen) if (value := getattr(chosen, each.name)) != each.default}
        preset = ExportPreset(
            what=what, **{key: value for key, value in given.items() if key in ExportPreset.model_fields}
        )
        return self._set_presets(
            self.rules().exports | {name.strip(): preset}, f"Saved the export preset “{name.strip()}”."
        )

    def delete_export_preset(self, name: str) -> Outcome:
        self.export_preset(name)
        rest = {other: each for other, each in self.rules().exports.items() if other != name}
        return self._set_presets(rest, f"Deleted the export preset “{name}”.")

    def _write_companions(self, action: int, table: ExportTable, path: Path, held: Collection[int]) -> None:
        for each in table.companions:
            beside = path.with_stem(path.stem + each.suffix)
            # One left from an earlier export would be taken for this one's.
            if each.rows or each.even_if_empty or beside.exists():
                self.check_destination(beside)
                write_output(self._store, beside, each.headers, each.rows)
                self._store.outputs.add_export(action, table.report.what, str(beside.resolve()), held, None)
                table.report.other_files.append(str(beside))

    def _set_presets(self, presets: dict[str, ExportPreset], message: str) -> Outcome:
        with self._action(ActionType.RULES) as action:
            self._store.log.set_rules(action, self.rules().model_copy(update={"exports": presets}).to_toml())
            return self._done(action, message)

    def _mark_contacted(self, entities: list[int], file: str, today: date) -> None:
        """An action of its own, so that it can be undone if the mail never goes out."""
        entry = replace(EntryOptions("contacted").template(file), date=today.isoformat())
        with self._action(ActionType.SUPPRESS) as action:
            self._store.lists.add(
                action, (replace(entry, value=entity_id(each), key=str(each), record=each) for each in entities)
            )
            self._done(action, f"Marked {counted(len(entities), 'entity', 'entities')} in {file} as contacted.")

    def _request(self, what: str, options: Options, progress: Progress = silent) -> Request:
        if what not in CATALOGUE:
            raise StewardError(f"There is no export called “{what}”. Choose {', '.join(CATALOGUE)}.")
        for option in fields(options):
            is_taken = option.name in (*CATALOGUE[what].options, *_ALWAYS_TAKEN)
            if not is_taken and getattr(options, option.name) != option.default:
                raise StewardError(f"The {what} export has no “{option.name.replace('_', ' ')}” option.")
        return Request(self, options, ExportReport(what, EXPORTS[what]), progress)


def _with_columns(table: ExportTable, columns: Sequence[str] | None) -> ExportTable:
    if not columns:
        return table
    if unknown := [name for name in columns if name not in table.headers]:
        raise StewardError(f"This export has no column “{unknown[0]}”. Choose from {', '.join(table.headers)}.")
    # Addresses must never go out without the column that says which of them are not to be used.
    headers = list(dict.fromkeys([*columns, *(["suppressed"] if "suppressed" in table.headers else [])]))
    positions = [table.headers.index(name) for name in headers]
    return replace(table, headers=headers, rows=([row[position] for position in positions] for row in table.rows))


def reported(table: ExportTable, progress: Progress) -> Iterator[Sequence[str]]:
    for row in reporting(table.rows, "Writing rows", progress, length=table.expected_rows):
        table.report.rows += 1
        yield row
