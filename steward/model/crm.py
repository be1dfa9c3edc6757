"""What a CRM says of itself and of its records, in the same form for every CRM. None of it is secret."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

Values = Mapping[str, str]
"""Cells by the field's API name. All are text: "" is empty, a box is "true" or "false", and a time is ISO in UTC."""


@dataclass(frozen=True)
class Organisation:
    """The Salesforce organisation or HubSpot portal that a token belongs to."""

    id: str
    name: str
    is_sandbox: bool = False


@dataclass(frozen=True)
class CrmField:
    """One field of a type of object, from the CRM's own list."""

    name: str
    """The API's name for it."""
    label: str
    is_writable: bool
    is_usual: bool
    """It is pulled unless the steward says otherwise."""
    is_required: bool = False
    """It is always pulled: the id, the time of the last change, the opt-outs, and the ids of other records."""


class RecordState(StrEnum):
    """What has become of an id."""

    LIVE = "live"
    MERGED = "merged"
    CONVERTED = "converted"
    """A lead that became a contact. It can no longer be changed."""
    DELETED = "deleted"
    """Deleted, or not visible to this user."""


@dataclass(frozen=True)
class CrmRecord:
    """What a CRM holds under one id."""

    id: str
    state: RecordState = RecordState.LIVE
    values: Values = field(default_factory=dict)
    """The fields that were asked for, as far as the CRM still gives them."""
    changed_at: str = ""
    successor: str = ""
    """The record that it was merged into, or the contact that a lead became."""


@dataclass(frozen=True)
class Pulled:
    """The records of one type that are new, changed or gone since a cursor."""

    records: list[CrmRecord]
    cursor: str
    """What to give the next pull. Only the adapter that made it can read it."""
    is_whole: bool
    """Every live record is here, so any other has gone."""


@dataclass(frozen=True)
class Refusal:
    """Why a CRM did not make one change. The change was certainly not made."""

    why: str
    """One plain sentence, for a steward."""
    may_pass: bool = False
    """The same change may be taken later, as when a row was locked."""
