"""Golden records as plain rows, in the form in which they are stored, listed and exported."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from operator import not_
from typing import Any, NamedTuple

from steward.model.entities import Status

RETIRED, OUT_OF_VIEW = "no longer in any source", "not in this policy's sources"
"""Why an entity has no golden record."""
_STATUSES = {status.value: status for status in Status}


class GoldenRow(NamedTuple):
    """An entity with its golden values by field, as an export or a snapshot has it."""

    entity: int
    status: Status
    changed_since_approval: bool
    members: tuple[int, ...]
    values: dict[str, str]


class GoldenBatch(NamedTuple):
    """Some entities, column by column. One entity's packed row has these attributes in order, then its values.

    Names are joined by `BETWEEN_NAMES`.
    """

    entities: Sequence[int]
    statuses: Sequence[str]
    members: Sequence[Sequence[int]]
    changed_since_approval: Sequence[bool]
    left_out: Sequence[str]
    """Why it has no golden record, or ""."""
    sources: Sequence[str]
    """The names of its records' sources."""
    locked: Sequence[str]
    """The names of its locked fields."""
    day_first: Sequence[str]
    """The names of its dates that come from a source which writes the day first."""
    values: dict[str, Sequence[str]]
    """By field, with "" for a blank."""

    @classmethod
    def of(cls, fields: Sequence[str], packed_rows: Sequence[Sequence[Any]]) -> "GoldenBatch":
        """Return a batch of one or more packed rows."""
        columns: list[Any] = list(zip(*packed_rows, strict=True))
        about = len(cls._fields) - 1
        return cls._make([*columns[:about], dict(zip(fields, columns[about:], strict=True))])

    @classmethod
    def of_rows(cls, fields: Sequence[str], rows: Sequence[GoldenRow]) -> "GoldenBatch":
        """Return a batch of one or more rows, such as a snapshot's, which say nothing of sources or locks."""
        entities, statuses, changed, members, values = zip(*rows, strict=True)
        blanks, by_field = [""] * len(rows), {name: [each.get(name, "") for each in values] for name in fields}
        return cls(entities, list(map(str, statuses)), members, changed, blanks, blanks, blanks, blanks, {**by_field})

    def column(self, name: str) -> Sequence[str]:
        """Return a field's values, which are blank if there is no such field."""
        return self.values.get(name) or [""] * len(self.entities)

    def without(self, reasons: Sequence[str]) -> "GoldenBatch":
        """Return the batch less the rows for which a reason is given. It may be empty."""
        if not any(reasons):
            return self
        kept = list(map(not_, reasons))
        values = {name: list(compress(cells, kept)) for name, cells in self.values.items()}
        about: list[Any] = [list(compress(each, kept)) for each in self[:-1]]
        return GoldenBatch._make([*about, values])

    def with_values(self, changes: Mapping[int, Mapping[str, str]]) -> "GoldenBatch":
        """Return the batch with new values, given by position and field. Those of other fields are ignored."""
        names = self.values.keys() & set[str]().union(*changes.values())
        columns = {name: list(self.values[name]) for name in names}
        for position, values in changes.items():
            for name in names.intersection(values):
                columns[name][position] = values[name]
        return self._replace(values={**self.values, **columns})

    def row(self, position: int) -> GoldenRow:
        """Return one entity's row."""
        return self._row(position, {name: cells[position] for name, cells in self.values.items()})

    def rows(self) -> Iterator[GoldenRow]:
        """Yield each entity's row."""
        for position, cells in enumerate(zip(*self.values.values(), strict=True)):
            yield self._row(position, dict(zip(self.values, cells, strict=True)))

    def _row(self, at: int, values: dict[str, str]) -> GoldenRow:
        status, members = _STATUSES[self.statuses[at]], tuple(self.members[at])
        return GoldenRow(self.entities[at], status, self.changed_since_approval[at], members, values)
