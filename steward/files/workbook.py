"""Reading one sheet of an Excel workbook as text."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from steward.files.table import Row, UnreadableError

_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
MOST_UNPACKED_BYTES = 2_000_000_000
MOST_CELLS = 60_000_000


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]
    choices: list[str]
    """The workbook's visible sheets."""


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP_SIGNATURE, _OLD_EXCEL_SIGNATURE))


def read_sheet(data: bytes, name: str | None) -> Sheet:
    """The named sheet, or else the first visible one that holds a table."""
    try:
        if data.startswith(_ZIP_SIGNATURE):
            _check_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            return _choose_sheet(workbook, name)
    except PasswordError as error:
        raise UnreadableError("it is protected by a password. Save a copy without one") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError) as error:
        raise UnreadableError(
            "it is damaged, or is not an Excel workbook. If it is a ZIP file, unpack it first"
        ) from error


def _choose_sheet(workbook: CalamineWorkbook, name: str | None) -> Sheet:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    choices = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if name:
        if name not in [sheet.name for sheet in sheets]:
            raise UnreadableError(f"it has no sheet called {name!r}. Its sheets are {', '.join(choices)}")
        return Sheet(name, _rows(workbook, name), choices)
    best = Sheet("", [], choices)
    for choice in choices:
        rows = _rows(workbook, choice)
        if sum(sum(map(bool, row.cells)) > 1 for row in rows[:100]) > 1:
            return Sheet(choice, rows, choices)
        # A single column is a cover page or a plain list. Only the lack of anything better tells which.
        if len(rows) > len(best.rows):
            best = Sheet(choice, rows, choices)
    return best


def _rows(workbook: CalamineWorkbook, name: str) -> list[Row]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    first_line = sheet.start[0] + 1 if sheet.start else 1
    grid: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    return [
        Row(line, [cell if isinstance(cell, str) else _as_text(cell) for cell in cells])
        for line, cells in enumerate(grid, first_line)
    ]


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


def _check_size(data: bytes) -> None:
    """Refuse what would exhaust memory. A sheet is loaded as a full rectangle, so one far-off cell is enough."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise UnreadableError("the workbook is too large. Save the sheet as CSV")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    last = _LAST_CELL.search(sheet.read(4096))
                if last and _column_number(last[1]) * int(last[2]) > MOST_CELLS:
                    cell = (last[1] + last[2]).decode()
                    raise UnreadableError(f"a sheet reaches as far as cell {cell}. Copy the table to a new workbook")


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number
