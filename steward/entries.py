"""An entry on a suppression list."""

from dataclasses import dataclass, replace
from typing import Literal

from steward.wording import ERASED

EntryType = Literal["email", "domain", "phone", "linkedin", "hash", "entity", "erased"]

REASONS = {
    "unsubscribe": "Unsubscribed",
    "complaint": "Complained",
    "bounce": "Bounced",
    "do-not-call": "Do not call",
    "disqualified": "Disqualified",
    "own": "Our own",
    "competitor": "Competitors",
    "partner": "Partners",
    "investor": "Investors",
    "customer": "Customers",
    "opportunity": "Open opportunities",
    "contacted": "Contacted",
}
"""Each with the name of its usual list. Someone with several is counted under the first."""
PERMANENT = ("unsubscribe", "complaint", "bounce", "do-not-call")
OPT_OUTS = ("unsubscribe", "complaint")
CONSENT_OF_REASON = {"unsubscribe": "opted_out", "complaint": "opted_out", "do-not-call": "do_not_call"}
REASON_OF_FIELD = {"opted_out": "unsubscribe", "do_not_call": "do-not-call", "email_bounced": "bounce"}


@dataclass(frozen=True)
class Entry:
    type: EntryType
    value: str
    """As written."""
    key: str
    """Standardised. For an erased person's address, a keyed hash; for an entity, its record's number."""
    reason: str
    list: str
    origin: str
    date: str
    expires: str = ""
    record: int | None = None
    """The record that it came from, whose whole entity it covers."""
    owner: str = ""
    """Of an opportunity."""
    note: str = ""
    author: str = ""
    id: int = 0
    action: int = 0
    removed_on: str = ""
    removed_why: str = ""

    @property
    def is_permanent(self) -> bool:
        return self.reason in PERMANENT


def as_erased(entry: Entry, keyed_hash: str) -> Entry:
    """An entry that blocks the same address, and says nothing of whose it is."""
    return replace(entry, type="erased", value=ERASED, key=keyed_hash, origin=ERASED, note="")
