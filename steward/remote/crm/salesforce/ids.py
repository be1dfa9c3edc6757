"""Ids as Salesforce's API writes them. They are the only values that Steward puts into a query or into XML."""

from string import ascii_uppercase

from steward.fields.crm_ids import id_key, salesforce_object

_CASE_LETTERS = ascii_uppercase + "012345"


def long_id(object_type: str, record_id: str) -> str:
    """Return the 18-character form of an id, or "" if it is not the id of such a record."""
    short = id_key(record_id)
    if len(short) != 15 or salesforce_object(short) != object_type:
        return ""
    masks = (sum(each.isupper() << n for n, each in enumerate(short[start : start + 5])) for start in (0, 5, 10))
    long = short + "".join(_CASE_LETTERS[mask] for mask in masks)
    # An id whose capitals were changed starts like another record's, and only its ending shows it.
    return long if record_id.lower() in (short.lower(), long.lower()) else ""
