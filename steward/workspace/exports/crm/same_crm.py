"""Telling which sources of companies come from the same CRM as a source of people."""

from collections.abc import Sequence

from steward.fields.crm_ids import salesforce_object
from steward.files.vocabulary import phrases, spans, words_of
from steward.model.kinds import ACCOUNT_ID, PARENT_ID
from steward.model.sources import Source
from steward.store import Store
from steward.store.records.references import ReferenceCells
from steward.support.data_files import resource_toml, words
from steward.workspace.core.references import References


def reference_position(store: Store, source: Source) -> int | None:
    """Return which column has the id of a record's account or parent in its own CRM, or None.

    A mailer's copy of Salesforce's id is another system's, and a lead's converted account cannot be written.
    """
    for position in source.reference_positions(ACCOUNT_ID if source.kind.is_of_people else PARENT_ID):
        header = source.columns[position].header
        named = _crms_named(header) - _crms_named(source.name)
        is_a_copy = named and not (named == {"salesforce"} and _has_salesforce_ids(store, source))
        if not is_a_copy and "converted" not in header.casefold():
            return position
    return None


def sources_in_its_crm(store: Store, people: Source, companies: Sequence[Source]) -> list[Source]:
    """Return those of `companies` that come from the CRM of `people`, or none if that is not plain.

    The account ids that the people already have settle it. Without any, Salesforce's ids or the sources' names do.
    """
    position = reference_position(store, people)
    found = References(store).columns(ACCOUNT_ID, [people], companies) if position is not None else []
    column = next((each for each in found if each.header == people.columns[position or 0].header), None)
    if column and column.ids:
        named = {record for records in column.holders.values() for record in records}
        keys = ReferenceCells(store.connection).keys
        return [each for each in companies if not named.isdisjoint(record for record, _ in keys(each))]
    is_salesforce = _has_salesforce_ids(store, people)
    alike = [each for each in companies if _has_salesforce_ids(store, each) == is_salesforce]
    if not (is_salesforce and len(alike) == 1):
        alike = [each for each in alike if _system_in(each.name) == _system_in(people.name)]
    return alike if len(alike) == 1 else []


def _has_salesforce_ids(store: Store, source: Source) -> bool:
    found = [bool(salesforce_object(key)) for _, key in ReferenceCells(store.connection).keys(source)]
    return 2 * sum(found) > len(found)


def _system_in(name: str) -> list[str]:
    """Return what a source's name says of its system: "hubspot" for "All HubSpot contacts 2026", none for "leads"."""
    kept = (each for each in words_of(name.lower()) if each not in words("crm_files", "not_a_system"))
    return [_in_full(each) for each in kept if not each.isdigit()]


def _crms_named(text: str) -> set[str]:
    parts = words_of(text)
    return {_in_full("".join(parts[start:end])) for start, end in spans(parts, phrases("references", "crm"))}


def _in_full(crm: str) -> str:
    return str(resource_toml("words/crm_files")["short_names"].get(crm, crm))
