"""Keeping other people out of the questions and answers that go into a hand-out."""

from collections.abc import Collection
from itertools import pairwise

from steward.consent.details import index_keys_in
from steward.fields.email import addresses_in, mailbox_key
from steward.store import Store
from steward.workspace.core.contact_index import records_sharing
from steward.workspace.entities.indexing import search_words
from steward.workspace.privacy.identifiers import Identifiers

SOMEONE_ELSE = "[someone else]"
_MOST_READ = 200
"""Of the records that have two words. Words that more have are a common name, which these show too, or none."""


class Outsiders:
    """Finds in a text the people who are not among a hand-out's records."""

    def __init__(self, store: Store, given: Collection[int]) -> None:
        self._store, self._given = store.whole, set(given)
        self._kinds = {each.name: each.kind for each in self._store.facts.sources()}

    def left_out_of(self, text: str) -> str:
        """Return a text less anyone else's full name and contact details, and any address that is not given."""
        if not text:
            return text
        store, words = self._store, search_words(text).split()
        found = records_sharing(store, {key for name in ("email", "phone") for key in index_keys_in(name, text)})
        for two in map(" ".join, pairwise(words)):
            records = store.search.records_with(two)
            found.update(records[:_MOST_READ], self._given.intersection(records))
        records_found = store.facts.records(found, with_earlier=True).values()
        named = [(each, Identifiers(self._kinds[each.source], each.versions)) for each in records_found]
        # What is said of its own people is set between marks, since an outsider may share a name or a number.
        parts = [text.replace("\0", "")]
        own = {key for record, each in named if record.id in self._given for key in each.details}
        for address in addresses_in(text) if "@" in text else ():
            if mailbox_key(address) not in own:
                parts[0] = parts[0].replace(address, SOMEONE_ELSE)
        for identifiers in (each for record, each in named if record.id in self._given):
            parts[::2] = [identifiers.replaced(part, "\0\\g<0>\0") for part in parts[::2]]
            parts = "\0".join(parts).split("\0")
        others = [each for record, each in named if self._kinds[record.source].is_of_people]
        parts[::2] = [_without(part, others) for part in parts[::2]]
        return "".join(parts)


def _without(text: str, people: list[Identifiers]) -> str:
    for each in people:
        text = each.replaced(text, SOMEONE_ELSE)
    return text
