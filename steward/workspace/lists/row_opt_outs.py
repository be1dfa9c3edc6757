"""Putting what an import's rows say of consent on the suppression lists."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from steward.consent.reading import ConsentReader, Statement
from steward.consent.repeats import divide_from_rows
from steward.consent.row_entries import entries_of_row, main_address
from steward.fields.consent import A_DATE, BLANK, consent_key
from steward.fields.email import mailbox_key
from steward.fields.meant_addresses import addresses_meant, rejoined
from steward.files.table import SetAsideRow, Table
from steward.model.entries import NO_CALLS, NOT_NOW, OPT_OUTS, PERMANENT, UNKNOWN, Entry, as_erased
from steward.model.records import Record
from steward.model.row_keys import Cells
from steward.store import Store
from steward.store.records.facts import StoredRow

_LASTING = (*PERMANENT, UNKNOWN, NO_CALLS)


class RowOptOuts:
    """Lists the opt-outs, bounces and holds in one source's rows, as part of one action.

    A permanent reason always gets an entry. A hold gets one only if no record will keep its row.
    """

    def __init__(self, store: Store, reader: ConsentReader, action: int) -> None:
        self._store, self._reader, self._source, self._action = store, reader, reader.source, action
        self.opted_out: set[int] = set()
        """The records for which it has listed a new opt-out."""

    def of_records(self, rows: Iterable[StoredRow]) -> int:
        """List the permanent refusals in stored rows, except those that were lifted. Return how many are new."""
        entries = [entry for row in rows for entry in self._entries(row, self._stated(row.cells))]
        return self._add(entries, even_if_lifted=False)

    def of_outdated(self, rows: Iterable[StoredRow]) -> None:
        """List the lasting refusals in rows that are too old to replace the stored ones, except those lifted."""
        entries = [entry for row in rows for entry in self._entries(row, self._stated(row.cells, _LASTING))]
        self._add(entries, even_if_lifted=False)

    def of_new_versions(self, updates: Iterable[tuple[StoredRow, StoredRow]]) -> None:
        """List the refusals that each (old, new) row's old version lacked, even if an earlier one was lifted."""
        entries = []
        for old, new in updates:
            if stated := self._stated(new.cells):
                known = {self._identity(old, each) for each in self._stated(old.cells)}
                entries += self._entries(new, [each for each in stated if self._identity(new, each) not in known])
        self._add(entries, even_if_lifted=True)

    def of_new_reading(self, before: ConsentReader) -> int:
        """List the refusals in stored rows that the reader `before` did not see. Return how many are new."""
        entries, column = [], self._reader.column_named
        for row in self._store.versions.every_version(self._source) if not self._reader.reads_like(before) else ():
            if stated := self._stated(row.cells):
                known = {(column(each.cell.column), each.reason) for each in before.statements(row.cells)}
                news = [each for each in stated if (column(each.cell.column), each.reason) not in known]
                entries += self._entries(row, news)
        return self._add(entries, even_if_lifted=True)

    def of_erased(self, cells: Cells) -> None:
        """List the lasting refusals in an erased person's row, which is not stored, as keyed hashes."""
        self._add_hashed(self._entries(StoredRow(0, "", cells, False, ""), self._stated(cells, _LASTING)))

    def of_malformed(self, table: Table, rows: Sequence[SetAsideRow]) -> int:
        """List what rows that were set aside may refuse, under each one's first address. Return how many are new."""
        return self._add(self._in_malformed(table, rows), even_if_lifted=True)

    def of_erased_malformed(self, table: Table, rows: Sequence[SetAsideRow]) -> None:
        """List as keyed hashes the lasting refusals in malformed rows that may be an erased person's."""
        self._add_hashed([each for each in self._in_malformed(table, rows) if each.reason in _LASTING])

    def end_holds(self, rows: Iterable[Cells]) -> None:
        """End each stored "not now" from this source whose address is the main one of any of these readable rows."""
        holds = [each for each in self._store.lists.holds() if each.reason == NOT_NOW and each.cells]
        if own := [each for each in holds if each.cells[0].source == self._source.name]:
            present = {main_address(self._record(StoredRow(0, "", cells, False, ""))) for cells in rows}
            self._store.lists.remove(self._action, [each.id for each in own if each.key in present])

    def _in_malformed(self, table: Table, rows: Sequence[SetAsideRow]) -> list[Entry]:
        entries = []
        for row in rows if self._reader.columns else ():
            origin = f"{self._source.name}, line {row.line} (set aside)"
            cells = (cell for cell in rejoined(row.cells, has_columns=True) if "@" in cell)
            for address in addresses_meant("\n".join(cells))[:1]:
                found = entries_of_row(
                    Record(0, "", "", {"email": address}), statements_in_malformed(self._reader, table, row)
                )
                named = (replace(each, type="email", value=address, key=mailbox_key(address)) for each in found)
                entries += [replace(each, origin=origin, record=None) for each in named]
        return entries

    def _add_hashed(self, entries: Iterable[Entry]) -> None:
        named, hashed = (each for each in entries if each.type != "entity"), self._store.hashes.of
        self._add([as_erased(replace(each, record=None), hashed(each.key)) for each in named], even_if_lifted=False)

    def _stated(self, cells: Cells, reasons: Sequence[str] = PERMANENT) -> list[Statement]:
        return [each for each in self._reader.statements(cells) if each.reason in reasons]

    def _identity(self, row: StoredRow, statement: Statement) -> tuple[str, ...]:
        """Return what tells refusals apart: another date is another opt-out, and another address another bounce."""
        cell = statement.cell
        address = main_address(self._record(row)) if statement.reason == "bounce" else ""
        return statement.reason, cell.column, cell.value if consent_key(cell.value) == A_DATE else "", address

    def _entries(self, row: StoredRow, statements: Sequence[Statement]) -> list[Entry]:
        return entries_of_row(self._record(row), statements) if statements else []

    def _record(self, row: StoredRow) -> Record:
        source = self._source
        return Record(row.id, source.name, row.key, source.values(row.cells), row.as_of, region=source.region)

    def _add(self, entries: list[Entry], even_if_lifted: bool) -> int:
        if not entries:
            return 0
        lists = self._store.lists
        known = lists.naming([each.key for each in entries], [each.record for each in entries if each.record])
        new, repeats = divide_from_rows(entries, (each for each in known if not (even_if_lifted and each.removed_on)))
        lists.repeat(self._action, repeats)
        lists.add(self._action, new)
        self.opted_out.update(each.record for each in new if each.record and each.reason in OPT_OUTS)
        return len(new)


def statements_in_malformed(reader: ConsentReader, table: Table, row: SetAsideRow) -> list[Statement]:
    """Return what a malformed row may say against email. Each consent column is read from both ends of the row."""
    readings = [
        dict(zip(table.headers, row.cells, strict=False)),
        dict(zip(reversed(table.headers), reversed(row.cells), strict=False)),
    ]
    found = []
    for column in reader.columns:
        both = [column.statement(cells[column.header]) for cells in readings if column.header in cells]
        # A date, or a word nobody knows, is more likely the next column's if the other reading is a plain answer.
        answers = [each for each in both if each.meaning and consent_key(each.cell.value) not in (A_DATE, BLANK)]
        # Failing that, a date may be anyone's, so it is asked about and not taken for a refusal.
        answers = [] if column.is_free_text and any(not each.meaning for each in both) else answers
        found += answers or [each._replace(reason=UNKNOWN) if each.reason in PERMANENT else each for each in both]
    return [each for each in found if each.reason in (*PERMANENT, UNKNOWN, NOT_NOW) and each.reason != "do-not-call"]
