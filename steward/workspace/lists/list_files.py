"""Opening a suppression file, and reading a bare list or one that Steward wrote. `list_tables` reads the others."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from steward.consent.summary import ColumnValues
from steward.consent.values import ListedValue, listed_for, listed_in
from steward.fields.dates import ORDERS, DateOrder, column_orders, parse_date
from steward.fields.meant_addresses import rejoined
from steward.fields.phone import check_region
from steward.files.reading.tables import EmptyFileError, read_table
from steward.files.table import Table
from steward.model.entries import HOLDS, REASONS, Entry, usual_list
from steward.model.taken_files import Reading
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, reporting
from steward.support.wording import joined

OWN_HEADERS = ["list", "type", "value", "reason", "date", "expires", "origin", "author", "owner", "note"]
_UNNAMED = re.compile(r"Column \d+")
READING = "Reading the list"
_SAMPLE_ROWS = 50
_LONGEST_VALUE = 500

MALFORMED = "that could not be read"
NOTHING_TO_LIST = "with no email, domain, phone, LinkedIn address or hash"


@dataclass
class ListContents:
    """What was read from a suppression file or from pasted text, before anything is stored."""

    entries: list[Entry] = field(default_factory=list)
    """Undated ones have "" for their date."""
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """The rows that give no entry, by the reason for that."""
    mapping: dict[str, str] = field(default_factory=dict)
    """What each column is read as. It is empty for a bare list, or one that Steward wrote."""
    consent: list[ColumnValues] = field(default_factory=list)
    released: set[tuple[str, str]] = field(default_factory=set)
    """(column, address) wherever the file does not say "not now", which ends a hold from an earlier file."""
    reading: Reading | None = None
    """What to remember of the file, if they came from one."""

    def leave_out(self, why: str, cells: Iterable[str]) -> None:
        """Note that a row gives no entry, and why."""
        self.left_out.setdefault(why, []).append(", ".join(filter(None, cells)))


class SeveralSheetsError(StewardError):
    """A workbook has more than one sheet that could be the list. Choose one of `sheets` as `sheet`."""

    def __init__(self, name: str, sheets: list[str]) -> None:
        self.sheets = sheets
        named = joined([f"“{each}”" for each in sheets])
        super().__init__(f"{name} has a list on each of the sheets {named}. Load them one at a time.", Setting("sheet"))


def open_list(path: Path, encoding: str | None, sheet: str | None, region: str, progress: Progress) -> Table:
    """Return the table that holds a file's list. Raise `SeveralSheetsError` if several do and `sheet` is not given.

    A second sheet may hold more opt-outs or the people in good standing, so it is neither skipped nor loaded.
    """
    check_region(region)
    first = read_table(path, encoding, sheet, progress)
    tables = [first]
    for other in first.sheets if not sheet else ():
        if other != first.sheet:
            with suppress(EmptyFileError):
                tables.append(read_table(path, sheet=other, progress=progress))
    lists = [each for each in tables if _has_values(each, region)] if len(tables) > 1 else tables
    if len(lists) > 1:
        raise SeveralSheetsError(path.name, sorted((each.sheet for each in lists), key=first.sheets.index))
    return _with_whole_addresses(lists[0] if lists else first)


def _with_whole_addresses(table: Table) -> Table:
    """Return a table in which no address is split over two cells by a comma that was typed for a dot."""
    has_columns = len(table.headers) > 1 and not all(map(_UNNAMED.fullmatch, table.headers))
    rows = (rejoined(row, has_columns) for row in table.rows)
    set_aside = [replace(row, cells=rejoined(row.cells, has_columns)) for row in table.set_aside]
    return replace(table, rows=[row + [""] * (len(table.headers) - len(row)) for row in rows], set_aside=set_aside)


def all_listed_in(cell: str, region: str, reason: str) -> list[ListedValue]:
    """Return what to list of a cell, even if it holds a whole pasted list, which is too long for `listed_for`."""
    if len(cell) <= _LONGEST_VALUE:
        return listed_for(reason, cell, region)
    parts = re.split(r"[\s;|]+" if "@" in cell else r"[\r\n\t,;|]+", cell)
    return [each for part in parts for value in rejoined(part.split(",")) for each in listed_for(reason, value, region)]


def _has_values(table: Table, region: str) -> bool:
    return any(listed_in(cell, region) for row in (table.headers, *table.rows[:_SAMPLE_ROWS]) for cell in row)


def is_own_list(table: Table) -> bool:
    """Return whether a table has the columns of Steward's own suppression export."""
    return set(OWN_HEADERS[:5]) <= {header.lower() for header in table.headers}


def read_bare_list(table: Table, template: Entry, region: str, progress: Progress) -> ListContents | None:
    """Return the entries of a table that has nothing but values, one or several to a line, or else None."""
    first_line = [each for header in table.headers for each in all_listed_in(header, region, template.reason)]
    if len(table.headers) > 1 and not first_line and not all(map(_UNNAMED.fullmatch, table.headers)):
        return None
    rows = [*([table.headers] if first_line else []), *table.rows, *(row.cells for row in table.set_aside)]
    cells = [
        (cell, all_listed_in(cell, region, template.reason))
        for row in reporting(rows, READING, progress)
        for cell in row
        if cell.strip()
    ]
    # In a wider table, a cell that is no value shows that its columns mean different things.
    if len(table.headers) > 1 and not all(values and not cell.strip().isdecimal() for cell, values in cells):
        return None
    contents = ListContents([entry_for(template, each) for _, values in cells for each in values])
    for cell in (cell for cell, values in cells if not values):
        contents.leave_out(NOTHING_TO_LIST, [cell])
    return contents


def read_own_list(table: Table, region: str, progress: Progress) -> ListContents:
    """Return the entries of a table that Steward's suppression export wrote."""
    contents = ListContents()
    for aside in table.set_aside:
        contents.leave_out(MALFORMED, aside.cells)
    dated = [n for n, header in enumerate(table.headers) if header.lower() in ("date", "expires")]
    orders = date_orders(cells[n] for cells in table.rows for n in dated)
    for cells in reporting(table.rows, READING, progress):
        row = dict.fromkeys(OWN_HEADERS, "")
        row.update(zip(map(str.lower, table.headers), map(str.strip, cells), strict=True))
        values = listed_for(row["reason"], row["value"], region)
        if not values or row["reason"] not in REASONS | HOLDS:
            contents.leave_out(NOTHING_TO_LIST if not values else "with a reason that is not known", cells)
            continue
        day, expires = day_of(row["date"], orders), day_of(row["expires"], orders, past=False)
        template = Entry("email", "", "", row["reason"], row["list"], row["origin"], day, expires)
        template = replace(template, owner=row["owner"], note=row["note"], author=row["author"])
        contents.entries += [entry_for(template, each) for each in values]
    return contents


def entry_for(template: Entry, listed: ListedValue) -> Entry:
    """Return an entry like `template` that names a value. If it has no list, it gets its reason's usual one."""
    list_name = template.list or usual_list(template.reason)
    return replace(template, type=listed.type, value=listed.value, key=listed.key, list=list_name)


def date_orders(cells: Iterable[str]) -> set[DateOrder]:
    """Return the orders of day and month that fit a column, or every order if its cells do not tell."""
    return column_orders(cells) or set(ORDERS)


def day_of(cell: str, orders: set[DateOrder], past: bool = True) -> str:
    """Return a cell's date as ISO text, or "" if it has none. With `past`, a future date counts as none.

    Where the whole column could be either way round, the later reading is taken: it suppresses for longer.
    """
    days = {moment.date() for order in orders if (moment := parse_date(cell.strip(), order))}
    return max((day.isoformat() for day in days if not past or day <= date.today()), default="")
