"""What an undo or an erasure has to say or do about a connected CRM, which it cannot change."""

from collections.abc import Collection, Sequence
from functools import partial

from steward.model.records import Record
from steward.model.sources import Source
from steward.remote.crm.catalogue import crm_named
from steward.remote.crm.hubspot.cursor import with_only
from steward.store import Store
from steward.support.wording import counted, joined


def kept_in_crm(store: Store, records: Collection[int], only_if_parted: bool = False) -> str:
    """Return sentences that say that merges among some records were pushed and stay, or "" if none was."""
    among = set(records)
    merges = [each for each in store.outbox.merges(among) if among.issuperset((each.record, each.duplicate))]
    if only_if_parted:
        merges = [each for each in merges if len(store.derived.entities_of([each.record, each.duplicate])) > 1]
    if not merges:
        return ""
    pushes = {each.push for each in merges}
    crms = joined(list(dict.fromkeys(each.crm for each in store.outbox.pushes() if each.id in pushes)))
    return (
        f" The CRM keeps {counted(len(merges), 'merge')} that you pushed to {crms}, since it cannot undo one. "
        "Steward has what each record held before."
    )


def prune_cursors(store: Store, sources: Sequence[Source]) -> None:
    """Take out of some sources' cursors the ids that none of their records has, such as an erased person's."""
    for source in (each for each in sources if store.crm_feeds.last_organisation(each)):
        store.crm_feeds.rewrite_cursors(source, partial(with_only, set(store.crm_feeds.keys_in_use(source))))


def crms_holding(store: Store, records: Sequence[Record]) -> list[str]:
    """Return each CRM that is connected to, or was pushed to from, the source of one of some records."""
    sources = [each for each in store.facts.sources() if any(record.source == each.name for record in records)]
    places = [(crm_named(each.address.crm).title, each.organisation.name) for each in store.crm_feeds.in_force(sources)]
    ids = {each.id for each in sources}
    places += [(each.crm, each.organisation_name) for each in store.outbox.pushes() if each.source_id in ids]
    return [f"{crm} ({name})" for crm, name in dict.fromkeys(places)]
