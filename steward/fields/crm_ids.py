"""Record ids in a CRM. Salesforce writes one id with 15 characters in reports, and with three more elsewhere."""

import re

from steward.support.data_files import resource_toml

_SHORT_LENGTH = 15
_SALESFORCE_ID = re.compile(r"00[0-9A-Za-z]{13}(?:[A-Z0-5]{3})?")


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
