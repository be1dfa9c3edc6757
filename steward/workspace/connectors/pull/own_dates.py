"""Keeping a record's date when only a push has changed it.

A CRM dates a record anew for an opt-out or a link. Taken at its word, that would make the record's stale values the
newest, and the next push would write them over better ones. A survivor that was given a newer duplicate's values gets
its date too, or those would lose to older ones once the duplicate has gone.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from steward.fields.crm_ids import id_key
from steward.model.crm import RecordState
from steward.model.kinds import ABOUT_CONSENT, ACCOUNT_ID, PARENT_ID
from steward.model.outbox import Change, OutboxRow
from steward.store import Store
from steward.store.records.facts import StoredRow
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
    before = store.facts.records({*written, *(row.duplicate for rows in written.values() for row in rows)} - {0})
    heirs = {id_key(x.id_after): before[n] for n, rows in written.items() for x in rows if x.change == Change.MERGE}
    merges = (each for each in outbox.merges() if each.push in pushes)
    merged = {id_key(key) for each in merges for key in (each.crm_id, each.duplicate_id)}
    positions = {each.header: number for number, each in enumerate(source.columns)}
    columns = [(name, positions[feed.columns[name]]) for name in feed.fields if feed.columns[name] in positions]
    links = {name for name, position in columns if source.columns[position].target in (ACCOUNT_ID, PARENT_ID)}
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
            is_link = name in links
            if target in ABOUT_CONSENT or not (is_link or name in feed.writable):
                continue
            if says_the_same(target, was, record.values.get(name, was), source.date_order):
                continue
            # Merging two accounts moves their people too.
            if not (is_ours := is_link and id_key(was) in merged):
                break
        if is_ours:
            taken = {(name, changed[name]) for name in feed.writable if changed.get(name)}
            # An account that the survivor kept must not come to look newer than it is.
            kept = {(name, record.values[name]) for name in links if record.values.get(name) and name not in changed}
            gave = ((row.duplicate, row.duplicate_before.items()) for row in written.get(old.id, ()))
            newer = (before[each].as_of for each, held in gave if taken & held and kept <= held and each in before)
            dates[key] = max([old.as_of, *newer])
    return dates
