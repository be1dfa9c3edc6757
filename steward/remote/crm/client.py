"""What every CRM's adapter can do, and the ways in which a call can fail."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from steward.model.crm import CrmField, CrmRecord, Organisation, Pulled, Refusal, Values
from steward.support.errors import StewardError
from steward.support.progress import Progress


class CrmError(StewardError):
    """A call failed, and the CRM certainly changed nothing. The message holds no token."""


class SignInError(CrmError):
    """The CRM does not take the token, or there is none."""


class QuotaError(CrmError):
    """The organisation's daily quota, or Steward's share of it, is used up."""


class LostAnswerError(StewardError):
    """A write may or may not have been made. Only reading the records can tell, so it is never simply sent again."""


class CrmClient(Protocol):
    """One signed-in connection to a CRM, for use by one thread.

    A call waits out rate limits and renews an expired token by itself. It raises `CrmError` if it fails as a whole,
    and a write raises `LostAnswerError` if its fate is unknown.
    `object_type` is the CRM's own name, such as "Lead".
    """

    batch_size: int
    """The most records that one write takes. A write is one request, so that a failure has one meaning."""

    def organisation(self) -> Organisation:
        """Return whom the token belongs to."""

    def describe(self, object_type: str) -> list[CrmField]:
        """Return the fields that this user can read."""

    def pull(self, object_type: str, fields: Sequence[str], cursor: str, progress: Progress) -> Pulled:
        """Return what changed since a cursor, or everything if it is "" or too old. Some may be unchanged."""

    def read(self, object_type: str, ids: Collection[str], fields: Sequence[str]) -> dict[str, CrmRecord]:
        """Return what the CRM holds now, under each id as it was given. A successor is the last of its chain."""

    def update(self, object_type: str, changes: Mapping[str, Values]) -> dict[str, Refusal]:
        """Write fields by id, where "" empties one, and return the refusals by id. Consent fields are refused."""

    def opt_out(self, object_type: str, record_id: str, consent: str, addresses: Sequence[str]) -> Refusal | None:
        """Record a refusal of mail ("opted_out") or of calls ("do_not_call"). Doing so twice changes nothing."""

    def opt_outs_of(self, object_type: str, record: CrmRecord) -> set[str]:
        """Return the refusals that the CRM holds now for a record that was read with its required fields."""

    def link(self, object_type: str, targets: Mapping[str, str]) -> dict[str, Refusal]:
        """Give people an account, or accounts a parent, by id, where "" removes it. Return the refusals by id."""

    def links_of(self, object_type: str, ids: Collection[str]) -> dict[str, str]:
        """Return each record's account or parent as it is now, or "" for none."""

    def merge(self, object_type: str, survivor: str, duplicate: str) -> str | Refusal:
        """Merge one record into another of its type, for good, and return the id that the survivor has afterwards."""

    def close(self) -> None:
        """End the connection."""
