"""All of a workspace's cleaning rules, ready to apply."""

from collections.abc import Collection, Mapping, Sequence

from steward.fields.name import NameParts
from steward.model.kinds import Field
from steward.model.records import SEPARATOR, Record
from steward.rules.cleaning import FieldCleaning
from steward.standardise import titles
from steward.standardise.replacing import Replacer
from steward.standardise.standards import PHONE_FORMATS, Place, Standard

DERIVED = {"title_seniority": ("Seniority", titles.seniority), "title_department": ("Department", titles.department)}
"""The fields that can be worked out from the title, each with its label and what reads it."""


def derives(rules: Mapping[str, FieldCleaning]) -> bool:
    """Return whether the rules ask for the `DERIVED` fields."""
    return "title" in rules and rules["title"].seniority_and_department


def derived_fields(rules: Mapping[str, FieldCleaning], columns: Collection[str]) -> dict[str, Field]:
    """Return the fields that the rules add. Their labels differ from `columns`, the sources' own."""
    taken = {each.casefold() for each in columns}
    return {
        name: Field(name, label + " (from title)" * (label.casefold() in taken), "note", is_derived=True)
        for name, (label, _) in DERIVED.items()
        if derives(rules)
    }


class Cleaner:
    """The replacements and standards of every field. It is false if there are none."""

    def __init__(self, rules: Mapping[str, FieldCleaning]) -> None:
        self.rules = rules
        self.replacer = Replacer.of(rules)
        self.standards = {name: Standard(name, each) for name, each in rules.items() if each.standard_in_force}
        if whole := self.standards.get("full_name"):
            # It goes first, and its parts follow it: a greeting uses them.
            parts = {name: Standard(name, rules["full_name"]) for name in NameParts._fields}
            self.standards = {"full_name": whole} | parts | self.standards
        self.derives = derives(rules)
        self.finishes = bool(self.standards or self.derives or "full_name" in self.replacer.final)
        """Whether anything is left to do once the values have been chosen."""

    def __bool__(self) -> bool:
        return self.finishes or bool(self.replacer)

    def replacing_only(self) -> "Cleaner":
        """Return a cleaner with these replacements and nothing else."""
        return Cleaner({name: FieldCleaning(replace=each.replace) for name, each in self.rules.items()})

    def standardised(self, name: str, cell: str, country: str, records: Sequence[Record]) -> str:
        """Return a cell in its field's standard, with whatever that cannot read left as it is.

        `country` is the row's. A phone number is dialled as in the first of the `records` that has it.
        """
        if name not in self.standards:
            return cell
        if SEPARATOR not in cell:
            return self.read(name, cell, country, records) or cell
        parts = cell.split(SEPARATOR)
        return SEPARATOR.join(dict.fromkeys(self.read(name, each, country, records) or each for each in parts))

    def read(self, name: str, value: str, country: str, records: Sequence[Record], reader: str = "") -> str | None:
        """Return one value in its field's standard, or None if that cannot read it.

        `reader` is the country that a phone number will be read for, if not that of its own record.
        """
        standard = self.standards[name]
        if standard.name not in PHONE_FORMATS or not records:
            return standard.written(value, Place(country))
        holder = next((each for each in records if value in each.values.get(name, "")), records[0])
        return standard.written(value, Place("", holder.phone_region, reader or holder.as_written.phone_region))

    def derived_from(self, title: str) -> dict[str, str]:
        """Return the `DERIVED` fields' values for a title, after their own rules, with "" for what it does not tell."""
        found = {name: self.replacer.cell(name, read(title)) for name, (_, read) in DERIVED.items()}
        return {name: value and self.standardised(name, value, "", ()) for name, value in found.items()}

    def cleaned(self, name: str, value: str, record: Record) -> str:
        """Return what a value would become if it were a record's, and survived."""
        replaced = self.replacer.record(record)
        return self.standardised(name, self.replacer.cell(name, value), replaced.values.get("country", ""), [replaced])


NO_CLEANING = Cleaner({})
