"""Which people live together. Where an address could be an office, a block or an institution, nobody does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from steward.fields.company import clean_company
from steward.fields.domain import is_shared_host
from steward.fields.email import addresses_in, host_of
from steward.fields.homes import Building, Door
from steward.fields.name import clean_family

_MOST_PEOPLE = 8
_MOST_FAMILIES, _MOST_FAMILIES_IN_A_FLAT = 2, 4


class Occupant(NamedTuple):
    """A person or a company at an address, with golden values as they are written."""

    entity: int
    door: Door
    use: Literal["home", "work", "company", ""]
    """Whose address its sources say that it is, or "company" if it is a company's own."""
    last_name: str
    company: str
    title: str
    email: str


def households_among(occupants: Iterable[Occupant]) -> Iterator[list[int]]:
    """Yield the ids of each household's people, oldest first. Give all who have one of the numbers and street names."""
    by_street: dict[tuple[str, str], list[Occupant]] = defaultdict(list)
    for each in occupants:
        by_street[each.door.building.number, each.door.building.street].append(each)
    for alike in (each for each in by_street.values() if len(each) > 1):
        for building in _by_building(alike):
            yield from _households_in(building)


def _by_building(occupants: Sequence[Occupant]) -> Iterator[list[Occupant]]:
    """Yield the occupants of each building. An address that fits two buildings joins neither to the other."""
    at: dict[Building, list[Occupant]] = defaultdict(list)
    for each in occupants:
        at[each.door.building].append(each)
    fitting = {one: frozenset(filter(one.may_be, at)) for one in at}
    for group in set(fitting.values()):
        if all(fitting[each] == group for each in group):
            yield [occupant for each in group for occupant in at.pop(each)]
    yield from at.values()


def _households_in(building: Sequence[Occupant]) -> Iterator[list[int]]:
    behind: dict[tuple[str, str], list[Occupant]] = defaultdict(list)
    for each in building:
        behind[each.door.unit, each.door.rest].append(each)
    not_homes = {each.door.unit for each in building if each.use in ("work", "company") or not each.door.may_be_a_home}
    has_units = any(unit for unit, _ in behind)
    for (unit, _), people in behind.items():
        is_a_home = not_homes.isdisjoint((unit, "")) and (unit or not has_units)
        if is_a_home and 1 < len(people) <= _MOST_PEOPLE and _live_together(people, bool(unit)):
            yield sorted(each.entity for each in people)


def _live_together(people: Sequence[Occupant], has_a_unit: bool) -> bool:
    """Return whether a few people behind one door look like a household, and not like colleagues or neighbours."""
    families = [_family_names(each) for each in people]
    # Someone who has both of two family names adds no third.
    distinct = {one for one in families if one and not any(other and other < one for other in families)}
    if len(distinct) > (_MOST_FAMILIES_IN_A_FLAT if has_a_unit else _MOST_FAMILIES):
        return False
    is_one_family = bool(frozenset.intersection(*families))
    if people[0].door.has_only_a_name and not is_one_family:
        return False
    if all(each.use == "home" for each in people):
        return True
    employers = [clean_company(each.company) for each in people]
    if any(one and one == other for one, other in combinations(employers, 2)):
        return False
    # On a list of people at work, the address is the employer's unless their names show a family.
    hosts = [{host_of(address.lower()) for address in addresses_in(each.email)} for each in people]
    share_a_domain = any(not is_shared_host(host) for one, other in combinations(hosts, 2) for host in one & other)
    return is_one_family or not (share_a_domain or any(employers) or any(each.title for each in people))


def _family_names(person: Occupant) -> frozenset[str]:
    return frozenset(clean_family(person.last_name).main.split())
