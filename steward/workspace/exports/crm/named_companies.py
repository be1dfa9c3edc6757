"""Grouping people by the company that they name, or whose address they use."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from steward.fields.company import clean_company, first_letters, legal_form, with_short_legal_form
from steward.fields.domain import clean_domain, is_shared_host
from steward.fields.email import host_of, usable_addresses, work_domain
from steward.fields.text import fold, is_placeholder
from steward.golden.respelling import is_unusable, names_company
from steward.model.kinds import load_kind

PLACE = ("city", "region", "country")


class Mention(NamedTuple):
    """What one person's golden record says of where they work."""

    entity: int
    name: str
    key: str
    """The name without what its spellings differ in."""
    domain: str
    place: tuple[str, ...]
    """By `PLACE`."""


class NamedCompany(NamedTuple):
    """A company, as its people describe it. Its names and domains are listed with the best first."""

    names: list[str]
    domains: list[str]
    place: tuple[str, ...]
    people: list[Mention]


def mention_in(entity: int, values: Mapping[str, str]) -> Mention | None:
    """Return what a person says of their company, or None if nothing. "Student" rules out their college's domain."""
    name = values.get("company", "")
    key = name_key(name)
    if name and not key and not is_placeholder(name) and not clean_company(name):
        return None
    domain = next(domains_in(values), "")
    place = tuple("" if is_placeholder(values.get(part, "")) else values[part] for part in PLACE)
    return Mention(entity, name if key else "", key, domain, place) if key or domain else None


@lru_cache(maxsize=65536)
def name_key(name: str) -> str:
    """Return a company's name without its legal form, case and spaces, or "" if it is no company's name."""
    if not name or is_unusable(load_kind("person").fields["company"], name):
        return ""
    return clean_company(with_short_legal_form(name)).replace(" ", "")


def domains_in(values: Mapping[str, str]) -> Iterator[str]:
    """Yield the domains of a website and of email addresses, less those that anyone can have an address at."""
    hosts = (work_domain(host_of(each).lower()) for each in usable_addresses(values.get("email", "")))
    for domain in map(clean_domain, filter(None, (values.get("domain", ""), *hosts))):
        if domain and not is_shared_host(domain.partition("/")[0]):
            yield domain


def companies_among(mentions: Iterable[Mention]) -> tuple[list[NamedCompany], list[Mention]]:
    """Return the companies, those with most people first, and the people who could be at any of several namesakes."""
    at_domain = defaultdict(list)
    for each in mentions:
        at_domain[each.domain].append(each)
    by_name = at_domain.pop("", [])
    # One name on acme.com and acme.de is one company. On two unlike domains, it may be two.
    groups: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for domain, people in at_domain.items():
        key, staff, others = _staff_of(domain, people)
        by_name += (each._replace(domain="") for each in others if each.key)
        if staff:
            groups[key, fold(domain.partition(".")[0]).replace(" ", "") if key else domain] += staff
    called = defaultdict(list)
    for people in groups.values():
        for key in {each.key for each in people}:
            called[key].append((people, {fold(each.place[0]) for each in people} - {""}))
    unplaced = []
    for each in by_name:
        namesakes = called.get(each.key, [])
        fitting = [people for people, cities in namesakes if len(namesakes) == 1 or fold(each.place[0]) in cities]
        if namesakes and len(fitting) != 1:
            unplaced.append(each)
        else:
            (fitting[0] if fitting else groups[each.key, ""]).append(each)
    companies = sorted(map(_described, groups.values()), key=lambda each: (-len(each.people), each.names, each.domains))
    return companies, unplaced


def _staff_of(domain: str, people: Sequence[Mention]) -> tuple[str, list[Mention], list[Mention]]:
    """Return the key of the company that a domain belongs to, its people, and those who only use the domain."""
    counts = Counter(each.key for each in people if each.key)
    fitting = {each.key for each in people if each.key and _is_called_after(domain, each.name)}
    own = fitting or {key for key, count in counts.items() if 2 * count > counts.total()}
    if counts and not own:  # such as an internet provider's, whose customers work anywhere
        return "", [], list(people)
    staff = [each for each in people if not each.key or each.key in own]
    others = [each for each in people if each.key and each.key not in own]
    return min(own, key=lambda key: (-counts[key], key), default=""), staff, others


def _is_called_after(domain: str, name: str) -> bool:
    return names_company(domain, name) or domain.partition(".")[0] == first_letters(fold(name))


def _described(people: list[Mention]) -> NamedCompany:
    keys, names = Counter(each.key for each in people), Counter(each.name for each in people if each.name)

    def worth(name: str) -> tuple[int, bool, int, bool]:
        return keys[name_key(name)], not (name.islower() or name.isupper()), names[name], bool(legal_form(name))

    domains = Counter(each.domain for each in people if each.domain)
    places = Counter(each.place for each in people if any(each.place))
    cities = Counter(fold(each.place[0]) for each in people if each.place[0])
    # A place is one person's whole, so that no town gets another's country.
    place = max(
        places, key=lambda each: (cities[fold(each[0])], sum(map(bool, each)), places[each]), default=("",) * len(PLACE)
    )
    return NamedCompany(
        sorted(names, key=worth, reverse=True), [each for each, _ in domains.most_common()], place, people
    )
