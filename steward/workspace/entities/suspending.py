"""Keeping the stored suspensions and clashes true to the decisions."""

from collections.abc import Collection

from steward.model.records import entity_id
from steward.resolution.clashes import suspensions
from steward.store import Store


class Suspender:
    """Works out which decisions are suspended, for every kind at once. It costs nothing until a hand-in."""

    def __init__(self, store: Store) -> None:
        self._store, self._stored = store, store.whole.suspensions

    def bearing_on(self, records: Collection[int]) -> set[int]:
        """Return the other records whose decisions can be suspended, or freed, by a change to these."""
        return self._stored.connected_to(records).difference(records) if self._stored.are_possible() else set()

    def around(self, touched: Collection[int]) -> set[int]:
        """Store the suspensions that a decision on some records can affect. Return the records to rebuild for it."""
        if not self._stored.are_possible():
            return set()
        records = self._stored.connected_to(touched)
        found = suspensions(self._stored.decisions_on(records))
        if found == self._stored.stored(records):
            return set()
        self._stored.save(records, found)
        present = {state.id for state in self._store.facts.states(records)}
        self._store.golden_rows.note_changed(present)
        return present

    def faults(self) -> list[str]:
        """Return where the stored suspensions differ from a rebuild."""
        records = self._stored.connected_to(self._stored.records_handed_in())
        stored, found = self._stored.stored(records), suspensions(self._stored.decisions_on(records))
        wrong = {record for _, _, record in stored.parts ^ found.parts}
        wrong.update(each.records[0] for each in {*stored.clashes} ^ {*found.clashes})
        return [f"The suspended decisions on {entity_id(each)} differ from a rebuild." for each in sorted(wrong)]
