"""Which record has an id that another record refers to.

A long id, such as Salesforce's, names its record in whatever source has it. A short one such as 7 may be in two
unrelated sources, so it counts only in the one source that its whole column points at.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from steward.fields.crm_ids import id_key, ids_in, is_unmistakable
from steward.files.columns.references import refers_within_its_source
from steward.model.row_keys import REPEAT
from steward.model.sources import Source
from steward.store import Store
from steward.store.records.references import ReferenceCells

_CLEAR_LEAD = 2
"""A column points at a source that has so many times more of its short ids than any other has."""

Fits = Callable[[list[tuple[int, int]]], bool]
"""Whether pairs of (referring record, record with that id) look related, taken together."""


@dataclass(frozen=True)
class ReferenceColumn:
    """One column of a source that refers to other records, and the records that it names."""

    source: Source
    header: str
    ids: Mapping[int, Sequence[str]]
    """By record, the ids in its cell."""
    holders: Mapping[str, Sequence[int]]
    """By id, the records that have it, oldest first. There are several if sources or rows repeat a long id."""
    unclear: frozenset[str]
    """The short ids that some record has, but that cannot be taken to name it. All others are absent."""

    def pairs(self) -> list[tuple[int, int]]:
        """Return (record, a record that it refers to), for all but references to itself."""
        return _pairs(self.ids, self.holders)


class References:
    """Follows references among some sources. It reads each source's keys once, so make a new one after an import."""

    def __init__(self, store: Store) -> None:
        self._cells = ReferenceCells(store.connection)
        self._keys: dict[int, dict[str, list[int]]] = {}

    def columns(
        self, target: str, sources: Sequence[Source], among: Sequence[Source], fits: Fits | None = None
    ) -> list[ReferenceColumn]:
        """Return the sources' columns that are read as `target`, with the records of `among` that they name.

        `fits` can rule a source out for short ids. Without such columns, nothing is read.
        """
        return [
            self.column(source, source.columns[position].header, self._ids(source, position), among, fits)
            for source in sources
            for position in source.reference_positions(target)
        ]

    def column(
        self,
        source: Source,
        header: str,
        ids: Mapping[int, Sequence[str]],
        among: Sequence[Source],
        fits: Fits | None = None,
    ) -> ReferenceColumn:
        """Return a column with the records that its ids name. The rows that `ids` numbers need not be stored."""
        wanted = {each for listed in ids.values() for each in listed}
        holders: dict[str, list[int]] = defaultdict(list)
        short: dict[str, dict[str, list[int]]] = {}
        for other in among if wanted else ():
            if other.id_column is None or (other.name == source.name and header == source.id_column):
                continue
            keys = self._keys_of(other)
            for key in wanted & keys.keys():
                if is_unmistakable(key):
                    holders[key] = sorted(holders[key] + keys[key])
                elif _may_name(source, header, other, key):
                    short.setdefault(other.name, {})[key] = keys[key]
        fitting = {name: found for name, found in short.items() if fits is None or fits(_pairs(ids, found))}
        is_own = source.name in fitting and refers_within_its_source(header)
        chosen = fitting[source.name] if is_own else _clearly_the_most(list(fitting.values()))
        holders.update({key: records for key, records in chosen.items() if len(records) == 1})
        doubted = [chosen] if chosen else short.values()
        unclear = frozenset(key for found in doubted for key in found if key not in holders)
        return ReferenceColumn(source, header, ids, dict(holders), unclear)

    def _ids(self, source: Source, position: int) -> dict[int, list[str]]:
        cells = sorted(self._cells.cells(source, position))
        read = {cell: ids_in(cell) for cell in {cell for _, cell in cells}}
        return {record: read[cell] for record, cell in cells if read[cell]}

    def _keys_of(self, source: Source) -> dict[str, list[int]]:
        if source.id not in self._keys:
            found = self._keys[source.id] = {}
            for record, key in self._cells.keys(source):
                found.setdefault(id_key(REPEAT.sub("", key) if "#" in key else key), []).append(record)
        return self._keys[source.id]


def _may_name(source: Source, header: str, other: Source, key: str) -> bool:
    """Return whether a short id may be of a record in `other`. Lead 7's converted contact 9 is not lead 9."""
    if not key.isdecimal() or other.kind != source.kind:
        return True
    return refers_within_its_source(header) in (None, other.name == source.name)


def _clearly_the_most(found: list[dict[str, list[int]]]) -> dict[str, list[int]]:
    best, *others = sorted(found, key=len, reverse=True) or [{}]
    return best if all(len(best) >= _CLEAR_LEAD * len(each) for each in others) else {}


def _pairs(ids: Mapping[int, Sequence[str]], holders: Mapping[str, Sequence[int]]) -> list[tuple[int, int]]:
    named = ((record, other) for record, keys in ids.items() for key in keys for other in holders.get(key, ()))
    return [(record, other) for record, other in named if record != other]
