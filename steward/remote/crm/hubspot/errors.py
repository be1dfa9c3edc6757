"""HubSpot's errors in plain words. Any part of an error may be absent."""

import re
from collections.abc import Callable
from typing import Any

_LONGEST_QUOTE = 200
_PROBLEM_IN_MESSAGE = re.compile(r'"error"\s*:\s*"(\w+)"\s*,\s*"name"\s*:\s*"(\w+)"')
_TAKEN = re.compile(r"propertyName=(\w+).*?(\d+) already has that value", re.DOTALL)
_BAD_ADDRESS = re.compile(r"(invalid|not a valid)[ _]email|email address \S+ is invalid", re.IGNORECASE)
_PROBLEMS = {
    "INVALID_EMAIL": "HubSpot does not take the value of “{}” as an email address.",
    "INVALID_OPTION": "The value is not one of HubSpot's choices for “{}”.",
    "INVALID_INTEGER": "“{}” takes only a whole number in HubSpot.",
    "INVALID_LONG": "“{}” takes only a number or a date in HubSpot.",
    "INVALID_DECIMAL": "“{}” takes only a number in HubSpot.",
    "INVALID_DATE": "“{}” takes only a date in HubSpot.",
    "READ_ONLY_VALUE": "HubSpot does not let “{}” be changed.",
    "PROPERTY_DOESNT_EXIST": "HubSpot no longer has the property “{}”.",
}

Error = dict[str, Any]


def message_of(error: Error) -> str:
    """Return HubSpot's own words."""
    return str(error.get("message") or "")


def ids_named(error: Error) -> list[str]:
    """Return the ids of the records that an error is about."""
    return [each for key in ("ids", "id", "fromObjectId") for each in _context(error, key)]


def is_not_found(error: Error) -> bool:
    """Return whether an error says only that there is no such record."""
    return error.get("category") in (None, "OBJECT_NOT_FOUND")


def is_about_a_bad_address(error: Error) -> bool:
    """Return whether an error says that something is no email address."""
    return any(_BAD_ADDRESS.search(message_of(each)) for each in (error, *_details(error)))


def scopes_named(error: Error) -> list[str]:
    """Return the scopes of which HubSpot says that a call needs one."""
    keys = ("requiredGranularScopes", "requiredScopes", "missingScopes")
    return [scope for each in (error, *_details(error)) for key in keys for scope in _context(each, key)]


def why_refused(error: Error, label_of: Callable[[str], str] = str) -> str:
    """Return one sentence on why a change was refused. `label_of` gives the label of a property."""
    message = message_of(error)
    if taken := _TAKEN.search(message):
        return why_taken(taken[2], label_of(taken[1]))
    problems = [(str(each.get("code")), name) for each in _details(error) for name in _context(each, "propertyName")]
    for code, name in [*problems, *_PROBLEM_IN_MESSAGE.findall(message)]:
        if code in _PROBLEMS:
            return _PROBLEMS[code].format(label_of(name))
    if error.get("category") == "OBJECT_NOT_FOUND":
        return "HubSpot no longer has this record."
    return f"HubSpot refused the change. {quoted(error)}"


def why_taken(holder: str, label: str) -> str:
    """Return the sentence for a value that must be unique, and that another record has."""
    return f"Record {holder} in HubSpot already has this “{label}”, and no two may share one."


def quoted(error: Error) -> str:
    """Return a sentence with the most particular thing that HubSpot said."""
    said = " ".join(next(filter(None, map(message_of, (*_details(error), error))), "").split())
    if not said:
        return "It gave no reason."
    return f"It said: “{said if len(said) <= _LONGEST_QUOTE else said[:_LONGEST_QUOTE] + '…'}”"


def _details(error: Error) -> list[Error]:
    return [each for each in _as_list(error.get("errors")) if isinstance(each, dict)]


def _context(error: Error, key: str) -> list[str]:
    context = error.get("context")
    return list(map(str, _as_list(context.get(key)))) if isinstance(context, dict) else []


def _as_list(found: object) -> list[Any]:
    return found if isinstance(found, list) else [found] if found else []
