"""The companies as one CRM has them: which record stays after the merges, who owns it, and which parent it has."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from steward.fields.crm_ids import id_key
from steward.golden.survivors import Survivor
from steward.model.decisions import locks_in_force
from steward.model.sources import Source
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.crm.owners import form_of, owner_columns
from steward.workspace.exports.crm.survivors import survivors_of
from steward.workspace.exports.table import Request


class Account(NamedTuple):
    """A company's surviving record in a CRM."""

    id: str
    name: str
    owners: Mapping[str, str]
    """Its owner, in each form that is known."""
    members: Sequence[int]


class CrmAccounts:
    """The accounts of some sources that are all from one CRM."""

    def __init__(self, request: Request, sources: Sequence[Source]) -> None:
        self._owners = {each.name: owner_columns(request.store, each) for each in sources}
        self._accounts: dict[tuple[int, str], Account] = {}
        self._entities: dict[tuple[str, str], int] = {}
        self.records: dict[int, list[Survivor]] = {}
        """By entity, its survivors here."""
        for kind in dict.fromkeys(each.kind.name for each in sources):
            for entity in request.entities.of_kind(kind).every():
                self._add(entity)

    def account(self, entity: int, beside: Survivor) -> Account | None:
        """Return a company's account in the system of another record, or None if it has none there."""
        return self._accounts.get((entity, _part(beside)))

    def entity(self, key: str, beside: Survivor) -> int | None:
        """Return the company that has a record with this `id_key` in the system of another record."""
        return self._entities.get((key, _part(beside)))

    def _add(self, entity: GoldenEntity) -> None:
        found = [each for each in survivors_of(entity) if each.record.source in self._owners]
        self.records[entity.entity.id] = found
        # Two files of one CRM can both have a record, which then must lose in neither.
        losers = {id_key(other.source_id) for each in found for other in each.duplicates}
        for each in found:
            for record in (each.record, *each.duplicates):
                self._entities[id_key(record.source_id), _part(each)] = entity.entity.id
            if id_key(each.record.source_id) not in losers:
                owners = self._owners_of(entity, each)
                account = Account(each.record.source_id, each.record.label, owners, entity.entity.members)
                self._accounts.setdefault((entity.entity.id, _part(each)), account)

    def _owners_of(self, entity: GoldenEntity, survivor: Survivor) -> dict[str, str]:
        """Return the survivor's own owner. If a steward has locked another, the forms that are not locked are stale."""
        columns, locks = self._owners[survivor.record.source], locks_in_force(entity.locks)
        locked = [locks[each.field].value for each in columns if each.field in locks]
        owners = locked or [each.owner_in(survivor.record) for each in columns]
        return {form_of(each): each for each in reversed(owners) if each}


class Parents:
    """Which companies are above which. It refuses a link that would close a circle."""

    def __init__(self, links: Iterable[tuple[int, int]]) -> None:
        self._above = defaultdict(set)
        for child, parent in links:
            self._above[child].add(parent)

    def is_above(self, company: int, other: int) -> bool:
        """Return whether a company is another, or any of its ancestors."""
        return company in self._from(other)

    def add(self, child: int, parent: int) -> bool:
        """Add a link unless it would close a circle, and return whether it was added."""
        if self.is_above(child, parent):
            return False
        self._above[child].add(parent)
        return True

    def _from(self, company: int) -> Iterator[int]:
        seen, waiting = {company}, [company]
        while waiting:
            yield (next_up := waiting.pop())
            waiting += self._above[next_up] - seen
            seen |= self._above[next_up]


def _part(survivor: Survivor) -> str:
    """Return which system a record is from, in a file that holds several, and otherwise ""."""
    return survivor.system.name.removeprefix(survivor.record.source).casefold()
