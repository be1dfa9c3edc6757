"""A rough look at whether records resemble each other, to tell a CRM's pointers from ids that join strangers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from rapidfuzz import fuzz

from steward.fields.company import clean_company
from steward.fields.name import clean_family, clean_given, may_be_one_name
from steward.fields.values import clean_values
from steward.model.kinds import Kind
from steward.model.records import Record
from steward.store import Store

_Item = TypeVar("_Item")
_MOST_JUDGED = 400
_SAME_NAME_MISTYPED = 80


class Tally(NamedTuple):
    """How many pairs are alike, how many plainly differ, and how many have too little to tell."""

    alike: int
    different: int
    unknown: int


class _Outline(NamedTuple):
    name: str
    """A person's first name, since relatives share the rest, or a company's name."""
    family: str
    details: set[str]


class Resemblance:
    """Judges pairs of records by their names and their own contact details alone, whatever the matching rules are."""

    def __init__(self, store: Store, kind: Kind) -> None:
        self._store, self._kind = store, kind
        self._outlines: dict[int, _Outline] = {}

    def load(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Read the records of many pairs at once, which is quicker than as they are judged."""
        if unread := {record for pair in pairs for record in pair} - self._outlines.keys():
            records = self._store.facts.records(unread)
            self._outlines |= {record.id: self._outline(record) for record in records.values()}

    def tally(self, pairs: Sequence[tuple[int, int]]) -> Tally:
        """Return the tally of the pairs, or of a sample of them if they are many."""
        self.load(judged := sample_of(pairs))
        found = Counter(self._are_alike(self._outlines[one], self._outlines[other]) for one, other in judged)
        return Tally(found[True], found[False], found[None])

    def _outline(self, record: Record) -> _Outline:
        kind, values = self._kind, record.values
        own = ("email", "linkedin_url") if kind.is_of_people else ("domain", "national_id")
        details = {
            key
            for name in kind.fields.keys() & own
            for key in clean_values(name, kind.fields[name].type, values.get(name, ""), record)
        }
        if not kind.is_of_people:
            return _Outline(clean_company(values.get("company", "")), "", details)
        given, family = clean_given(values.get("first_name", "")), clean_family(values.get("last_name", ""))
        return _Outline(given.main, family.main, details)

    def _are_alike(self, one: _Outline, other: _Outline) -> bool | None:
        if not one.details.isdisjoint(other.details):
            return True
        if one.name and other.name:
            if not self._kind.is_of_people:
                return fuzz.token_sort_ratio(one.name, other.name) >= _SAME_NAME_MISTYPED or _begins(one, other)
            return may_be_one_name(one.name, other.name) or (one.name, one.family) == (other.family, other.name)
        if one.family and other.family:
            return one.family == other.family
        return False if one.details and other.details else None


def sample_of(items: Sequence[_Item]) -> Sequence[_Item]:
    """Return those that `Resemblance.tally` would judge: a few hundred at most, evenly spread."""
    return items[:: len(items) // _MOST_JUDGED + 1]


def _begins(one: _Outline, other: _Outline) -> bool:
    shorter, longer = sorted((one.name, other.name), key=len)
    return longer.startswith(f"{shorter} ")
