"""Pulling every record of a type, or only what changed since the last pull."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from steward.model.crm import Pulled
from steward.remote.crm.hubspot.api import Api, Call, Json, next_page
from steward.remote.crm.hubspot.cursor import Cursor
from steward.remote.crm.hubspot.objects import BATCH_SIZE, ID, MERGED_IDS, OTHER_UNSUBSCRIBED
from steward.remote.crm.hubspot.properties import Properties
from steward.remote.crm.hubspot.records import Row, batches, rows_by_id
from steward.remote.crm.hubspot.subscriptions import with_other_addresses
from steward.support.progress import Progress, part_of

OVERLAP = timedelta(minutes=15)
"""How far a pull reaches back before the last one, since a search finds a change only after a while."""
WHOLE_PULL_EVERY = timedelta(days=7)
"""A permanent deletion leaves no trace and a calculated property no date, so only a whole pull shows them."""

_BY_ID = {"propertyName": ID, "direction": "ASCENDING"}
_SEARCH_PAGE = 200
_MOST_FILTER_GROUPS = 5
_LONGEST_LIST_IN_A_URL = 4000


class Pull:
    """One pull of one type of object."""

    def __init__(self, api: Api, properties: Properties, fields: Sequence[str], progress: Progress) -> None:
        self._api, self._properties, self._fields, self._progress = api, properties, fields, progress
        self._kind = properties.kind
        self._names = list(dict.fromkeys([*fields, MERGED_IDS]))
        self._statuses = properties.mail_statuses(fields)

    def since(self, cursor: str) -> Pulled:
        """Return what changed since a cursor, or everything."""
        self._report(0)
        total = self._api.read(self._search([], [ID], limit=1), lambda answer: int(answer["total"]))
        now = self._api.time_of_last_answer()
        last, fingerprint = Cursor.read(cursor), self._properties.fingerprint(self._fields)
        if last and last.fingerprint == fingerprint and timedelta() <= now - last.whole_at < WHOLE_PULL_EVERY:
            rows, whole_at, statuses, is_whole = self._changed(last), last.whole_at, dict(last.mail_statuses), False
        else:
            rows, whole_at, statuses, is_whole = self._everything(total), now, {}, True
        # Someone may have unsubscribed just before they were deleted, so even a whole pull takes these.
        deleted = self._deleted(last.started_at - OVERLAP) if last else {}
        leads_to = _with_merges(deleted | rows)
        statuses |= {each: self._status_of(row) if each == row.id else "" for each, row in rows.items()}
        kept = {each: status for each, status in statuses.items() if status and _is_live(each, leads_to)}
        records = [row.record_of(each, self._properties, self._fields) for each, row in leads_to.items()]
        if OTHER_UNSUBSCRIBED in self._fields:
            records = with_other_addresses(self._api, records, part_of(self._progress, 0.95, 1))
        self._report(1)
        return Pulled(records, Cursor(now, whole_at, fingerprint, kept).text(), is_whole)

    def _everything(self, total: int) -> dict[str, Row]:
        rows: dict[str, Row] = {}
        for page in self._listed(self._names, deleted=False):
            rows |= page
            self._report(0.95 * len(rows) / max(total, len(rows), 1))
        return rows

    def _changed(self, last: Cursor) -> dict[str, Row]:
        """Return the records that changed. A search gives only their ids, since its values may be out of date."""
        since = int((last.started_at - OVERLAP).timestamp() * 1000)
        changed = [row.id for row in self._found([_filter(self._kind.changed_at, "GTE", str(since))], [ID])]
        ids = list(dict.fromkeys([*changed, *self._with_another_status(last.mail_statuses)]))
        rows: dict[str, Row] = {}
        for number, batch in enumerate(batches(ids)):
            self._report(0.1 + 0.85 * number * BATCH_SIZE / len(ids))
            rows |= rows_by_id(self._api, self._kind, batch, self._names)
        return rows

    def _with_another_status(self, before: Mapping[str, str]) -> list[str]:
        """Return the ids of contacts whose subscription changed, which need not count as a change to the contact."""
        filters = [
            _filter(name, "EQ", "true") if self._properties[name].is_box else _filter(name, "HAS_PROPERTY")
            for name in self._statuses
        ]
        now = {
            row.id: self._status_of(row)
            for some in batches(filters, _MOST_FILTER_GROUPS)
            for row in self._found(some, self._statuses)
        }
        return [each for each in {**before, **now} if before.get(each, "") != now.get(each, "")]

    def _deleted(self, since: datetime) -> dict[str, Row]:
        """Return the records put in the recycling bin since a time. It cannot be searched, so all of it is read."""
        rows: dict[str, Row] = {}
        for page in self._listed(self._names, deleted=True):
            self._report(0.95)
            rows |= {each: row for each, row in page.items() if (row.deleted_at or since) >= since}
        return rows

    def _listed(self, names: Sequence[str], deleted: bool) -> Iterator[dict[str, Row]]:
        fits = len(",".join(names)) <= _LONGEST_LIST_IN_A_URL
        query = {"properties": ",".join(names) if fits else ID, "archived": str(deleted).lower()}
        for page in self._api.pages(Call(self._kind.path, self._kind.read_scope, query=query), Row.of):
            rows = {row.id: row for row in page}
            yield rows if fits else rows_by_id(self._api, self._kind, rows, names, deleted=deleted)

    def _found(self, any_of: list[Json], names: Sequence[str]) -> Iterator[Row]:
        """Yield the records that pass any filter. Each page is a new search, as one search stops at 10,000."""
        last_id = "0"
        while True:
            self._report(0.05)
            search = self._search([{"filters": [each, _filter(ID, "GT", last_id)]} for each in any_of], names)
            rows, more = self._api.read(search, lambda page: (list(map(Row.of, page["results"])), next_page(page)))
            yield from rows
            if not rows or not more:
                return
            last_id = rows[-1].id

    def _search(self, groups: list[Json], names: Sequence[str], limit: int = _SEARCH_PAGE) -> Call:
        body = {"filterGroups": groups, "properties": list(names), "sorts": [_BY_ID], "limit": limit, "after": "0"}
        return Call(f"{self._kind.path}/search", self._kind.read_scope, body)

    def _status_of(self, row: Row) -> str:
        """Return text that stands for all of a contact's mail statuses, or "" if it has none."""
        values = enumerate(row.stored.get(name, "") for name in self._statuses)
        return ";".join(f"{number}={value}" for number, value in values if value not in ("", "false"))

    def _report(self, done: float) -> None:
        self._progress(f"Reading {self._kind.plural} from HubSpot", done)


def _filter(name: str, operator: str, value: str = "") -> Json:
    return {"propertyName": name, "operator": operator} | ({"value": value} if value else {})


def _with_merges(rows: Mapping[str, Row]) -> dict[str, Row]:
    """Return the record that each id leads to, adding the ids that were merged away, even while the pull ran."""
    leads_to = {row.id: row for row in rows.values()} | dict(rows)
    oldest_first = sorted((row for row in leads_to.values() if row.merged_ids), key=lambda row: row.changed_at)
    return leads_to | {old: row for row in oldest_first for old in row.merged_ids}


def _is_live(record_id: str, leads_to: Mapping[str, Row]) -> bool:
    row = leads_to.get(record_id)
    return row is None or (row.id == record_id and not row.is_deleted)
