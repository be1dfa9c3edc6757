"""The links that a push writes, and the account's name that a contact will show once it is pulled again."""

from dataclasses import replace
from functools import cache, cached_property

from steward.fields.crm_ids import id_key
from steward.golden.survivors import Survivor
from steward.model.crm_feeds import ACCOUNT_NAME
from steward.model.decisions import locks_in_force
from steward.model.kinds import ACCOUNT_ID
from steward.workspace.connectors.push.target import Target
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.crm.accounts import CrmAccounts
from steward.workspace.exports.crm.link_cells import LinkUpdates
from steward.workspace.exports.table import Request


class Links:
    """For one source, as the workspace is now."""

    def __init__(self, request: Request, target: Target) -> None:
        self._request, self._of = request, cache(lambda name: LinkUpdates(request, request.core.source(name), {}))
        self.updates = self._of(target.source.name)
        sources = {each.name: each for each in request.core.sources()}
        feeds = request.store.crm_feeds.in_force(list(sources.values()))
        ours = (each for each in feeds if each.address.organisation == target.organisation)
        self._named_by_account = {each.source: sources[each.source] for each in ours if ACCOUNT_NAME in each.columns}

    def once_linked(self, entity: GoldenEntity) -> GoldenEntity:
        """Return an entity whose contacts have the company that a new or merged account will give them.

        The field rules go by a record's company, so they would otherwise say something else after the next pull.
        """
        linked = {
            each.record.id: replace(each.record, values={**each.record.values, "company": name})
            for each in (entity.survivors if len(entity.records) > 1 else ())
            if each.system.object_type == "Contact" and each.record.source in self._named_by_account
            if (name := self._new_account(entity, each))
        }
        return replace(entity, records=[linked.get(each.id, each) for each in entity.records]) if linked else entity

    def _new_account(self, entity: GoldenEntity, contact: Survivor) -> str:
        """Return the name of the account that a contact is to be linked to, or that its own merges into, or ""."""
        source = self._named_by_account[contact.record.source]
        cells = self._of(source.name).cells("", entity, contact, locks_in_force(entity.locks))
        if name := next((each.company for each in cells.values() if each.company), ""):
            return name
        for key in source.references(ACCOUNT_ID, contact.record):
            account = self._accounts.account(self._accounts.entity(key, contact) or 0, contact)
            if account and id_key(account.id) != key:
                return account.name
        return ""

    @cached_property
    def _accounts(self) -> CrmAccounts:
        name = self._request.options.accounts
        return CrmAccounts(self._request, [self._request.core.whole.source(name)] if name else [])
