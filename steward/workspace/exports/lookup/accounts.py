"""What a lookup tells of accounts: those of the people whom rows are, and those that new rows name."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from steward.model.records import SEPARATOR, Record
from steward.workspace.core.core import Core
from steward.workspace.entities.service import EntityService
from steward.workspace.exports.lookup.known import entity_columns

_HEADERS = ("account", "account_id", "account_owner")


class LookupAccounts:
    """Finds and describes the accounts. With no links, or in a lookup of companies, it adds no column."""

    def __init__(self, core: Core, entities: EntityService, people: Collection[int], rows: Sequence[Record]) -> None:
        is_used = core.kind.is_of_people and entities.links.is_in_use()
        self.headers = _HEADERS if is_used else ()
        self.of_people = entities.links.accounts(people) if is_used else {}
        self.of_rows = entities.linker.accounts_for([each.values for each in rows]) if is_used else [None] * len(rows)
        """The account that each row would be linked to unseen, if any."""
        self._cells: dict[int | None, list[str]] = {}
        for kind, ids in entities.by_kind({*self.of_people.values(), *filter(None, self.of_rows)}).items():
            columns = [cell for _, cell in entity_columns(core.of_kind(kind))]
            for account in replace(entities.of_kind(kind).every(), with_holders=False).only(ids):
                *own_ids, owner = (cell(account, account.values) for cell in columns)
                self._cells[account.entity.id] = [account.label, SEPARATOR.join(filter(None, own_ids)), owner]

    def cells(self, account: int | None) -> list[str]:
        """Return an account's cell under each of `headers`."""
        return self._cells.get(account, [""] * len(self.headers))
