"""The table's health column: what looks wrong in each row."""

import re
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import cache, reduce

import numpy as np

from steward.fields.domain import is_disposable
from steward.fields.email import host_of, is_team_inbox, usable_addresses
from steward.fields.phone import numbers_in
from steward.fields.text import fold
from steward.model.entities import BETWEEN_NAMES
from steward.model.kinds import Field
from steward.support.data_files import words
from steward.support.progress import Progress, silent
from steward.table.columns import Column, DistinctTexts, Flags
from steward.table.mail_hosts import intended_hosts

NAME_FIELDS = ("first_name", "middle_name", "last_name", "full_name")
_NUMBERING = re.compile(r"[\d._+-]+")
_SHORTEST_IN_CAPITALS = 4
"""Shorter ones may be initials, such as "JP"."""


class Issue(StrEnum):
    """What the health column can say. The values are kept in segments."""

    UNREADABLE_EMAIL = "unreadable email"
    UNREADABLE_PHONE = "unreadable phone"
    TEAM_INBOX = "team inbox"
    DISPOSABLE = "disposable domain"
    MISTYPED_HOST = "mistyped mail host"
    TEST_ROW = "test row"
    CAPITALS = "name in capitals"


_NO_ADDRESS, _OWN, _TEAM = range(3)


def health_column(field: Field, columns: Mapping[str, Column], rows: int, progress: Progress = silent) -> Column:
    """Return the column that lists each row's issues, found in the golden values among `columns`."""
    bits = np.zeros(rows, np.int32)
    for issue, found in _rows_with_issues(columns, rows, progress).items():
        bits |= found.astype(np.int32) << list(Issue).index(issue)
    distinct = DistinctTexts()
    mixes = [[issue for bit, issue in enumerate(Issue) if mix >> bit & 1] for mix in range(2 ** len(Issue))]
    return Column(field, distinct, distinct.add([BETWEEN_NAMES.join(each) for each in mixes])[bits])


def _rows_with_issues(columns: Mapping[str, Column], rows: int, progress: Progress) -> dict[Issue, Flags]:
    def where(test: Callable[[str], bool], *names: str) -> Flags:
        found = (columns[name].each(test, bool, progress) for name in names if name in columns)
        return reduce(np.logical_or, found, np.zeros(rows, bool))

    found = {
        Issue.TEST_ROW: where(_is_a_test_name, *NAME_FIELDS, "company") | _has_a_made_up_name(columns, rows),
        Issue.CAPITALS: where(is_in_capitals, *NAME_FIELDS),
    }
    if phones := columns.get("phone"):
        found[Issue.UNREADABLE_PHONE] = ~where(_has_a_number, "phone") & ~phones.empty()
    if emails := columns.get("email"):
        sorts, hosts = emails.each(_sort_of_address, np.int8, progress), _hosts_of(emails)
        found[Issue.UNREADABLE_EMAIL] = (sorts == _NO_ADDRESS) & ~emails.empty()
        # A company's own address is a team inbox by rights.
        found[Issue.TEAM_INBOX] = (sorts == _TEAM) & ("first_name" in columns)
        found[Issue.MISTYPED_HOST] = is_mistyped = np.zeros(rows, bool)
        is_mistyped[list(mistyped_hosts(emails, columns.get("company")))] = True
        found[Issue.DISPOSABLE] = hosts.each(is_disposable, bool, progress) & ~is_mistyped
        found[Issue.TEST_ROW] |= where(_is_a_test_address, "email")
    return found


def mistyped_hosts(emails: Column, companies: Column | None) -> dict[int, str]:
    """Return, by row, the mail host that seems to have been meant."""
    found = intended_hosts(_hosts_of(emails), companies)
    return {row: host for row, host in found.items() if usable_addresses(emails.cell(row))}


def _hosts_of(emails: Column) -> Column:
    hosts = emails.distinct.part(_host_in)
    return Column(emails.field, hosts.distinct, hosts.codes[emails.codes])


def _host_in(cell: str) -> str:
    return host_of(cell).rstrip(">").lower() if cell.count("@") == 1 else ""


def _sort_of_address(cell: str) -> int:
    found = usable_addresses(cell)
    return _NO_ADDRESS if not found else _TEAM if is_team_inbox(found[0].lower()) else _OWN


def _has_a_number(cell: str) -> bool:
    return bool(numbers_in(cell))


def is_in_capitals(name: str) -> bool:
    """Return whether a name is written in capitals, and is more than initials."""
    return name.isupper() and max(map(len, re.findall(r"[^\W\d_]+", name))) >= _SHORTEST_IN_CAPITALS


def _is_a_test_name(name: str) -> bool:
    """Return whether a name is only words such as "Test User 3". "Test Valley Council" is not."""
    found = set(_NUMBERING.sub(" ", fold(name)).split())
    tests = words("health", "test_words")
    return not found.isdisjoint(tests) and found <= tests | words("health", "beside_test_words")


def _is_a_test_address(cell: str) -> bool:
    box = cell.partition("@")[0].lower()
    return box[:3] in _starts_of_test_words() and "@" in cell and _is_a_test_name(box)


@cache
def _starts_of_test_words() -> set[str]:
    return {word[:3] for word in words("health", "test_words")}


def _has_a_made_up_name(columns: Mapping[str, Column], rows: int) -> Flags:
    found = np.zeros(rows, bool)
    if "first_name" in columns and "last_name" in columns:
        first, last = columns["first_name"], columns["last_name"]
        for row in np.flatnonzero(last.each(_ends_a_made_up_name)).tolist():
            found[row] = f"{fold(first.cell(row))}-{fold(last.cell(row))}" in words("health", "made_up_names")
    return found


def _ends_a_made_up_name(last_name: str) -> bool:
    return fold(last_name) in _made_up_last_names()


@cache
def _made_up_last_names() -> set[str]:
    return {name.partition("-")[2] for name in words("health", "made_up_names")}
