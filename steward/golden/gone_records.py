"""Telling which records their CRM has done away with."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from steward.fields.crm_ids import is_null_id, short_id
from steward.fields.flags import read_flag, word_key
from steward.fields.text import is_placeholder
from steward.model.records import Record
from steward.support.data_files import resource_toml

# How a CRM's export shows that a record was deleted, converted or merged away.
_FLAGS = ("isdeleted", "deleted", "isconverted", "converted", "merged", "ismerged")
_HEADER_OF_IDS = re.compile(r"(?:hs)?(.+?)(?:record|object)?ids?c?|(mergedinto)")


class GoneRecords:
    """Finds the records that have left their source, or that it marks as deleted, converted or merged away."""

    def __init__(self, field_names: Collection[str]) -> None:
        self._flags = [name for name in field_names if word_key(name) in _FLAGS]
        self._pointers = [name for name in field_names if _holds_ids(name, "merged_into", "converted")]
        self._merged_ids = [name for name in field_names if _holds_ids(name, "absorbed")]

    def among(self, records: Sequence[Record]) -> set[int]:
        """Return the ids of those of an entity's records that are gone."""
        cells = ((record, record.values.get(name, "")) for record in records for name in self._merged_ids)
        absorbed = {
            (record.source, each)
            for record, cell in cells
            for each in re.findall(r"\w+", cell)
            if each != record.source_id
        }
        return {
            record.id
            for record in records
            if record.retired or (record.source, record.source_id) in absorbed or self._says_gone(record)
        }

    def as_retired(self, records: Sequence[Record]) -> Sequence[Record]:
        """Return an entity's records, with those that are gone marked as retired.

        Converting or merging a record updates its date, which would make its old values look like the newest.
        """
        if len(records) < 2 or not (self._flags or self._pointers or self._merged_ids):
            return records
        gone = self.among(records)
        return [replace(each, retired=True) if each.id in gone else each for each in records]

    def _says_gone(self, record: Record) -> bool:
        pointers = (record.values.get(name, "") for name in self._pointers)
        is_merged = any(
            not (is_null_id(each) or is_placeholder(each)) and short_id(each) != short_id(record.source_id)
            for each in pointers
        )
        return is_merged or any(read_flag(record.values.get(name, "")) for name in self._flags)


@lru_cache(maxsize=4096)
def _holds_ids(header: str, *lists: str) -> bool:
    """Return whether a header names the ids of what one of the lists under `references` in header_aliases.toml has."""
    found, listed = _HEADER_OF_IDS.fullmatch(word_key(header)), resource_toml("header_aliases")["references"]
    subjects = (word_key(phrase) for name in lists for phrase in listed[name].split(","))
    return found is not None and (found[1] or found[2]) in subjects
