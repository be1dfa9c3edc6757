"""Records as JSON texts. A few long texts cost little to read from the store and to hand to another process."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from steward.model.records import Record, RecordBatch
from steward.model.sources import Source, consent_as_listed


class PackedRows(NamedTuple):
    """The rows of a query, as a JSON array for each column."""

    columns: Sequence[str]

    def unpacked(self) -> Iterator[tuple[Any, ...]]:
        """Return the rows."""
        return zip(*map(json.loads, self.columns), strict=True)


def batch_of(source: Source, ids: list[int], rows: Sequence[Sequence[str]], fields: Collection[str]) -> RecordBatch:
    """Return the values that some of a source's rows have in the given fields."""
    return RecordBatch(ids, source.values_by_field(rows, fields), source.region, source.date_order or "mdy")


class PackedCells(NamedTuple):
    """The cells of some records of one source, as JSON arrays."""

    source: Source
    ids: str
    cells: str

    def unpacked(self, fields: Collection[str]) -> RecordBatch:
        """Return the records' values in the given fields."""
        return batch_of(self.source, json.loads(self.ids), json.loads(self.cells), fields)


class PackedSource(NamedTuple):
    """Some records of one source, as a JSON array for each attribute."""

    source: Source
    ids: str
    keys: str
    as_of: str
    imported_in: str
    retired: str
    cells: str

    def unpacked(self) -> list[Record]:
        """Return the records, with no days, cells as written or earlier versions."""
        source = self.source
        rest = source.region, source.date_order or "mdy", "", "", (), (), (), source.original_name
        return [
            Record(id_, source.name, key, source.values(cells), as_of, imported_in, retired == 1, *rest)
            for id_, key, as_of, imported_in, retired, cells in zip(*map(json.loads, self[1:]), strict=True)
        ]


class PackedRecords(NamedTuple):
    """Some records of any sources."""

    sources: list[PackedSource]
    consent: list[tuple[int, str, bool]]
    """(record, field, whether it was lifted) for their opt-outs, in the order in which they apply."""

    def unpacked(self) -> dict[int, Record]:
        """Return the records by id. Their consent values are what their entries say."""
        records = {record.id: record for each in self.sources for record in each.unpacked()}
        for record, field, is_lifted in self.consent:
            if cell := consent_as_listed(records[record].values.get(field, ""), is_lifted):
                records[record].values[field] = cell
        return records


class PackedHistory(NamedTuple):
    """The earlier versions of some records, oldest first, and by action the day of each import."""

    earlier: list[PackedSource]
    days: dict[int, str]

    def add_to(self, records: Mapping[int, Record]) -> None:
        """Give the records their earlier versions, and each version the day on which it was imported."""
        versions = [version for each in self.earlier for version in each.unpacked()]
        for version in versions:
            records[version.id].earlier = [*records[version.id].earlier, version]
        for version in (*versions, *records.values()):
            version.imported_on = self.days[version.imported_in]
