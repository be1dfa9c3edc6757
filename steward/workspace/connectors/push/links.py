"""The links that a push writes, and what they will show in the records once they are pulled."""

from dataclasses import replace
from functools import cache

from steward.model.crm_feeds import ACCOUNT_NAME
from steward.model.decisions import locks_in_force
from steward.workspace.connectors.push.target import Target
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.crm.link_cells import LinkUpdates
from steward.workspace.exports.table import Request


class Links:
    """For one source, as the workspace is now."""

    def __init__(self, request: Request, target: Target) -> None:
        self._of = cache(lambda source: LinkUpdates(request, request.core.source(source), {}))
        self.updates = self._of(target.source.name)
        feeds = request.store.crm_feeds.in_force(request.core.sources())
        ours = (each for each in feeds if each.address.organisation == target.organisation)
        self._named_by_account = {each.source for each in ours if ACCOUNT_NAME in each.columns}

    def once_linked(self, entity: GoldenEntity) -> GoldenEntity:
        """Return an entity whose contacts have the company that their new account will give them.

        The field rules go by a record's company, so they would otherwise say something else after the next pull.
        """
        contacts = (
            each
            for each in (entity.survivors if len(entity.records) > 1 else ())
            if each.system.object_type == "Contact" and each.record.source in self._named_by_account
        )
        linked = {
            each.record.id: replace(each.record, values={**each.record.values, "company": cell.company})
            for each in contacts
            for cell in self._of(each.record.source).cells("", entity, each, locks_in_force(entity.locks)).values()
            if cell.company
        }
        return replace(entity, records=[linked.get(each.id, each) for each in entity.records]) if linked else entity
