"""Applying one file to its source: new records, new versions, opt-outs and retirements."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cache

from steward.errors import StewardError
from steward.fields.dates import DateOrder, parse_date
from steward.fields.text import fold, is_damaged
from steward.pairs import FROM_IMPORT, Caution, Pair
from steward.progress import Progress
from steward.resolution.resolver import REPLACED
from steward.sources import Source, SourceColumn
from steward.store import Store
from steward.store.facts import StoredRow
from steward.wording import counted, joined
from steward.workspace.planning import ImportPlan
from steward.workspace.row_identity import Cells, is_someone_else, keys_for_new, pair_up

_ROWS_AT_ONCE = 5000


@dataclass
class ImportReport:
    """`read` is the sum of `new`, `changed`, `unchanged` and `set_aside`."""

    file: str
    source: str
    read: int = 0
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    set_aside: int = 0
    retired: int = 0
    mapping: dict[str, str] = field(default_factory=dict)
    id_column: str | None = None
    encoding: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        counts = (
            f"{self.new:,} new, {self.changed:,} changed, {self.unchanged:,} unchanged, {self.set_aside:,} set aside"
        )
        retired = f"; {counted(self.retired, 'record')} retired" if self.retired else ""
        return f"{self.file} as “{self.source}”: {counted(self.read, 'row')} read ({counts}){retired}."


class FileImport:
    def __init__(self, store: Store, plan: ImportPlan, action: int, seen: set[int]) -> None:
        self._store, self._plan, self._action, self._seen = store, plan, action, seen
        self._earlier = next((each for each in store.facts.sources() if each.name == plan.source.strip()), None)
        table = plan.table
        self._report = ImportReport(table.path.name, plan.source.strip(), len(table.rows) + len(table.set_aside))
        self._source = self._store.facts.save_source(self._updated_source())
        self._stored = self._store.facts.stored_rows(self._source)
        self._date_of = _dating(self._source, {name: plan.date_order(name) for name in ("updated_at", "created_at")})
        self.regrouped: set[int] = set()
        """The records whose entities must be worked out again."""

    def apply(self, progress: Progress) -> None:
        step, facts = f"Importing {self._report.file}", self._store.facts
        progress(step, 0)
        rows, ids = self._rows_in_source_order()
        in_file = {n for n, column in enumerate(self._source.columns) if column.header in self._plan.mapping}
        known = range(len(self._earlier.columns) if self._earlier else 0)
        paired = pair_up(self._source, rows, ids, self._stored, sorted(in_file.intersection(known)) or sorted(in_file))
        carried = self._columns_to_carry(in_file)
        changed = []
        for number, old in paired.items():
            cells = _with_cells_of(old.cells, carried, rows[number])
            if cells != old.cells:
                changed.append((old, cells))
        progress(step, 0.1)
        self._question_replaced(
            [old for old, cells in changed if is_someone_else(self._source, old.cells, cells)], len(paired)
        )
        self._reread_if_mapped_anew()
        facts.add_versions(self._action, [(old.id, cells, self._date_of(cells)) for old, cells in changed])
        self._take_note_of([(old.id, old.key, cells) for old, cells in changed])
        facts.set_retired([old.id for old in paired.values() if old.retired], False)
        self._seen.update(old.id for old in paired.values())

        unpaired = ((ids[number], cells) for number, cells in enumerate(rows) if number not in paired)
        new = keys_for_new(unpaired, {row.key for row in self._stored})
        for start in range(0, len(new), _ROWS_AT_ONCE):
            progress(step, 0.2 + 0.8 * start / len(new))
            part = new[start : start + _ROWS_AT_ONCE]
            added = facts.add(self._source, self._action, [(key, cells, self._date_of(cells)) for key, cells in part])
            self._take_note_of([(record, *row) for record, row in zip(added, part, strict=True)])
            self._seen.update(added)
            self.regrouped.update(added)
        report = self._report
        report.new, report.changed, report.unchanged = len(new), len(changed), len(paired) - len(changed)
        if repeats := len(ids) - ids.count("") - len(set(ids) - {""}):
            report.notes.append(f"{counted(repeats, 'row')} repeated an id, and kept as records of their own (id#2).")

    def retire_unseen(self) -> None:
        missing = [row.id for row in self._stored if row.id not in self._seen and not row.retired]
        if self._plan.table.set_aside and missing:
            self._report.notes.append("No record was retired, since a missing one may be among the rows set aside.")
        else:
            self._store.facts.set_retired(missing, True)
            self._report.retired = len(missing)

    def log(self) -> ImportReport:
        report, table = self._report, self._plan.table
        report.mapping, report.id_column, report.encoding = self._plan.mapping, self._plan.id_column, table.encoding
        report.set_aside = len(table.set_aside)
        report.notes[:0] = [
            *table.notes,
            *(f"Line {row.line} was set aside: {row.reason}" for row in table.set_aside[:5]),
        ]
        set_aside = ((row.line, row.reason, row.cells) for row in table.set_aside)
        self._store.facts.log_import(self._action, self._source, str(table.path.resolve()), asdict(report), set_aside)
        return report

    def _updated_source(self) -> Source:
        plan, earlier = self._plan, self._earlier
        if earlier and (earlier.id_column is None) != (plan.id_column is None):
            was = (
                f"by the column “{earlier.id_column}”" if earlier.id_column else "by their content, having no id column"
            )
            raise StewardError(
                f"The records of “{earlier.name}” are known {was}, and {self._report.file} would copy them all. "
                "Choose the same id column (--id-column), or give the file another source name (--source)."
            )
        targets = dict(earlier.columns if earlier else ()) | {
            header: plan.mapping[header] for header in plan.table.headers
        }
        if (
            earlier
            and plan.id_column
            and earlier.id_column not in plan.mapping
            and plan.id_column not in dict(earlier.columns)
        ):
            # A renamed id column is still the same column.
            targets = {
                plan.id_column if header == earlier.id_column else header: each for header, each in targets.items()
            }
        columns = [SourceColumn(*column) for column in targets.items()]
        return Source(
            self._report.source, plan.kind, columns, plan.id_column, plan.region, plan.date_order("date_of_birth")
        )

    def _rows_in_source_order(self) -> tuple[list[Cells], list[str]]:
        table, id_column = self._plan.table, self._plan.id_column
        ids = [""] * len(table.rows)
        if id_column:
            position = table.headers.index(id_column)
            # Ids that a spreadsheet rounded, such as 4.4E+11, no longer tell rows apart.
            ids = ["" if is_damaged(cell := row[position].strip()) else cell for row in table.rows]
        headers = [column.header for column in self._source.columns]
        rows = table.rows
        if headers != table.headers:
            positions = [table.headers.index(header) if header in table.headers else None for header in headers]
            rows = [["" if position is None else row[position] for position in positions] for row in rows]
        return [_trimmed(row) for row in rows], ids

    def _columns_to_carry(self, in_file: set[int]) -> list[int]:
        """A column that a file leaves out has not been emptied, unless another column now gives its field."""
        names = self._source.field_names
        given = {names[position] for position in in_file}
        if "full_name" in given or {"first_name", "last_name"} <= given:
            given |= {"full_name", "first_name", "last_name"}
        carried = [position for position, name in enumerate(names) if position not in in_file and name not in given]
        if carried:
            headers = joined([f"“{self._source.columns[position].header}”" for position in carried])
            self._report.notes.append(f"This file lacks {headers}, so the values from earlier imports are kept.")
        return carried

    def _question_replaced(self, replaced: list[StoredRow], of: int) -> None:
        """Rows that now describe someone else leave their entities, and wait for a person."""
        if len(replaced) > max(1, of / 2) or len(replaced) > max(20, of / 10):
            raise StewardError(
                f"In {self._report.file}, {len(replaced):,} of {of:,} known ids now have another name and other "
                f"contact details, so it is probably not “{self._report.source}”. Rename its source (--source)."
            )
        ids = {row.id for row in replaced}
        for entity in self._store.derived.entities_of(ids):
            stays = next((member for member in entity.members if member not in ids), None)
            self._store.matches.add(
                Pair(min(record, stays), max(record, stays), -2, Caution.DOUBT, REPLACED, FROM_IMPORT, direct=True)
                for record in ids.intersection(entity.members)
                if stays
            )
        self.regrouped.update(ids, self._store.matches.neighbours(ids))
        self._store.matches.forget(ids)
        self._store.facts.mark_replaced(ids, self._action)
        if ids:
            self._report.notes.append(f"{counted(len(ids), 'id')} now seem to be someone else, and went to review.")

    def _reread_if_mapped_anew(self) -> None:
        earlier, source = self._earlier, self._source
        if earlier and (
            replace(source, columns=source.columns[: len(earlier.columns)], date_order=earlier.date_order) != earlier
            or self._plan.dates not in (None, earlier.date_order)
        ):
            self._store.facts.reread((self._date_of(row.cells), row.id) for row in self._stored)
            self._take_note_of([(row.id, row.key, row.cells) for row in self._stored])

    def _take_note_of(self, rows: list[tuple[int, str, Cells]]) -> None:
        """Keep the opt-outs of rows of (record, key, cells), and make the rows searchable."""
        refusals = ((record, *refusal) for record, _, cells in rows for refusal in self._source.refusals(cells).items())
        self._store.facts.add_opt_outs(self._action, refusals)
        phones = [position for position, name in enumerate(self._source.field_names) if name == "phone"]
        self._store.derived.add_search_text(
            (record, fold(" ".join([self._source.name, key, *cells, *_digits(cells, phones)])))
            for record, key, cells in rows
        )


def _dating(source: Source, orders: dict[str, DateOrder | None]) -> Callable[[Cells], str]:
    """A function from a row to its own date: when it was last updated, or else created."""
    columns = [
        (n, order) for name, order in orders.items() for n, each in enumerate(source.field_names) if each == name
    ]

    @cache
    def read(cell: str, order: DateOrder | None) -> str:
        # A date such as 13/02 can be read only one way, whatever the rest of its column does.
        moment = parse_date(cell, order or "mdy") or parse_date(cell, "mdy" if order == "dmy" else "dmy")
        return moment.isoformat() if moment else ""

    return lambda cells: next(
        filter(None, (read(cells[n].strip(), order) for n, order in columns if n < len(cells))), ""
    )


def _with_cells_of(old: Cells, positions: list[int], new: Cells) -> Cells:
    if not positions:
        return new
    cells = new + [""] * (len(old) - len(new))
    for position in positions:
        if position < len(old):
            cells[position] = old[position]
    return _trimmed(cells)


def _trimmed(cells: Cells) -> Cells:
    """Without trailing blanks, so that a new empty column changes no row."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _digits(cells: Cells, positions: list[int]) -> list[str]:
    return [re.sub(r"\D+", "", cells[position]) for position in positions if position < len(cells)]
