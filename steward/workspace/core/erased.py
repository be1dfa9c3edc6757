"""Recognising erased people, so that an old file cannot bring them back.

A fingerprint is a text that identifies a person, a record or an entry. Only its keyed hash is stored, so the form of a
fingerprint must never change.
"""

import itertools
from collections.abc import Iterator

from steward.consent.values import key_forms
from steward.fields.company import clean_company
from steward.fields.crm_ids import id_key, is_unmistakable, short_id
from steward.fields.name import clean_family, clean_given, nicknames, split_family_name_first, split_name
from steward.fields.phone import clean_phones
from steward.fields.text import fold
from steward.fields.values import clean_values
from steward.model.entries import Entry, as_erased
from steward.model.kinds import SAME_AS, Kind
from steward.model.records import Record
from steward.model.row_keys import Cells, made_up_key
from steward.model.sources import Source, unguarded
from steward.store import Store

_CONTACT_DETAILS = ("email", "phone", "linkedin_url", "address", "national_id")
_MOST_WORDS = 40


def id_fingerprint(original_source: str, source_id: str) -> str:
    """Return the fingerprint of a record's id in its source, which goes by the name that it first had."""
    return f"{original_source}\x1f{source_id}"


def record_fingerprint(record: Record) -> str:
    """Return the fingerprint that finds a record again in a backup, even under an earlier key."""
    return f"{record.id}\x1d{record.lasting_key[0]}\x1d{record.label}"


def entry_fingerprint(key: str) -> str:
    """Return the fingerprint that finds a suppression entry again in a backup."""
    return f"\x1c{key}"


def names_of(kind: Kind, record: Record) -> set[str]:
    """Return a record's cleaned name, if it has one, without middle names or word order, which vary between lists."""
    get = record.values.get
    if not kind.is_of_people:
        return {clean_company(get("company", ""))} - {""}
    words = [
        *clean_given(get("first_name", "")).main.split()[:1],
        *clean_family(get("last_name", "")).main.split()[-1:],
    ]
    return {" ".join(sorted(words))} - {""}


def details_of(kind: Kind, record: Record) -> set[str]:
    """Return a record's cleaned contact details, with every form of its emails and phones."""
    fields = _CONTACT_DETAILS if kind.is_of_people else (*_CONTACT_DETAILS, "domain")
    values = {name: clean_values(name, kind.fields[name].type, record.values.get(name, ""), record) for name in fields}
    forms = (form for name in ("email", "phone") for key in values[name] for form in key_forms(key))
    return set(forms).union(*values.values())


def long_ids_of(source: Source, row_id: str, row: Record | Cells) -> set[str]:
    """Return a row's id and those of its duplicates, where no other system could have them."""
    return set(filter(is_unmistakable, (id_key(row_id), *source.references(SAME_AS, row))))


def long_id_fingerprint(key: str) -> str:
    """Return the fingerprint of one of `long_ids_of`, which names its record in any source."""
    return id_fingerprint("", key)


def fingerprints(names: set[str], details: set[str]) -> Iterator[str]:
    """Yield one for each name with each contact detail. Neither alone is one person: a spouse can share an email."""
    return (f"{name}\x1e{detail}" for name, detail in itertools.product(names or {""}, details))


def nameless_fingerprint(detail: str) -> str:
    """Return the fingerprint of a contact detail with no name."""
    return next(fingerprints(set(), {detail}))


def other_names_of(kind: Kind, record: Record) -> set[str]:
    """Return the names, as `names_of` gives them, that a person would have under an initial or a nickname."""
    given = clean_given(record.values.get("first_name", "")).main
    family = clean_family(record.values.get("last_name", "")).main
    formal = [name for name, shorts in nicknames().items() if given in shorts]
    forms = {given[:1], *nicknames().get(given, ()), *formal} if given and family else set()
    return {
        name for form in forms for name in names_of(kind, Record(0, "", "", {"first_name": form, "last_name": family}))
    }


def _other_splits(record: Record) -> Iterator[Record]:
    """Yield a record for each way in which another source may have read its full name."""
    if whole := record.values.get("full_name", "")[:200]:
        splits = (split(whole)._asdict() for split in (split_name, split_family_name_first))
        yield from (Record(0, "", "", values) for values in (*splits, {"first_name": whole}, {"last_name": whole}))


class ErasedPeople:
    """Tells whether a source's rows are about people who were erased.

    `erased` is the hashes to look for; left out, all of them. `may_lack_names` says that these rows may have been
    erased from a source whose name column was not read.
    """

    def __init__(
        self, store: Store, source: Source, erased: set[str] | None = None, may_lack_names: bool = False
    ) -> None:
        self._may_lack_names = may_lack_names
        # A number was hashed as its own source read it, which may be under another country or none.
        self._regions = {"", "US", source.region, *(each.region for each in store.facts.sources())}
        self._hashes, self._source = store.hashes, source
        self._erased = store.hashes.erased() if erased is None else erased

    @property
    def are_any(self) -> bool:
        """Return whether there is anyone to look for."""
        return bool(self._erased)

    def includes(self, row_id: str, cells: Cells) -> bool:
        """Return whether a row has or names an erased record's id, or has an erased person's name and a detail."""
        if not self._erased:
            return False
        source = self._source
        record = Record(0, source.name, row_id, source.values(cells), region=source.region)
        details = details_of(source.kind, record)
        names = names_of(source.kind, record).union(*(names_of(source.kind, each) for each in _other_splits(record)))
        by_content = fingerprints(names, details | self._phones(record.values.get("phone", "")))
        tied = map(long_id_fingerprint, long_ids_of(source, row_id, cells))
        nameless = fingerprints(set(), details if self._may_lack_names else set())
        return self._any_erased(
            itertools.chain(self._id_fingerprints(row_id or made_up_key(cells)), tied, by_content, nameless)
        )

    def may_be_in(self, cells: Cells) -> bool:
        """Return whether a malformed row, in which any cell may be any field, may be about an erased person."""
        if not self._erased:
            return False
        kind, cells = self._source.kind, [cell.strip() for cell in cells[:_MOST_WORDS]]
        words = fold(" ".join(cells)).split()[:_MOST_WORDS]
        names = {" ".join(sorted(two)) for two in itertools.combinations(words, 2)} | set(map(clean_company, cells))
        as_records = (
            Record(0, "", "", dict.fromkeys(("email", "phone"), cell), region=self._source.region) for cell in cells
        )
        details = {detail for record in as_records for detail in details_of(kind, record)}
        details.update(*map(self._phones, cells))
        return self._any_erased(itertools.chain(*map(self._id_fingerprints, cells[:1]), fingerprints(names, details)))

    def _id_fingerprints(self, row_id: str) -> list[str]:
        """Return those of an id as it may have been stored: with an apostrophe, or in Salesforce's short form."""
        bare = unguarded(row_id)
        return [id_fingerprint(self._source.original_name, each) for each in {bare, f"'{bare}", short_id(bare)}]

    def _phones(self, cell: str) -> set[str]:
        return {form for region in self._regions for key in clean_phones(cell, region) for form in key_forms(key)}

    def _any_erased(self, candidates: Iterator[str]) -> bool:
        return not all(map(self._erased.isdisjoint, map(self._hashes.all_of, candidates)))


def hide_erased(store: Store, entries: list[Entry]) -> list[Entry]:
    """Return the entries with erased people's addresses hashed, so that an old list cannot make them readable again."""
    hashes = store.hashes
    erased, hidden = hashes.erased(), {each.key for each in store.lists.of_type("erased")}
    if not erased:
        return entries

    def is_theirs(key: str) -> bool:
        return not (
            hidden.isdisjoint(hashes.all_of(key)) and erased.isdisjoint(hashes.all_of(nameless_fingerprint(key)))
        )

    return [
        as_erased(each, hashes.of(each.key)) if any(map(is_theirs, key_forms(each.key))) else each for each in entries
    ]
