"""Reading a CSV, TSV, XLSX or Parquet file into a table."""

import codecs
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from steward.fields.remarks import SECTION
from steward.files.headers import is_known_header
from steward.files.reading import limits
from steward.files.reading.alignment import align
from steward.files.reading.archives import unzip_table
from steward.files.reading.delimited import SEPARATORS, split_rows, split_single_column
from steward.files.reading.layout import find_layout
from steward.files.reading.lines import Lines
from steward.files.reading.parquet import is_parquet, read_parquet
from steward.files.reading.rows import Rows, without_full_collections
from steward.files.reading.sections import refuses_whole_table, title_at, with_title
from steward.files.reading.web_table import is_web_page, read_web_table
from steward.files.reading.workbook import Sheet, is_workbook, read_sheet
from steward.files.table import SetAsideRow, Table, UnreadableError
from steward.support.errors import StewardError
from steward.support.named_files import refuse_workspace
from steward.support.notes import Note, Setting
from steward.support.progress import Progress, silent
from steward.support.wording import joined, system_reason

# With more candidates than these, short Western files are misread and names are corrupted unseen.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932"]
_START_LINES, _START_LENGTH = 100, 4096
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
_OTHER_FORMAT = re.compile(r"""\s*(<(!doctype|\?xml)\b|%PDF-|\{\\rtf|BEGIN:VCARD|(\[\s*)?\{\s*")""", re.IGNORECASE)


class EmptyFileError(StewardError):
    """The file or the sheet holds nothing."""


@without_full_collections()
def read_table(
    path: Path,
    encoding: str | None = None,
    sheet: str | None = None,
    progress: Progress = silent,
    needed: Callable[[list[str]], list[str]] = list,
) -> Table:
    """Return the table in a file, judging its format by its contents.

    Raise `StewardError` if it cannot be read. `encoding` applies to text and `sheet` to workbooks. `needed` picks from
    the headers: Parquet, which can skip columns, gives only those.
    """

    def report(_: str, done: float) -> None:
        progress(f"Reading {path.name}", done)

    refuse_workspace(path)
    try:
        if is_parquet(path):
            return read_parquet(path, needed, progress)
        data = _read_bytes(path)
        unzipped = unzip_table(data)
        data = data if unzipped is None else unzipped
        if is_workbook(data):
            chosen = read_sheet(data, sheet, report)
            return _build_table(path, chosen.rows, [], "", chosen)
        line_count = _count_lines(data)
        encoding = encoding or _find_encoding(data)
        # A file is read again as it is split, so that its bytes are not held beside its rows.
        stream = path.open("rb") if path.is_file() and unzipped is None else io.BytesIO(data)
        del data
        with stream:
            rows, broken = _read_text(stream, encoding, line_count, report)
        return _build_table(path, rows, broken, codecs.lookup(encoding).name, Sheet("", rows, []))
    except OSError as error:
        raise StewardError(f"Cannot read {path.name or path}: {_reason_for(error, path)}.") from error
    except UnreadableError as error:
        raise StewardError(f"Cannot read {path.name or path}: {error}.", *error.needs) from error
    except MemoryError:
        raise StewardError(
            f"Cannot read {path.name}: there is not enough memory. Split it into smaller files."
        ) from None


def _read_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise UnreadableError("it is a folder, not a file")
    limits.check_bytes(path.stat().st_size)
    return path.read_bytes()


def _reason_for(error: OSError, path: Path) -> str:
    if isinstance(error, FileNotFoundError):
        return f"there is no such file in {path.absolute().parent}"
    if isinstance(error, PermissionError):
        return "it is open in another program, or you are not allowed to read it"
    return system_reason(error)


def _count_lines(data: bytes) -> int:
    """Return the number of lines. Raise `UnreadableError` for too many lines or cells, before any is split."""
    count = max(data.count(b"\n"), data.count(b"\r"))
    limits.check_lines(count)
    if len(data) > limits.MOST_CELLS:
        limits.check_cells(count + max(map(data.count, SEPARATORS.encode())))
    return count


def _find_encoding(data: bytes) -> str:
    # Lists of names look odd to the library, so none is ruled out for that, and valid UTF-8 is UTF-8.
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=10)
    is_wide = data.count(0, 0, _START_LENGTH) > min(len(data), _START_LENGTH) / 10
    match = max(matches, key=lambda each: each.encoding == "utf_8" and not is_wide, default=None)
    if match is None:
        raise UnreadableError(
            "it is not a CSV or Excel file, or its encoding is unusual. Save it as CSV UTF-8, or choose its encoding",
            Setting("encoding"),
        )
    return match.encoding


def _read_text(stream: BinaryIO, encoding: str, line_count: int, progress: Progress) -> tuple[Rows, list[SetAsideRow]]:
    try:
        text = io.TextIOWrapper(stream, encoding, newline="")
    except (LookupError, ValueError) as error:
        raise UnreadableError(f"there is no encoding called {encoding!r}. Try utf-8 or cp1252") from error
    try:
        with text:
            lines = Lines(text)
            start = "".join(lines.ahead(_START_LINES))[:_START_LENGTH]
            if is_web_page(start):
                return read_web_table(lines, line_count, progress), []
            if _OTHER_FORMAT.match(start) or len(_CONTROL_CHARACTER.findall(start)) > 2 + len(start) // 50:
                raise UnreadableError("it is not a CSV or Excel file. Export it again as CSV or .xlsx")
            return split_rows(lines, line_count, progress)
    except UnicodeError as error:
        raise UnreadableError(f"it is not in the encoding {encoding}. Choose another") from error


def _build_table(path: Path, rows: Rows, broken: list[SetAsideRow], encoding: str, sheet: Sheet) -> Table:
    if split_again := split_single_column(rows):
        rows, broken = split_again[0], broken + split_again[1]
    if broken and (not rows or broken[0].line < rows[0].line) and any(map(is_known_header, broken[0].cells)):
        raise UnreadableError(f"a quotation mark in the column names on line {broken[0].line} is not closed")
    if broken and not rows:
        raise UnreadableError(f"a quotation mark on line {broken[0].line} is not closed")
    if not rows:
        raise EmptyFileError(f"Cannot read {path.name}: it is empty.")
    layout = find_layout(rows)
    headers, cells, misaligned = align(layout)
    notes = layout.notes
    if others := [f"“{name}”" for name in sheet.other_tables]:
        hold = "holds a table" if len(others) == 1 else "hold tables"
        notes = [
            Note(f"Only the sheet “{sheet.name}” was read. {joined(others)} {hold} too.", Setting("sheet")),
            *notes,
        ]
    set_aside = sorted(broken + layout.set_aside + misaligned, key=lambda row: row.line)
    is_sheet_a_title = len(headers) > 1 and refuses_whole_table(sheet.name)
    if (titles := layout.titles or [(0, sheet.name)] * is_sheet_a_title) and SECTION not in headers:
        left_out = {row.line for row in misaligned}
        for row, line in zip(cells, (each for each in layout.body.lines if each not in left_out), strict=True):
            row.append(title_at(titles, line))
        headers, set_aside = [*headers, SECTION], [with_title(row, titles) for row in set_aside]
    return Table(path, headers, cells, set_aside, encoding, sheet.name, sheet.choices, notes)
