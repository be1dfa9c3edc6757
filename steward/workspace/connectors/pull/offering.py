"""Asking a CRM what it can give, and proposing a source for each type of object."""

import itertools
from collections.abc import Collection, Sequence

from steward.model.crm import CrmAddress, CrmObject
from steward.model.crm_feeds import Feed
from steward.model.kinds import load_kind
from steward.remote.crm.client import CrmClient
from steward.workspace.connectors.pull.adopting import columns_if_same_records
from steward.workspace.connectors.pull.choices import ObjectChoice
from steward.workspace.connectors.pull.known_fields import KnownFields
from steward.workspace.connectors.pull.signing_in import is_of
from steward.workspace.core.core import Core


def offer(core: Core, client: CrmClient, address: CrmAddress, what: CrmObject, feeds: Sequence[Feed]) -> ObjectChoice:
    """Return the choice for one type of object: as it is pulled now, into a source that has its ids, or a new one."""
    feed = next((each for each in feeds if is_of(each, address) and each.object_type == what.name), None)
    kind, described = load_kind(what.kind), client.describe(what.name)
    known = KnownFields(address.crm, what.name, kind.is_of_people, described)
    if feed:
        columns = {feed.source: dict(feed.columns)}
        return ObjectChoice(what.name, what.plural, kind, described, known, feed.source, columns, feed)
    fed_otherwise = {each.source for each in core.store.databases.queries()}
    fed_otherwise.update(each.source for each in feeds if not is_of(each, address))
    sources, counts = core.whole.sources(), core.store.facts.counts_by_source()
    found = {
        source.name: columns_if_same_records(core.store, client, source, what.name, described, known)
        for source in sorted(sources, key=lambda each: -counts.get(each.id, 0))
        if source.kind.is_of_people == kind.is_of_people and source.name not in fed_otherwise
    }
    same = {name: columns for name, columns in found.items() if columns}
    name = _unused(f"{address.name}_{what.plural.lower()}", {name for each in sources for name in each.names})
    last = {each.name: core.store.crm_feeds.last_organisation(each) for each in sources if each.name in same}
    others = {source: each for source, each in last.items() if each and each.id != address.organisation}
    return ObjectChoice(what.name, what.plural, kind, described, known, name, same, came_from=others)


def _unused(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}_{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)
