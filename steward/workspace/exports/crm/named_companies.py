"""Grouping people by the company that they name, or whose address they use."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from steward.fields.company import clean_company, first_letters, legal_form
from steward.fields.domain import clean_domain, is_shared_host
from steward.fields.email import host_of, usable_addresses, work_domain
from steward.fields.text import fold, is_placeholder
from steward.golden.respelling import names_company
from steward.workspace.exports.crm.alike_names import AlikeNames, name_key

PLACE = ("city", "region", "country")
_A_WEBSITE = re.compile(r"(https?://)?[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}/?")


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
    if _A_WEBSITE.fullmatch(name):
        name, values = "", {**values, "domain": values.get("domain") or name}
    key = name_key(name)
    if name and not key and not is_placeholder(name) and not clean_company(name):
        return None
    domain = next(domains_in(values), "")
    place = tuple("" if is_placeholder(values.get(part, "")) else values[part] for part in PLACE)
    return Mention(entity, name if key else "", key, domain, place) if key or domain else None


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
    groups, names = list[list[Mention]](), AlikeNames[int]()
    for domain in sorted(at_domain, key=lambda each: (len(_label(each)), each)):
        key, staff, others = _staff_of(domain, at_domain[domain])
        by_name += (each._replace(domain="") for each in others if each.key)
        if staff:
            # One name on tarn.com and tarn-mail.de is one company. On two unlike domains, it may be two.
            same = (each for each in names.called(key) if _label(groups[each][0].domain) in _label(domain))
            _join(groups, names, next(same, len(groups)), staff)
    unplaced, counts = [], Counter(each.key for each in by_name)
    # The longest come first, so that "Tarn" is seen to fit both "Tarn Mills" and "Tarn Foods".
    for each in sorted(by_name, key=lambda each: (-each.key.count(" "), -counts[each.key])):
        fitting = namesakes = set(names.called(each.key) or names.alike(each.key))
        if len(namesakes) > 1:
            fitting = {group for group in namesakes if _has_someone_in(groups[group], each.place[0])}
        if namesakes and len(fitting) != 1:
            unplaced.append(each)
        else:
            _join(groups, names, min(fitting, default=len(groups)), [each])
    return sorted(map(_described, groups), key=lambda each: (-len(each.people), each.names, each.domains)), unplaced


def _join(groups: list[list[Mention]], names: AlikeNames[int], group: int, people: Sequence[Mention]) -> None:
    """Add people to a group, or to a new one after the last. Only a group's first people give it its names."""
    if group == len(groups):
        groups.append([])
        for key in {each.key for each in people}:
            names.add(key, group)
    groups[group] += people


def _has_someone_in(people: Sequence[Mention], city: str) -> bool:
    return bool(city) and any(each.domain and fold(each.place[0]) == fold(city) for each in people)


def _label(domain: str) -> str:
    """Return a domain without its ending and hyphens. A page on a shared host is kept whole."""
    return domain if "/" in domain else domain.partition(".")[0].replace("-", "")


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
