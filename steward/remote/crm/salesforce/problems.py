"""Salesforce's error codes in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

from steward.fields.text import single_spaced
from steward.model.crm import Refusal
from steward.support.wording import joined

LOCKED = "UNABLE_TO_LOCK_ROW"
_LONGEST_QUOTE = 300
_NO_ACCESS = "You may not make this change in Salesforce. Ask the record's owner or your Salesforce admin."
_NO_API = "Your Salesforce user may not use the API. Ask your Salesforce admin for the “API Enabled” permission."
_AUTOMATION = "An automation in your Salesforce stopped the change: {said}"
_GONE = "The record has been deleted or merged in Salesforce."
_WORDS = {
    LOCKED: "Someone else was changing this record in Salesforce. Try again.",
    "API_CURRENTLY_DISABLED": _NO_API,
    "API_DISABLED_FOR_ORG": _NO_API,
    "CANNOT_EXECUTE_FLOW_TRIGGER": _AUTOMATION,
    "CANNOT_INSERT_UPDATE_ACTIVATE_ENTITY": _AUTOMATION,
    "CANNOT_UPDATE_CONVERTED_LEAD": "The lead has been converted, so it can no longer be changed.",
    "CIRCULAR_DEPENDENCY": "That would make an account its own parent, directly or through others.",
    "DELETE_FAILED": "Salesforce cannot remove the duplicate: {said}",
    "DUPLICATES_DETECTED": "A duplicate rule in Salesforce blocks this change. Merge the duplicates first.",
    "DUPLICATE_VALUE": "Another record in Salesforce has this value, and only one may: {said}",
    "ENTITY_IS_DELETED": _GONE,
    "ENTITY_IS_LOCKED": "The record is locked in Salesforce while it waits for approval.",
    "FIELD_CUSTOM_VALIDATION_EXCEPTION": "A rule in your Salesforce forbids this change: {said}",
    "INSUFFICIENT_ACCESS_ON_CROSS_REFERENCE_ENTITY": _NO_ACCESS,
    "INSUFFICIENT_ACCESS_OR_READONLY": _NO_ACCESS,
    "INVALID_CROSS_REFERENCE_KEY": "Salesforce cannot find the record, or one that it refers to.",
    "INVALID_EMAIL_ADDRESS": "Salesforce does not take that as an email address.",
    "INVALID_FIELD_FOR_INSERT_UPDATE": "You may not change {fields} in Salesforce.",
    "INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST": "The value is not one of Salesforce's choices for {fields}.",
    "MERGE_FAILED": "Salesforce cannot merge these records: {said}",
    "REQUIRED_FIELD_MISSING": "Salesforce needs a value in {fields}.",
    "STRING_TOO_LONG": "The value is too long for {fields} in Salesforce.",
}


@dataclass(frozen=True)
class Problem:
    """One error as Salesforce reports it."""

    code: str
    message: str = ""
    fields: Sequence[str] = ()

    @property
    def in_words(self) -> str:
        """Return what to tell a steward."""
        said = single_spaced(self.message or self.code)
        said = said if len(said) <= _LONGEST_QUOTE else said[:_LONGEST_QUOTE] + "…"
        words = _WORDS.get(self.code, "Salesforce refused: {said}")
        return words.format(said=f"“{said}”", fields=joined(self.fields) or "one of the fields")


def refusal(problems: Sequence[Problem]) -> Refusal:
    """Return why one record was not changed."""
    why = " ".join(dict.fromkeys(each.in_words for each in problems)) or "Salesforce refused, and gave no reason."
    # A trigger that meets a lock reports it under a code of its own.
    return Refusal(why, may_pass=bool(problems) and all(LOCKED in each.code + each.message for each in problems))
