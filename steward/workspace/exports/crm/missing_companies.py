"""The companies that people name but no account has, as a file to create them from."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from steward.fields.text import fold
from steward.model.kinds import ACCOUNT_ID
from steward.model.records import SEPARATOR
from steward.support.errors import StewardError
from steward.support.progress import part_of
from steward.support.wording import counted
from steward.workspace.core.core import Core
from steward.workspace.core.linked_fields import account_kinds, account_sources
from steward.workspace.core.references import References
from steward.workspace.entities.link_columns import is_deleted
from steward.workspace.exports.crm.alike_names import AlikeNames, name_key
from steward.workspace.exports.crm.link_cells import refused_by
from steward.workspace.exports.crm.named_companies import (
    PLACE,
    Mention,
    NamedCompany,
    companies_among,
    domains_in,
    mention_in,
)
from steward.workspace.exports.crm.survivors import crm_preset
from steward.workspace.exports.table import ExportTable, Request

_FOR_THE_CRM = {"company": "company", "domain": "website"} | {name: name for name in PLACE}
_ASKED, _NOT_IMPORTED, _ALIKE = (
    "whose people have an open question about their account",
    "whose account is in the CRM but was not imported",
    "with a name or domain like an account's",
)


def table(request: Request) -> ExportTable:
    """Return a row for each such company, those with most people first. Raise `StewardError` until all is matched."""
    headers, people = _headers(request), request.core.of_kind("person")
    if request.options.segment is not None and not request.core.kind.is_of_people:
        raise StewardError("This file is made from the people, so it takes only a segment of people.")
    if request.store.facts.any_await_match():
        raise StewardError(
            "Some records have not been matched yet, so an account could be missed. Run the matcher first."
        )
    links, members = request.entities.links, dict[int, list[int]]()
    asked = set(links.question_ids()) - links.accounts().keys()
    unlinked = {*asked, *(each.entity for each in links.unknown_employers())} if account_sources(people) else None
    companies, unplaced = companies_among(_mentions(request, unlinked, members))
    accounts = _Accounts(request)
    elsewhere, rows, left_out = _with_absent_accounts(people), [], Counter[str]()
    for company in companies:
        staff = [each.entity for each in company.people if request.is_in_segment(members[each.entity])]
        if not staff:
            continue
        if any(each.entity in asked for each in company.people):
            left_out[_ASKED] += 1
        elif any(not elsewhere.isdisjoint(members[each.entity]) for each in company.people):
            left_out[_NOT_IMPORTED] += 1
        elif accounts.may_have(company, _ruled_out(request, company, members)):
            left_out[_ALIKE] += 1
        else:
            request.records_written.update(*map(members.__getitem__, staff))
            rows.append((len(staff), _row(company, len(staff))))
    request.report.left_out = dict(left_out)
    if not account_sources(people):
        request.report.notes.append("No accounts have been imported, so your CRM may have some of these already.")
    if unsure := sum(
        not accounts.names.alike(each.key) and request.is_in_segment(members[each.entity]) for each in unplaced
    ):
        whom = counted(unsure, "person", "people")
        request.report.notes.append(f"Not counted: {whom} who could be at any of several companies of one name.")
    return ExportTable.of(request, headers, [row for _, row in sorted(rows, key=lambda each: -each[0])])


def _headers(request: Request) -> list[str]:
    preset = crm_preset(request)
    named = preset["objects"][preset["companies"]] | preset.get("new_companies", {}) if preset else _FOR_THE_CRM
    return [*map(named.__getitem__, _FOR_THE_CRM), "people_count", "other_spellings", "other_domains"]


def _mentions(request: Request, only: Collection[int] | None, members: dict[int, list[int]]) -> Iterator[Mention]:
    """Yield what some people, or all, say of their company, and note their records in `members`."""
    for batch in request.entities.of_kind("person").table.batches(only, progress=part_of(request.progress, 0, 0.7)):
        for row in batch.without(batch.left_out).rows():
            if found := mention_in(row.entity, row.values):
                members[row.entity] = list(row.members)
                yield found


def _ruled_out(request: Request, company: NamedCompany, members: Mapping[int, list[int]]) -> set[int]:
    """Return the accounts at which a steward said that one of a company's people does not work."""
    return {one for each in company.people for one in refused_by(request.store, each.entity, members[each.entity])}


class _Accounts:
    """All the names and domains that any account has. Creating a duplicate is worse than missing a company."""

    def __init__(self, request: Request) -> None:
        self.names = AlikeNames[tuple[int, bool]]()
        """Each with its account, and whether that has a domain."""
        self._domains = set[str]()
        for kind in account_kinds(request.core):
            for entity in request.entities.of_kind(kind).every(progress=part_of(request.progress, 0.7, 1)):
                said = [each.values for each in entity.records if not (each.retired or is_deleted(each))]
                said += [{each.field: each.value} for each in entity.locks if said]
                domains = {domain for values in said for domain in domains_in(values)}
                self._domains |= domains
                for key in {name_key(values.get("company", "")) for values in said}:
                    self.names.add(key, (entity.entity.id, bool(domains)))

    def may_have(self, company: NamedCompany, ruled_out: Collection[int]) -> bool:
        """Return whether an account may be this company.

        Two domains, or a steward's answer, tell apart two names that are merely alike. The very same name needs both.
        """
        if not self._domains.isdisjoint(company.domains):
            return True
        if not company.names:
            keys = (fold(each.partition(".")[0]).partition(" ")[0] for each in company.domains)
            return any(account not in ruled_out for key in keys for account, _ in self.names.alike(key))
        key = name_key(company.names[0])
        namesakes = self.names.called(key)
        for account, has_domain in self.names.alike(key):
            differences = (account in ruled_out) + bool(company.domains and has_domain)
            if differences <= ((account, has_domain) in namesakes):
                return True
        return False


def _with_absent_accounts(people: Core) -> set[int]:
    """Return the records that have the id of an account which is not in the workspace."""
    columns = References(people.store).columns(ACCOUNT_ID, people.sources(), account_sources(people))
    return {record for each in columns for record, keys in each.ids.items() if each.holders.keys().isdisjoint(keys)}


def _row(company: NamedCompany, people: int) -> list[str]:
    (name, *spellings), (domain, *domains) = company.names or company.domains[:1], company.domains or [""]
    return [name, domain, *company.place, str(people), SEPARATOR.join(spellings), SEPARATOR.join(domains)]
