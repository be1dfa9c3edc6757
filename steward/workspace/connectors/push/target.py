"""Where a push goes: one source's CRM, and which of its fields each column is."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from steward.fields.consent import STATUS
from steward.fields.email import addresses_in
from steward.fields.flags import read_flag
from steward.model.crm import Values
from steward.model.crm_feeds import ACCOUNT_NAME, CHANGED_AT, Feed
from steward.model.kinds import ABOUT_CONSENT, ACCOUNT_ID, PARENT_ID, SAME_AS
from steward.model.outbox import Cell
from steward.model.records import Record
from steward.model.sources import Source
from steward.remote.crm.catalogue import crm_named
from steward.remote.crm.salesforce.schema import FAX_OPT_OUT
from steward.support.data_files import resource_toml
from steward.support.wording import joined
from steward.workspace.connectors.pull.spelling import in_crm_form, says_the_same
from steward.workspace.connectors.push.preview import CARRIED
from steward.workspace.exports.crm.columns import CONSENT_FIELDS, Column

_OPT_OUTS = {"opted_out": "Opted out of email", "do_not_call": "Do not call"}


class ObjectFields:
    """The pulled fields of one type of object, by the CRM's names for them."""

    def __init__(self, source: Source, feed: Feed, preset: Mapping[str, Any]) -> None:
        self.object_type, self.to_read, self._source = feed.object_type, feed.fields, source
        headers = [each.header for each in source.columns]
        self._positions = {name: headers.index(feed.columns[name]) for name in (*feed.fields, CHANGED_AT)}
        self._names = {position: name for name, position in self._positions.items()}
        self._targets = {name: source.columns[position].target for name, position in self._positions.items()}
        usual = preset["people" if source.kind.is_of_people else "companies"]
        standard = preset["objects"].get(feed.object_type) or preset["objects"][usual]
        own_boxes = self._targets.values() if source.kind.is_of_people else ()
        self._merge_keeps_more = bool(preset.get("merge_keeps_more"))
        self.consents = {each for each in CONSENT_FIELDS if each in standard or each in own_boxes}
        """The opt-outs that the CRM has a place for."""
        self._other_address = {name for field, name in standard.get("other", {}).items() if field != "phone"}
        # A lead's lookup to an account is a field like any other.
        links = (name for name, target in self._targets.items() if target in (ACCOUNT_ID, PARENT_ID))
        self.link = next((name for name in links if not name.endswith("__c") and feed.object_type != "Lead"), "")
        """The field with its account or parent, or ""."""
        self._writable = {*feed.writable, *filter(None, [self.link])}
        self.watched = {
            name: feed.columns[name]
            for name in feed.fields
            if (name in self._writable or self._targets[name] == SAME_AS) and self._targets[name] not in CONSENT_FIELDS
        }
        """The labels of the fields in which a difference means that someone has changed the record."""
        self.about_consent = {
            name: feed.columns[name]
            for name in feed.fields
            if self._targets[name] in ABOUT_CONSENT or name == FAX_OPT_OUT
        }
        """The labels of the fields that say who may be contacted."""
        self._labels, self._account_name = feed.columns, feed.columns.get(ACCOUNT_NAME)
        # The adapters see to these in a merge. HubSpot's own follow an address, and so does its "do not call" box.
        self._carried = {
            name
            for name in feed.fields
            if name in (FAX_OPT_OUT, *map(standard.get, CONSENT_FIELDS))
            or (self._merge_keeps_more and (name.startswith("hs_") or self._targets[name] == "do_not_call"))
        }

    def pulled(self, record: Record) -> dict[str, str]:
        """Return what a record held at the last pull, and when it had last changed."""
        cells = record.cells
        return {
            name: self.in_crm_form(name, cells[position].strip()) if position < len(cells) else ""
            for name, position in self._positions.items()
        }

    def in_crm_form(self, name: str, cell: str) -> str:
        """Return a field's cell as the CRM writes it, though it may have come from an export."""
        return in_crm_form(self._targets[name], cell, self._source.date_order)

    def is_account_name(self, column: Column) -> bool:
        """Return whether a column only repeats the name of the record's account."""
        return column.header == self._account_name

    def dropped_by_merge(self, position: int, survivor: Record) -> str:
        """Return the label of a consent field whose refusal a merge would not give a survivor, or else ""."""
        name = self._names.get(position, "")
        if name not in self.about_consent or name in self._carried or self._targets[name] == STATUS:
            return ""
        return "" if self._merge_keeps_more and not self.pulled(survivor)[name] else self.about_consent[name]

    def name(self, column: Column) -> str:
        """Return the CRM's name for a column's field, or "" if it is none."""
        return "" if column.position is None else self._names.get(column.position, "")

    def not_kept(self, duplicate: Record, final: Values) -> list[Cell]:
        """Return a duplicate's values that its survivor will not have, and any box that only the merge gives it.

        `final` is all that the survivor will have.
        """
        held = self.pulled(duplicate)
        # A number or an address may have moved to another of the survivor's fields.
        moved = {value.casefold() for name, value in final.items() if self._targets[name] in ("email", "phone")}
        ticked = [name for name in self.to_read if read_flag(held[name]) and not read_flag(final[name])]
        unwritten = {*self.about_consent, *(name for name in ticked if held[name] == "true")} - self._carried
        lost = [
            Cell(name, self._labels[name], "", name, held[name], final[name])
            for name in self.to_read
            if name in unwritten or (name in self._writable and name in self.watched)
            if held[name].casefold() not in ("", final[name].casefold(), *moved)
            and not self.agree(name, held[name], "false")
            if not (self._merge_keeps_more and (self._targets[name] == "email" or not final[name]))
        ]
        return [*(Cell(x, self._labels[x], "", CARRIED, "", "true") for x in ticked if x == FAX_OPT_OUT), *lost]

    def can_write(self, column: Column) -> bool:
        """Return whether a column is a field that this user may change."""
        return self.name(column) in self._writable

    def is_link(self, column: Column) -> bool:
        """Return whether a column has the record's account or parent."""
        return self.name(column) == self.link != ""

    def unit(self, column: Column) -> str:
        """Return the address that a column is part of, or else its field."""
        name, field = self.name(column), self._source.kind.fields.get(column.field)
        if field and field.unit == "address":
            return f"{column.kind} address"
        return "second address" if name in self._other_address else name

    def cell(self, column: Column, old: str, new: str) -> Cell:
        """Return a change to a column that `can_write`."""
        name = self.name(column)
        values = self.in_crm_form(name, old), self.in_crm_form(name, new)
        return Cell(name, column.header, column.field, self.unit(column), *values)

    def opt_out_cell(self, consent: str, addresses: Sequence[str] = ()) -> Cell:
        """Return the change that sets an opt-out, with the addresses that it unsubscribes if the CRM goes by those."""
        return Cell("", _OPT_OUTS[consent], consent, "", "", f"Yes, for {joined(addresses)}" if addresses else "Yes")

    def addresses(self, values: Values) -> list[str]:
        """Return the email addresses among a record's values, whole: part of one may be someone else's."""
        cells = (cell for name, cell in values.items() if self._targets.get(name) == "email")
        parts = (part.strip() for cell in cells for part in cell.split(";"))
        return list(dict.fromkeys(filter(addresses_in, parts)))

    def agree(self, name: str, one: str, other: str) -> bool:
        """Return whether two values of a field say the same, though one may be in an export's spelling."""
        target, order = self._targets.get(name, "note"), self._source.date_order
        return one == other or says_the_same(target, one, other, order) or says_the_same(target, other, one, order)


class Target:
    """A connected source. `feed_of` gives the one of its feeds that has a record."""

    def __init__(self, source: Source, feeds: Sequence[Feed], feed_of: Callable[[Record], Feed | None]) -> None:
        self.source, self.feed, self._feed_of = source, feeds[0], feed_of
        crm = crm_named(self.feed.address.crm)
        self.crm, self.organisation = crm.title, self.feed.address.organisation
        self.company_type = next(each.name for each in crm.objects if each.kind == "company")
        self.preset: Mapping[str, Any] = resource_toml("crms")[crm.name]
        self.opts_out_by_address = bool(self.preset.get("opts_out_by_address"))
        self.objects = {each.object_type: ObjectFields(source, each, self.preset) for each in feeds}

    def fields_of(self, record: Record) -> ObjectFields | None:
        """Return the fields of a record's type of object, or None if that is not connected."""
        feed = self._feed_of(record)
        return self.objects[feed.object_type] if feed else None
