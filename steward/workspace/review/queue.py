"""Reading the review queue."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from steward.model.clashes import CHANGED_SINCE, DISAGREE
from steward.model.entities import Item
from steward.model.pairs import SCORED_ELSEWHERE
from steward.resolution.resolver import REPLACED
from steward.store.queue import ORDERS, QueueFilter
from steward.support.errors import StewardError
from steward.workspace.core.core import Core
from steward.workspace.entities.indexing import search_terms

QUEUE_ORDERS = tuple(ORDERS)
LIKELY, MAYBE, UNLIKELY = "Likely", "Maybe", "Unlikely"


def how_likely(probability: float | None) -> str:
    """Return a probability as one word, or "" if none was measured."""
    if probability is None:
        return ""
    return LIKELY if probability >= 0.8 else MAYBE if probability >= 0.3 else UNLIKELY


@dataclass(frozen=True)
class QueueRow:
    """An open review item, with the label of its oldest record."""

    item: Item
    label: str


class ReviewQueue:
    """Lists and counts the open review items."""

    def __init__(self, core: Core) -> None:
        self._core, self._store = core, core.store

    def length(self) -> int:
        """Return the number of open items. It is quick enough to ask after every decision."""
        return self._store.derived.queue_length()

    def held(self) -> int:
        """Return how many of the open items are in someone's hand-out, and so not among the usual `ids`."""
        return self._store.hand_outs.count_held()

    def decided_today(self) -> int:
        """Return the number of answers in force that were given since local midnight, bulk ones included."""
        midnight = datetime.combine(date.today(), time.min).astimezone(UTC)
        return self._store.log.answers_since(0, midnight.isoformat(timespec="seconds"), with_bulk=True)

    def ids(
        self, search: str = "", order: str = "useful", only: QueueFilter | None = None, limit: int | None = None
    ) -> list[int]:
        """Return the open items' ids, in one of `QUEUE_ORDERS`. Each is also a `Ref` to one of the item's records."""
        if order not in QUEUE_ORDERS:
            raise StewardError(f"There is no order called “{order}”. Choose {', '.join(QUEUE_ORDERS)}.")
        unmeasured = self.unmeasured_reasons() if only and only.bounds_probability else []
        sources = self._core.sources() if order == "name" else ()
        return self._store.queue.ids(search_terms(search), order, only or QueueFilter(), unmeasured, sources, limit)

    def reasons(self) -> dict[str, int]:
        """Return how many open items have each reason, the commonest first."""
        return self._store.queue.reasons()

    def rows(self, items: Sequence[int]) -> dict[int, QueueRow]:
        """Return, by id, those of the items that are still open."""
        with self._store.connection.reading():
            found = self._store.derived.items(items)
            records = self._store.facts.records(found)
            return {key: QueueRow(item, records[key].label) for key, item in found.items()}

    def unmeasured_reasons(self) -> list[str]:
        """Return the reasons of items whose probability no model measured, such as the name of a rule's step."""
        rules = self._core.matched_rules().matching
        if rules.learned is None:
            return [reason for reason in self.reasons() if reason != SCORED_ELSEWHERE]
        return [REPLACED, DISAGREE, CHANGED_SINCE, *(step.name for step in rules.steps if step is not rules.learned)]
