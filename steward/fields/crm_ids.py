"""Record ids in a CRM. Salesforce writes one id with 15 characters in reports, and with three more elsewhere."""

import re

from steward.fields.text import is_placeholder
from steward.support.data_files import resource_toml

_SHORT_LENGTH = 15
_SALESFORCE_ID = re.compile(r"00[0-9A-Za-z]{13}(?:[A-Z0-5]{3})?")
_LOWERED_SALESFORCE_ID = re.compile(r"00[0-9a-z]{13}[a-z][a-z0-5]{2}")
_CASE_LETTERS = "abcdefghijklmnopqrstuvwxyz012345"
_GUID = re.compile(r"\{?([0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})\}?", re.IGNORECASE)
_GROUPED_NUMBER = re.compile(r"\d{1,3}(,\d{3})+")
_BETWEEN_IDS = re.compile(r"[;,|\n]")
_NO_IDS = ("-1", "false", "true", "nan")
_FEWEST_UNMISTAKABLE = 10


def short_id(record_id: str) -> str:
    """Return the 15-character form of a Salesforce id. Any other id is returned as it is."""
    return record_id[:_SHORT_LENGTH] if _SALESFORCE_ID.fullmatch(record_id) else record_id


def is_short_salesforce_id(record_id: str) -> bool:
    """Return whether an id is a Salesforce id that another file may write with three more characters."""
    return len(record_id) == _SHORT_LENGTH and _SALESFORCE_ID.fullmatch(record_id) is not None


def is_null_id(record_id: str) -> bool:
    """Return whether a reference to another record is empty: blank, zeros, or Salesforce's 000000000000000AAA."""
    return not record_id.strip("0A")


def salesforce_object(record_id: str) -> str:
    """Return "Account", "Contact" or "Lead" for a Salesforce id of one of those, and otherwise ""."""
    objects: dict[str, str] = resource_toml("crms")["salesforce"]["prefixes"]
    return objects.get(record_id[:3], "") if _SALESFORCE_ID.fullmatch(record_id) else ""


def bare_id(record_id: str) -> str:
    """Return an id without what exports vary in: leading zeros, a ".0", or Salesforce's last three letters."""
    if (number := record_id.removesuffix(".0")).isdecimal():
        return number.lstrip("0")
    return short_id(record_id)


def id_key(record_id: str) -> str:
    """Return the form in which a reference is compared with a record's id: bare, and with its case evened out."""
    record_id = record_id.removeprefix("'")
    if _SALESFORCE_ID.fullmatch(record_id):
        return record_id[:_SHORT_LENGTH]  # even if it is all digits, since it must meet its long form
    record_id = bare_id(record_id)
    if len(record_id) <= _SHORT_LENGTH:
        return record_id
    if _LOWERED_SALESFORCE_ID.fullmatch(record_id):
        return _with_its_capitals(record_id)
    return guid[1].lower().replace("-", "") if (guid := _GUID.fullmatch(record_id)) else record_id


def ids_in(cell: str) -> list[str]:
    """Return the `id_key` of each id in a cell that refers to records, less placeholders and destroyed values."""
    cell = cell.strip()
    if _SALESFORCE_ID.fullmatch(cell):
        return [] if is_null_id(cell) else [id_key(cell)]
    if _GROUPED_NUMBER.fullmatch(cell):
        cell = cell.replace(",", "")  # a spreadsheet's 1,234 names neither record 1 nor record 234
    elif not cell.isalnum() and is_placeholder(cell):
        return []
    keys = (id_key(each.strip(" \t\r[]\"'")) for each in _BETWEEN_IDS.split(cell))
    return [key for key in keys if key.strip("0") and not _stands_for_none(key)]


def is_unmistakable(key: str) -> bool:
    """Return whether an `id_key` is too long for two unrelated systems to have both given it, as they may give 7."""
    # Padding adds nothing: many systems have a CUST-0000007.
    return is_short_salesforce_id(key) or len(re.sub(r"^\D*0*", "", key)) >= _FEWEST_UNMISTAKABLE


def _stands_for_none(key: str) -> bool:
    is_plainly_an_id = key.isalnum() and not key.isalpha()
    return not is_plainly_an_id and (key.lower() in _NO_IDS or is_placeholder(key))


def _with_its_capitals(lowered: str) -> str:
    """Return the short form of a long Salesforce id in small letters. Its ending says which were capitals."""
    masks = [_CASE_LETTERS.index(letter) for letter in lowered[_SHORT_LENGTH:]]
    return "".join(each.upper() if masks[n // 5] >> n % 5 & 1 else each for n, each in enumerate(lowered[:-3]))
