"""Finding whom the accounts cover, from the links. It reads companies, and never their people's records."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count

from steward.consent.accounts import NO_COVER, Account, AccountCover, Ties, cover_of, names_an_account, stated_by
from steward.consent.campaign import Campaign
from steward.consent.coverage import Coverage
from steward.consent.details import ContactDetails, hosts_of
from steward.consent.lookup import keys_naming
from steward.consent.reading import ConsentReaders
from steward.fields.domain import is_shared_host, registrable
from steward.fields.profile import clean_profile
from steward.model.actions import ActionType
from steward.model.decisions import locks_in_force
from steward.model.entity_links import WORKS_AT
from steward.model.entries import Entry
from steward.model.records import Record
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.core.core import Core, Outcome
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.entities.indexing import search_words
from steward.workspace.entities.link_columns import is_deleted
from steward.workspace.entities.linking import Employer
from steward.workspace.entities.service import EntityService

_COMPANY, _ALL = "company", -1
_Stated = Callable[[Iterable[Record], Mapping[str, str]], list[Entry]]


class Accounts:
    """Says which people a customer, a competitor or another suppressed company covers."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store.whole
        self._entities, self._links = entities, entities.links

    def are_possible(self) -> bool:
        """Return whether the workspace has a source of companies."""
        return any(each.kind.name == _COMPANY for each in self._store.facts.sources())

    def covers_families(self) -> bool:
        """Return whether an account covers every company under its ultimate parent. All kinds share this rule."""
        return self._core.whole.rules().sending.cover_families

    def cover_families(self, is_on: bool) -> Outcome:
        """Set that rule, and return the action."""
        core = self._core.whole
        with core.write(ActionType.RULES) as action:
            sending = (rules := core.rules()).sending.model_copy(update={"cover_families": is_on})
            core.set_rules(action, rules.model_copy(update={"sending": sending}))
            whom = "its whole family" if is_on else "only its own people"
            return core.finish(action, f"A suppressed account now covers {whom}.")

    def names(self, companies: Collection[int]) -> dict[int, str]:
        """Return the names of some companies."""
        return {each.entity.id: _name(each) for each in self._loaded(companies)}

    def covering_everyone(self, entries: Iterable[Entry], readers: ConsentReaders, campaign: Campaign) -> AccountCover:
        """Return all whom the accounts cover, by these entries or by their own cells."""
        if not self.are_possible():
            return NO_COVER
        of_companies = [each for each in readers.values() if each.columns and each.source.kind.name == _COMPANY]
        records_whose = self._store.versions.records_whose
        stating = chain(*(records_whose(each.source, each.positions, each.states_a_reason) for each in of_companies))
        fields = {each.source.field_names[column.position] for each in of_companies for column in each.columns}
        if not fields.isdisjoint(self._store.locks.locked_fields()):
            stating = chain(stating, (each.record for each in self._store.locks.on_values() if each.field in fields))
        stated = partial(stated_by, readers=readers, campaign=campaign)
        return self._spreading(list(filter(campaign.heeds, entries)), stating, stated, campaign.covers_families)

    def reached_by(self, entries: Iterable[Entry]) -> Collection[int]:
        """Return the entities to which some entries pass from an account, or would if they were in force."""
        in_force = [replace(each, removed_on="") for each in entries]
        return (
            self._spreading(in_force, (), lambda *_: [], self.covers_families()).by_entity
            if self.are_possible()
            else ()
        )

    def covering(
        self,
        entities: Collection[int],
        outsiders: Sequence[ContactDetails],
        readers: ConsentReaders,
        campaign: Campaign,
    ) -> AccountCover:
        """Return what `covering_everyone` would say of some entities and outsiders, having read only their accounts."""
        if not (self.are_possible() and (entities or outsiders)):
            return NO_COVER
        ties = Ties(self._links.accounts(entities), self._candidates(entities), [])
        related = self._store.scope.by_kind(entities).get(_COMPANY, ())
        if outsiders and self._core.kind.is_of_people:
            # Their domains alone do not say where they work: see `on_staff`.
            return replace(self._cover_near(ties, (), related, readers, campaign), by_host={})
        return self._cover_near(ties, self._at_domains_of(outsiders), related, readers, campaign)

    def on_staff(self, employers: Sequence[Employer], campaign: Campaign) -> list[list[Entry]]:
        """Return the entries that would pass to each of some people, from where they work or may work."""
        named = {one for each in employers for one in (each.account, *each.candidates) if one}
        companies = set(self._store.scope.by_kind(named).get(_COMPANY, ()))
        people = dict(zip(count(-1, -1), employers))
        ties = Ties(
            {key: each.account for key, each in people.items() if each.account and each.account in companies},
            {key: [one for one in each.candidates if one in companies] for key, each in people.items()},
            [],
        )
        cover = self._cover_near(ties, (), (), consent_readers(self._store), campaign) if companies else NO_COVER
        return [list(cover.by_entity.get(key, ())) for key in people]

    def _cover_near(
        self, ties: Ties, others: Iterable[int], related: Iterable[int], readers: ConsentReaders, campaign: Campaign
    ) -> AccountCover:
        """Return the cover from the accounts of some ties and from `others`, and the families of `related` too."""
        doubles = self._doubles(self._store.scope.by_kind(set(ties.employers.values())).get(_COMPANY, ()))
        near = {*ties.employers.values(), *chain(*ties.candidates.values()), *doubles, *others}
        families = self._families({*near, *related}) if campaign.covers_families else []
        companies = self._loaded(near.union(*families))
        details = list(map(_details, companies))
        keys = keys_naming(details, (host for each in details for host in each.hosts), self._store.hashes.all_of)
        entries = self._store.lists.naming(keys, [record for each in details for record in each.records])
        stated = partial(stated_by, readers=readers, campaign=campaign)
        accounts = self._accounts(companies, list(filter(campaign.heeds, entries)), stated)
        return cover_of(accounts, Ties(ties.employers, ties.candidates, families, doubles))

    def _spreading(
        self, entries: Sequence[Entry], stating: Iterable[int], stated: _Stated, covers_families: bool
    ) -> AccountCover:
        """Return the cover that starts from some entries, and from the records whose cells may state a standing."""
        store, entries = self._core.of_kind(_COMPANY).store, list(filter(names_an_account, entries))
        if all(each.type == "entity" for each in entries):
            records = store.scope.among({*stating, *(each.record for each in entries if each.record)})
            wanted = store.figures.entities_holding(list(records))
        else:
            wanted = store.derived.largest_first(None)
        found = self._accounts(self._loaded(wanted), entries, stated)
        accounts = {key: each for key, each in found.items() if each.entries}
        families = self._families(accounts) if covers_families else []
        doubles = self._doubles({*accounts, *chain(*families)})
        accounts |= self._accounts(self._loaded(set(chain(*families, doubles)) - accounts.keys()), entries, stated)
        employers = self._links.accounts(self._links.people_at(accounts))
        return cover_of(accounts, Ties(employers, self._candidates(None), families, doubles)) if accounts else NO_COVER

    def _doubles(self, companies: Collection[int]) -> dict[int, list[int]]:
        """Return, for those of some companies that are probably one with others, and for those others, the rest."""
        derived, groups = self._store.derived, defaultdict(list)
        for each in derived.entities_in({each.item for each in derived.entities(companies) if each.item}):
            groups[each.item, each.suggested].append(each.id)
        return {one: [each for each in ids if each != one] for ids in groups.values() if len(ids) > 1 for one in ids}

    def _at_domains_of(self, outsiders: Sequence[ContactDetails]) -> list[int]:
        """Return the companies that have a domain of one of some people, and perhaps a few others."""
        store = self._core.of_kind(_COMPANY).store
        names = {
            registrable(host).partition(".")[0] for each in outsiders for host in each.hosts if not is_shared_host(host)
        }
        # A typed value is in no record's search text.
        records = (
            {each.record for each in store.locks.on_values() if each.field in ("domain", "email")} if names else set()
        )
        for words in filter(None, (search_words(name).split() for name in names)):
            records |= set.intersection(*(set(store.search.records_with_word(each, _ALL)) for each in words))
        return store.figures.entities_holding(list(store.scope.among(records)))

    def _candidates(self, people: Collection[int] | None) -> dict[int, list[int]]:
        """Return where each of some people, or of all, may work, if that is an open question."""
        asked = (each for each in self._links.questions(people) if each.relation == WORKS_AT)
        return {each.entity: [candidate.entity for candidate in each.candidates] for each in asked}

    def _families(self, companies: Collection[int]) -> list[list[int]]:
        """Return the families of those companies that have a parent or a child."""
        parents = self._links.ultimate_parents(companies)
        families = map(self._links.family, {parents.get(each, each) for each in companies})
        return [each for each in families if len(each) > 1]

    def _accounts(
        self, companies: Sequence[GoldenEntity], entries: Iterable[Entry], stated: _Stated
    ) -> dict[int, Account]:
        details = list(map(_details, companies))
        coverage, found = Coverage(filter(names_an_account, entries), details, self._store.hashes.all_of), {}
        for company, its in zip(companies, details, strict=True):
            typed = {field: lock.value for field, lock in locks_in_force(company.locks).items()}
            records = (each for each in company.records if not is_deleted(each))
            standing = [*coverage.on_person(its.id), *stated(records, typed)]
            found[its.id] = Account(_name(company), standing, frozenset(its.hosts))
        return found

    def _loaded(self, companies: Collection[int]) -> list[GoldenEntity]:
        return (
            replace(self._entities.of_kind(_COMPANY).every(), with_holders=False).only(companies) if companies else []
        )


def _name(company: GoldenEntity) -> str:
    return company.company or company.records[0].label


def _details(company: GoldenEntity) -> ContactDetails:
    """Return what names a company as a whole: its records, its domains and its profiles."""
    hosts = hosts_of(company.records, (each for each in company.typed if each.is_locked)) - {""}
    profiles = {clean_profile(each.values.get("linkedin_url", "")) for each in company.records} - {""}
    return ContactDetails(company.entity.id, company.entity.members, profiles=profiles, hosts=hosts)
