"""The columns of an update file that take a record's account and owner, or its parent."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from steward.fields.flags import word_key
from steward.model.sources import Source
from steward.workspace.exports.crm.columns import Column
from steward.workspace.exports.crm.owners import OwnerColumn

_ADDED_FOR_PEOPLE = {
    "reference": "Matched Account ID",
    "is_custom": True,
    "shown_owner": "Matched Account Owner",
    "note": "The source has no column for an account, so “{header}” is added. Match it to the CRM's as you load it.",
}
_ADDED_FOR_COMPANIES = {"reference": "Parent ID"}


class LinkColumns(NamedTuple):
    """Where one type of object takes its links. A column with no position is not in the source."""

    reference: Column
    """For the id of the account, or of the parent."""
    is_new: bool
    """Whether the reference is a field that is still to be added to the CRM, so that no record has a value."""
    shown_by: str
    """A field that is blank just when the reference is, or ""."""
    owners: Mapping[Column, str]
    """The columns for the record's owner, each with the form that it takes."""
    shown_owner: Column | None
    """For the account's owner, where the record keeps another."""
    headers: Mapping[Column, str]
    note: str


def link_columns(
    source: Source, position: int | None, owners: Sequence[OwnerColumn], preset: Mapping[str, Any] | None
) -> LinkColumns:
    """Return the columns under a CRM's headers, or with None the source's own. `position` is that of the reference."""
    usual = preset or (_ADDED_FOR_PEOPLE if source.kind.is_of_people else _ADDED_FOR_COMPANIES)
    reference = _called(source, str(usual["reference"])) if position is None else _at(source, position)
    is_its_own = reference.position is not None and (not preset or reference.header.lower().endswith("__c"))
    is_its_own = is_its_own and (not preset or bool(usual.get("is_custom")))
    headers = {reference: reference.header if is_its_own else str(usual["reference"])}
    forms = {}
    for each in owners:
        header = preset.get("owner", {}).get(each.form) if preset else each.header
        if header and header not in headers.values():
            column = Column(each.header, each.field, each.position)
            forms[column], headers[column] = each.form, header
    if preset and owners and not forms:  # the source shows who has no owner, though not in a form that the CRM takes
        for form, header in list(preset.get("owner", {}).items())[:1]:
            forms[column := Column(header, "", None)], headers[column] = form, header
    shown = _called(source, str(usual["shown_owner"])) if "shown_owner" in usual else None
    headers |= {shown: shown.header} if shown else {}
    note = "" if is_its_own else str(usual.get("note", "")).format(header=headers[reference])
    is_new = reference.position is None and bool(usual.get("is_custom"))
    return LinkColumns(reference, is_new, str(usual.get("shown_by", "")), forms, shown, headers, note)


def _at(source: Source, position: int) -> Column:
    return Column(source.columns[position].header, source.field_names[position], position)


def _called(source: Source, header: str) -> Column:
    """Return the source's column of that name, which an earlier update may have filled, or else a new one."""
    for position, each in enumerate(source.columns):
        if word_key(each.header) == word_key(header) and source.field_names[position] not in ("", *source.kind.fields):
            return _at(source, position)
    return Column(header, "", None)
