"""What a CRM says of itself and of its records, in the same form for every CRM. None of it is secret."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from steward.model.connections import Database
from steward.support.errors import StewardError
from steward.support.wording import joined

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


@dataclass(frozen=True)
class CrmObject:
    """A type of record that Steward can pull."""

    name: str
    """The API's name for it."""
    plural: str
    kind: str
    page: str
    """The address of a record's web page, with {url}, {organisation} and {id} to fill in."""


@dataclass(frozen=True)
class Crm:
    """A CRM that Steward can connect to."""

    name: str
    title: str
    default_url: str
    hosts: tuple[str, ...]
    """The vendor's own hosts, where * stands for any start. Only these and this computer are ever given a token."""
    objects: tuple[CrmObject, ...]

    def object(self, name: str) -> CrmObject:
        """Return a type of record by the API's name for it."""
        for each in self.objects:
            if each.name == name:
                return each
        known = joined([each.name for each in self.objects])
        raise StewardError(f"Steward cannot pull “{name}” from {self.title}. It can pull {known}.")


@dataclass(frozen=True)
class CrmAddress:
    """Where one organisation's CRM is, which is all that finding its token takes."""

    name: str
    """What the CRM was called when it was added. Its variable keeps that name."""
    crm: str
    url: str
    organisation: str = ""
    """The organisation's id, or "" until the CRM has been asked."""

    @property
    def variable(self) -> str:
        """Return the environment variable that can hold the token."""
        return Database(self.name, self.url).variable("token")
