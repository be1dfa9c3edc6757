"""Telling whether a CRM's value says what a stored cell does, though an export wrote it another way."""

import re
from datetime import time, timedelta

from steward.fields.consent import STATUS, consent_key
from steward.fields.crm_ids import ids_in, salesforce_object
from steward.fields.dates import ORDERS, DateOrder, parse_date
from steward.fields.flags import read_flag
from steward.model.kinds import ABOUT_CONSENT, REFERENCES
from steward.model.sources import unguarded
from steward.remote.crm.salesforce.ids import long_id

_NO_WHEN_BLANK = ("opted_out", "do_not_call", "email_bounced")
_DATES = ("date", "date_of_birth", "email_verified_at")
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


def says_the_same(target: str, stored: str, pulled: str, order: DateOrder | None) -> bool:
    """Return whether two cells of a column agree. `order` is that of the source's dates, if it is known."""
    if stored == pulled:
        return True
    stored, pulled = _plain(unguarded(stored.strip())), _plain(pulled.strip())
    if stored == pulled:
        return True
    if target in _NO_WHEN_BLANK and not stored:
        return pulled == "false"
    if not (stored and pulled):
        return False
    if target in REFERENCES:
        return ids_in(stored) == ids_in(pulled)
    if target == "created_at":
        return _are_near(stored, pulled, ORDERS, timedelta(days=2))  # an export is in its user's time zone
    if target in _DATES:
        return _are_near(stored, pulled, (order or "mdy",), timedelta(seconds=1))
    if pulled in ("true", "false") and target in (*ABOUT_CONSENT, "flag", "email_verified", "note"):
        return read_flag(stored) == (pulled == "true")
    return target == STATUS and consent_key(stored) == consent_key(pulled)


def in_crm_form(target: str, stored: str, order: DateOrder | None) -> str:
    """Return a cell as a CRM writes it, where `says_the_same` lets an export's spelling stay."""
    cell = _plain(unguarded(stored))
    if target in REFERENCES and (object_type := salesforce_object(cell)):
        return long_id(object_type, cell) or cell
    if target in _DATES and not _ISO_MOMENT.fullmatch(cell) and (moment := parse_date(cell, order or "mdy")):
        return moment.date().isoformat() if moment.time() == time.min else f"{moment.isoformat()}Z"
    return cell


def _plain(cell: str) -> str:
    return cell.replace("\r\n", "\n")


def _are_near(stored: str, pulled: str, orders: tuple[DateOrder, ...], within: timedelta) -> bool:
    now = parse_date(pulled, "mdy")
    return any(now and (then := parse_date(stored, order)) and abs(now - then) < within for order in orders)
