"""What a lookup tells of accounts: those of the people whom rows are, and those that new rows name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from steward.consent.outside import OutsideFile
from steward.model.records import SEPARATOR
from steward.workspace.core.core import Core
from steward.workspace.entities.linking import Newcomer
from steward.workspace.entities.service import EntityService
from steward.workspace.exports.lookup.groups import RowGroup
from steward.workspace.exports.lookup.known import entity_columns

_HEADERS = ("account", "account_id", "account_owner")


class LookupAccounts:
    """Finds and describes the accounts. With no links, or in a lookup of companies, it adds no column."""

    def __init__(self, core: Core, entities: EntityService, file: OutsideFile, groups: Sequence[RowGroup]) -> None:
        is_used = core.kind.is_of_people and entities.links.is_in_use()
        self.headers = _HEADERS if is_used else ()
        people = {
            (group.rows[0], whom): Newcomer(group.rows, whom)
            for group in (groups if is_used else ())
            for whom in _identities(group)
        }
        self.of_people = entities.links.accounts({one for _, whom in people for one in whom}) if is_used else {}
        found = entities.linker.if_imported(file.source, file.rows, list(people.values())) if is_used else []
        self.employers = dict(zip(people, found, strict=True))
        """By a group's first row and the entities that it is taken to be, where an import would have them work."""
        linked = {each.account for each in found if each.account}
        self._cells: dict[int | None, list[str]] = {}
        for kind, ids in entities.by_kind({*self.of_people.values(), *linked}).items():
            columns = [cell for _, cell in entity_columns(core.of_kind(kind))]
            for account in replace(entities.of_kind(kind).every(), with_holders=False).only(ids):
                *own_ids, owner = (cell(account, account.values) for cell in columns)
                self._cells[account.entity.id] = [account.label, SEPARATOR.join(filter(None, own_ids)), owner]

    def cells(self, account: int | None) -> list[str]:
        """Return an account's cell under each of `headers`."""
        return self._cells.get(account, [""] * len(self.headers))


def _identities(group: RowGroup) -> Iterator[tuple[int, ...]]:
    """Yield the entities that a group is, and then those together with each that a steward may say it is."""
    same = tuple(sorted(each.entity.id for each in group.same))
    yield from ((), same)
    yield from (tuple(sorted((*same, each.entity.id))) for each in group.possible)
