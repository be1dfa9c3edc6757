"""Noticing that a CRM has lifted an opt-out which the workspace still holds."""

from collections.abc import Sequence

from steward.consent.reading import ConsentReader
from steward.model.crm_feeds import Feed
from steward.model.entries import CONSENT_OF_REASON
from steward.remote.crm.hubspot.objects import OTHER_UNSUBSCRIBED
from steward.support.wording import counted

HOW_TO_LIFT = (
    "If they really agreed, remove the opt-out under Suppression before you push. "
    "“Contradicted opt-outs” there lists those who are subscribed to email again."
)


def refused_in(reader: ConsentReader, cells: Sequence[str], feed: Feed) -> set[str]:
    """Return the consent fields in which a row refuses, so that the CRM obeys. It mails only a main address."""
    said = (each for each in reader.statements(cells) if each.cell.column != feed.columns.get(OTHER_UNSUBSCRIBED))
    return {CONSENT_OF_REASON[each.reason] for each in said if each.reason in CONSENT_OF_REASON}


def lifted_note(crm: str, count: int) -> str:
    """Return what a pull's report and a push's preview say of so many records."""
    return (
        f"{crm} has since lifted the opt-out of {counted(count, 'record')}. "
        f"Steward keeps it, and a push sets it there again. {HOW_TO_LIFT}"
    )
