"""Golden values without their reasons, for exports: a field at a time, for many entities at once.

Under the default rules, a value that no other record disputes survives, and so does the newest in a field that has no
spellings. The rest go to `current_value` or the `GoldenBuilder`, and a test holds both ways to the same values.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, count, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from steward.fields.consent import says_opted_out
from steward.fields.values import blanks_of, real_values
from steward.golden.contacts import Circumstances, SharedContacts
from steward.golden.current import EVIDENCE, current_value, is_judged
from steward.golden.name_parts import rearranged
from steward.golden.units import which_fit
from steward.golden.values import ABOUT_THE_EMAIL, NAME_PARTS, OTHERS, CandidateValue, others_than, values_in
from steward.model.kinds import Field
from steward.model.memberships import Memberships, Numbers
from steward.model.record_table import PackedRecords, RecordTable, Texts, texts
from steward.model.records import SEPARATOR, Record

Mask = NDArray[np.bool_]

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
    rival_numbers: dict[int, str]
    """By position, the key of a phone that beat another for being newer. It stands if nobody else has it."""


def newest_values(
    fields: Mapping[str, Field],
    units: Sequence[Sequence[Field]],
    shared: SharedContacts | None,
    batch: tuple[PackedRecords, Memberships],
) -> Newest:
    """Of all the members of some entities. `fields`, `units` and `shared` are the chooser's."""
    packed, placed = batch
    records = packed.unpacked(fields)
    entity_of = placed.entity[np.searchsorted(placed.record, records.id)]
    lengths = {name: np.fromiter(map(len, cells.tolist()), np.int32) for name, cells in records.values.items()}
    order = _newest_first(records, entity_of, np.count_nonzero(list(lengths.values()), axis=0))
    columns = {name: _Column(cells[order], lengths[name][order]) for name, cells in records.values.items()}
    about = records.retired[order], records.region[order], records.as_of[order]
    return _Choice(_Members(entity_of[order]), columns, *about, shared).of(fields, units)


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

    def without(self, blanks: frozenset[str]) -> "_Column":
        is_blank = self.filled & (self.lengths <= max(map(len, blanks)))
        is_blank[is_blank] = _each(blanks.__contains__, self.cells[is_blank])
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

    def rows_of(self, entities: Mask, *columns: NDArray[Any]) -> Iterator[list[tuple[Any, ...]]]:
        rows = zip(*(cells[entities[self.entity]].tolist() for cells in columns), strict=True)
        return (list(islice(rows, size)) for size in self.sizes[entities].tolist())


class _Choice:
    def __init__(
        self,
        members: _Members,
        as_written: Mapping[str, _Column],
        retired: Mask,
        regions: Texts,
        dates: Texts,
        shared: SharedContacts | None,
    ) -> None:
        self._members, self._as_written, self._retired, self._regions = members, as_written, retired, regions
        self._dates, self._shared, self._columns = dates, shared, dict[str, _Column]()
        self._rival_numbers: dict[int, str] = {}
        self._blank = _Column(np.full(len(retired), "", object), np.zeros(len(retired), np.int32))

    def of(self, fields: Mapping[str, Field], units: Sequence[Sequence[Field]]) -> Newest:
        self._columns = {name: self._as_written[name].without(blanks_of(field.type)) for name, field in fields.items()}
        for unit in units:
            fits = self._fitting(unit)
            # The first real company always fits, and every record may spell it.
            self._columns |= {
                field.name: self._columns[field.name].only(fits)
                for field in unit
                if field.type != "company" or not field.tells_apart
            }
        members, emails, values = self._members, self._columns.get("email", self._blank), dict[str, Texts]()
        for name, field in fields.items():
            written = self._as_written[name]
            if field.is_consent:
                values[name] = written.cells[members.best(written.filled * (1 + _each(says_opted_out, written.cells)))]
            elif name in ABOUT_THE_EMAIL:
                values[name] = written.only(emails.filled).cells[members.best(emails.filled)]
            elif is_judged(field):
                values[name] = self._columns[name].cells[members.best(self._columns[name].filled)]
            else:
                values[name] = self._first_real(field)
        values |= {
            others: np.full(len(members.starts), "", object) for name, others in OTHERS.items() if name in fields
        }
        misarranged = self._settle_disputes(fields, values)
        if "full_name" in fields:
            _make_whole_names(values)
        listed = {name: cells.tolist() for name, cells in values.items()}
        return Newest(
            listed, ~members.any(~self._retired), misarranged | self._have_emails_to_rank(emails), self._rival_numbers
        )

    def _first_real(self, field: Field) -> Texts:
        """Or else the first cell."""
        column, members = self._columns[field.name], self._members
        scores = column.filled.astype(np.int8)
        rivals = np.flatnonzero(column.filled & members.differ(column)[members.entity])
        real = rivals[_each(partial(real_values, field.type), column.cells[rivals])]
        scores[real] += 1
        return column.cells[members.best(scores)]

    def _fitting(self, unit: Sequence[Field]) -> Mask:
        members, telling = self._members, [field for field in unit if field.tells_apart]
        columns, fits = [self._columns[field.name] for field in telling], np.ones(len(self._retired), bool)
        if telling:
            contested = np.logical_or.reduce([members.differ(column) for column in columns])
            rivals = members.rows_of(contested, *(column.cells for column in columns))
            fits[contested[members.entity]] = [each for rows in rivals for each in which_fit(telling, rows)]
        return fits

    def _settle_disputes(self, fields: Mapping[str, Field], values: Mapping[str, Texts]) -> Mask:
        """Put the default rule's choice into `values`. Return the entities whose names the chooser must rearrange."""
        members, disputed = self._members, {}
        # The email comes last, as it depends on the company.
        for name in sorted((name for name in fields if is_judged(fields[name])), key="email".__eq__):
            disputed[name] = members.differ(self._columns[name])
            if name in OTHERS:
                disputed[name] |= _each(_MAY_BE_SEVERAL[name], values[name])
        nobody = np.zeros(len(members.starts), bool)
        records = self._records_of(np.logical_or.reduce([nobody, *disputed.values()]))
        for name, entities in disputed.items():
            field, companies = fields[name], values.get("company")
            rivals = members.rows_of(entities, self._columns[name].cells)
            for entity, cells in zip(np.flatnonzero(entities).tolist(), rivals, strict=True):
                held = records[entity]
                offers = [
                    CandidateValue(value, record)
                    for (cell,), record in zip(cells, held, strict=True)
                    if cell
                    for value in values_in(field, cell)
                ]
                if offers:
                    known = Circumstances(held, self._shared, "" if companies is None else companies[entity])
                    values[name][entity] = (chosen := current_value(field, offers, known).offer).value
                    if name in OTHERS:
                        values[OTHERS[name]][entity] = self._others(field, entity, chosen, offers)
        renamed = np.flatnonzero(disputed.get("first_name", nobody) | disputed.get("last_name", nobody)).tolist()
        misarranged = nobody.copy()
        misarranged[[entity for entity in renamed if rearranged(records[entity])]] = True
        return misarranged

    def _others(self, field: Field, entity: int, chosen: CandidateValue, offers: list[CandidateValue]) -> str:
        others, shared = others_than(field, chosen, offers), self._shared
        if field.name == "phone" and shared and any(each.key(field) not in shared.phones for each in others):
            self._rival_numbers[entity] = chosen.key(field)
        return SEPARATOR.join([each.value for each in others])

    def _records_of(self, entities: Mask) -> dict[int, list[Record]]:
        """By entity, its records, newest first, with only what the default rule reads."""
        names = [name for name in EVIDENCE if name in self._as_written]
        rows = self._members.rows_of(
            entities, self._retired, self._regions, self._dates, *(self._as_written[name].cells for name in names)
        )
        return {
            entity: [
                Record(number, "", "", dict(compress(zip(names, cells, strict=True), cells)), as_of, 0, retired, region)
                for number, (retired, region, as_of, *cells) in enumerate(found)
            ]
            for entity, found in zip(np.flatnonzero(entities).tolist(), rows, strict=True)
        }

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
