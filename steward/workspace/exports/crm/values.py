"""What a CRM's cell should hold instead of what it does. Nothing here may leave it worse."""

from functools import cached_property
from typing import Literal

from steward.fields.address import clean_postcode, country_code, regions_called
from steward.fields.name import clean_family, clean_given, may_be_one_name
from steward.fields.text import fold, stands_for_blank
from steward.fields.values import standard_form
from steward.golden.respelling import is_better_spelling, is_respelling, is_unusable
from steward.golden.values import NAME_PARTS, CandidateValue
from steward.model.kinds import Field
from steward.model.records import Record
from steward.workspace.exports.crm.columns import Column
from steward.workspace.exports.crm.context import Comparison

_CAN_CHANGE = ("last_name", "full_name", "title", "company", "domain", "linkedin_url")
"""With the address. A first name or a birth date that differs is someone's mistake, and only a lock settles whose."""
_PLACE = ("address", "postcode", "city", "region", "country")


class ValueUpdate:
    """For every field but emails, phones and consent."""

    def __init__(self, compared: Comparison) -> None:
        self._of, self._record, self._context = compared, compared.record, compared.context

    def new_value(self, column: Column, old: str) -> str:
        """Return `old` for no change, and "" to empty the cell."""
        field = self._of.fields[column.field]
        value = self._written(field)
        if field.name in self._of.locks or (field.name == "full_name" and self._of.locks.keys() & set(NAME_PARTS)):
            return "" if stands_for_blank(value) else value
        # A column such as Owner means something else in each system.
        if value == old or field.name not in self._context.sources[self._record.source].kind.fields:
            return old
        value = "" if not value or is_unusable(field, value) else value
        if field.unit == "address":
            return self._in_address(field, column.kind, old, value)
        if field.name == "title" and self._job_has_moved is not None:
            is_same = old and value and self._is_same(field, old, value)
            return value if self._job_has_moved and not is_same else old
        if not value or not old or is_unusable(field, old):
            return value or old
        return self._instead_of(field, old, value)

    def _instead_of(self, field: Field, old: str, value: str) -> str:
        of, overwrite = self._of, self._context.overwrite
        if overwrite != "changes":
            return value if overwrite == "always" else old
        if self._is_same(field, old, value):
            return (
                value
                if self._context.builder.standardises(field.name) or is_better_spelling(field, old, value)
                else old
            )
        origin = of.origin(field.name)
        if not self._context.builder.has_own_rule(field.name):
            if field.name not in _CAN_CHANGE or (field.type == "name" and not self._has_a_new_surname(origin)):
                return old
            if field.name == "domain" and "first_name" in of.fields and not of.differs(origin, "company"):
                return old
        if not of.outranks(origin, field.name):
            return old
        return value.title() if field.type == "name" and value.isupper() and not old.isupper() else value

    def _is_same(self, field: Field, old: str, value: str) -> bool:
        return is_respelling(field, CandidateValue(old, self._record), CandidateValue(value, self._record))

    def _has_a_new_surname(self, origin: Record) -> bool:
        """Return False for "Zhang Wei" after "Wei Zhang", "Nair, PhD" after "Nair", or a stranger's whole name."""
        was, now = self._record.values, origin.values
        firsts = (clean_given(each.get("first_name", "")).main for each in (was, now))
        known = fold(f"{was.get('first_name', '')} {was.get('last_name', '')}").split()
        is_new = not set(clean_family(now.get("last_name", "")).main.split()) <= set(known)
        return is_new and may_be_one_name(*firsts) and bool(self._of.differs(origin, "last_name"))

    @cached_property
    def _job_has_moved(self) -> bool | None:
        """True for a new employer, False for another one that is not to be written, and None for the same."""
        of = self._of
        if "company" in of.locks:
            return None
        origin = of.origin("company")
        return of.outranks(origin, "company") if of.golden.get("company") and of.differs(origin, "company") else None

    def _in_address(self, field: Field, kind: str, old: str, value: str) -> str:
        of = self._of
        origin = of.origin(field.name)
        if {each.kind for each in self._context.placed(field, origin)} - {kind} or self._move == "refused":
            return old
        if self._move == "whole":
            is_same = old and value and self._is_same(field, old, value)
            stays = not value and {"region": self._is_in_the_same_town, "country": self._is_at_home}.get(field.name)
            return old if is_same or stays else value
        if old and not is_unusable(field, old):
            return (
                value
                if value and (self._context.overwrite == "always" or self._is_standard(field, old, value))
                else old
            )
        # Part of an address is filled in only from the same address.
        compared = (of.differs(origin, name) for name in _PLACE if of.usable(self._record, name))
        return value if value and next(compared, False) is False else old

    def _is_standard(self, field: Field, old: str, value: str) -> bool:
        is_wanted = self._context.builder.standardises(field.name) and self._context.overwrite != "never"
        return is_wanted and self._is_same(field, old, value)

    @cached_property
    def _new_place(self) -> Record:
        """The record that gives the golden address's most exact part."""
        return next((self._of.origin(name) for name in _PLACE if self._of.golden.get(name)), self._record)

    @cached_property
    def _is_in_the_same_town(self) -> bool:
        return self._of.differs(self._new_place, "city") is False and not self._of.differs(self._new_place, "country")

    @cached_property
    def _is_at_home(self) -> bool:
        """Whether nothing shows the new address to be outside the record's country."""
        was, now = self._record.values.get, self._new_place.values.get
        if regions := regions_called(now("region", "")):
            return any(each.startswith(f"{country_code(was('country', ''))}-") for each in regions)
        return len({code.isdigit() for each in (was, now) if (code := clean_postcode(each("postcode", "")))}) < 2

    @cached_property
    def _move(self) -> Literal["none", "whole", "refused"]:
        """An address is replaced whole or not at all, and never by one that says less."""
        of, origin = self._of, self._new_place
        # On the same street, "Munich" is München.
        telling = ("address", "postcode") if of.differs(origin, "address") is False else _PLACE
        if not any(of.differs(origin, name) for name in telling):
            return "none"
        is_less = any(of.usable(self._record, name) and not of.usable(origin, name) for name in ("address", "city"))
        kinds = [
            {
                each.kind
                for name in _PLACE
                if name in of.fields
                for each in self._context.placed(of.fields[name], record)
            }
            for record in (origin, self._record)
        ]
        may_move = of.outranks(origin, next(name for name in _PLACE if name in of.fields)) and kinds[0] == kinds[1]
        return "whole" if may_move and (not is_less or self._context.overwrite == "always") else "refused"

    def _written(self, field: Field) -> str:
        """Return the golden value as this source needs it: a street with its number, a date that reads one way."""
        golden, own = self._of.golden, self._context.sources[self._record.source].field_names
        value, origin = golden.get(field.name, ""), self._of.origin(field.name)
        if field.name == "address" and value:
            number, rest = (golden.get(name, "") if name not in own else "" for name in ("street_number", "address_2"))
            return f"{number} " * (number not in value) + value + f", {rest}" * (rest not in value)
        if field.type == "date" and value and origin.source != self._record.source:
            return standard_form("date", value, origin)
        return value
