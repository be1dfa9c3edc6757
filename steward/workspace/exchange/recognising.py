"""Finding a hand-out's records in the main workspace as it is today, and keeping erased people out of its words."""

from collections.abc import Collection

from steward.consent.values import key_forms
from steward.fields.email import addresses_in, mailbox_key
from steward.fields.text import fold
from steward.model.records import Record
from steward.model.sources import Source
from steward.store import Store
from steward.support.wording import ERASED
from steward.workspace.core.erased import ErasedPeople, id_fingerprint, nameless_fingerprint
from steward.workspace.exchange.returned import Returned
from steward.workspace.privacy.identifiers import Identifiers


class Counterparts:
    """Says which record here each of a hand-out's is, and which have changed, gone or been erased since."""

    def __init__(self, store: Store, returned: Returned, still_numbered: Collection[int]) -> None:
        """`still_numbered` are the records whose numbers are known to mean the same here as there."""
        self._store, self._returned = store, returned
        by_original = {each.original_name: each for each in store.facts.sources(withdrawn_too=True)}
        self._sources = {
            name: source
            for name, original in returned.label.sources.items()
            if (source := by_original.get(original)) and source.kind == returned.sources[name].kind
        }
        # A row with no id of its own can get another key when it changes.
        found = {
            key: self._find(each) or (key if key in still_numbered else 0) for key, each in returned.records.items()
        }
        self.ours = store.facts.records(set(found.values()) - {0})
        self.here = {theirs: ours for theirs, ours in found.items() if ours in self.ours}
        """By its number in the hand-out, each record's number here."""
        self.changed = {
            ours for theirs, ours in self.here.items() if self._differ(returned.records[theirs], self.ours[ours])
        }
        self._hashes = store.hashes.erased()
        self.erased = self._erased_among(returned.records.keys() - self.here.keys())
        self.withdrawn = returned.records.keys() - self.here.keys() - self.erased
        """Those that an undo or a restore took away, and that an import may bring back."""
        self._identifiers, self._only_theirs = self._traces_of_the_erased()

    def erased_there(self, records: Collection[int]) -> list[Record]:
        """Return those of the records that were erased in the hand-out, and are still here under the same id."""
        names = {source.name: name for name, source in self._sources.items()}
        found = self._store.facts.records(records, with_earlier=True).values()
        hashed, known = self._returned.keyed.of, self._returned.erased_hashes
        return [
            each
            for each in found
            if each.source in names and hashed(id_fingerprint(names[each.source], each.source_id)) in known
        ]

    def merged_with_the_erased(self, records: Collection[int]) -> list[Record]:
        """Return the records here that the hand-out has in one entity with any of these that has been erased here."""
        entity_of = self._returned.entity_of
        entities = {entity_of[each] for each in self.erased.intersection(records)}
        return [self.ours[self.here[each]] for each in records if each in self.here and entity_of[each] in entities]

    def without_the_erased(self, text: str) -> str:
        """Return a text less the names and details of the hand-out's erased people, and any erased person's address."""
        for address in addresses_in(text) if self._hashes and "@" in text else ():
            forms = map(nameless_fingerprint, key_forms(mailbox_key(address)))
            if not all(map(self._hashes.isdisjoint, map(self._store.hashes.all_of, forms))):
                text = text.replace(address, ERASED)
        for each in self._identifiers:
            text = each.replaced(text, ERASED)
        return text

    def is_of_the_erased(self, value: str, records: Collection[int]) -> bool:
        """Return whether a value that was locked on some records would bring back anything of an erased person."""
        if fold(value) not in self._only_theirs and self.without_the_erased(value) == value:
            return False
        own = (one for each in records if each in self.here for one in self._returned.records[each].versions)
        return fold(value) not in {fold(cell) for each in own for cell in each.values.values()}

    def _find(self, record: Record) -> int | None:
        source = self._sources.get(record.source)
        return self._store.facts.find(source.name, record.source_id) if source else None

    def _differ(self, theirs: Record, ours: Record) -> bool:
        source = self._sources[theirs.source]
        return theirs.retired != ours.retired or _cells_that_count(source, theirs) != _cells_that_count(source, ours)

    def _erased_among(self, missing: Collection[int]) -> set[int]:
        known = {name: ErasedPeople(self._store, source, self._hashes) for name, source in self._sources.items()}
        records = (self._returned.records[each] for each in missing)
        return {
            each.id
            for each in records
            if each.source in known and known[each.source].includes(each.source_id, list(each.cells))
        }

    def _traces_of_the_erased(self) -> tuple[list[Identifiers], set[str]]:
        """Return what finds each erased record in a text, and the values that no other record of the hand-out has."""
        if not self.erased:
            return [], set()
        records, found = self._returned.records, []
        others = {fold(cell) for key in self.here for cell in records[key].values.values()}
        for record in map(records.__getitem__, sorted(self.erased)):
            found.append(Identifiers(self._returned.sources[record.source].kind, record.versions))
            found[-1].also_find((), lambda name: fold(name) not in others)
        theirs = {fold(cell) for key in self.erased for each in records[key].versions for cell in each.values.values()}
        return found, theirs - others - {""}


def _cells_that_count(source: Source, record: Record) -> dict[int, str]:
    """Return a record's cells by position, less blank and unread ones, and the date that any touch in a CRM moves."""
    named = enumerate(zip(source.field_names, record.cells, strict=False))
    return {
        position: cell.strip() for position, (name, cell) in named if name not in ("", "updated_at") and cell.strip()
    }
