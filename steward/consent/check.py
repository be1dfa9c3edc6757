"""The consent check. Every export and screen that says who may be contacted asks it, and it stores nothing."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import count
from typing import NewType, TypeVar

from steward.consent import sifting
from steward.consent.activity import about_activity, says_inactive
from steward.consent.coverage import Coverage, once_each
from steward.consent.details import ContactDetails
from steward.consent.replaced import NONE_REPLACED, ReplacedContacts
from steward.consent.verdict import INACTIVE, MAY_HAVE_OPTED_OUT, NO_ADDRESS, Verdict, reasons_in
from steward.fields.consent import says_opted_out
from steward.fields.email import addresses_in, mailbox_key, usable_addresses
from steward.fields.phone import clean_phones
from steward.model.entities import Entity
from steward.model.entries import CONSENT_OF_REASON, HOLDS, OPT_OUTS, UNKNOWN, Entry
from steward.model.golden_rows import GoldenBatch
from steward.model.records import SEPARATOR
from steward.model.sources import OPTED_OUT
from steward.support.caching import cached_method

Sendable = NewType("Sendable", dict[str, str])
"""The values of someone who may be written to, with nothing blocked among them. Only `ConsentCheck` makes one."""
ValuesByRecord = Mapping[int, Mapping[str, str]]
"""Today's golden values, under each record of their entity."""
T = TypeVar("T")
MAY_BE_OPT_OUTS = (*OPT_OUTS, UNKNOWN)

_REMEMBERED_CELLS = 16384
_PHONE_IN_TEXT = re.compile(r"[+(]?\d[\d ().-]{5,20}\d")


class ConsentCheck:
    """Says who may be contacted, and at which addresses and numbers.

    A person is given as their records (`members`), so that a snapshot's row is checked through today's entities.
    The methods that end in `_in` answer for a whole batch, by asking the others about each row that could differ.
    """

    def __init__(
        self,
        coverage: Coverage,
        entities: Sequence[Entity],
        read_columns: Collection[str] = (),
        replaced: ReplacedContacts = NONE_REPLACED,
    ) -> None:
        """Prepare the check. `entities` are the coverage's people and their possible duplicates, or more.

        The fields in `read_columns` have been read for consent already, so they make nobody inactive.
        """
        self.coverage, self._read_columns, self._replaced = coverage, read_columns, replaced
        self._entity_of = {record: each for each in entities for record in each.members}
        refusing = [each for each in entities if reasons_in(coverage.on_person(each.id), MAY_BE_OPT_OUTS)]
        # A date looks like a phone number, and many rows have the same one.
        self._blanking_of = cached_method(self.must_be_blanked, _REMEMBERED_CELLS)
        self._items = {each.item for each in refusing} - {None}
        self._suggestions = {each.suggested for each in refusing}

    def verdict(self, members: Collection[int], values: Mapping[str, str], *others: Mapping[str, str]) -> Verdict:
        """Return whether someone may be written to. `others` are their golden values today, if `values` are not."""
        entries = [entry for entry in self.on_people(members) if not entry.is_about_calls]
        on_email = self.on_emails(values.get("email", ""), members)
        if reasons_in(entries, OPT_OUTS):
            # Beside an opt-out, a temporary hold is not worth reporting.
            entries, on_email = ([each for each in found if each.reason not in HOLDS] for found in (entries, on_email))
            return Verdict(tuple(reasons_in(entries)), tuple(entries), tuple(reasons_in(on_email)))
        reasons = reasons_in(entries)
        if UNKNOWN not in reasons and self.may_have_opted_out(members):
            reasons.append(MAY_HAVE_OPTED_OUT)
        if any(map(self.is_inactive, (values, *others))):
            reasons.append(INACTIVE)
        if not reasons and all(blocking := [self.on_emails(each, members) for each in _addresses(values)]):
            entries = once_each(entry for each in blocking for entry in each)
            reasons = reasons_in(entries) or [NO_ADDRESS]
        return Verdict(tuple(reasons), tuple(entries), tuple(reasons_in(on_email)))

    def suppressed_reasons(
        self, members: Collection[int], values: Mapping[str, str], *others: Mapping[str, str]
    ) -> list[str]:
        """Return what a `suppressed` column says of someone. It skips the verdict where there is no entry."""
        if self.coverage.is_empty:
            return [INACTIVE] if any(map(self.is_inactive, (values, *others))) else []
        return self.verdict(members, values, *others).suppressed_reasons

    def sendable(
        self, members: Collection[int], values: Mapping[str, str], region: str, *others: Mapping[str, str]
    ) -> Sendable | Verdict:
        """Return the values with a good address as the email and nothing blocked in any column, or else why not."""
        if (verdict := self.verdict(members, values, *others)).reasons:
            return verdict
        kept = {name: cell for name, cell in values.items() if cell and not self.must_be_blanked(cell, region)}
        email, *spare = [address for address in _addresses(values) if not self.on_emails(address, members)]
        numbers = [each for name in ("phone", "other_phones") for each in values.get(name, "").split(SEPARATOR) if each]
        if any(entry.is_about_calls for entry in self.on_people(members)):
            numbers = []
        numbers = [number for number in numbers if not self.blocks_number(number, members)]
        contact = {"email": email, "other_emails": SEPARATOR.join(spare), "phone": "".join(numbers[:1])}
        return Sendable(kept | contact | {"other_phones": SEPARATOR.join(numbers[1:])})

    def suppressed_reasons_in(self, batch: GoldenBatch, today: ValuesByRecord) -> list[Sequence[str]]:
        """Return `suppressed_reasons` for each row of a batch. `today` has the `others` of those who have any."""
        unusual = self._with_notable_records(batch, today)
        if not self.coverage.is_empty:
            unusual |= sifting.with_doubtful_addresses(batch, self._may_be_blocked)
        # No entry bears on the rest, so they differ only in their status cells.
        found: list[Sequence[str]] = self._by_activity(batch, partial(self.suppressed_reasons, ()))
        for at in unusual:
            row = batch.row(at)
            found[at] = self.suppressed_reasons(row.members, row.values, *values_of(row.members, today))
        return found

    def sendable_in(self, batch: GoldenBatch, region: str, today: ValuesByRecord) -> dict[int, Sendable | Verdict]:
        """Return `sendable` by position in a batch. A row that is missing may be sent just as it stands."""
        unusual = self._with_notable_records(batch, today) | self._with_cells_to_blank(batch, region)
        unusual |= sifting.with_doubtful_addresses(batch, self._may_be_blocked) | sifting.with_untidy_numbers(batch)
        # No entry bears on the rest, so they differ only in their status cells, and in having an address or none.
        unaddressed = zip(count(), batch.column("email"), self._by_activity(batch, partial(self.verdict, ())))
        found: dict[int, Sendable | Verdict] = {
            at: verdict for at, email, verdict in unaddressed if not email or verdict.reasons != (NO_ADDRESS,)
        }
        for at in unusual:
            row = batch.row(at)
            found[at] = self.sendable(row.members, row.values, region, *values_of(row.members, today))
        return found

    def overridden_in(self, batch: GoldenBatch) -> GoldenBatch:
        """Return a batch with the consent values that `overridden` gives, in the fields that it has."""
        columns = {name: batch.column(name) for name in CONSENT_OF_REASON.values()}
        changes = {
            at: self.overridden(batch.members[at], {name: cells[at] for name, cells in columns.items()})
            for at in sifting.with_records(batch, self._notable_records)
        }
        return batch.with_values(changes)

    def refused(self, members: Iterable[int]) -> set[str]:
        """Return the consent fields that must say yes for someone. No hold or unknown value ever counts."""
        return {CONSENT_OF_REASON[each.reason] for each in self.on_people(members) if each.reason in CONSENT_OF_REASON}

    def overridden(self, members: Iterable[int], values: Mapping[str, str]) -> dict[str, str]:
        """Return the consent values that must replace someone's golden ones, since an entry says otherwise."""
        return {name: OPTED_OUT for name in self.refused(members) if not says_opted_out(values.get(name, ""))}

    def entries_on(self, members: Iterable[int]) -> list[Entry]:
        """Return every entry that covers someone, or blocks an address or number that they have or had."""
        return once_each(entry for each in self._entities(members) for entry in self.coverage.on_anything_of(each.id))

    def on_people(self, members: Iterable[int]) -> list[Entry]:
        """Return the entries that cover the records' entities as a whole, and not just one of their addresses."""
        if self.coverage.is_empty:
            return []
        return [entry for each in self._entities(members) for entry in self.coverage.on_person(each.id)]

    def on_emails(self, cell: str, members: Collection[int] = ()) -> list[Entry]:
        """Return the entries that block any address in a cell, or an address that a cleaning rule replaced with it.

        A bounce passes on only to the entities of `members`, and only if no record or lock gives them the new address.
        """
        if self.coverage.is_empty:
            return []
        found = []
        for address in addresses_in(cell):
            found += self.coverage.on_email(key := mailbox_key(address), [address])
            for old in self._replaced.addresses_behind(address):
                own = self.addresses_of(members)
                is_unproven = mailbox_key(old) in own and key not in own
                blocking = self.coverage.on_email(mailbox_key(old), [old])
                found += [entry for entry in blocking if is_unproven or entry.reason != "bounce"]
        return found

    def blocks_number(self, cell: str, members: Iterable[int]) -> bool:
        """Return whether a number in a cell is blocked, when dialled from where the records' entities are."""
        if not self.coverage.blocks_phones:
            return False
        regions = {region for each in self._people(members) for region in each.regions}
        dialled = [(key, region) for region in regions or {"US"} for key in clean_phones(cell, region)]
        behind = (old for key, region in dialled for old in self._replaced.numbers_behind(key, region))
        return any(map(self.coverage.on_phone, (*(key for key, _ in dialled), *behind)))

    def may_have_opted_out(self, members: Iterable[int]) -> bool:
        """Return whether an open review item asks if the records belong to someone who opted out."""
        return any(map(self._is_in_doubt, self._entities(members)))

    @cached_property
    def addresses_in_doubt(self) -> set[str]:
        """Return the email keys of everyone who may be a duplicate of someone who opted out."""
        return self.addresses_of(record for record in self._entity_of if self.may_have_opted_out([record]))

    def addresses_of(self, members: Iterable[int]) -> set[str]:
        """Return the key of every email that the records' entities have or had."""
        return {address for each in self._people(members) for address in each.emails}

    def must_be_blanked(self, cell: str, region: str) -> bool:
        """Return whether a cell, such as a note, holds an address or number that a lasting entry blocks."""
        if not self._may_name_a_contact(cell):
            return False
        blocking = [self.on_emails(cell)] if "@" in cell else []
        for number in _PHONE_IN_TEXT.findall(cell) if self.coverage.blocks_phones else ():
            blocking += map(self.coverage.on_phone, clean_phones(number, region))
        return any(entry.is_lasting for entries in blocking for entry in entries)

    def reads_activity(self, fields: Iterable[str]) -> bool:
        """Return whether one of the fields could make someone inactive."""
        return bool(about_activity(tuple(fields)))

    def is_inactive(self, values: Mapping[str, str]) -> bool:
        """Return whether any value shows someone to be inactive, in a column that is not read for consent."""
        names = (name for name in about_activity(tuple(values)) if name not in self._read_columns)
        return any(says_inactive(name, values[name]) for name in names)

    @cached_property
    def _notable_records(self) -> set[int]:
        """Return the records of everyone whom an entry covers, or who may be someone who opted out."""
        on_person = self.coverage.on_person
        return {record for record, each in self._entity_of.items() if on_person(each.id) or self._is_in_doubt(each)}

    def _with_notable_records(self, batch: GoldenBatch, today: ValuesByRecord) -> set[int]:
        return sifting.with_records(batch, self._notable_records) | sifting.with_records(batch, today.keys())

    def _with_cells_to_blank(self, batch: GoldenBatch, region: str) -> set[int]:
        """Return the rows with a blocked number among their phones, or anything blocked in a cell such as a note."""
        found, blocks_phones = set[int](), self.coverage.blocks_phones
        for name, cells in batch.values.items():
            if name not in sifting.CONTACT_FIELDS and self._may_name_a_contact("\n".join(cells)):
                found |= sifting.with_cells(cells, partial(self._blanking_of, region=region))
        for name in ("phone", "other_phones") if blocks_phones else ():
            found.update(
                at
                for at, (cell, members) in enumerate(zip(batch.column(name), batch.members, strict=True))
                if cell and any(self.blocks_number(number, members) for number in cell.split(SEPARATOR))
            )
        return found

    def _may_be_blocked(self, addresses: Collection[str]) -> list[str]:
        """Return those of some bare addresses for which `on_emails` may find something."""
        standing_in = filter(self._replaced.addresses_behind, addresses) if self._replaced else ()
        return [*self.coverage.may_block(addresses), *standing_in]

    def _may_name_a_contact(self, text: str) -> bool:
        return "@" in text or (self.coverage.blocks_phones and _PHONE_IN_TEXT.search(text) is not None)

    def _by_activity(self, batch: GoldenBatch, ask: Callable[[dict[str, str]], T]) -> list[T]:
        """Return, for each row, the answer about its status cells alone. It asks once for the rows that are alike."""
        names = about_activity(tuple(batch.values))
        rows = list(zip(*map(batch.column, names), strict=True)) if names else [()] * len(batch.entities)
        answers = {cells: ask(dict(zip(names, cells, strict=True))) for cells in set(rows)}
        return list(map(answers.__getitem__, rows))

    def _is_in_doubt(self, entity: Entity) -> bool:
        return entity.item in self._items or entity.suggested in self._suggestions

    def _people(self, members: Iterable[int]) -> list[ContactDetails]:
        return [person for each in self._entities(members) if (person := self.coverage.people.get(each.id))]

    def _entities(self, members: Iterable[int]) -> list[Entity]:
        return list({each.id: each for each in map(self._entity_of.get, members) if each}.values())


def values_of(members: Iterable[int], today: ValuesByRecord) -> list[Mapping[str, str]]:
    """Return the values that `today` has for any of someone's records."""
    return [today[record] for record in members if record in today]


def _addresses(values: Mapping[str, str]) -> list[str]:
    """Return the addresses that can be written to, the golden email first."""
    cells = [cell for name in ("email", "other_emails") for cell in values.get(name, "").split(SEPARATOR) if cell]
    return [address for cell in cells for address in usable_addresses(cell)]
