"""What any field's cell holds: its real values, and a key that equal values share."""

import re
from typing import Protocol

from steward.fields.address import clean_postcode, clean_street, country_code
from steward.fields.company import clean_company
from steward.fields.consent import says_opted_out
from steward.fields.dates import ORDERS, DateOrder, parse_date
from steward.fields.domain import clean_domain
from steward.fields.email import addresses_in, mailbox_key
from steward.fields.flags import read_flag
from steward.fields.identifier import clean_identifier
from steward.fields.name import clean_family, clean_given, is_placeholder_name
from steward.fields.phone import is_region, numbers_in, phone_key
from steward.fields.profile import clean_profile
from steward.fields.text import BLANKS, fold, is_placeholder
from steward.support.data_files import words

_WORDED_TYPES = ("name", "text", "company", "address", "postcode", "country", "domain", "profile", "identifier")
_FALSE = frozenset({"FALSE", "False", "false"})
_NO_DATE = frozenset({"0000-00-00", "0000-00-00 00:00:00", "00/00/0000", "00.00.0000", "00000000", "0"})
_BLANKS_OF_TYPE = {
    **dict.fromkeys((*_WORDED_TYPES, "email", "phone"), BLANKS | _FALSE),
    "date": BLANKS | _FALSE | _NO_DATE,
}
_YEAR_OF_A_FILLER = re.compile(r"0001|1753|1899|190[04]|19(?:69|70)|9999|\b70$")
_ONLY_ZEROS = re.compile(r"[0\W_T]+")


class Locale(Protocol):
    """How the row that holds a cell writes its phone numbers and dates. A record is one."""

    @property
    def phone_region(self) -> str: ...

    @property
    def date_order(self) -> DateOrder: ...


def blanks_of(field_type: str) -> frozenset[str]:
    """What systems write in an empty cell of a type. FALSE is an answer in a yes/no column, but it is no job title."""
    return _BLANKS_OF_TYPE.get(field_type, BLANKS)


def real_values(field_type: str, cell: str) -> list[str]:
    """The values in a cell as written, less placeholders. Only emails and phones can be several."""
    if field_type == "email":
        return addresses_in(cell)
    if field_type == "phone":
        return numbers_in(cell)
    if cell in blanks_of(field_type) or (field_type == "date" and _is_filler_date(cell)):
        return []
    if field_type == "text" and cell in ("TRUE", "True", "true"):
        return []
    if field_type == "name":
        return [] if is_placeholder_name(cell) else [cell]
    if field_type in ("country", "note"):
        return [cell]
    return [] if is_placeholder(cell) else [cell]


def _is_filler_date(cell: str) -> bool:
    """Whether it is all zeros, or the day from which some system counts."""
    if _YEAR_OF_A_FILLER.search(cell):
        days = (moment.date().isoformat() for order in ORDERS if (moment := parse_date(cell, order)))
        return not words("placeholders", "dates").isdisjoint(days)
    return _ONLY_ZEROS.fullmatch(cell) is not None


def value_key(field_type: str, value: str, locale: Locale) -> str:
    """The standardised form of one value: the same for two spellings of the same thing."""
    if field_type == "phone" and (key := phone_key(value, locale.phone_region)):
        return key
    if field_type == "date" and (moment := parse_date(value, locale.date_order)):
        return moment.isoformat()
    return key_anywhere(field_type, value)


def key_anywhere(field_type: str, value: str) -> str:
    """`value_key`, for the types that read the same in every country."""
    match field_type:
        case "email":
            key = mailbox_key(value) if "@" in value else ""
        case "profile":
            key = clean_profile(value)
        case "company":
            key = clean_company(value)
        case "domain":
            key = clean_domain(value)
        case "address":
            key = " ".join(filter(None, clean_street("", value, "")))
        case "postcode":
            key = clean_postcode(value)
        case "country":
            key = country_code(value)
        case "identifier":
            key = clean_identifier(value)
        case "flag":
            key = {True: "yes", False: "no", None: ""}[read_flag(value)]
        case "consent":
            key = "yes" if says_opted_out(value) else "no"
        case _:
            key = ""
    return key or fold(value) or value


def standard_form(field_type: str, value: str, locale: Locale) -> str:
    """How a value is written where the rules ask for it standardised. One that cannot be read stays as it is."""
    real = real_values(field_type, value)
    key = value_key(field_type, real[0], locale) if real else ""
    match field_type:
        case "email" if real:
            return real[0].lower()
        case "phone" if key.startswith("+"):
            return key
        case "profile" if key.startswith("linkedin.com/"):
            return f"https://www.{key}"
        case "domain":
            return clean_domain(value) or value
        case "country":
            return country_code(value) or value
        case "date" if parse_date(value, locale.date_order):
            return key.removesuffix("T00:00:00")
        case "flag" if read_flag(value) is not None:
            return key.title()
        case "postcode":
            return " ".join(value.upper().split())
        case "name" | "address" if value.isupper() or value.islower():
            return " ".join(value.title().split())
    return " ".join(value.split())


def clean_values(field: str, field_type: str, cell: str, locale: Locale, subdomains_apart: bool = False) -> list[str]:
    """The standardised form of each real value in a cell."""
    if field in ("first_name", "last_name"):
        return [(clean_given if field == "first_name" else clean_family)(cell).main]
    if subdomains_apart and field_type == "domain" and (host := clean_domain(cell, subdomains_apart)):
        return [host]
    return [value_key(field_type, value, locale) for value in real_values(field_type, cell)] if cell else []


def region_of(country: str, usual: str) -> str:
    """Where a row's phone numbers are dialled from."""
    code = country_code(country) if country else ""
    return code if is_region(code) else usual
