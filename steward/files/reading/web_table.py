"""Reading the HTML table that some programs, such as Salesforce, export under the name .xls."""

import re
from html.parser import HTMLParser

from steward.files.reading import limits
from steward.files.reading.lines import Lines
from steward.files.reading.rows import Rows
from steward.files.table import UnreadableError
from steward.support.progress import Progress

_START = re.compile(r"\s*<(!doctype html|html|head|meta|table)\b", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n]+")
_BATCH_LINES = 50


def is_web_page(start: str) -> bool:
    """Return whether a text starts as HTML does."""
    return _START.match(start) is not None


def read_web_table(lines: Lines, count: int, progress: Progress) -> Rows:
    """Return a page's rows, numbered as a spreadsheet shows them, or raise `UnreadableError` if it has no table.

    `count` is about how many lines the page has.
    """
    parser = _TableParser()
    while batch := lines.ahead(_BATCH_LINES):
        progress("Reading", lines.number / (max(count, lines.number) + 1))
        parser.feed("".join(batch))
        lines.skip(len(batch))
    if parser.is_in_table or not parser.rows:
        raise UnreadableError("it is a web page with no whole table in it, not a CSV or Excel file. Export it again")
    return parser.rows


class _TableParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows, self.is_in_table = Rows(), False
        self._number = 0
        self._cells: list[list[str]] = []
        self._open: list[str] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.is_in_table = True
        elif tag == "tr":
            self._end_row()
        elif tag in ("td", "th"):
            span = dict(attrs).get("colspan") or ""
            width = int(span) if span.isdecimal() and len(span) < 5 else 1
            limits.check_columns(len(self._cells) + width)
            self._open = []
            self._cells += [self._open, *([] for _ in range(width - 1))]
        elif tag == "br" and self._open is not None:
            self._open.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th"):
            self._open = None
        elif tag in ("tr", "table"):
            self._end_row()
            self.is_in_table &= tag != "table"

    def handle_data(self, data: str) -> None:
        if self._open is not None:
            self._open.append(_SPACES.sub(" ", data))

    def _end_row(self) -> None:
        if self._cells:
            self._number += 1
            self.rows.extend([self._number], [["".join(parts).strip() for parts in self._cells]])
        self._cells, self._open = [], None
