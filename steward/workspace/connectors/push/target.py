"""Where a push goes: one source's CRM, and which of its fields each column is."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from steward.fields.email import addresses_in
from steward.model.crm import Values
from steward.model.crm_feeds import CHANGED_AT, Feed
from steward.model.kinds import ACCOUNT_ID, PARENT_ID, SAME_AS
from steward.model.outbox import Cell
from steward.model.records import Record
from steward.model.sources import Source
from steward.remote.crm.catalogue import crm_named
from steward.support.data_files import resource_toml
from steward.workspace.connectors.pull.spelling import says_the_same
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

    def pulled(self, record: Record) -> dict[str, str]:
        """Return what a record held at the last pull, and when it had last changed."""
        cells = record.cells
        return {
            name: cells[position].strip() if position < len(cells) else "" for name, position in self._positions.items()
        }

    def name(self, column: Column) -> str:
        """Return the CRM's name for a column's field, or "" if it is none."""
        return "" if column.position is None else self._names.get(column.position, "")

    def not_kept(self, duplicate: Record, final: Values) -> list[Cell]:
        """Return a duplicate's values that its survivor will not have, given all that the survivor will."""
        held = self.pulled(duplicate)
        # A number or an address may have moved to another of the survivor's fields.
        moved = {value.casefold() for name, value in final.items() if self._targets[name] in ("email", "phone")}
        return [
            Cell(name, label, "", name, held[name], final[name])
            for name, label in self.watched.items()
            if name in self._writable and held[name].casefold() not in ("", "false", final[name].casefold(), *moved)
            if not (self._merge_keeps_more and (self._targets[name] == "email" or not final[name]))
        ]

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
        return Cell(self.name(column), column.header, column.field, self.unit(column), old, new)

    def opt_out_cell(self, consent: str) -> Cell:
        """Return the change that sets an opt-out."""
        return Cell("", _OPT_OUTS[consent], consent, "", "", "Yes")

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
