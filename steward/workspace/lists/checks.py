"""Giving the consent check what it needs from the workspace: for everyone, or for a few entities."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from itertools import chain

from steward.consent.accounts import NO_COVER, AccountCover
from steward.consent.campaign import Campaign
from steward.consent.check import ConsentCheck
from steward.consent.coverage import Coverage, could_hold_a_phone
from steward.consent.details import ContactDetails, company_key, contact_details, hosts_of
from steward.consent.lookup import keys_naming
from steward.consent.reading import ConsentReaders
from steward.consent.replaced import ReplacedContacts
from steward.consent.row_entries import StoredCells
from steward.fields.email import mailbox_forms
from steward.fields.phone import last_digits
from steward.model.entities import Entity, Status
from steward.model.entries import Entry
from steward.standardise.replacing import Replacer
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.workspace.core.contact_index import consent_readers, records_sharing
from steward.workspace.core.core import Core
from steward.workspace.entities.goldens import EveryEntity, GoldenEntity, load_golden
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.accounts import Accounts

_FEW_RECORDS = 1000


class PartialWorkspaceError(StewardError):
    """The workspace lacks some of the records, and so may lack their opt-outs."""

    def __init__(self) -> None:
        super().__init__(
            "This workspace holds only the records of borderline pairs, so it cannot know of every opt-out, and gives "
            "no send list or screened file. If it does hold all the records, say so.",
            Setting("holds", "all"),
        )


class ConsentChecks:
    """Builds a `ConsentCheck` from the stored entries and records: for everyone, or for a few entities."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store = core, core.store
        self._entities = entities
        self.accounts = Accounts(core, entities)

    def campaign(
        self,
        today: date | None = None,
        contacted_days: int | None = None,
        include_customers: bool = False,
        owner: str | None = None,
    ) -> Campaign:
        """Return which entries count for a mailing. What is left out comes from the rules and the calendar."""
        days = self._core.rules().sending.contacted_days if contacted_days is None else contacted_days
        return Campaign(today or date.today(), days, include_customers, owner, self.accounts.covers_families())

    def require_all_records(self) -> None:
        """Raise `PartialWorkspaceError` if the workspace holds only the records of borderline pairs."""
        self._core.require_main("say who may be contacted")
        if self._store.answers.is_whole() is False:
            raise PartialWorkspaceError

    def everyone(
        self, entities: Iterable[GoldenEntity], campaign: Campaign, for_outsiders: bool = False, by_domain: bool = True
    ) -> ConsentCheck:
        """Return the check for everyone. `entities` are all of this kind, read only if anything could hold one back.

        Without `by_domain`, accounts cover no outsider, and the caller asks `Accounts.on_staff` instead.
        """
        readers, entries = consent_readers(self._store), self._store.lists.entries(removed_too=True)
        is_needed = for_outsiders or entries or readers.read_anything
        others = (
            self._entities.of_kind(each.kind.name) for each in self._core.each_kind() if each.kind != self._core.kind
        )
        # One address can be a person's and their firm's, so no kind is checked without the others.
        everyone = chain(entities, chain.from_iterable(each.every(with_earlier=True) for each in others))
        cover = self.accounts.covering_everyone(entries, readers, campaign)
        cover = cover if by_domain else replace(cover, by_host={})
        return self._check_of(everyone if is_needed else (), entries, readers, campaign, for_outsiders, cover=cover)

    def for_export(self, entities: EveryEntity, campaign: Campaign) -> ConsentCheck:
        """Return a check that says of any entity what `everyone` would, having read only those whom an entry reaches.

        It reads everyone after all if they are many, or if the index of contact keys cannot find them all.
        """
        store, readers = self._store, consent_readers(self._store)
        entities, entries = replace(entities.of_every_kind(), with_holders=False), store.lists.entries(removed_too=True)
        heeded = [each for each in entries if not each.removed_on and campaign.heeds(each)]
        cover = self.accounts.covering_everyone(heeded, readers, campaign)
        reached = self._reached(entities, heeded, readers)
        if reached is None:
            return self._check_of(entities, entries, readers, campaign, cover=cover)
        found, details = reached
        others = {*store.derived.possible_duplicates(details), *cover.by_entity} - details.keys()
        unread = store.derived.entities(others)
        return self._check_of(found, entries, readers, campaign, described=details, unread=unread, cover=cover)

    def around(
        self,
        entities: Sequence[GoldenEntity],
        outsiders: Sequence[ContactDetails] = (),
        campaign: Campaign | None = None,
    ) -> ConsentCheck:
        """Return a check that says of these entities what `everyone` would, having read only those who bear on them.

        It does the same for `outsiders`, the rows of a file that is not imported.
        """
        store, readers, campaign = self._store, consent_readers(self._store), campaign or self.campaign()
        if not store.lists.has_any() and not readers.read_anything:
            return self._check_of((), (), readers, campaign)
        known, builder = {each.entity.id: each for each in entities}, self._entities.golden_builder()
        details: dict[int, ContactDetails] = {}
        with_phones = _needs_phones((), readers) or store.lists.could_hold_a_phone()
        has_domains = store.lists.has_domains()

        def described(group: Iterable[int]) -> list[ContactDetails]:
            details.update({each: _details(known[each], True, has_domains) for each in group if each not in details})
            return [details[each] for each in group]

        def add(records: Collection[int]) -> set[int]:
            found = store.derived.entities_of(records)
            if new := [each for each in found if each.id not in known]:
                loaded = load_golden(store, builder, new, with_earlier=True, with_holders=False)
                known.update({each.entity.id: each for each in loaded})
            return {each.id for each in found}

        def sharing(people: Iterable[ContactDetails]) -> set[int]:
            # A whole firm may share a switchboard, so its people are read only if a number can matter.
            keys = {key for each in people for key in (each.index_keys if with_phones else each.emails)}
            return add(records_sharing(store, keys))

        # An entry can pass to them from a possible duplicate, or from another user of an address or number.
        if outsiders:
            add(records_sharing(store, {key for each in outsiders for key in each.emails}))
        own, replaced = [*described(list(known)), *outsiders], self._replaced()
        linked = list(map(replaced.linked_to, own)) if replaced else []
        near = set(known) | add(self._possible_duplicates([each.entity for each in known.values()]))
        near |= sharing([*own, *linked])
        near |= add(records_sharing(store, self._own_numbers(outsiders)) if outsiders else ())
        # Whether it covers one of those depends on who shares with them, and on their colleagues' domains.
        described(sharing(described(near)))
        people = [*described(near), *outsiders]
        hosts = {host for each in people for host in each.hosts}
        companies = {company_key(each.company) for each in people if each.company}
        entries = store.lists.domains_called(companies)
        if has_domains:
            colleagues = add(records_sharing(store, companies))
            hosts.update(host for each in colleagues for host in hosts_of(known[each].records, known[each].typed))
        entries += self._entries_naming([*people, *linked], hosts)
        described(list(known) if any(each.type == "domain" for each in entries) else ())
        once = sorted({each.id: each for each in entries}.values(), key=lambda each: each.id)
        cover = self.accounts.covering(details, outsiders, readers, campaign)
        return self._check_of(map(known.__getitem__, details), once, readers, campaign, described=details, cover=cover)

    def _possible_duplicates(self, entities: Sequence[Entity]) -> list[int]:
        """Return a record of each entity that shares a review item, or a suggested entity, with any of these."""
        asked = [each for each in entities if each.status in (Status.REVIEW, Status.APPROVED)]
        items, suggestions = {each.item for each in asked} - {None}, {each.suggested for each in asked}
        connected = self._entities.rebuilder().connected_to([record for each in asked for record in each.members])
        found = self._store.derived.entities_of(connected)
        return [each.id for each in found if each.item in items or each.suggested in suggestions]

    def _own_numbers(self, people: Iterable[ContactDetails]) -> set[str]:
        """Return the index's keys for some people's numbers, less switchboards, which show nobody to be anyone."""
        shared = model.shared_values.get("phone", {}) if (model := self._core.model()) else {}
        return {last_digits(key) for each in people for key in each.phones if key not in shared}

    def _check_of(
        self,
        entities: Iterable[GoldenEntity],
        entries: Sequence[Entry],
        readers: ConsentReaders,
        campaign: Campaign,
        with_phones: bool = False,
        described: Mapping[int, ContactDetails] | None = None,
        unread: Iterable[Entity] = (),
        cover: AccountCover = NO_COVER,
    ) -> ConsentCheck:
        """Return the check for some entities. `entries` include the removed ones; `described` has details at hand.

        `unread` are further entities: those whom only an account covers, or who may be one of the others.
        """
        cells = StoredCells(readers, entries, set(self._store.whole.facts.replaced()))
        heeded = [each for each in entries if not each.removed_on and campaign.heeds(each)]
        with_phones = with_phones or _needs_phones(heeded, readers)
        with_company, placed, people = any(each.type == "domain" for each in heeded), [], []
        for each in entities:
            placed.append(each.entity)
            people.append(described[each.entity.id] if described else _details(each, with_phones, with_company))
            unlisted, people[-1].has_a_yes = cells.read(each.records)
            heeded += filter(campaign.heeds, unlisted)
        read = {each.source.field_names[column.position] for each in readers.values() for column in each.columns}
        coverage = Coverage(heeded, people, self._store.hashes.all_of, cover)
        return ConsentCheck(coverage, [*placed, *unread], read, self._replaced())

    def coverage(self, entries: Sequence[Entry], entities: Iterable[GoldenEntity]) -> Coverage:
        """Return whom some entries reach, whatever else may hold those people back."""
        with_phones, with_company = could_hold_a_phone(entries), any(entry.type == "domain" for entry in entries)
        people = [_details(each, with_phones, with_company) for each in entities] if entries else []
        return Coverage(entries, people, self._store.hashes.all_of)

    def unlisted_refusals(self, entities: Iterable[GoldenEntity]) -> list[Entry]:
        """Return, as entries, the cells that must outlast their rows and are on no list, such as unknown values."""
        store = self._store
        cells = StoredCells(consent_readers(store), store.lists.entries(removed_too=True), ())
        return [entry for each in entities for entry in cells.read(each.records)[0] if entry.is_lasting]

    def _reached(
        self, entities: EveryEntity, heeded: Sequence[Entry], readers: ConsentReaders
    ) -> tuple[list[GoldenEntity], dict[int, ContactDetails]] | None:
        """Return those whom an entry or a cell may reach, with their details, or None if everyone must be read."""
        store, most = self._store, max(_FEW_RECORDS, self._store.facts.last_id() // 4)
        if _needs_phones(heeded, readers) or any(each.type not in ("email", "entity") for each in heeded):
            return None
        asked = {key for each in heeded if each.type == "email" for key in mailbox_forms(each.key)}
        records = {each.record for each in heeded if each.record is not None}
        if len(records := records | (records_sharing(store, asked) if asked else set())) > most:
            return None
        found = entities.loaded(store.derived.entities_of(records))
        with ThreadPoolExecutor(1) as thread:  # it works while SQLite looks through every record
            described = thread.submit(_by_address, found)
            records.update(self._stating_a_reason(readers))
        details, keys = described.result(), set[str]()
        # A cell's entry names an address, so it can cover another holder, and pass on from them to their addresses.
        for _ in range(3):
            if len(records := records | (records_sharing(store, keys) if keys else set())) > most:
                return None
            unread = records.difference(*(each.records for each in details.values()))
            found += (new := entities.loaded(store.derived.entities_of(unread)))
            details |= _by_address(new)
            asked |= keys
            keys = {key for each in details.values() for key in each.emails} - asked
        return sorted(found, key=lambda each: each.entity.id), details

    def _replaced(self) -> ReplacedContacts:
        """Return the addresses and numbers that the cleaning rules put in place of others."""
        replaced: dict[str, dict[str, str]] = {}
        for core in sorted(self._core.each_kind(), key=lambda each: each.kind == self._core.kind):
            rules = {name: each for name, each in core.rules().cleaning.items() if name in ("email", "phone")}
            replacer = Replacer.of(rules)
            for name, each in rules.items():
                replaced.setdefault(name, {}).update({old: replacer.cell(name, old) for old in each.replace})
        return ReplacedContacts(replaced)

    def _stating_a_reason(self, readers: ConsentReaders) -> Iterator[int]:
        """Yield the records of which some version has a consent cell that could hold someone back."""
        for reader in (each for each in readers.values() if each.columns):
            yield from self._store.versions.records_whose(reader.source, reader.positions, reader.states_a_reason)

    def _entries_naming(self, people: Sequence[ContactDetails], hosts: Iterable[str]) -> list[Entry]:
        """Return the entries, removed or not, that could name these people's details or these hosts."""
        keys = keys_naming(people, hosts, self._store.hashes.all_of, self._store.lists.has_hashes())
        named = self._store.lists.naming(keys, [record for person in people for record in person.records])
        return named + self._store.lists.numbers_ending({key for person in people for key in person.phones})


def _needs_phones(entries: Iterable[Entry], readers: ConsentReaders) -> bool:
    targets = {column.target for reader in readers.values() for column in reader.columns}
    return could_hold_a_phone(entries) or not targets.isdisjoint(("do_not_call", "phone"))


def _by_address(entities: Iterable[GoldenEntity]) -> dict[int, ContactDetails]:
    """Return, by entity, the details that are needed where no entry names a phone or a domain."""
    return {each.entity.id: _details(each, False, False) for each in entities}


def _details(entity: GoldenEntity, with_phones: bool, with_company: bool) -> ContactDetails:
    company = entity.company if with_company else ""
    if with_company and "company" not in entity.builder.fields:
        # A company may be read under the rules of people who name none.
        company = entity.records[-1].values.get("company", "")
    return contact_details(
        entity.entity.id, entity.records, entity.typed, company, with_phones, with_hosts=with_company
    )
