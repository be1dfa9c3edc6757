"""Reading one sheet of an Excel workbook as text."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from itertools import islice
from typing import IO
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from steward.files.headers import is_known_header
from steward.files.reading import limits
from steward.files.reading.archives import ZIP_ERRORS, ZIP_SIGNATURE
from steward.files.reading.rows import Rows
from steward.files.reading.zero_formats import formatted_cells, sheet_part, with_leading_zeros, zero_formats
from steward.files.table import UnreadableError
from steward.support.progress import Progress, part_of

_OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
# A tag that closes itself is a cell with a format and no value, which takes no memory.
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_BLOCK_BYTES = 500_000
_BATCH_ROWS = 250
_MOST_LINES_ON_A_COVER = 5


@dataclass(frozen=True)
class Sheet:
    """The sheet that was read, and what else its workbook holds."""

    name: str
    rows: Rows
    choices: list[str]
    """The workbook's visible sheets."""
    other_tables: Sequence[str] = ()
    """Those of the others that hold a table or a list."""


def is_workbook(data: bytes) -> bool:
    """Return whether a file starts as an .xlsx or .xls file does."""
    return data.startswith((ZIP_SIGNATURE, _OLD_EXCEL_SIGNATURE))


def read_sheet(data: bytes, name: str | None, progress: Progress) -> Sheet:
    """Return the named sheet, or else the first visible one that holds a table. Raise `UnreadableError` on failure."""
    try:
        if data.startswith(ZIP_SIGNATURE):
            _check_size(data, part_of(progress, 0, 0.3))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            sheet = _choose_sheet(workbook, name, lambda each: _rows(workbook, data, each, part_of(progress, 0.7, 1)))
            others = [each for each in sheet.choices if each != sheet.name and _holds_a_table(workbook, each)]
            return replace(sheet, other_tables=others)
    except PasswordError as error:
        raise UnreadableError("it is protected by a password. Save a copy without one") from error
    except (CalamineError, ParseError, *ZIP_ERRORS) as error:
        raise UnreadableError(
            "it is damaged, or is not an Excel workbook. If it is a ZIP file, unpack it first"
        ) from error


def _choose_sheet(workbook: CalamineWorkbook, name: str | None, rows_of: Callable[[str], Rows]) -> Sheet:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    choices = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if name:
        if name not in [sheet.name for sheet in sheets]:
            raise UnreadableError(f"it has no sheet called {name!r}. Its sheets are {', '.join(choices)}")
        return Sheet(name, rows_of(name), choices)
    best = Sheet("", Rows(), choices)
    for choice in choices:
        rows = rows_of(choice)
        if sum(sum(map(bool, cells)) > 1 for cells in rows.cells[:100]) > 1:
            return Sheet(choice, rows, choices)
        # A single column is a cover page or a plain list. Only the lack of anything better tells which.
        if len(rows) > len(best.rows):
            best = Sheet(choice, rows, choices)
    return best


def _holds_a_table(workbook: CalamineWorkbook, name: str) -> bool:
    """Return whether a sheet has more than a cover page does: rows of several cells, a header, or a long list."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        grid: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        rows = [filled for cells in islice(grid, 100) if (filled := [cell for cell in cells if cell != ""])]
    except CalamineError:
        return True  # it is named, and reading it will say what is wrong
    is_a_list = len(rows) > _MOST_LINES_ON_A_COVER or any(is_known_header(str(cells[0])) for cells in rows[:-1])
    return is_a_list or any("@" in str(cells[0]) for cells in rows) or sum(len(cells) > 1 for cells in rows) > 1


def _rows(workbook: CalamineWorkbook, data: bytes, name: str, progress: Progress) -> Rows:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    rows = Rows(sheet.height)
    grid: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    line, first_column = 1, sheet.start[1] + 1 if sheet.start else 1
    formats = _zero_formats_by_row(data, name)
    while batch := list(islice(grid, _BATCH_ROWS)):
        progress("Reading", line / (sheet.total_height + 2))
        texts = [[cell if isinstance(cell, str) else _as_text(cell) for cell in cells] for cells in batch]
        for number, cells in enumerate(texts, line):
            limits.check_row_length(sum(map(len, cells)), number)
            for column, code in formats.pop(number, ()):
                position = column - first_column
                value = batch[number - line][position] if 0 <= position < len(cells) else None
                if isinstance(value, int | float) and not isinstance(value, bool):
                    cells[position] = with_leading_zeros(value, code) or cells[position]
        rows.extend(range(line, line + len(texts)), texts)
        line += len(texts)
    return rows


def _zero_formats_by_row(data: bytes, sheet: str) -> dict[int, list[tuple[int, str]]]:
    found: dict[int, list[tuple[int, str]]] = {}
    if data.startswith(ZIP_SIGNATURE):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if (formats := zero_formats(archive)) and (part := sheet_part(archive, sheet)):
                with archive.open(part) as cells:
                    for letters, row, code in formatted_cells(_whole_tags(cells), formats):
                        found.setdefault(row, []).append((_column_number(letters), code))
    return found


def _as_text(cell: object) -> str:
    match cell:
        case bool():
            return "TRUE" if cell else "FALSE"
        case float():
            # Excel keeps 15 digits. A longer number comes out as 1.2E+17, which shows that it was damaged.
            return f"{cell:.15G}"
        case datetime() if cell.time() == time():
            return cell.date().isoformat()
        case datetime():
            return cell.isoformat(" ", "seconds")
        case CellError():
            return cell.value
    return str(cell)


def _check_size(data: bytes, progress: Progress) -> None:
    """Refuse what would exhaust memory. A sheet is loaded as a full rectangle, so one far-off cell is enough."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > limits.MOST_BYTES:
            raise UnreadableError(f"it unpacks to more than {limits.MOST_BYTES // 10**9} GB. Save the sheet as CSV")
        done = 0
        for name in archive.namelist():
            if not (name.startswith("xl/worksheets/") and name.endswith(".xml")):
                continue
            last_column, last_row = b"A", 0
            with archive.open(name) as sheet:
                # The size that a sheet declares counts formatted blanks, and some programs leave it out.
                for block in _whole_tags(sheet):
                    progress("Reading", done / (unpacked + 1))
                    done += len(block)
                    found = _FILLED_CELL.findall(block)
                    last_column = max({last_column, *(letters for letters, _ in found)}, key=_column_number)
                    last_row = max(last_row, *map(int, {digits for _, digits in found}), 0)
                    if _column_number(last_column) * last_row > limits.MOST_CELLS_IN_SHEET:
                        raise UnreadableError(
                            f"a sheet reaches as far as cell {last_column.decode()}{last_row}. "
                            "Copy the table to a new workbook, or save it as CSV"
                        )


def _whole_tags(sheet: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while block := sheet.read(_BLOCK_BYTES):
        whole, end, rest = (rest[-_BLOCK_BYTES:] + block).rpartition(b">")
        yield whole + end


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number
