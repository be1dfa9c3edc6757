"""Keeping a record's date when only a push has changed it.

A CRM dates a record anew for an opt-out or a link. Taken at its word, that would make the record's stale values the
newest, and the next push would write them over better ones.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from steward.fields.crm_ids import id_key
from steward.model.crm import RecordState
from steward.model.kinds import ABOUT_CONSENT, ACCOUNT_ID, PARENT_ID
from steward.model.outbox import Change, OutboxRow
from steward.store import Store
from steward.store.facts import StoredRow
from steward.workspace.connectors.pull.fetching import Fetched
from steward.workspace.connectors.pull.spelling import says_the_same


def dates_to_keep(store: Store, fetched: Fetched, stored: Mapping[str, Sequence[StoredRow]]) -> dict[str, str]:
    """Return, by `id_key`, the earlier date of each fetched record in which nothing is new but Steward's own writes."""
    source, feed, outbox = fetched.earlier, fetched.feed, store.outbox
    pushes = {each.id for each in outbox.pushes() if each.organisation == feed.address.organisation}
    if source is None or not pushes:
        return {}
    last_pulled, written = outbox.last_pulled(source.id), defaultdict[int, list[OutboxRow]](list)
    for row in (*outbox.done(source.id), *outbox.in_doubt(source.id)):
        if row.push in pushes and row.sent_after >= last_pulled.get(row.record, row.sent_after + 1):
            written[row.record].append(row)
    before = store.facts.records(written)
    heirs = {id_key(x.id_after): before[n] for n, rows in written.items() for x in rows if x.change == Change.MERGE}
    merges = (each for each in outbox.merges() if each.push in pushes)
    merged = {id_key(key) for each in merges for key in (each.crm_id, each.duplicate_id)}
    positions = {each.header: number for number, each in enumerate(source.columns)}
    columns = [(name, positions[feed.columns[name]]) for name in feed.fields if feed.columns[name] in positions]
    dates = {}
    for key, record in fetched.records.items():
        old = next(iter(stored.get(key, ())), None) or heirs.get(key)
        if old is None or record.state != RecordState.LIVE:
            continue
        is_ours = old.id in written
        changed = {name: value for row in written.get(old.id, ()) for name, value in row.changed.items()}
        for name, position in columns:
            target = source.columns[position].target
            was = changed.get(name, old.cells[position] if position < len(old.cells) else "")
            is_link = target in (ACCOUNT_ID, PARENT_ID)
            if target in ABOUT_CONSENT or not (is_link or name in feed.writable):
                continue
            if says_the_same(target, was, record.values.get(name, was), source.date_order):
                continue
            # Merging two accounts moves their people too.
            if not (is_ours := is_link and id_key(was) in merged):
                break
        if is_ours:
            dates[key] = old.as_of
    return dates
