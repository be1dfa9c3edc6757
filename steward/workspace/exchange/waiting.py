"""What waits for one recipient in particular: colleagues' questions, and decisions that need a second approval."""

from collections.abc import Iterable, Sequence

from steward.workspace.core.core import Core
from steward.workspace.entities.service import EntityService
from steward.workspace.exchange.shares import Share
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.review.flags import Flags
from steward.workspace.review.second_approval import SecondApprovals, Waiting

_Groups = tuple[tuple[int, ...], ...]


class WaitingFor:
    """Finds it, so that someone who never opens the main workspace can answer and approve."""

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks) -> None:
        self._core, self._entities, self._second = core, entities, SecondApprovals(core, entities, checks)

    def of(self, to: str, kinds: Iterable[str], most: int | None, dealt: Sequence[Share]) -> tuple[list[int], _Groups]:
        """Return the open items that a recipient is asked about, and the entities of all else that waits for them.

        They get at most `most` decisions, and none that is in a share already `dealt`.
        """
        name, taken = self._core.names.stewards().today(to), {group for each in dealt for group in each.waiting}
        items, asked, decided = [], [], []
        for kind in kinds:
            for flag in Flags(self._core.of_kind(kind), self._entities.of_kind(kind)).on():
                if flag.is_open and flag.is_for(name):
                    entities = self._core.store.derived.entities_of(flag.records)
                    items += [each.item for each in entities if each.item]
                    asked += [tuple(each.id for each in entities)] * (not all(each.item for each in entities))
            rows = self._second.of_kind(kind).waiting()
            decided += [self._with_companies(each) for each in rows if each.open_to(name)]
        return items, tuple(dict.fromkeys([*asked, *[each for each in decided if each not in taken][:most]]))

    def _with_companies(self, row: Waiting) -> tuple[int, ...]:
        """Return a row's entities, and those that its links lead to, without which a link cannot be shown."""
        linked = [each.company for each in row.decisions if each.company]
        companies = self._core.store.derived.entities_of(linked) if linked else []
        return tuple(dict.fromkeys([*row.entities, *(each.id for each in companies)]))
