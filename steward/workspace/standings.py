"""Where each entity stands with the suppression lists. It is worked out when asked, and never stored."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from steward.consent.coverage import Coverage, could_hold_a_phone
from steward.consent.details import ContactDetails, contact_details
from steward.consent.values import email_spellings, hashes_of, phone_spellings, with_parents
from steward.entities import Entity
from steward.entries import OPT_OUTS, REASONS, Entry
from steward.fields.email import addresses_in, mailbox_key
from steward.fields.phone import clean_phones
from steward.fields.values import phone_region
from steward.workspace.goldens import GoldenEntity
from steward.workspace.session import Session

_PHONE_IN_TEXT = re.compile(r"[+(]?\d[\d ().-]{5,20}\d")
MAY_HAVE_OPTED_OUT = "may be someone who opted out"


@dataclass(frozen=True)
class Campaign:
    """Which entries count for one export. No setting here reaches the permanent ones."""

    today: date
    contacted_days: int
    include_customers: bool = False
    owner: str | None = None
    """Whose open opportunities may be written to."""

    def heeds(self, entry: Entry) -> bool:
        if entry.is_permanent:
            return True
        if "" < entry.expires < self.today.isoformat():
            return False
        if entry.reason == "contacted":
            return self.contacted_days > 0 and entry.date >= (self.today - timedelta(self.contacted_days)).isoformat()
        if entry.reason == "opportunity":
            return not (self.owner and entry.owner.casefold() == self.owner.strip().casefold())
        return not (entry.reason == "customer" and self.include_customers)


class Check:
    """The lists, applied to rows of golden values. A snapshot's row is checked through its records' entities today."""

    def __init__(self, reach: Coverage, entities: Sequence[Entity], regions: Mapping[int, Sequence[str]]) -> None:
        """`regions` are, by entity, where its phones are dialled from. With no entries, there need be no entities."""
        self.reach, self._regions = reach, regions
        self._entity_of = {record: each for each in entities for record in each.members}
        opted_out = [each for each in entities if reasons_in(reach.on_person(each.id), OPT_OUTS)]
        self._items, self._guesses = {each.item for each in opted_out} - {None}, {each.suggested for each in opted_out}

    def on_people(self, members: Iterable[int]) -> list[Entry]:
        if self.reach.is_empty:
            return []
        return [entry for each in self._entities_today(members) for entry in self.reach.on_person(each.id)]

    def on_emails(self, cell: str) -> list[Entry]:
        if self.reach.is_empty:
            return []
        return [entry for each in addresses_in(cell) for entry in self.reach.on_email(mailbox_key(each), [each])]

    def on_phones(self, cell: str, members: Iterable[int]) -> list[Entry]:
        regions = {region for each in self._entities_today(members) for region in self._regions[each.id]}
        keys = {key for region in regions or {"US"} for key in clean_phones(cell, region)}
        return [entry for key in sorted(keys) for entry in self.reach.on_phone(key)]

    def may_have_opted_out(self, members: Iterable[int]) -> bool:
        """Whether an open question asks if they are someone who did."""
        return any(
            each.item in self._items or each.suggested in self._guesses for each in self._entities_today(members)
        )

    @cached_property
    def addresses_in_doubt(self) -> set[str]:
        """Those of everyone who may be someone who opted out."""
        entities = {each.id for record, each in self._entity_of.items() if self.may_have_opted_out([record])}
        return {address for entity in entities for address in self.reach.addresses_of(entity)}

    def must_be_blanked(self, cell: str, region: str) -> bool:
        """Whether a cell that is not the row's own email or phone holds one that is permanently blocked."""
        entries = self.on_emails(cell) if "@" in cell else []
        for number in _PHONE_IN_TEXT.findall(cell) if self.reach.blocks_phones else ():
            entries += [entry for key in clean_phones(number, region) for entry in self.reach.on_phone(key)]
        return any(entry.is_permanent for entry in entries)

    def _entities_today(self, members: Iterable[int]) -> list[Entity]:
        return list({each.id: each for member in members if (each := self._entity_of.get(member))}.values())

    def reasons(self, members: Iterable[int], values: Mapping[str, str]) -> list[str]:
        """Why the person, or their golden email, must not be written to."""
        if self.reach.is_empty:
            return []
        entries = self.on_people(members) + self.on_emails(values.get("email", ""))
        return [reason for reason in reasons_in(entries) if reason != "do-not-call"]


def reasons_in(entries: Iterable[Entry], among: Iterable[str] = REASONS) -> list[str]:
    """The gravest first."""
    found = {entry.reason for entry in entries}
    return [reason for reason in among if reason in found]


class Standings(Session):
    def _campaign(
        self,
        today: date | None = None,
        contacted_days: int | None = None,
        include_customers: bool = False,
        owner: str | None = None,
    ) -> Campaign:
        days = self.rules().sending.contacted_days if contacted_days is None else contacted_days
        return Campaign(today or date.today(), days, include_customers, owner)

    def _check(self, entities: Iterable[GoldenEntity], campaign: Campaign) -> Check:
        """`entities` are all of them, with their earlier versions. They are read only if there are entries."""
        entries, placed, regions = list(filter(campaign.heeds, self._store.lists.entries())), [], {}

        def noted() -> Iterator[GoldenEntity]:
            for each in entities:
                placed.append(each.entity)
                regions[each.entity.id] = tuple(set(map(phone_region, each.records)))
                yield each

        return Check(self._reach(entries, noted()), placed, regions)

    def _reach(self, entries: Sequence[Entry], entities: Iterable[GoldenEntity]) -> Coverage:
        with_phones, with_company = could_hold_a_phone(entries), any(entry.type == "domain" for entry in entries)
        subjects = [_subject(each, with_phones, with_company) for each in entities] if entries else []
        return Coverage(entries, subjects, self._store.hashes.of)

    def _entries_on(self, entity: GoldenEntity) -> list[Entry]:
        """The entries that name an entity's own records, addresses or domains. Quick, as it asks no other entity."""
        subject = _subject(entity, with_phones=True, with_company=True)
        keys = {*subject.profiles, *(parent for host in subject.hosts for parent in with_parents(host))}
        keys.update(map(self._store.hashes.of, subject.profiles))
        for key in (*subject.emails, *subject.phones):
            keys |= self._keys_like(key, subject.emails.get(key, ()))
        campaign = self._campaign()
        return [
            each
            for each in self._store.lists.naming(keys, subject.records)
            if not each.removed_on and campaign.heeds(each)
        ]

    def _keys_like(self, key: str, spellings: Iterable[str]) -> set[str]:
        """The keys of the entries that could name an address or number: its own, and its hashes."""
        hashed = (
            [each for written in spellings for each in email_spellings(written)] if "@" in key else phone_spellings(key)
        )
        return {key, self._store.hashes.of(key), *hashes_of(*hashed)}


def _subject(entity: GoldenEntity, with_phones: bool, with_company: bool) -> ContactDetails:
    company = entity.company if with_company else ""
    return contact_details(entity.entity.id, entity.records, entity.locks, company, with_phones)
