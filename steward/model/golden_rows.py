"""Golden records as plain rows, in the form in which they are stored, listed and exported."""

from collections.abc import Iterator, Sequence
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
