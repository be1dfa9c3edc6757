"""Golden records as plain rows, in the form in which they are stored, listed and exported."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from steward.model.entities import Status, shown_status

RETIRED, OUT_OF_VIEW = "no longer in any source", "not in this policy's sources"
"""Why an entity has no golden record."""
PackedGoldenRows = dict[int, str]
"""By entity, in order of id, what `packed_row` gives."""
BETWEEN_ROWS = "\x1e"
"""No packed row has this character, nor a null."""
_BETWEEN_CELLS, _ESCAPE = "\x1f", "\x1b"
_ESCAPED = {_ESCAPE: "\x1be", _BETWEEN_CELLS: "\x1bc", BETWEEN_ROWS: "\x1br", "\0": "\x1b0"}
_OWN_CELLS = 7
_STATUSES = {status.value: status for status in Status}


class GoldenRow(NamedTuple):
    """An entity with its golden values by field, as an export or a snapshot has it."""

    entity: int
    status: Status
    changed_since_approval: bool
    members: tuple[int, ...]
    values: dict[str, str]


class GoldenBatch(NamedTuple):
    """Some entities, column by column. Names are joined by `BETWEEN_NAMES`."""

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
    def of(cls, fields: Sequence[str], packed_rows: PackedGoldenRows) -> "GoldenBatch":
        """Return a batch of one or more packed rows."""
        columns: list[Any] = list(zip(*map(_cells_of, packed_rows.values()), strict=True))
        statuses, members, changed, *texts = columns[:_OWN_CELLS]
        about = list(packed_rows), statuses, json.loads(f"[{','.join(members)}]"), list(map(bool, changed)), *texts
        return cls._make([*about, dict(zip(fields, columns[_OWN_CELLS:], strict=True))])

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
        kept = [at for at, why in enumerate(reasons) if not why]
        # Given one position, `itemgetter` would return a bare cell.
        take = itemgetter(*kept) if len(kept) > 1 else lambda cells: [cells[at] for at in kept]
        return GoldenBatch._make([*map(take, self[:-1]), {name: take(cells) for name, cells in self.values.items()}])

    def with_awaiting(self, held: Collection[int]) -> "GoldenBatch":
        """Return the batch with those approved entities marked that wait for a second steward. `held` has their ids."""
        if not held:
            return self
        rows = zip(self.entities, self.statuses, strict=True)
        return self._replace(statuses=[shown_status(Status(now), key in held).value for key, now in rows])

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


def packed_row(status: str, members: list[int], has_changed: bool, texts: Iterable[str]) -> str:
    """Return an entity's row as one text, which is much quicker to make and to split than JSON.

    `texts` are the further attributes of `GoldenBatch` in their order, and then its values.
    """
    cells = [status, str(members), "changed" if has_changed else "", *texts]
    text = _BETWEEN_CELLS.join(cells)
    if text.count(_BETWEEN_CELLS) >= len(cells) or _ESCAPE in text or BETWEEN_ROWS in text or "\0" in text:
        return _BETWEEN_CELLS.join(cell.translate(str.maketrans(_ESCAPED)) for cell in cells)
    return text


def _cells_of(packed: str) -> list[str]:
    cells = packed.split(_BETWEEN_CELLS)
    return list(map(_unescaped, cells)) if _ESCAPE in packed else cells


def _unescaped(cell: str) -> str:
    for character, escaped in reversed(_ESCAPED.items()):
        cell = cell.replace(escaped, character)
    return cell
