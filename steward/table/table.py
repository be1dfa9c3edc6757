"""Every golden record as columns, and bringing them up to date."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from steward.model.golden_rows import GoldenBatch
from steward.model.kinds import OTHERS, Field
from steward.model.memberships import Numbers
from steward.rules.filters import HEALTH, LOCKED, RECORDS, SOURCE, STATUS, SUPPRESSED, TABLE_COLUMNS
from steward.support.errors import StewardError
from steward.support.progress import Progress, silent
from steward.table.columns import NAMES, Column, DistinctTexts, Flags, LinkedColumn, names_in
from steward.table.health import health_column

RETIRED, CHANGED = "retired", "changed since approval"
"""What the status column says besides a `Status`."""
_DAY_FIRST = "\0day first"
_TYPES = {STATUS: "note", RECORDS: "note"}


@dataclass(frozen=True)
class Links:
    """Who is linked to which company at one revision, and the companies' rows."""

    revision: int
    accounts: Mapping[str, "Table"]
    """By kind: companies, places or both."""
    works_at: Numbers
    """Two rows: people, and the account of each."""
    child_of: Numbers
    """Two rows: companies, and the parent of each."""
    asked: Numbers
    """Those with an open question about a link."""


@dataclass(frozen=True)
class Table:
    """One row for each entity, in order of id, as they stood at one revision. It never changes, so threads share it."""

    ids: Numbers
    fields: Mapping[str, Field]
    """Every column's: the golden values, then `TABLE_COLUMNS`, then those that come through links."""
    _columns: Mapping[str, Column]
    revision: int = 0
    fingerprint: str = ""
    is_checked: bool = False
    """Whether the suppressed column is that of `revision`. Until then it is an earlier one's, or blank."""
    was_checked: bool = False
    """Whether the suppressed column is of any revision at all."""
    links: Links | None = None
    """What the linked columns were made from, if there are any."""
    _linked: Mapping[str, LinkedColumn] = field(default_factory=dict)
    _health: dict[str, Column] = field(default_factory=dict, compare=False, repr=False)
    """Holds the health column, once it has been asked for."""

    @classmethod
    def blank(cls, fields: Mapping[str, Field], only: Collection[str] | None = None) -> "Table":
        """Return a table with no rows. It has a column for each of a workspace's fields, or `only` for some."""
        every: dict[str, Field] = {}
        for name, each in fields.items():
            every |= {name: each} if only is None or name in only else {}
            if name in OTHERS and (only is None or OTHERS[name] in only):
                every[OTHERS[name]] = Field(OTHERS[name], f"Other {each.label.lower()}s", "note")
        own = {name: Field(name, label, _TYPES.get(name, NAMES)) for name, label in TABLE_COLUMNS.items()}
        every |= own
        held = {name: each for name, each in every.items() if name != HEALTH}
        held[_DAY_FIRST] = Field(_DAY_FIRST, "", NAMES)
        columns = {name: Column(each, DistinctTexts(), np.zeros(0, np.int32)) for name, each in held.items()}
        return cls(np.zeros(0, np.int64), every, columns)

    def column(self, name: str) -> Column:
        """Return a column. Raise `StewardError` if there is none of that name."""
        if name not in self.fields:
            raise StewardError(f"There is no column called “{name}”. Choose from {', '.join(self.fields)}.")
        if name in self._linked:
            return self._linked[name].column
        return self._columns.get(name) or self.health()

    @property
    def has_health(self) -> bool:
        """Return whether the health column is at hand. It takes a while to work out."""
        return bool(self._health)

    def health(self, progress: Progress = silent) -> Column:
        """Return the health column. A second thread may work it out while the table is in use."""
        if not self._health:
            self._health[HEALTH] = health_column(self.fields[HEALTH], self._columns, len(self.ids), progress)
        return self._health[HEALTH]

    def day_first(self, name: str) -> Flags:
        """Return which rows write a date column with the day first."""
        if name in self._linked:
            return self._linked[name].rows_with_day_first()
        return self._columns[_DAY_FIRST].having([name])

    def is_locked(self, row: int, name: str) -> bool:
        """Return whether one row's value is a lock's."""
        return name in names_in(self._columns[LOCKED].cell(row))

    def rows_of(self, entities: Collection[int]) -> Flags:
        """Return which rows are those of some entities."""
        return np.isin(self.ids, np.fromiter(entities, np.int64, len(entities)))

    def updated(self, outdated: Collection[int], batches: Iterable[GoldenBatch], revision: int) -> "Table":
        """Return the table less the `outdated` entities, with the rows of `batches`, and with no linked column."""
        kept = ~self.rows_of(outdated)
        ids, codes = [self.ids[kept]], {name: [each.codes[kept]] for name, each in self._columns.items()}
        for batch in batches:
            ids.append(np.array(batch.entities, np.int64))
            cells = _own_cells(batch) | batch.values
            for name, column in self._columns.items():
                codes[name].append(column.distinct.add(cells[name]))
        order = np.argsort(every_id := np.concatenate(ids), kind="stable")
        columns = {
            name: replace(each, codes=np.concatenate(codes[name])[order]) for name, each in self._columns.items()
        }
        # A mark stays until the lists have been checked again.
        marks = columns[SUPPRESSED].codes
        marks[np.isin(every_id[order], self.ids)] = self._columns[SUPPRESSED].codes[np.isin(self.ids, every_id)]
        fields = {name: each for name, each in self.fields.items() if name not in self._linked}
        return Table(every_id[order], fields, columns, revision, self.fingerprint, was_checked=self.was_checked)

    def with_linked(self, columns: Iterable[LinkedColumn], links: Links) -> "Table":
        """Return the table with columns that come through links. A source's own column of such a name stays."""
        linked = {each.field.name: each for each in columns if each.field.name not in self.fields}
        fields = {**self.fields, **{name: each.field for name, each in linked.items()}}
        return replace(self, fields=fields, links=links, _linked=linked)

    def with_suppression(self, reasons: Mapping[int, str]) -> "Table":
        """Return the table with its suppressed column set. `reasons` are by entity, for those that have any."""
        column, codes = self._columns[SUPPRESSED], np.zeros(len(self.ids), np.int32)
        codes[np.searchsorted(self.ids, list(reasons))] = column.distinct.add(list(reasons.values()))
        columns = {**self._columns, SUPPRESSED: replace(column, codes=codes)}
        return replace(self, _columns=columns, is_checked=True, was_checked=True)


def _own_cells(batch: GoldenBatch) -> dict[str, Sequence[str]]:
    """Return the cells of the columns that are not golden values."""
    marked = zip(batch.statuses, batch.left_out, batch.changed_since_approval, strict=True)
    return {
        STATUS: [
            RETIRED if gone else CHANGED if changed and now == "approved" else now for now, gone, changed in marked
        ],
        RECORDS: list(map(str, map(len, batch.members))),
        SOURCE: batch.sources,
        LOCKED: batch.locked,
        SUPPRESSED: [""] * len(batch.entities),
        _DAY_FIRST: batch.day_first,
    }
