"""Recognising a known source in a file with a new name, such as report123.csv."""

from dataclasses import dataclass

from steward.fields.email import clean_emails
from steward.fields.text import clean_text
from steward.files.table import Table
from steward.model.sources import Source, unguarded
from steward.support.wording import counted
from steward.workspace.column_changes import same_columns
from steward.workspace.row_identity import Cells, made_up_key
from steward.workspace.session import Session

_SAMPLE_ROWS = 200
_LEAST_SHARED_COLUMNS = 2 / 3
# Fewer rows can agree by design, as when two short lists both number their people from 1.
_ENOUGH_TO_BE_SURE = 10
_SHORT_SALESFORCE_ID = 15


@dataclass(frozen=True)
class Likeness:
    source: str
    agreeing: int
    checked: int
    by_id: bool

    @property
    def is_sure(self) -> bool:
        # Without ids, two lists with many people in common look much like one list.
        return self.agreeing >= _ENOUGH_TO_BE_SURE and (self.by_id or self.agreeing >= 0.8 * self.checked)

    @property
    def evidence(self) -> str:
        same = "the same id and the same name or email" if self.by_id else "the very same cells"
        return f"“{self.source}” has {same} for {self.agreeing:,} of {counted(self.checked, 'row')} checked"


class Recognising(Session):
    def likeliest_source(self, table: Table, id_column: str | None = None) -> Likeness | None:
        """The source that the table seems to be a newer file of. The same columns alone are no evidence."""
        with self._store.connection.reading():
            found = filter(None, (self._likeness(table, id_column, source) for source in self.sources()))
            return max(found, key=lambda each: each.agreeing, default=None)

    def _likeness(self, table: Table, id_column: str | None, source: Source) -> Likeness | None:
        shared = same_columns(source, table.headers)
        usual = sum(not column.optional for column in source.columns)
        if len(shared) < _LEAST_SHARED_COLUMNS * max(len(table.headers), usual):
            return None
        positions = {shared[header].header: n for n, header in enumerate(table.headers) if header in shared}
        if source.id_column and id_column:
            positions.setdefault(source.id_column, table.headers.index(id_column))
        sample = table.rows[:: len(table.rows) // _SAMPLE_ROWS + 1]
        rows = [
            [row[positions[each.header]] if each.header in positions else "" for each in source.columns]
            for row in sample
        ]
        agreeing = self._agreeing_by_id(source, rows) if source.id_column else self._agreeing_in_full(source, rows)
        is_enough = agreeing >= len(rows) / 2 or (source.id_column and agreeing >= _ENOUGH_TO_BE_SURE)
        return Likeness(source.name, agreeing, len(rows), bool(source.id_column)) if agreeing and is_enough else None

    def _agreeing_by_id(self, source: Source, rows: list[Cells]) -> int:
        """None agree if the ids often name other people, since they are then another system's."""
        facts, position = self._store.facts, [each.header for each in source.columns].index(source.id_column or "")
        known = {}
        for row in rows:
            written = row[position].strip()
            spellings = dict.fromkeys((written, unguarded(written), written[:_SHORT_SALESFORCE_ID]))
            if record := next(filter(None, (facts.find(source.name, each) for each in spellings)), None):
                known[record] = row
        stored = facts.cells(known)
        agreeing = sum(bool(_marks(source, row) & _marks(source, stored[record])) for record, row in known.items())
        return agreeing if agreeing >= 0.9 * len(known) else 0

    def _agreeing_in_full(self, source: Source, rows: list[Cells]) -> int:
        keys = set()
        for row in rows:
            while row and not row[-1]:
                row.pop()
            keys.add(made_up_key(row))
        return sum(self._store.facts.find(source.name, key) is not None for key in keys)


def _marks(source: Source, cells: Cells) -> set[str]:
    """What says who a row is."""
    values = source.values(cells)
    name_fields = ("first_name", "last_name") if source.kind.is_of_people else ("company",)
    name = clean_text(" ".join(values.get(each, "") for each in name_fields))
    return {name, *clean_emails(values.get("email", ""))} - {""}
