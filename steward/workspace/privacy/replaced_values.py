"""Telling which of the values that replacements quote were only an erased person's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from steward.golden.values import values_in
from steward.model.kinds import Field
from steward.model.records import Record
from steward.rules import Rules
from steward.rules.cleaning import replacement_key

_NOBODYS_OWN = ("region", "country")
"""A rule such as Calif. to CA tells of nobody, and next week's file needs it."""


class ReplacedValues(NamedTuple):
    """Values in the replacements, old and new, as they are written there."""

    theirs: set[str]
    """Those that the erased people had or were given, and nobody else."""
    given_to_others: set[str]
    """Those that other people are given, and that the erased people never had as written."""


def replaced_values(
    versions: Iterable[Rules], fields: Mapping[str, Field], erased: Sequence[Record], remaining: Sequence[Record]
) -> ReplacedValues:
    """Sort the values that any version of the rules replaces by whose they are."""
    pairs: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for rules in versions:
        for name, each in rules.cleaning.items():
            pairs[name].update(each.replace.items())
    found = ReplacedValues(set(), set())
    for name in (name for name in pairs if pairs[name] and name not in _NOBODYS_OWN):
        field = fields.get(name) or Field(name, name, "note")
        own = _keys(field, erased)
        theirs, others = (_followed(name, pairs[name], keys) for keys in (own, _keys(field, remaining)))
        for value in filter(None, (value for pair in pairs[name] for value in pair)):
            key = replacement_key(name, value)
            if key in theirs and key not in others:
                found.theirs.add(value)
            elif key in others and key not in own:
                found.given_to_others.add(value)
    return found


def _keys(field: Field, records: Sequence[Record]) -> set[str]:
    cells = {record.values[field.name] for record in records if field.name in record.values}
    return {replacement_key(field.name, value) for cell in cells for value in (cell, *values_in(field, cell))}


def _followed(field: str, pairs: Iterable[tuple[str, str]], keys: set[str]) -> set[str]:
    """Return the keys with those of all that they are replaced with."""
    steps = [(replacement_key(field, old), replacement_key(field, new)) for old, new in pairs]
    reached = set(keys)
    while more := {new for old, new in steps if old in reached and new not in reached}:
        reached |= more
    return reached
