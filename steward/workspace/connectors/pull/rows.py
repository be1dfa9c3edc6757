"""Making the row of a record that a CRM gave."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from steward.fields.crm_ids import id_key
from steward.model.crm import CrmRecord, RecordState
from steward.model.crm_feeds import ACCOUNT_NAME, CHANGED_AT, ID, SUCCESSOR, Feed
from steward.model.row_keys import REPEAT, Cells
from steward.model.sources import Source, source_called
from steward.store import Store
from steward.store.records.facts import StoredRow
from steward.workspace.connectors.pull.fetching import Fetched
from steward.workspace.connectors.pull.signing_in import is_of
from steward.workspace.connectors.pull.spelling import says_the_same
from steward.workspace.imports.row_identity import key_ranges

_MOST_LOOKED_UP = 5000
"""For more ids than this, reading the whole source is quicker."""


def account_names(
    store: Store, contacts: Fetched, together: Sequence[Fetched], feeds: Sequence[Feed]
) -> dict[str, str]:
    """Return, by `id_key`, the names of the accounts that have just been pulled, or that these contacts name.

    A Salesforce contact has no company of its own, and matching needs one.
    """
    if ACCOUNT_NAME not in contacts.feed.columns:
        return {}

    def has_accounts(feed: Feed) -> bool:
        return feed.object_type == "Account" and "Name" in feed.columns and is_of(feed, contacts.feed.address)

    names: dict[str, str] = {}
    wanted = {id_key(each.values.get("AccountId", "")) for each in contacts.records.values()} - {""}
    for feed in filter(has_accounts, feeds):
        if source := source_called(feed.source, store.facts.sources()):
            position = [each.header for each in source.columns].index(feed.columns["Name"])
            rows = _stored_with(store, source, wanted)
            names |= {id_key(row.key): row.cells[position] for row in rows if position < len(row.cells)}
    for accounts in (each for each in together if has_accounts(each.feed)):
        live = ((key, each) for key, each in accounts.records.items() if each.state == RecordState.LIVE)
        names |= {key: each.values.get("Name", "") for key, each in live}
    return names


def _stored_with(store: Store, source: Source, keys: Collection[str]) -> list[StoredRow]:
    """Return at least those of a source's records that have these ids."""
    return store.facts.stored_rows(source, key_ranges(keys) if len(keys) < _MOST_LOOKED_UP else None)


class RowMaker:
    """Makes a record's row. A stored cell that says the same is kept as written, so that the record is unchanged."""

    def __init__(self, fetched: Fetched, account_names: Mapping[str, str]) -> None:
        self._fetched, self._source, self._account_names = fetched, fetched.earlier, account_names
        self._names = list(fetched.feed.columns)
        had = {each.header: n for n, each in enumerate(self._source.columns)} if self._source else {}
        self._positions = [had.get(header) for header in fetched.feed.columns.values()]
        self._targets = [
            self._source.columns[position].target
            if self._source and position is not None
            else getattr(fetched.choice.standard(name), "target", "note")
            for name, position in zip(self._names, self._positions, strict=True)
        ]

    def stored(self, store: Store) -> dict[str, list[StoredRow]]:
        """Return, by `id_key`, the source's records that were fetched. Of several, the one to go on with is first."""
        keys, found = self._fetched.records, defaultdict(list)
        for row in _stored_with(store, self._source, keys) if self._source else ():
            found[id_key(REPEAT.sub("", row.key))].append(row)
        return {key: sorted(rows, key=lambda each: each.key) for key, rows in found.items()}

    def live(self, record: CrmRecord, old: StoredRow | None) -> Cells:
        """Return a record's row as the CRM has it."""
        own = {ID: record.id, CHANGED_AT: record.changed_at, SUCCESSOR: record.successor}
        account = record.values.get("AccountId", "")
        if ACCOUNT_NAME in self._names:
            key, was = id_key(account), id_key(self._cell(old, self._names.index("AccountId"))) if old else ""
            # An account that is not pulled keeps the name that an export gave it, until the contact leaves.
            if not key or key in self._account_names or was not in ("", key):
                own[ACCOUNT_NAME] = self._account_names.get(key, "")
        values = {**record.values, **own}
        if old is None:
            return [values.get(name, "") for name in self._names]
        return self._over(old, values)

    def as_stored(self, row: Cells, old: StoredRow) -> list[str]:
        """Return a record's new row in the order of the source's present columns."""
        new, width = dict(zip(self._positions, row, strict=True)), len(self._source.columns) if self._source else 0
        return [new.get(n, old.cells[n] if n < len(old.cells) else "") for n in range(width)]

    def gone(self, record: CrmRecord, old: StoredRow) -> Cells | None:
        """Return a stored row with whatever the CRM still says of a record that has gone, or None for no news."""
        said = {name: value for name, value in {**record.values, SUCCESSOR: record.successor}.items() if value}
        row = self._over(old, said)
        return row if row != self._over(old, {}) else None

    def with_renamed_accounts(self, store: Store) -> list[Cells]:
        """Return rows for the contacts that have not changed themselves, but whose account has another name now."""
        if not (self._source and self._account_names and ACCOUNT_NAME in self._names):
            return []
        account, name = self._names.index("AccountId"), self._names.index(ACCOUNT_NAME)
        rows = []
        for old in store.facts.stored_rows(self._source):
            if (
                old.retired
                or id_key(old.key) in self._fetched.records
                or not self._fetched.choice.known.may_be_an_id(old.key)
            ):
                continue
            now = self._account_names.get(id_key(self._cell(old, account)))
            if now and now.strip() != self._cell(old, name).strip():
                rows.append(self._over(old, {ACCOUNT_NAME: now}))
        return rows

    def _over(self, old: StoredRow, values: Mapping[str, str]) -> Cells:
        order, row = self._source.date_order if self._source else None, []
        for number, name in enumerate(self._names):
            was = self._cell(old, number)
            now = was if name == ID else values.get(name, was)
            row.append(was if now == was or says_the_same(self._targets[number], was, now, order) else now)
        return row

    def _cell(self, old: StoredRow, number: int) -> str:
        position = self._positions[number]
        return old.cells[position] if position is not None and position < len(old.cells) else ""
