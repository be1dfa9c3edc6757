"""Reading records by id, and learning what became of an id that is no longer a record."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from steward.model.crm import CrmRecord, RecordState, Values
from steward.remote.crm.client import CrmError
from steward.remote.crm.hubspot.api import Api, Call, Json
from steward.remote.crm.hubspot.errors import ids_named, is_not_found
from steward.remote.crm.hubspot.objects import BATCH_SIZE, ID, MERGED_IDS, ObjectType, parts_of
from steward.remote.crm.hubspot.properties import Properties

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """A record as the API gives it."""

    id: str
    stored: Values
    changed_at: str
    is_deleted: bool
    deleted_at: datetime | None

    @classmethod
    def of(cls, result: Json) -> "Row":
        """Read one of an answer's results."""
        stored = {name: value or "" for name, value in (result.get("properties") or {}).items()}
        record_id, changed_at = str(result["id"]), result["updatedAt"]
        deleted_at = datetime.fromisoformat(result["archivedAt"]) if result.get("archivedAt") else None
        return cls(record_id, stored | {ID: record_id}, changed_at, bool(result.get("archived")), deleted_at)

    @property
    def merged_ids(self) -> list[str]:
        """Return the ids of the records that were merged into this one."""
        return [each for each in parts_of(self.stored.get(MERGED_IDS, "")) if each != self.id]

    def record(self, properties: Properties, fields: Sequence[str]) -> CrmRecord:
        """Return it in the form that all CRMs share."""
        state = RecordState.DELETED if self.is_deleted else RecordState.LIVE
        return CrmRecord(self.id, state, properties.shown(self.stored, fields), self.changed_at)

    def record_of(self, record_id: str, properties: Properties, fields: Sequence[str]) -> CrmRecord:
        """Return what is held under an id that leads to this record."""
        if record_id == self.id:
            return self.record(properties, fields)
        return CrmRecord(record_id, RecordState.MERGED, changed_at=self.changed_at, successor=self.id)


def batches(things: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    """Yield the things, so many at a time."""
    every = list(things)
    return (every[start : start + size] for start in range(0, len(every), size))


def rows_by_id(
    api: Api, kind: ObjectType, ids: Collection[str], names: Iterable[str] = (), *, deleted: bool = False
) -> dict[str, Row]:
    """Return the record that each id leads to, which is the survivor if it was merged. Leave out any that has gone."""
    wanted = list(dict.fromkeys([*names, MERGED_IDS]))
    found: dict[str, Row] = {}
    for batch in batches(dict.fromkeys(filter(is_an_id, ids))):
        rows, absent = _read(api, kind, batch, wanted, deleted)
        known = {old: row for row in rows for old in row.merged_ids} | {row.id: row for row in rows}
        for record_id in batch:
            if record_id in known:
                found[record_id] = known[record_id]
            elif record_id not in absent:
                # An answer does not say which id led to a row, and a survivor may not list an id yet.
                alone = rows if len(batch) == 1 else _read(api, kind, [record_id], wanted, deleted)[0]
                found.update((record_id, row) for row in alone)
    return found


def read(api: Api, properties: Properties, ids: Collection[str], fields: Sequence[str]) -> dict[str, CrmRecord]:
    """Return what HubSpot holds under each id, looking in its recycling bin for those that have gone."""
    rows = rows_by_id(api, properties.kind, ids, fields)
    binned = rows_by_id(api, properties.kind, [each for each in ids if each not in rows], fields, deleted=True)
    rows |= {each: row for each, row in binned.items() if each == row.id}
    return {
        each: rows[each].record_of(each, properties, fields) if each in rows else CrmRecord(each, RecordState.DELETED)
        for each in ids
    }


def why_not_live(kind: ObjectType, record_id: str, row: Row | None) -> str:
    """Return why an id must not be written to, or "". HubSpot would apply a change to whatever it was merged into."""
    if row is None:
        return f"HubSpot no longer has {kind.singular} {record_id}."
    if row.id != record_id:
        return f"HubSpot has merged {kind.singular} {record_id} into {row.id}. Pull again to see it."
    return ""


def results_of(answer: Json) -> list[Json]:
    """Return the results of a batch of reads. Raise `CrmError` if one is missing that HubSpot may have."""
    if answer.get("status", "COMPLETE") != "COMPLETE" or not all(map(is_not_found, answer.get("errors") or [])):
        raise CrmError("HubSpot could not read some of the records. Try again later.")
    return list(answer["results"])


def is_an_id(text: str) -> bool:
    """Return whether some text could be the id of a record."""
    return text.isascii() and text.isdecimal()


def _read(api: Api, kind: ObjectType, ids: list[str], names: list[str], deleted: bool) -> tuple[list[Row], set[str]]:
    """Return the records of one batch, and the ids that HubSpot says it does not have."""
    body = {"inputs": [{"id": each} for each in ids], "properties": names, "propertiesWithHistory": []}
    call = Call(f"{kind.path}/batch/read", kind.read_scope, body, {"archived": "true"} if deleted else None)
    return api.read(call, lambda answer: (list(map(Row.of, results_of(answer))), _absent(answer)))


def _absent(answer: Json) -> set[str]:
    return {each for error in answer.get("errors") or [] for each in ids_named(error)}
