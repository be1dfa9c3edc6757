"""Putting the opt-outs and bounces of an ordinary import on the suppression lists."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from steward.entries import REASONS, Entry, as_erased
from steward.fields.email import addresses_in, mailbox_key
from steward.fields.flags import is_consent_word, read_flag
from steward.fields.phone import clean_phones
from steward.fields.values import phone_region
from steward.files.table import SetAsideRow, Table
from steward.records import Record, entity_id
from steward.sources import Source
from steward.store import Store
from steward.store.facts import StoredRow
from steward.workspace.row_identity import Cells


class RowOptOuts:
    def __init__(self, store: Store, source: Source, action: int, date_of: Callable[[Cells], str]) -> None:
        self._store, self._source, self._action, self._date_of = store, source, action, date_of

    def of_records(self, rows: Sequence[tuple[int, str, Cells]]) -> None:
        """For rows of (record, key, cells). What a steward has lifted is not listed again."""
        stating = ((row, self._source.refusals(row[2])) for row in rows if self._source.consent_columns)
        self._add([entry for row, reasons in stating for entry in self._entries(*row, reasons)], again=False)

    def of_new_versions(self, updates: Sequence[tuple[StoredRow, Cells]]) -> None:
        """Only a refusal that the last version lacked is news. It counts even if an earlier one was lifted."""
        refusals = self._source.refusals
        news = [(old.id, old.key, cells, refusals(cells) - refusals(old.cells)) for old, cells in updates]
        self._add([entry for row in news for entry in self._entries(*row)], again=True)

    def of_erased(self, cells: Cells) -> None:
        """An erased person's row is not stored, but its refusals are kept as keyed hashes."""
        entries = [each for each in self._entries(0, "", cells, self._source.refusals(cells)) if each.type != "entity"]
        hashed = self._store.hashes.of
        self._add([as_erased(replace(each, record=None), hashed(each.key)) for each in entries], False)

    def of_malformed(self, table: Table, rows: Sequence[SetAsideRow]) -> int:
        """Where cells have slipped, a consent column is read from both ends of the row. Returns the number listed."""
        entries = []
        for row in rows if self._source.consent_columns else ():
            for cells in (row.cells, row.cells[-len(table.headers) :]):
                by_header = dict(zip(table.headers, map(str.strip, cells), strict=False))
                slipped = (by_header.get(column.header, "") for column in self._source.columns)
                plain = [cell if read_flag(cell) is not None or is_consent_word(cell) else "" for cell in slipped]
                if "unsubscribe" in self._source.refusals(plain):
                    origin = f"{self._source.name}, line {row.line} (set aside)"
                    entries += [
                        Entry("email", each, mailbox_key(each), "unsubscribe", REASONS["unsubscribe"], origin, _today())
                        for each in addresses_in(" ".join(row.cells))[:1]
                    ]
        return self._add(entries, again=True)

    def _entries(self, record: int, key: str, cells: Cells, reasons: set[str]) -> list[Entry]:
        """One for each reason, under the row's main address. Through its record it reaches the others."""
        if not reasons:
            return []
        source, entries = self._source, []
        row = Record(record, source.name, key, source.values(cells), region=source.region)
        for reason in sorted(reasons):
            entry = Entry(
                "entity",
                entity_id(record),
                str(record),
                reason,
                REASONS[reason],
                row.ref,
                self._date_of(cells)[:10] or _today(),
                record=record,
            )
            if reason == "do-not-call":
                named = [
                    replace(entry, type="phone", value=each, key=each)
                    for each in clean_phones(row.values.get("phone", ""), phone_region(row))
                ]
            else:
                named = [
                    replace(entry, type="email", value=each, key=mailbox_key(each))
                    for each in addresses_in(row.values.get("email", ""))
                ]
            entries += named[:1] or [entry] * (reason != "bounce")
        return entries

    def _add(self, entries: list[Entry], again: bool) -> int:
        def identity(entry: Entry) -> tuple[object, ...]:
            return entry.reason, entry.record, entry.key if entry.reason == "bounce" or not entry.record else ""

        if not entries:
            return 0
        known = self._store.lists.naming(
            [each.key for each in entries], [each.record for each in entries if each.record]
        )
        listed = {identity(each): each.id for each in known if not (again and each.removed_on)}
        self._store.lists.repeat(self._action, {listed[key] for key in map(identity, entries) if key in listed})
        new = {identity(each): each for each in entries if identity(each) not in listed}
        self._store.lists.add(self._action, new.values())
        return len(new)


def _today() -> str:
    return date.today().isoformat()
