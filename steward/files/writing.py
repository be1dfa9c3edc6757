"""Writing a table as CSV or XLSX. The file appears whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from steward.files.formulas import has_a_formula, neutralise
from steward.support.atomic_files import cause_of, draft_beside, is_too_long, publish
from steward.support.busy_files import check_can_be_replaced
from steward.support.errors import StewardError

SUFFIXES = (".csv", ".xlsx")
_ROWS_AT_ONCE = 100
_XLSX_ROWS = 1_048_576
_XLSX_COLUMNS = 16_384
_XLSX_CELL_LENGTH = 32_767


def write_table(
    path: Path, headers: Sequence[str], rows: Iterable[Sequence[str]], until: ExitStack | None = None
) -> None:
    """Write a table in the format that the suffix names, or raise `StewardError` and leave any earlier file alone.

    Given `until`, the file takes its place only when that closes without an error.
    """
    write = dict(zip(SUFFIXES, (_write_csv, _write_xlsx), strict=True)).get(path.suffix.lower())
    if write is None:
        raise StewardError(f"Cannot write {path.name}: the name must end in .csv or .xlsx.")

    def put_in_place(failure: object, *_: object) -> None:
        if failure is None:
            with _as_steward_errors(path):
                publish(draft, path)

    with _as_steward_errors(path), ExitStack() as now:
        # Under its own name a second time, the draft's path could be too long for Windows.
        draft = now.enter_context(draft_beside(path)).with_name(f"table{path.suffix}")
        draft.touch()  # by this an erasure knows what the folder is for
        write(draft, headers, rows)
        if path.exists():
            # What would stop it from being replaced must show before anything is saved.
            check_can_be_replaced(path)
            path.open("rb+").close()
            shutil.copymode(path, draft)
        now.push(put_in_place)
        if until:
            until.push(now.pop_all())


@contextmanager
def _as_steward_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StewardError(f"Cannot write {path.name}: {_cause(error, path)}.") from error
    except _TooLargeError as error:
        raise StewardError(f"Cannot write {path.name}: {error}. Export to a .csv file instead.") from error


class _TooLargeError(Exception):
    """The table does not fit in a worksheet."""


def _cause(error: OSError, path: Path) -> str:
    if isinstance(error, FileNotFoundError | NotADirectoryError) and not is_too_long(error):
        return f"the folder {path.parent} does not exist"
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises in a folder that may not be read)
        return "a folder has that name"
    if isinstance(error, PermissionError):
        return "it is open in another program, such as Excel, or it or its folder is read-only"
    return cause_of(error)


def _write_csv(path: Path, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("\ufeff")  # without this byte-order mark, Excel garbles every accent
        rest = chain([headers], rows)
        while batch := list(islice(rest, _ROWS_AT_ONCE)):
            lines = map(_csv_line if _need_no_escaping(batch) else _escaped_csv_line, batch)
            file.write("\r\n".join([*lines, ""]))


def _csv_line(row: Sequence[str]) -> str:
    """Return a row that has no line break as a line of CSV. The `csv` module takes several times as long."""
    line = ",".join(row)
    if '"' in line or line.count(",") >= len(row):
        return ",".join([_quoted(cell) if "," in cell or '"' in cell else cell for cell in row])
    return line or '""'  # a reader would skip an empty line


def _escaped_csv_line(row: Sequence[str]) -> str:
    cells, text = list(map(neutralise, row)), "".join(row)
    # Quoting the whole row shows a reader that its line breaks are meant, and not a quote left open.
    return ",".join(map(_quoted, cells)) if "\n" in text or "\r" in text else _csv_line(cells)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _need_no_escaping(rows: Sequence[Sequence[str]]) -> bool:
    """Return whether no cell has a line break or a formula. Most have neither, and one look at many is quick."""
    lines = "\n".join(map("\n".join, rows))
    return lines.count("\n") == sum(map(len, rows)) - 1 and "\r" not in lines and not has_a_formula(lines)


def _write_xlsx(path: Path, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    if len(headers) > _XLSX_COLUMNS:
        raise _TooLargeError(f"Excel holds at most {_XLSX_COLUMNS:,} columns")
    try:
        # Closed even on a failure, since Windows cannot delete the file of rows while it is open.
        with xlsxwriter.Workbook(path, {"tmpdir": path.parent, "use_zip64": True, "constant_memory": True}) as workbook:
            _fill(workbook, headers, rows)
    except FileCreateError as error:
        raise error.args[0] from None


def _fill(workbook: xlsxwriter.Workbook, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)
    # The text format keeps a leading zero or plus sign when someone edits the cell.
    text, heading = workbook.add_format({"num_format": "@"}), workbook.add_format({"num_format": "@", "bold": True})
    for column, header in enumerate(headers):
        sheet.set_column(column, column, min(max(len(header) + 2, 18), 40), text)
    for number, row in enumerate(chain([headers], rows)):
        if number >= _XLSX_ROWS:
            raise _TooLargeError(f"Excel holds at most {_XLSX_ROWS:,} rows")
        for column, cell in enumerate(row):
            if len(cell) > _XLSX_CELL_LENGTH:
                raise _TooLargeError(f"a cell in row {number + 1} is over Excel's {_XLSX_CELL_LENGTH:,} characters")
            if cell.startswith("<r>") and cell.endswith("</r>"):
                # XlsxWriter takes such a string for its own markup, and would write it unescaped.
                sheet.write_rich_string(number, column, cell[0], cell[1], cell[2:], text)
            elif cell:
                sheet.write_string(number, column, cell, text if number else heading)
