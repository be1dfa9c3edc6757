"""Reading a suppression file: a mailer's or a CRM's export, a bare list, or a list that Steward wrote."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from steward.consent.values import Listed, listed_in
from steward.entries import OPT_OUTS, PERMANENT, REASON_OF_FIELD, REASONS, Entry
from steward.errors import StewardError
from steward.fields.dates import ORDERS, DateOrder, column_orders, parse_date
from steward.fields.phone import check_region
from steward.fields.text import fold
from steward.fields.values import phone_region
from steward.files.columns import guess_fields
from steward.files.reading import EmptyFileError, read_table
from steward.files.table import Table
from steward.kinds import STATUS, load_kind
from steward.progress import Progress, reporting, silent
from steward.records import Record
from steward.sources import Source, SourceColumn
from steward.wording import joined

OWN_HEADERS = ["list", "type", "value", "reason", "date", "expires", "origin", "author", "owner", "note"]
_UNNAMED = re.compile(r"Column \d+")
_SMTP_STATUS = re.compile(r"[45](\.\d+\.\d+|\d\d)")
# A CRM's "Created At" is no date of an opt-out. Taken for one, it would make a new opt-out look older than its lifting.
_DATE_WORDS = ("unsub", "clean", "bounce", "opt out", "complain", "contacted", "sent", "activity")
_PLAIN_DATES = ("date", "time", "timestamp", "created")
_STEP = "Reading the list"
_SAMPLE_ROWS = 50
_LONGEST_VALUE = 500


@dataclass
class Found:
    entries: list[Entry] = field(default_factory=list)
    """Undated ones have "" for their date."""
    not_flagged: int = 0
    """Rows that the file itself shows to be in good standing."""
    unreadable: list[str] = field(default_factory=list)


class SeveralSheetsError(StewardError):
    def __init__(self, name: str, sheets: list[str]) -> None:
        self.sheets = sheets
        named = joined([f"“{each}”" for each in sheets])
        super().__init__(f"{name} has a list on each of the sheets {named}. Load them one at a time (--sheet NAME).")


def read_list(path: Path, encoding: str | None, sheet: str | None, region: str, progress: Progress) -> Table:
    """A second sheet may hold more opt-outs or the people in good standing, so it is neither skipped nor loaded."""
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
    return lists[0] if lists else first


def all_listed_in(cell: str, region: str) -> list[Listed]:
    """A cell may hold a whole pasted list, which is longer than one value is ever read."""
    if len(cell) <= _LONGEST_VALUE:
        return listed_in(cell, region)
    parts = re.split(r"[\s,;|]+" if "@" in cell else r"[\r\n\t,;|]+", cell)
    return [each for part in parts for each in listed_in(part, region)]


def _has_values(table: Table, region: str) -> bool:
    return any(listed_in(cell, region) for row in (table.headers, *table.rows[:_SAMPLE_ROWS]) for cell in row)


def entries_in(table: Table, template: Entry, region: str, progress: Progress = silent) -> Found:
    """`template` has the reason that the steward gave, or "" for the file to say, and her list name, note and so on."""
    if set(OWN_HEADERS[:5]) <= {header.lower() for header in table.headers}:
        return _own_list(table, region, progress)
    if template.reason and (bare := _bare_list(table, template, region, progress)):
        return bare
    kind = load_kind("person")
    mapping = guess_fields(table, kind)
    source = Source("", kind, [SourceColumn(header, target) for header, target in mapping.items()], region=region)
    found = Found()
    rows = table.rows
    reasons = _reasons(table, source, rows, template.reason)
    dated, owner, note = (_column(table, words) for words in (_DATE_WORDS, ("owner",), ("reason",)))
    dated += [position for position, header in enumerate(table.headers) if fold(header) in _PLAIN_DATES]
    orders = {n: _orders(row[n] for row in rows) for n in dated}
    for row, stated in zip(reporting(rows, _STEP, progress), reasons, strict=True):
        found.not_flagged += not stated
        for reason in sorted(stated):
            values = _values(source, row, reason)
            if not values:
                found.unreadable.append(", ".join(filter(None, row)))
            about = replace(
                template,
                reason=reason,
                date=next(filter(None, (_day(row[n], orders[n]) for n in dated)), ""),
                owner=template.owner or next((row[n].strip() for n in owner), ""),
                note=template.note or next((row[n].strip() for n in note), ""),
            )
            found.entries += [_entry(about, each) for each in values]
    for aside in table.set_aside:
        # Where the whole file is one reason, an address counts wherever it has slipped to.
        emails = [each for cell in aside.cells for each in all_listed_in(cell, region) if each.type == "email"]
        whole = set.intersection(*reasons) if reasons else set()
        found.entries += [_entry(replace(template, reason=reason), each) for reason in sorted(whole) for each in emails]
        if not (emails and whole):
            found.unreadable.append(", ".join(aside.cells))
    return found


def _reasons(table: Table, source: Source, rows: list[list[str]], given: str) -> list[set[str]]:
    """For each row, the reasons to list it."""
    stated = [source.refusals(row) for row in rows]
    statuses = [row[n].strip() for n in _column(table, ("status",))[:1] for row in rows]
    if any(statuses) and all(_SMTP_STATUS.fullmatch(each) or not each for each in statuses) and given in ("", "bounce"):
        # A status of 4.x.x is a full mailbox or a passing block, and no reason to drop an address for good.
        return [set() if status.startswith("4") else {"bounce"} for status in statuses]
    if not given:
        if not any(stated):
            raise StewardError(f"{table.path.name} does not say why these are suppressed. Give the reason (--reason).")
        return stated
    if given not in PERMANENT:
        return [each | {given} for each in stated]
    if any(REASON_OF_FIELD.get(target) == given for _, target in source.consent_columns):
        # The file has a column for this very reason, in which a blank means no.
        found = stated
    elif {"member rating", "last changed"} <= set(map(fold, table.headers)) and not any(stated):
        found = stated  # Mailchimp's file of those who are still subscribed
    else:
        is_exempt = (bool(source.consent_given(row)) and given in OPT_OUTS for row in rows)
        # A status column gives each row one state, so a row that says "cleaned" has bounced and not unsubscribed.
        has_states = any(target == STATUS for _, target in source.consent_columns)
        found = [
            each if exempt or (has_states and each) else each | {given}
            for each, exempt in zip(stated, is_exempt, strict=True)
        ]
    if rows and not any(found):
        raise StewardError(f"Every row of {table.path.name} shows that it is in good standing, so nothing was listed.")
    return found


def _bare_list(table: Table, template: Entry, region: str, progress: Progress) -> Found | None:
    """Values with no header and nothing beside them, one or several to a line."""
    first_line = [each for header in table.headers for each in all_listed_in(header, region)]
    if len(table.headers) > 1 and not first_line and not all(map(_UNNAMED.fullmatch, table.headers)):
        return None
    rows = [*([table.headers] if first_line else []), *table.rows, *(row.cells for row in table.set_aside)]
    cells = [
        (cell, all_listed_in(cell, region)) for row in reporting(rows, _STEP, progress) for cell in row if cell.strip()
    ]
    # In a wider table, a cell that is no value shows that its columns mean different things.
    if len(table.headers) > 1 and not all(values and not cell.strip().isdecimal() for cell, values in cells):
        return None
    return Found(
        [_entry(template, each) for _, values in cells for each in values],
        0,
        [cell for cell, values in cells if not values],
    )


def _values(source: Source, row: list[str], reason: str) -> list[Listed]:
    """A row's emails or hashes; failing those its profile, its phones or its domain."""
    values = source.values(row)
    region = phone_region(Record(0, "", "", values, region=source.region))
    cells = [part for name in ("email", "linkedin_url", "phone", "domain") for part in values.get(name, "").split("; ")]
    hashed = [
        cell
        for column, cell in zip(source.columns, row, strict=True)
        if re.search("hash|md5|sha|mail|^column", column.header, re.IGNORECASE)
    ]
    found = [each for cell in cells for each in all_listed_in(cell, region)]
    if not found and all(_UNNAMED.fullmatch(column.header) for column in source.columns):
        # With no header to say otherwise, an address is the row's own in whichever column it stands.
        found = [each for cell in row for each in all_listed_in(cell, region) if each.type == "email"]
    found += [each for cell in hashed for each in listed_in(cell, region) if each.type == "hash"]
    # One person's refusal never speaks for their employer's whole domain.
    is_a_person = not {"first_name", "last_name"}.isdisjoint(values)
    preferred = [("email", "hash"), ("linkedin",), ("phone",), () if is_a_person else ("domain",)]
    if reason == "bounce":
        # It was the main address that bounced, and the others may be good.
        return [each for each in found if each.type in preferred[0]][:1]
    if reason == "do-not-call":
        preferred = [("phone",), ("email", "hash")]
    return next(filter(None, ([each for each in found if each.type in types] for types in preferred)), [])


def _own_list(table: Table, region: str, progress: Progress) -> Found:
    found = Found(unreadable=[", ".join(row.cells) for row in table.set_aside])
    dated = [n for n, header in enumerate(table.headers) if header.lower() in ("date", "expires")]
    orders = _orders(cells[n] for cells in table.rows for n in dated)
    for cells in reporting(table.rows, _STEP, progress):
        row = dict.fromkeys(OWN_HEADERS, "") | dict(
            zip(map(str.lower, table.headers), map(str.strip, cells), strict=True)
        )
        values = listed_in(row["value"], region)
        if not values or row["reason"] not in REASONS:
            found.unreadable.append(", ".join(filter(None, cells)))
            continue
        about = Entry(
            "email",
            "",
            "",
            row["reason"],
            row["list"],
            row["origin"],
            _day(row["date"], orders),
            _day(row["expires"], orders, past=False),
        )
        found.entries += [
            _entry(replace(about, owner=row["owner"], note=row["note"], author=row["author"]), each) for each in values
        ]
    return found


def _entry(about: Entry, listed: Listed) -> Entry:
    return replace(
        about, type=listed.type, value=listed.value, key=listed.key, list=about.list or REASONS[about.reason]
    )


def _column(table: Table, words: tuple[str, ...]) -> list[int]:
    """The columns whose headers have one of the words, in the order of the words."""
    return list(dict.fromkeys(n for word in words for n, header in enumerate(table.headers) if word in fold(header)))


def _orders(cells: Iterable[str]) -> set[DateOrder]:
    return column_orders(cells) or set(ORDERS)


def _day(cell: str, orders: set[DateOrder], past: bool = True) -> str:
    """Where the whole column could be either way round, the later reading is taken: it suppresses for longer."""
    days = {moment.date() for order in orders if (moment := parse_date(cell.strip(), order))}
    return max((day.isoformat() for day in days if not past or day <= date.today()), default="")
