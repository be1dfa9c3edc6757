"""Golden values without their reasons, for exports: a field at a time, for many entities at once.

Under the default rules the newest real value survives, which takes no ranking of values. Anything else is for the
`Chooser`, and a test holds the two to the same values.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from steward.fields.consent import says_opted_out
from steward.fields.email import mailbox_key
from steward.fields.phone import phone_key
from steward.fields.text import BLANKS, fold
from steward.fields.values import real_values, region_of
from steward.golden.units import which_fit
from steward.golden.values import ABOUT_THE_EMAIL, NAME_PARTS, OTHERS, written_and_real
from steward.kinds import Field
from steward.placements import Numbers, Placements
from steward.record_table import PackedRecords, RecordTable, Texts, texts
from steward.records import SEPARATOR

Mask = NDArray[np.bool_]

_LONGEST_BLANK = max(map(len, BLANKS))
_MAY_BE_SEVERAL: dict[str, Callable[[str], object]] = {
    "email": lambda cell: cell.count("@") > 1 or ";" in cell,
    "phone": re.compile(r"[;\n:|,/o]").search,  # the o is that of "or"
}
"""Any other cell holds at most one address or number, and survives as it is written."""


class Newest(NamedTuple):
    """For each entity, in the order of their ids."""

    values: dict[str, list[str]]
    """With "" for a blank."""
    are_retired: Mask
    need_chooser: Mask
    """Where `values` do not hold."""


def newest_values(
    fields: Mapping[str, Field], units: Sequence[Sequence[Field]], batch: tuple[PackedRecords, Placements]
) -> Newest:
    """Of all the members of some entities. `fields` and `units` are the chooser's."""
    packed, placed = batch
    records = packed.unpacked(fields)
    entity_of = placed.entity[np.searchsorted(placed.record, records.id)]
    lengths = {name: np.fromiter(map(len, cells.tolist()), np.int32) for name, cells in records.values.items()}
    order = _newest_first(records, entity_of, np.count_nonzero(list(lengths.values()), axis=0))
    columns = {name: _Column(cells[order], lengths[name][order]) for name, cells in records.values.items()}
    return _Choice(_Members(entity_of[order]), columns, records.retired[order], records.region[order]).of(fields, units)


def _newest_first(records: RecordTable, entity_of: Numbers, filled: Numbers) -> Numbers:
    """Entity by entity, as `choices.newest_first` ranks records."""
    newest = -filled, -records.imported_in, -_ranks(records.as_of), records.retired
    return np.lexsort((_ranks(records.source_id), _ranks(records.source), *newest, entity_of))


def _ranks(cells: Texts) -> Numbers:
    rank = dict(zip(sorted(dict.fromkeys(cells.tolist())), count(), strict=False))
    return np.fromiter(map(rank.__getitem__, cells.tolist()), np.int64, len(cells))


class _Column(NamedTuple):
    cells: Texts
    lengths: NDArray[np.int32]

    @property
    def filled(self) -> Mask:
        return self.lengths > 0

    def only(self, rows: Mask) -> "_Column":
        return self if rows.all() else _Column(np.where(rows, self.cells, ""), self.lengths * rows)

    def without_blanks(self) -> "_Column":
        is_blank = self.filled & (self.lengths <= _LONGEST_BLANK)
        is_blank[is_blank] = _each(BLANKS.__contains__, self.cells[is_blank])
        return self.only(~is_blank)


class _Members:
    """Rows that are sorted by their entity. A result is either for each row, or for each entity."""

    def __init__(self, entity_of: Numbers) -> None:
        _, self.starts, self.entity, self.sizes = np.unique(entity_of, True, True, True)

    def count(self, rows: Mask) -> Numbers:
        return np.add.reduceat(rows, self.starts)

    def any(self, rows: Mask) -> Mask:
        return np.logical_or.reduceat(rows, self.starts)

    def best(self, scores: NDArray[Any]) -> Numbers:
        """Each entity's first row with its highest score."""
        is_best = scores == np.maximum.reduceat(scores, self.starts)[self.entity]
        return np.minimum.reduceat(np.where(is_best, np.arange(len(scores)), len(scores)), self.starts)

    def differ(self, column: _Column) -> Mask:
        first = self.best(column.filled)[self.entity]
        others = column.filled & (first != np.arange(len(first)))
        others[others] = column.cells[others] != column.cells[first[others]]
        return self.any(others)

    def rows_of(self, entities: Mask, *columns: Texts) -> Iterator[list[tuple[str, ...]]]:
        rows = zip(*(cells[entities[self.entity]].tolist() for cells in columns), strict=True)
        return (list(islice(rows, size)) for size in self.sizes[entities].tolist())


class _Choice:
    def __init__(self, members: _Members, as_written: Mapping[str, _Column], retired: Mask, regions: Texts) -> None:
        self._members, self._as_written, self._retired, self._regions = members, as_written, retired, regions
        self._columns = {name: column.without_blanks() for name, column in as_written.items()}
        self._blank = _Column(np.full(len(retired), "", object), np.zeros(len(retired), np.int32))

    def of(self, fields: Mapping[str, Field], units: Sequence[Sequence[Field]]) -> Newest:
        for unit in units:
            fits = self._fitting(unit)
            self._columns |= {field.name: self._columns[field.name].only(fits) for field in unit}
        members, emails, values = self._members, self._columns.get("email", self._blank), dict[str, Texts]()
        for name, field in fields.items():
            written = self._as_written[name]
            if field.is_consent:
                values[name] = written.cells[members.best(written.filled * (1 + _each(says_opted_out, written.cells)))]
            elif name in ABOUT_THE_EMAIL:
                values[name] = written.only(emails.filled).cells[members.best(emails.filled)]
            elif name in OTHERS:
                values[name], values[OTHERS[name]] = self._first_and_others(field)
            else:
                values[name] = self._first_real(field)
        if "full_name" in fields:
            _make_whole_names(values)
        listed = {name: cells.tolist() for name, cells in values.items()}
        return Newest(listed, ~members.any(~self._retired), self._have_emails_to_rank(emails))

    def _first_real(self, field: Field) -> Texts:
        """Or else the first cell. Among records alike in being retired or not, a name beats an initial."""
        column, members = self._columns[field.name], self._members
        scores = column.filled.astype(np.int8)
        rivals = np.flatnonzero(column.filled & members.differ(column)[members.entity])
        real = rivals[_each(partial(real_values, field.type), column.cells[rivals])]
        scores[real] += 1
        if field.type == "name":
            scores[real] += 2 * ~self._retired[real] + _each(lambda cell: len(fold(cell)) > 1, column.cells[real])
        return column.cells[members.best(scores)]

    def _fitting(self, unit: Sequence[Field]) -> Mask:
        members, telling = self._members, [field for field in unit if field.tells_apart]
        columns, fits = [self._columns[field.name] for field in telling], np.ones(len(self._retired), bool)
        if telling:
            contested = np.logical_or.reduce([members.differ(column) for column in columns])
            rivals = members.rows_of(contested, *(column.cells for column in columns))
            fits[contested[members.entity]] = [each for rows in rivals for each in which_fit(telling, rows)]
        return fits

    def _first_and_others(self, field: Field) -> tuple[Texts, Texts]:
        column, members = self._columns[field.name], self._members
        first, others = column.cells[members.best(column.filled)], np.full(len(members.starts), "", object)
        several = members.differ(column) | _each(_MAY_BE_SEVERAL[field.name], first)
        countries = self._as_written.get("country", self._blank).cells
        rivals = members.rows_of(several, column.cells, countries, self._regions)
        for entity, found in zip(np.flatnonzero(several).tolist(), map(partial(_distinct, field), rivals), strict=True):
            if found:
                first[entity], others[entity] = found[0], SEPARATOR.join(found[1:])
        return first, others

    def _have_emails_to_rank(self, emails: _Column) -> Mask:
        """Where there is a choice of emails, a verified one wins, and what is known of each must stay with it."""
        members = self._members
        known = members.any(
            np.any([self._as_written.get(name, self._blank).filled for name in ABOUT_THE_EMAIL], axis=0)
        )
        if not known.any():
            return known
        several = _each(_MAY_BE_SEVERAL["email"], emails.cells)
        return known & ((members.count(emails.filled) > 1) | members.any(several))


def _distinct(field: Field, rows: Iterable[tuple[str, ...]]) -> list[str]:
    """As `values.distinct`, of rows of (cell, country, the source's region)."""
    found: dict[str, str] = {}
    seen = set()
    for cell, country, region in rows:
        for written, real in written_and_real(field, cell) if cell else ():
            if written not in seen:
                seen.add(written)
                key = mailbox_key(real) if field.name == "email" else phone_key(real, region_of(country, region))
                found.setdefault(key, written)
    return list(found.values())


def _make_whole_names(values: Mapping[str, Texts]) -> None:
    whole, first, last = (values[name] for name in ("full_name", "first_name", "last_name"))
    lacking = ~whole.astype(bool) & first.astype(bool) & last.astype(bool)
    parts = zip(*(values[name][lacking] for name in NAME_PARTS if name in values), strict=True)
    whole[lacking] = texts(" ".join(filter(None, each)) for each in parts)


def _each(test: Callable[[str], object], cells: Texts) -> Mask:
    """Where the test holds. It sees each distinct cell once."""
    listed = cells.tolist()
    passed = set(filter(test, set(listed)))
    return np.fromiter(map(passed.__contains__, listed), bool, len(listed))
