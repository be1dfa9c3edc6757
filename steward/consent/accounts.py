"""An account's standing, such as being a customer, and how it passes to its people and its family.

It passes to no address, so someone else who uses one of theirs keeps it. Nothing here lifts any other entry.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import NamedTuple

from steward.consent.campaign import Campaign
from steward.consent.details import ContactDetails
from steward.consent.reading import ConsentReaders, Statement
from steward.consent.row_entries import entries_of_row
from steward.consent.values import with_parents
from steward.fields.consent import STANDING
from steward.fields.domain import is_shared_host, registrable
from steward.model.entries import ACCOUNT_UNKNOWN, MAY_WORK_THERE, NOT_NOW, STANDINGS, UNKNOWN, Entry
from steward.model.records import Record

_IN_A_STANDING_COLUMN = {UNKNOWN: ACCOUNT_UNKNOWN, NOT_NOW: NOT_NOW, "unsubscribe": "disqualified"}
"""There, "Do not contact" is said of the account. In a column of opt-outs, it is the company's own and stays so."""


class Account(NamedTuple):
    """A company, with the entries that cover its people."""

    name: str
    entries: list[Entry]
    hosts: frozenset[str]


class Ties(NamedTuple):
    """How some people and companies are linked today, by entity id."""

    employers: Mapping[int, int]
    candidates: Mapping[int, Sequence[int]]
    """For a person with an open question, the companies at which they may work."""
    families: Iterable[Sequence[int]]
    doubles: Mapping[int, Sequence[int]] = MappingProxyType({})
    """For a company in review, the others that it probably is."""


@dataclass(frozen=True)
class AccountCover:
    """The entries that have passed from accounts. Each names its account."""

    by_entity: Mapping[int, list[Entry]] = field(default_factory=dict)
    by_host: Mapping[str, list[Entry]] = field(default_factory=dict)
    """For someone who is in no record, and so has no link."""

    def on_stranger(self, stranger: ContactDetails) -> list[Entry]:
        """Return the entries of the accounts at whose domains someone has an address."""
        hosts = (parent for host in sorted(stranger.hosts) for parent in with_parents(host))
        return [entry for host in hosts for entry in self.by_host.get(host, ())]


NO_COVER = AccountCover()


def names_an_account(entry: Entry) -> bool:
    """Return whether an entry could give a company a standing. One on an address is about whoever reads it."""
    return entry.reason in STANDINGS and entry.type in ("entity", "domain", "linkedin") and not entry.removed_on


def stated_by(
    records: Iterable[Record], typed: Mapping[str, str], readers: ConsentReaders, campaign: Campaign
) -> list[Entry]:
    """Return the standings that a company's own cells give it, for as long as its source says so.

    A value that a steward locked, which `typed` has by field, can add a standing but takes none away.
    """
    locked = [
        said
        for reader in (readers.values() if typed else ())
        for column in reader.columns
        if (value := typed.get(reader.source.field_names[column.position])) and not reader.source.kind.is_of_people
        if (said := column.statement(value)).reason in STANDINGS
    ]
    entries: list[Entry] = []
    for record in (each for each in records if not each.retired):
        reader, passing = readers[record.source], list[Statement]()
        for column, said in zip(reader.columns, reader.statements(record.cells), strict=True):
            if said.reason in STANDINGS:
                passing.append(said)
            elif column.target == STANDING and said.reason in _IN_A_STANDING_COLUMN:
                passing.append(said._replace(reason=_IN_A_STANDING_COLUMN[said.reason]))
        given = {each.reason for each in passing}
        passing += (each for each in locked if each.reason not in given)
        entries += filter(campaign.heeds, entries_of_row(record, passing))
    return entries


def cover_of(accounts: Mapping[int, Account], ties: Ties) -> AccountCover:
    """Return whom some accounts cover. They must include every company in `ties.families` and `ties.doubles`."""
    own = {key: [replace(entry, account=each.name) for entry in each.entries] for key, each in accounts.items()}
    inherited: dict[int, list[Entry]] = {}
    for family in ties.families:
        standing = [each for each in sorted(family) if own[each]]
        for company in family if standing else ():
            inherited[company] = _one_of_each(entry for each in standing if each != company for entry in own[each])

    def passed(company: int, verb: str, reason: str = "") -> list[Entry]:
        at = f"{verb} {accounts[company].name}" if company in accounts else ""
        found = [replace(each, tie=at) for each in own.get(company, ())]
        found += [replace(each, tie=f"{at}, in the family of {each.account}") for each in inherited.get(company, ())]
        return [replace(each, reason=reason) for each in found] if reason else found

    staff = {company: passed(company, "works at") for company in accounts}
    covering = dict(staff)
    for company, others in ties.doubles.items():
        alike = (each for each in others if not _have_other_domains(accounts[company], accounts[each]))
        doubts = [entry for each in alike for entry in passed(each, "their account may be", MAY_WORK_THERE)]
        covering[company] = [*staff.get(company, ()), *doubts]
    by_entity = {person: covering[company] for person, company in ties.employers.items() if covering.get(company)}
    for person, companies in ties.candidates.items():
        others = sorted(set(companies) - {ties.employers.get(person)})
        if doubts := [entry for each in others for entry in passed(each, "may work at", MAY_WORK_THERE)]:
            by_entity[person] = [*by_entity.get(person, ()), *doubts]
    for company, entries in inherited.items():
        if entries:
            by_entity[company] = [replace(each, tie=f"in the family of {each.account}") for each in entries]
    by_host: dict[str, list[Entry]] = defaultdict(list)
    for company, entries in sorted(staff.items()):
        for host in accounts[company].hosts if entries else ():
            by_host[host] += () if is_shared_host(host) else entries
    return AccountCover(by_entity, by_host)


def _have_other_domains(one: Account, other: Account) -> bool:
    ours, theirs = ({registrable(host) for host in each.hosts if not is_shared_host(host)} for each in (one, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _one_of_each(entries: Iterable[Entry]) -> list[Entry]:
    """Return the first entry of each reason, since a large family may have hundreds of customers."""
    first: dict[str, Entry] = {}
    for entry in entries:
        first.setdefault(entry.reason, entry)
    return list(first.values())
