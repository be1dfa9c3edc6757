"""Telling which of an entity's fields leave anything to choose. Most do not, which is what keeps an export quick."""

import re
from collections.abc import Collection, Mapping, Sequence

from steward.fields.values import blanks_of
from steward.golden.field_chooser import FieldChooser
from steward.golden.values import ABOUT_THE_EMAIL, cell_reader
from steward.model.records import Record

_BETWEEN_NUMBERS = re.compile(r"[;\n:|,/o]")  # the o is that of "or"


class ContestedFields:
    """Finds the fields in which something other than the newest cell, just as it is written, could survive."""

    def __init__(self, choosers: Mapping[str, FieldChooser], in_units: Collection[str]) -> None:
        self._blanks = frozenset[str]().union(*(blanks_of(each.field.type) for each in choosers.values()))
        self._standardised = {name for name, each in choosers.items() if each.rule.standardise}
        self._taking_newest = {
            name: each.field.type for name, each in choosers.items() if each.takes_newest and name not in in_units
        }

    def split(self, records: Sequence[Record]) -> tuple[dict[str, str], set[str]]:
        """Return the newest cell of each field, and the contested fields. `records` are newest first."""
        newest, contested = records[0].values.copy() if records else {}, set()
        for record in records[1:]:
            for name, cell in record.values.items():
                if newest.setdefault(name, cell) != cell:
                    contested.add(name)
        for name in contested.intersection(self._taking_newest) if contested else ():
            if cell_reader(self._taking_newest[name])(newest[name]):
                contested.remove(name)
        if self._standardised:
            contested |= self._standardised & newest.keys()
        if not self._blanks.isdisjoint(newest.values()):
            contested.update(name for name, cell in newest.items() if cell in self._blanks)
        # One cell may hold several addresses or numbers.
        if (email := newest.get("email", "")).count("@") > 1 or ";" in email:
            contested.add("email")
        if "phone" in newest and _BETWEEN_NUMBERS.search(newest["phone"]):
            contested.add("phone")
        if not newest.keys().isdisjoint(ABOUT_THE_EMAIL):
            contested.update(("email", *ABOUT_THE_EMAIL))
        return newest, contested
