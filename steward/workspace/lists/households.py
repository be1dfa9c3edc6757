"""Finding who lives together, from today's golden addresses. Nothing is stored."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

from steward.consent.households import Occupant, households_among
from steward.fields.homes import ADDRESS_FIELDS, Building, door_of, header_says, words_in_street
from steward.files.vocabulary import words_of
from steward.model.entities import BETWEEN_NAMES
from steward.model.golden_rows import GoldenBatch
from steward.support.progress import Progress, silent
from steward.support.wording import joined
from steward.workspace.core.core import Core, Ref
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.entities.indexing import search_words
from steward.workspace.entities.service import EntityService

_STREET_FIELDS, _ALL = ("street_number", "address"), -1


@dataclass(frozen=True)
class Household:
    """The people who live with someone."""

    others: list[GoldenEntity]
    why: str
    """One sentence."""


class Households:
    """Says which people share a home. They stay separate people."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store
        self._entities = entities

    def household_of(self, ref: Ref) -> Household | None:
        """Return who lives with a person, or None if nobody is known to. It reads only those at similar addresses.

        Raise `StewardError` if the reference is unknown.
        """
        with self._store.connection.reading():
            (person,) = self._store.derived.entities_of([self._core.whole.record_id(ref)])
            for own in self._occupants([person.id]):
                nearby = self._store.figures.entities_holding(list(self._records_near(own.door.building)))
                for household in households_among(self._occupants({person.id, *nearby})):
                    if person.id in household:
                        return self._described(person.id, self._entities.get(household))
        return None

    def every(self, progress: Progress = silent) -> list[list[int]]:
        """Return the ids of the people in each household of two or more. It reads every golden record."""
        with self._store.connection.reading():
            return sorted(households_among(self._occupants(None, progress)))

    def _occupants(self, only: Collection[int] | None, progress: Progress = silent) -> Iterator[Occupant]:
        """Yield those of every kind, or of `only` some, who have a whole address."""
        for core in self._core.each_kind():
            use_of = cache(partial(_use, core))
            for batch in self._entities.of_kind(core.kind.name).table.batches(only, progress=progress):
                for entity, sources, address, about in _rows(batch.without(batch.left_out)):
                    if address[1] and (door := door_of(*address)):
                        yield Occupant(entity, door, use_of(sources), *about)

    def _records_near(self, building: Building) -> set[int]:
        """Return the records of everyone whose golden address could have a building's number and street name."""
        store, street = self._store.whole, set(words_in_street(building.street))
        named = {record for word in street for record in store.search.records_with_word(word, _ALL)}
        numbered = set(store.search.records_with_word(building.number, _ALL))
        # A typed value, and one that a cleaning rule puts in, are in no record's search text.
        given = [([each.record], each.value) for each in store.locks.on_values() if each.field in _STREET_FIELDS]
        for core in self._core.each_kind():
            for rule in filter(None, map(core.rules().cleaning.get, _STREET_FIELDS)):
                given += [
                    (store.search.records_with(search_words(old)), new)
                    for old, new in rule.replace.items()
                    if not {building.number, *street}.isdisjoint(search_words(new).split())
                ]
        for records, value in given:
            words = search_words(value).split()
            named.update(() if street.isdisjoint(words) else records)
            numbered.update(records if building.number in words else ())
        # The number may be typed on one of someone's records, and the street written in another.
        return (named & numbered) | (named | numbered).intersection(each for records, _ in given for each in records)

    def _described(self, person: int, people: list[GoldenEntity]) -> Household:
        others = [each for each in people if each.entity.id != person]
        values = next(each.values for each in people if each.entity.id == person)
        street = " ".join(filter(None, map(values.get, _STREET_FIELDS)))
        address = ", ".join(filter(None, [street, *map(values.get, ("address_2", "city", "postcode"))]))
        names = joined([each.label for each in others])
        return Household(others, f"{names} {'has' if len(others) == 1 else 'have'} the same home address: {address}.")


def _rows(batch: GoldenBatch) -> Iterator[tuple[int, str, tuple[str, ...], tuple[str, ...]]]:
    """Yield each entity with its sources, its address, and the values that `Occupant` takes."""
    addresses, about = (
        zip(*map(batch.column, names), strict=True)
        for names in (ADDRESS_FIELDS, ("last_name", "company", "title", "email"))
    )
    return zip(batch.entities, batch.sources, addresses, about, strict=True)


def _use(core: Core, names: str) -> Literal["home", "work", "company", ""]:
    """Return whose address it is, as the headers of some sources' address columns say."""
    if not core.kind.is_of_people:
        return "company"
    columns = (column for each in core.sources() if each.name in names.split(BETWEEN_NAMES) for column in each.columns)
    headers = [words_of(each.header) for each in columns if each.target == "address"]
    if any(header_says(each, "work") for each in headers):
        return "work"
    return "home" if headers and all(header_says(each, "home") for each in headers) else ""
