"""Reasons and entries in a steward's words."""

from datetime import date

from steward.entries import REASONS, Entry
from steward.gui.widgets.text import day

REASON_NAMES = REASONS | {
    "competitor": "Competitor",
    "partner": "Partner",
    "investor": "Investor",
    "customer": "Customer",
    "opportunity": "Open opportunity",
    "contacted": "Recently contacted",
}
TYPE_NAMES = {
    "email": "Email",
    "domain": "Domain",
    "phone": "Phone",
    "linkedin": "LinkedIn",
    "hash": "Hash",
    "entity": "Record",
    "erased": "Erased",
}
_OPT_OUT = "Permanent. Keeps them out of every send list, at any address they have or had."
_EFFECTS = {
    "unsubscribe": _OPT_OUT,
    "complaint": _OPT_OUT,
    "bounce": "Permanent. Blocks that address alone, and another good one takes its place.",
    "do-not-call": "Permanent. Blanks their phone numbers in send lists. They can still be emailed.",
    "disqualified": "Keeps them out of send lists. A note must say why.",
    "customer": "Keeps them out of send lists, except those that include customers.",
    "opportunity": "Keeps them out of send lists, except those made for the opportunity's owner.",
    "contacted": "Keeps them out of send lists for the number of days set under Suppression.",
}


def effect_of(reason: str) -> str:
    return _EFFECTS.get(reason, "Keeps them out of send lists.")


def value_of(entry: Entry) -> str:
    return "An erased person" if entry.type == "erased" else entry.value


def expiry_of(entry: Entry) -> str:
    if entry.removed_on:
        return "Removed"
    if entry.expires:
        return "Expired" if entry.expires < date.today().isoformat() else day(entry.expires)
    return "Permanent" if entry.is_permanent else "—"


def described(entry: Entry) -> str:
    until = f", until {day(entry.expires)}" if entry.expires else ""
    return f"{REASON_NAMES[entry.reason]}: {value_of(entry)}, since {day(entry.date)}{until}"
