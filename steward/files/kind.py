"""Guessing whether a table's rows are people, companies or places."""

import re

from steward.files.headers import Certainty, field_named
from steward.files.profile import Column, columns_of
from steward.files.table import Table
from steward.files.vocabulary import mentions

_PERSONAL_FIELDS = {"first_name", "last_name", "middle_name", "name_prefix", "title", "date_of_birth", "gender"}
_BARE_NAMES = (("name",), ("nom",), ("nombre",))
_COMPANY_NAME = re.compile(
    r"\b(inc|llc|llp|ltd|limited|plc|corp|corporation|company|co|gmbh|ag|sarl|sas|bv|pty|group|holdings)\.?$",
    re.IGNORECASE,
)
_PLACE_NAME = re.compile(
    r"\b(cafe|café|restaurant|grill|bar|bistro|deli|diner|kitchen|hotel|inn|shop|store|market|school|academy|center"
    r"|centre|clinic|hospital|library|museum)\b|\w's\b",
    re.IGNORECASE,
)


def guess_kind(table: Table) -> str:
    """The kind is "person" unless the columns clearly show companies or places."""
    columns = columns_of(table)
    fields: dict[str, Column] = {}
    for column in columns:
        guess = field_named(column.words, of_people=True)
        if guess and (guess.certainty is Certainty.NAMED or guess.target in _PERSONAL_FIELDS):
            fields.setdefault(guess.target, column)
    name = fields.get("full_name")
    if _PERSONAL_FIELDS & fields.keys() or (name and ("company" in fields or name.words not in _BARE_NAMES)):
        return "person"

    of_companies = any(mentions(column.words, "of_companies") for column in columns)
    of_places = "address" in fields and any(mentions(_without_web(column), "of_places") for column in columns)
    if name:
        of_places = of_places or ("address" in fields and name.share(_PLACE_NAME.search) > 0.2)
        of_companies = of_companies or name.share(_COMPANY_NAME.search) > 0.3
        reads_as_people = name.share(_PLACE_NAME.search) <= 0.2 and name.share(_COMPANY_NAME.search) <= 0.1
        if "email" in fields and reads_as_people:
            return "person"
    elif "company" not in fields and not of_places:
        return "person"
    if of_places:
        return "place"
    # An email and a company with no name is a mailing list, unless something else describes the company.
    lists_companies = "domain" in fields or ("company" in fields and "email" not in fields)
    return "company" if of_companies or lists_companies else "person"


def _without_web(column: Column) -> tuple[str, ...]:
    """A "Web site" is no site."""
    return () if "web" in column.words else column.words
