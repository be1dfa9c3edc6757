"""Which addresses are opted out. An address stays so on whatever record it turns up, and after its record is gone."""

from collections.abc import Iterable, Iterator, Sequence

from steward.decisions import Lock
from steward.fields.email import clean_emails
from steward.fields.phone import clean_phones
from steward.fields.values import phone_region
from steward.records import Record
from steward.store import Store

COVERS = {"opted_out": "email", "do_not_call": "phone"}


class OptOuts:
    """Email opt-outs, as they stand today."""

    def __init__(self, store: Store) -> None:
        self._hashes, self._outlasting = store.hashes, store.hashes.all("opted_out")
        self.records = {
            each for entity in store.derived.entities_of(refusing(store, "opted_out")) for each in entity.members
        }
        records = list(store.facts.records(self.records, with_earlier=True).values())
        locks = [lock for lock in store.log.locks(self.records) if lock.record in self.records]
        self._addresses = set(addresses("email", [each for record in records for each in record.versions], locks))

    def cover(self, members: Iterable[int], email: str) -> bool:
        if not self.records.isdisjoint(members):
            return True
        keys = clean_emails(email) if self._addresses or self._outlasting else ()
        return any(key in self._addresses or self._hashes.of(key) in self._outlasting for key in keys)


def refusing(store: Store, consent: str) -> set[int]:
    """The records that said no, in a file or through a steward."""
    return {*store.facts.opted_out(consent), *(lock.record for lock in store.log.locks() if lock.field == consent)}


def addresses(field: str, versions: Sequence[Record], locks: Sequence[Lock] = ()) -> Iterator[str]:
    """The standardised emails or phones."""
    cells = [(version.values.get(field, ""), version) for version in versions]
    cells += [(lock.value, versions[-1]) for lock in locks if lock.field == field]
    for cell, record in cells:
        yield from clean_emails(cell) if field == "email" else clean_phones(cell, phone_region(record))
