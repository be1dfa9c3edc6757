"""An entry on a suppression list."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from steward.support.wording import ERASED

EntryType = Literal["email", "domain", "phone", "linkedin", "hash", "entity", "erased"]

REASONS = {
    "unsubscribe": "Unsubscribed",
    "complaint": "Complained",
    "deceased": "Deceased",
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
"""The reasons for an entry, each with the name of its usual list. Someone with several is counted under the first."""
UNKNOWN, NOT_NOW, NO_OPT_IN, NO_CALLS = "unknown value", "not now", "no opt-in", "no calls for now"
HOLDS = {UNKNOWN: "Waiting for an answer", NOT_NOW: "Not now", NO_OPT_IN: "No opt-in", NO_CALLS: "No calls for now"}
"""Reasons that come only from a row's cells. They are stored only for a row that no record keeps."""
STANDINGS = ("disqualified", "own", "competitor", "partner", "investor", "customer", "opportunity")
"""The reasons that pass from a company to its people. Its own opt-outs and bounces do not."""
ACCOUNT_UNKNOWN, MAY_WORK_THERE = "unknown account type", "may work at a suppressed account"
"""Reasons that only pass from an account. They are never stored."""
PERMANENT = ("unsubscribe", "complaint", "deceased", "bounce", "do-not-call")
"""The reasons whose entries are lifted only with a logged explanation, and are kept by a restore."""
OPT_OUTS = ("unsubscribe", "complaint", "deceased")
ABOUT_CALLS = ("do-not-call", NO_CALLS)
CONSENT_OF_REASON = dict.fromkeys(OPT_OUTS, "opted_out") | {"do-not-call": "do_not_call"}
"""The consent field that an entry with each reason sets on its record."""
REASON_OF_FIELD = {"opted_out": "unsubscribe", "do_not_call": "do-not-call", "email_bounced": "bounce"}
"""The reason of the entry that a yes in each consent field makes."""


class ConsentCell(NamedTuple):
    """A value in one consent column of a source."""

    source: str
    """Its name, or `OUTSIDE`."""
    column: str
    value: str

    def __str__(self) -> str:
        return f"“{self.column}” says “{self.value}”" if self.value else f"“{self.column}” is blank"


THROUGH_ANOTHER = "someone else who uses it"
"""In a hand-out, the origin of an entry that blocks an address or number, and covers none of its users there."""
THROUGH_AN_ACCOUNT = "an account: "
"""In a hand-out, starts the origin of an entry that has passed from an account. Its `tie` follows."""
OUTSIDE = ""
"""The source of a cell in a file that is not imported: a list, or one that is screened."""


@dataclass(frozen=True)
class Entry:
    """An address, number, domain or entity that must not be contacted, with the reason and where that came from."""

    type: EntryType
    value: str
    """The address, number or domain, as written."""
    key: str
    """The value, standardised. For an erased person's address, a keyed hash; for an entity, its record's number."""
    reason: str
    list: str
    origin: str
    date: str
    expires: str = ""
    record: int | None = None
    """The record that it came from, whose whole entity it covers."""
    owner: str = ""
    """For an opportunity, who owns it."""
    note: str = ""
    author: str = ""
    id: int = 0
    """0 if it is not stored, but read from a record's cells each time."""
    action: int = 0
    cells: tuple[ConsentCell, ...] = ()
    """The cells that it was read from, if it rests on nothing else."""
    removed_on: str = ""
    removed_why: str = ""
    account: str = ""
    """The name of the company that it is about, if it has passed from there to someone else."""
    tie: str = ""
    """How it passed, as in "works at Acme"."""

    @property
    def is_permanent(self) -> bool:
        """Return whether it is an opt-out or a bounce, which only a logged reason can lift."""
        return self.reason in PERMANENT

    @property
    def is_lasting(self) -> bool:
        """Return whether it must outlast its row, as must a value that is not understood: it may be an opt-out."""
        return self.is_permanent or self.reason in (UNKNOWN, NO_CALLS)

    @property
    def is_about_calls(self) -> bool:
        """Return whether it forbids only phone calls."""
        return self.reason in ABOUT_CALLS


def as_erased(entry: Entry, keyed_hash: str) -> Entry:
    """Return an entry that blocks the same address by its hash, and says nothing of whose it is."""
    return replace(entry, type="erased", value=ERASED, key=keyed_hash, origin=ERASED, note="", cells=())


def usual_list(reason: str) -> str:
    """Return the name of the list that a reason's entries go on, or "" for an unknown reason."""
    return REASONS.get(reason) or HOLDS.get(reason, "")
