"""Reading what a record's cells say of its worth to a CRM: its owner, deals, stage, status and dates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from steward.fields.consent import STANDING, Meaning, usual_meaning
from steward.fields.crm_ids import is_null_id, salesforce_object
from steward.fields.dates import parse_date
from steward.fields.flags import read_flag, word_key
from steward.fields.numbers import parse_number
from steward.fields.text import is_placeholder
from steward.model.records import Record
from steward.support.data_files import words

CUSTOMER, COMPETITOR = 2, 3
_STANDINGS: dict[Meaning | None, int] = {Meaning.CUSTOMER: CUSTOMER, Meaning.COMPETITOR: COMPETITOR}
"""A merge into a prospect would lose these, and with them what keeps an account's people off a send list."""
_STAGES = {"customers": CUSTOMER, "contacts": 1, "leads": 0}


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


def names_a_stage(record: Record, column: ClueColumn) -> bool:
    """Return whether a column says that a record is a lead, a contact or a customer."""
    texts = _cells(record, [column]) if column.field else [_object_type(record, [column])]
    return any(_stage_named(each) is not None for each in texts)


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


def _stage(record: Record, columns: Sequence[ClueColumn]) -> tuple[int, int]:
    """Go by the type of object, and then by a cell such as "Customer". A blank is no better than a lead."""
    in_cells = max(filter(None, map(_stage_named, _cells(record, columns))), default=0)
    return _stage_named(_object_type(record, columns)) or 0, in_cells


def _object_type(record: Record, columns: Sequence[ClueColumn]) -> str:
    """Go by a Salesforce id, or else by the header of the id column, such as "Lead ID"."""
    by_header = (word_key(each.header).removesuffix("id") for each in columns if not each.field)
    return salesforce_object(record.source_id) or next(by_header, "")


def _stage_named(text: str) -> int | None:
    listed = next((stage for name, stage in _STAGES.items() if _is_listed(text, name)), None)
    return _STANDINGS.get(usual_meaning(STANDING, "", text)) if listed is None and text else listed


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
