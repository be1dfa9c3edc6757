"""Reading a CSV, TSV, XLSX or Parquet file into a table."""

import codecs
import re
from pathlib import Path

import charset_normalizer

from steward.errors import StewardError
from steward.files.alignment import align
from steward.files.delimited import split_rows
from steward.files.headers import is_known_header
from steward.files.layout import find_layout
from steward.files.parquet import is_parquet, read_parquet
from steward.files.table import Row, SetAsideRow, Table, UnreadableError
from steward.files.workbook import is_workbook, read_sheet

__all__ = ["SetAsideRow", "Table", "read_table"]

MOST_BYTES = 1_000_000_000
MOST_COLUMNS = 2_000
# With more candidates than these, short Western files are misread and names are corrupted unseen.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "cp932"]
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
_OTHER_FORMAT = re.compile(
    r"""\s*(<(!doctype|\?xml|html|head|meta|table)\b|%PDF-|\{\\rtf|BEGIN:VCARD|(\[\s*)?\{\s*")""", re.IGNORECASE
)


def read_table(path: Path, encoding: str | None = None, sheet: str | None = None) -> Table:
    """Read a file by its contents, whatever its suffix. `encoding` applies to text and `sheet` to workbooks."""
    try:
        if is_parquet(path):
            return read_parquet(path)
        data = _read_bytes(path)
        if is_workbook(data):
            chosen = read_sheet(data, sheet)
            return _build_table(path, chosen.rows, [], "", chosen.name, chosen.choices)
        text, encoding = _decode(data, encoding)
        rows, broken = split_rows(text)
        return _build_table(path, rows, broken, encoding, "", [])
    except UnreadableError as error:
        raise StewardError(f"Cannot read {path.name or path}: {error}.") from error


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise UnreadableError("it is a folder, not a file")
        if path.stat().st_size > MOST_BYTES:
            raise UnreadableError(f"it is larger than {MOST_BYTES // 1_000_000:,} MB. Split it into smaller files")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise UnreadableError(f"there is no such file in {path.absolute().parent}") from error
    except PermissionError as error:
        raise UnreadableError("it is open in another program, or you are not allowed to read it") from error
    except OSError as error:
        raise UnreadableError((error.strerror or str(error)).lower()) from error


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding:
        try:
            text = data.decode(encoding)
        except UnicodeError as error:
            raise UnreadableError(f"it is not in the encoding {encoding}. Choose another") from error
        except (LookupError, ValueError) as error:
            raise UnreadableError(f"there is no encoding called {encoding!r}. Try utf-8 or cp1252") from error
    else:
        # Lists of names look odd to the library, so none is ruled out for that, and valid UTF-8 is UTF-8.
        matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=10)
        match = max(matches, key=lambda each: each.encoding == "utf_8" and "\0" not in str(each), default=None)
        if match is None:
            raise UnreadableError(
                "it is not a CSV or Excel file, or its encoding is unusual. "
                "Save it as CSV UTF-8, or choose its encoding (--encoding)"
            )
        text, encoding = str(match), match.encoding
    # Old Windows programs end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    if not text.strip():
        raise UnreadableError("it is empty")
    start = text[:4096]
    if _OTHER_FORMAT.match(start) or len(_CONTROL_CHARACTER.findall(start)) > 2 + len(start) // 50:
        raise UnreadableError("it is not a CSV or Excel file. Export it again as CSV or .xlsx")
    return text, codecs.lookup(encoding).name


def _build_table(
    path: Path, rows: list[Row], broken: list[SetAsideRow], encoding: str, sheet: str, sheets: list[str]
) -> Table:
    rows = [row for row in rows if any(map(str.strip, row.cells))]
    if broken and (not rows or broken[0].line < rows[0].line) and any(map(is_known_header, broken[0].cells)):
        raise UnreadableError(f"a quotation mark in the column names on line {broken[0].line} is not closed")
    if not rows:
        raise UnreadableError(f"a quotation mark on line {broken[0].line} is not closed" if broken else "it is empty")
    layout = find_layout(rows)
    headers, cells, misfits = align(layout)
    if len(headers) > MOST_COLUMNS:
        raise UnreadableError(f"it has more than {MOST_COLUMNS:,} columns")
    notes = layout.notes
    if others := [name for name in sheets if name != sheet]:
        notes = [f"Only the sheet “{sheet}” was read, not {', '.join(f'“{name}”' for name in others)}.", *notes]
    set_aside = sorted(broken + layout.set_aside + misfits, key=lambda row: row.line)
    return Table(path, headers, cells, set_aside, encoding, sheet, sheets, notes)
