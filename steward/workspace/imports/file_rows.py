"""A file's rows as its source stores them: their ids, cells and dates."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from operator import itemgetter

from steward.fields.crm_ids import id_key
from steward.fields.dates import DateOrder, parse_date
from steward.fields.text import is_damaged
from steward.model.row_keys import Cells, trimmed
from steward.model.sources import Source, unguarded
from steward.store.records.facts import StoredRow
from steward.workspace.planning.checks import date_order
from steward.workspace.planning.plan import ImportPlan

Update = tuple[StoredRow, Cells]
"""A record as it is stored, and the cells of its new version."""


class FileRows:
    """The rows of a planned file, read by the columns of its source."""

    def __init__(self, plan: ImportPlan, source: Source) -> None:
        self._plan, self._source = plan, source
        orders = {name: date_order(plan, name) for name in ("updated_at", "created_at")}
        self.date_of = _date_reader(source, orders, plan.kept_dates)

    @cached_property
    def ids(self) -> list[str]:
        """Return each row's id, or "" where it has none."""
        table, id_column = self._plan.table, self._plan.id_column
        if not id_column:
            return [""] * len(table.rows)
        ids = map(str.strip, map(itemgetter(table.headers.index(id_column)), table.rows))
        # Ids that a spreadsheet rounded, such as 4.4E+11, no longer tell rows apart.
        return ["" if is_damaged(each) else unguarded(each) for each in ids]

    @cached_property
    def cells(self) -> list[Cells]:
        """Return the file's rows, with their cells in the order of the source's columns."""
        table = self._plan.table
        headers = [column.header for column in self._source.columns]
        rows = table.rows
        if headers != table.headers:
            positions = [table.headers.index(header) if header in table.headers else None for header in headers]
            rows = [["" if position is None else row[position] for position in positions] for row in rows]
        return [row if row[-1] else trimmed(row) for row in rows]

    @property
    def fields(self) -> set[str]:
        """Return the fields that the file has a column for."""
        fields = zip(self._source.columns, self._source.field_names, strict=True)
        return {name for column, name in fields if column.header in self._plan.mapping}


def _date_reader(
    source: Source, orders: dict[str, DateOrder | None], kept: Mapping[str, str]
) -> Callable[[Cells], str]:
    """Return a function that gives a row's date: one `kept` for its id, when it was updated, or else created."""
    id_position = [each.header for each in source.columns].index(source.id_column or "") if kept else 0
    columns = [
        (n, order) for name, order in orders.items() for n, each in enumerate(source.field_names) if each == name
    ]

    @cache
    def read(cell: str, order: DateOrder | None) -> str:
        # A date such as 13/02 can be read only one way, whatever the rest of its column does.
        moment = parse_date(cell, order or "mdy") or parse_date(cell, "mdy" if order == "dmy" else "dmy")
        return moment.isoformat() if moment else ""

    def date_of(cells: Cells) -> str:
        if kept and (moment := kept.get(id_key(cells[id_position]))):
            return moment
        for position, order in columns:
            if position < len(cells) and (moment := read(cells[position].strip(), order)):
                return moment
        return ""

    return date_of
