"""Reasons and entries in a steward's words."""

from datetime import date

from steward.gui.widgets.text import day, sentence_case
from steward.model.entries import NO_CALLS, NOT_NOW, REASONS, UNKNOWN, Entry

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
    "deceased": _OPT_OUT,
    UNKNOWN: "Held back until you say what the value means, under Consent columns.",
    NOT_NOW: "Held back until a later file no longer says so.",
    NO_CALLS: "Their phone numbers are blanked until you say what the value means, under Consent columns.",
    "bounce": "Permanent. Blocks that address alone, and another good one takes its place.",
    "do-not-call": "Permanent. Blanks their phone numbers in send lists. They can still be emailed.",
    "disqualified": "Keeps them out of send lists. A note must say why.",
    "customer": "Keeps them out of send lists, except those that include customers.",
    "opportunity": "Keeps them out of send lists, except those made for the opportunity's owner.",
    "contacted": "Keeps them out of send lists for the number of days set under Suppression.",
}


def name_of(reason: str) -> str:
    return REASON_NAMES.get(reason) or sentence_case(reason)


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
    """Return an entry in one line: its reason, whom it is about, and since when."""
    reason = f"{name_of(entry.reason)} ({entry.tie})" if entry.tie else name_of(entry.reason)
    if entry.cells and not (entry.id and entry.is_permanent):
        return f"{reason}: {entry.cells[0]} in {entry.origin}"
    until = f", until {day(entry.expires)}" if entry.expires else ""
    return f"{reason}: {value_of(entry)}, since {day(entry.date)}{until}"
