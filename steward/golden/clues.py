"""Reading what a record's cells say of its worth to a CRM: its owner, deals, stage, status and dates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from steward.fields.crm_ids import is_null_id, salesforce_object
from steward.fields.dates import parse_date
from steward.fields.flags import read_flag, word_key
from steward.fields.numbers import parse_number
from steward.fields.text import is_placeholder
from steward.model.records import Record
from steward.support.data_files import words

LEAD, UNKNOWN, CONTACT, CUSTOMER = -1, 0, 1, 2
_STAGES = {"customers": CUSTOMER, "contacts": CONTACT, "leads": LEAD}


class ClueColumn(NamedTuple):
    """A source's column that one criterion reads."""

    header: str
    field: str
    """The name that its cells go by, or "" for the id column."""


ClueColumns = Mapping[str, Mapping[str, Sequence[ClueColumn]]]
"""By criterion, and then by source."""


def read_clue(by: str, record: Record, columns: Sequence[ClueColumn]) -> Any:
    """Return what a record's columns say for a criterion. More is better, except for `created`; None is no date."""
    return _READERS[by](record, columns)


def _cells(record: Record, columns: Sequence[ClueColumn]) -> list[str]:
    return [record.values[each.field] for each in columns if each.field in record.values]


def _is_active(record: Record, columns: Sequence[ClueColumn]) -> bool:
    for header, field in columns:
        if cell := record.values.get(field):
            name, flag = word_key(header), read_flag(cell)
            flags = "inactive_flag" if flag else "active_flag"
            if _is_listed(cell, "inactive") or (flag is not None and name in words("survivors", flags)):
                return False
    return True


def _has_owner(record: Record, columns: Sequence[ClueColumn]) -> bool:
    return any(_says_something(cell) and not _is_listed(cell, "nobody") for cell in _cells(record, columns))


def _has_deal(record: Record, columns: Sequence[ClueColumn]) -> bool:
    return any(_says_something(cell) and parse_number(cell) != 0 for cell in _cells(record, columns))


def _stage(record: Record, columns: Sequence[ClueColumn]) -> int:
    """Go by a Salesforce id, or else a cell such as "Customer", or else an id column called "Lead ID"."""
    in_cells = max(filter(None, map(_stage_named, _cells(record, columns))), default=UNKNOWN)
    if by_id := _stage_named(salesforce_object(record.source_id)):
        return LEAD if by_id == LEAD else max(by_id, in_cells)
    by_header = (_stage_named(word_key(each.header).removesuffix("id")) for each in columns if not each.field)
    return in_cells or next(by_header, UNKNOWN)


def _stage_named(text: str) -> int:
    return next((stage for name, stage in _STAGES.items() if _is_listed(text, name)), UNKNOWN)


def _dates(record: Record, columns: Sequence[ClueColumn]) -> Iterator[datetime]:
    return filter(None, (parse_date(cell, record.date_order) for cell in _cells(record, columns)))


def _says_something(cell: str) -> bool:
    return not (is_placeholder(cell) or read_flag(cell) is False or (cell[0] == "0" and is_null_id(cell)))


def _is_listed(text: str, name: str) -> bool:
    return word_key(text) in words("survivors", name)


_READERS: dict[str, Callable[[Record, Sequence[ClueColumn]], Any]] = {
    "active": _is_active,
    "deal": _has_deal,
    "owner": _has_owner,
    "contact": _stage,
    "activity": lambda record, columns: max(_dates(record, columns), default=None),
    "created": lambda record, columns: min(_dates(record, columns), default=None),
}
