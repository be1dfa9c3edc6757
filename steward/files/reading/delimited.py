"""Splitting CSV and TSV text into rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from steward.files.formulas import may_need_restoring, restore
from steward.files.headers import is_known_header
from steward.files.reading import limits
from steward.files.reading.lines import Lines
from steward.files.reading.rows import Rows
from steward.files.table import SetAsideRow
from steward.support.progress import Progress, silent

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*\s*', re.IGNORECASE)
_SAMPLE_LINES = 60
_SAMPLE_LENGTH = 16_000
_SAMPLE_CELLS = 200
# A bound on how far a quote is followed, which keeps a file full of stray quotes quick to read.
_MOST_LINES_IN_ROW = 1_000
_BATCH_LINES = 250
_BYTE_ORDER_MARK = "\ufeff"

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class _Dialect:
    separator: str
    padded: bool
    """Whether a space follows each separator, as in a list typed by hand."""

    def split(self, lines: list[str], start: int) -> tuple[list[str], int]:
        """Return the row at `start`, and how many lines it takes. Raise `csv.Error` if its quotes are wrong."""
        reader = self._reader(map(lines.__getitem__, range(start, min(start + _MOST_LINES_IN_ROW, len(lines)))))
        return next(reader), reader.line_num

    def split_each(self, lines: list[str]) -> list[list[str]] | None:
        """Return a row for each line, or None if some line is not a whole, well-formed row."""
        quoted = lines if self.padded else [line for line in lines if '"' in line]
        try:
            rows = list(self._reader(quoted))
        except csv.Error:
            return None
        if len(rows) < len(quoted):
            return None
        if len(rows) == len(lines):
            return rows
        unquoted, separator = iter(rows), self.separator
        return [next(unquoted) if '"' in line else line.rstrip("\r\n").split(separator) for line in lines]

    def split_ignoring_quotes(self, line: str) -> list[str]:
        cells = line.rstrip("\r\n").split(self.separator)
        return [cell.lstrip(" ") for cell in cells] if self.padded else cells

    def _reader(self, lines: Iterable[str]) -> "Reader":
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.padded, strict=True)


def split_rows(lines: Lines, count: int, progress: Progress) -> tuple[Rows, list[SetAsideRow]]:
    """Return the rows, and the lines whose quotation marks make them unreadable. `count` is about how many lines."""
    if declared := _DECLARED_SEPARATOR.fullmatch("".join(lines.ahead(1))):
        lines.skip(1)
    sample = [line[:_SAMPLE_LENGTH] for line in lines.ahead(_SAMPLE_LINES) if line.strip()]
    separator = declared[1] if declared else _find_separator(sample)
    dialect = _Dialect(separator, _is_padded(sample, separator))
    width = _usual_width([line for line in lines.ahead(_SAMPLE_LINES) if line.strip()], separator)

    rows, broken = Rows(count), list[SetAsideRow]()
    while batch := lines.ahead(_BATCH_LINES):
        progress("Reading", lines.number / (max(count, lines.number) + 1))
        text = "".join(batch)
        if _BYTE_ORDER_MARK not in text and not may_need_restoring(text) and (split := dialect.split_each(batch)):
            rows.extend(range(lines.number, lines.number + len(batch)), split)
            lines.skip(len(batch))
        else:
            broken += _split_line_by_line(lines, dialect, width, rows)
    return rows, broken


def split_single_column(rows: Rows) -> tuple[Rows, list[SetAsideRow]] | None:
    """Split again the rows that a spreadsheet expecting another separator put whole into its first column."""
    header = rows[0].cells[0][:_SAMPLE_LENGTH] if rows else ""
    if not any(sum(map(is_known_header, header.split(mark)[:_SAMPLE_CELLS])) >= 2 for mark in SEPARATORS):
        return None
    if any("".join(cells[1:]).strip() for cells in rows.cells):
        return None
    text, reached = io.StringIO(newline=""), 1
    for line, cells in zip(rows.lines, rows.cells, strict=True):
        text.write("\n" * (line - reached) + cells[0] + "\n")
        reached = max(line, reached) + 1 + cells[0].count("\n")
    text.seek(0)
    return split_rows(Lines(text), reached, silent)


def _split_line_by_line(lines: Lines, dialect: _Dialect, width: int, rows: Rows) -> list[SetAsideRow]:
    """Add the rows that begin in the next batch of lines, and return the broken ones."""
    ahead = lines.ahead(_BATCH_LINES + _MOST_LINES_IN_ROW)
    numbers, split, broken, position = [], [], [], 0
    while position < min(_BATCH_LINES, len(ahead)):
        # Where files were joined end to end, each brings its own mark.
        line = ahead[position] = ahead[position].lstrip(_BYTE_ORDER_MARK)
        number = lines.number + position
        cells, length = (
            _split_quoted(ahead, position, dialect, width) if '"' in line else (dialect.split_ignoring_quotes(line), 1)
        )
        if cells is None:
            reason = "A quotation mark in this row is not closed, or is in the wrong place."
            broken.append(SetAsideRow(number, reason, dialect.split_ignoring_quotes(line)))
        else:
            if length > 1:
                limits.check_row_length(sum(map(len, cells)), number)
            numbers.append(number)
            split.append([restore(cell) for cell in cells] if length > 1 or may_need_restoring(line) else cells)
        position += length
    rows.extend(numbers, split)
    lines.skip(position)
    return broken


def _split_quoted(lines: list[str], start: int, dialect: _Dialect, width: int) -> tuple[list[str] | None, int]:
    """Return the row at `start` and how many lines it takes. A bad quote gives None, and costs only its own line."""
    try:
        cells, length = dialect.split(lines, start)
    except csv.Error:
        return _split_with_stray_quotes(lines[start], dialect, width), 1
    if length > 1 and _spans_other_rows(cells, lines[start : start + length], dialect, width):
        return None, 1
    return cells, length


def _split_with_stray_quotes(line: str, dialect: _Dialect, width: int) -> list[str] | None:
    """Read a line with text after a closing quote, such as `"Bob" Smith`, if its cells still line up."""
    separator = re.escape(dialect.separator)
    cell = re.compile(rf' *"((?:[^"]|"")*)" *{separator}|([^{separator}]*){separator}')
    cells = []
    for match in cell.finditer(line.rstrip("\r\n") + dialect.separator):
        quoted, bare = match.groups()
        if bare and bare.count('"') % 2:
            return None
        cells.append(bare if quoted is None else quoted.replace('""', '"'))
    return cells if len(cells) == width else None


def _spans_other_rows(cells: list[str], lines: list[str], dialect: _Dialect, width: int) -> bool:
    """Return whether two stray quotes have paired up, which turns the rows between them into one cell."""
    if width == 1:
        return sum("@" in line for line in lines) > 1
    if len(cells) == width and lines[0].count(dialect.separator) < width - 1:
        return False  # the first line could not have been a row of its own
    if lines[0].startswith('"') and "".join(lines).count('"') >= 2 * max(len(cells), width):
        return False

    def separators(text: str) -> int:
        # A comma in a sentence or an address has a space after it.
        return text.count(dialect.separator) - (0 if dialect.padded else text.count(f"{dialect.separator} "))

    if len(cells) != width and all(separators(line) >= width - 1 for line in lines):
        return True
    inside_cells = sum(separators(cell) for cell in cells if "\n" in cell or "\r" in cell)
    return inside_cells >= width - 1 and any(separators(line) >= width - 1 for line in lines[1:])


def _find_separator(sample: list[str]) -> str:
    # A header is a surer guide than the data, whose cells may hold lists with other separators.
    for index, line in enumerate(sample):
        known = {
            mark: sum(map(is_known_header, line.split(mark)[:_SAMPLE_CELLS]))
            for mark in SEPARATORS
            if mark in line and (index == 0 or sum(mark in other for other in sample) > len(sample) / 3)
        }
        if max(known.values(), default=0) >= 2:
            return max(known, key=known.__getitem__)
    text = "".join(sample)[:_SAMPLE_LENGTH].replace("\0", "")
    marks = [mark for mark in SEPARATORS if mark in text]
    # Under a header that stands alone, a semicolon is more likely a list within a cell.
    if not marks or any(is_known_header(line) and not set(line) & set(marks) for line in sample[:3]):
        return ","
    import clevercsv  # slow to load, and most files never get this far

    dialect = clevercsv.Sniffer().sniff(text, delimiters=list(SEPARATORS))
    return str(dialect.delimiter) if dialect and dialect.delimiter else ","


def _is_padded(sample: list[str], separator: str) -> bool:
    text = re.sub(r'"[^"]*"', '""', "".join(sample))
    before_cells = re.findall(rf"{re.escape(separator)}([^\r\n{re.escape(separator)}])", text)
    return before_cells.count(" ") > 0.9 * len(before_cells) > 0 and separator != "\t"


def _usual_width(sample: list[str], separator: str) -> int:
    """Return the header's width if it is plain to see, since stray quotes distort the rows'. Else the commonest."""
    widths: Counter[int] = Counter()
    for cells in csv.reader(sample, delimiter=separator, skipinitialspace=separator != " "):
        limits.check_columns(len(cells) - cells.count(""))
        if not widths and sum(map(is_known_header, cells[:_SAMPLE_CELLS])) > len(cells) / 2 >= 1:
            return len(cells)
        widths[len(cells)] += 1
    return max(widths, key=lambda width: widths[width] * width, default=1)
