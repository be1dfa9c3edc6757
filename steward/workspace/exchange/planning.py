"""Dealing the free items to recipients."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from steward.model.clashes import CHANGED_SINCE, DISAGREE
from steward.rules.filters import HEALTH, SEARCH, SUPPRESSED
from steward.store.queue import QueueFilter
from steward.support.errors import StewardError
from steward.workspace.core.core import Core
from steward.workspace.exchange.making import Contents
from steward.workspace.exchange.shares import Choice, HandOutPlan, Share
from steward.workspace.exchange.waiting import WaitingFor
from steward.workspace.table.service import TableService

_AT_ONCE = 5000


class _Task(NamedTuple):
    """A review item, or an entity's question about a link."""

    id: int
    is_question: bool


class HandOutPlanner:
    """Works out who would get which items. It reads only the entities that are in the queue."""

    def __init__(self, core: Core, table: TableService, waiting: WaitingFor) -> None:
        self._core, self._store, self._table, self._waiting = core, core.store, table, waiting

    def for_names(self, names: Sequence[str], choice: Choice) -> HandOutPlan:
        """Deal the chosen items in turn, so that each recipient gets some of the most useful."""
        names = [" ".join(each.split()) for each in names]
        if not names or not all(names):
            raise StewardError("Say whom the hand-out is for.")
        if len(set(map(str.casefold, names))) < len(names):
            raise StewardError("Name each recipient once.")
        free = self._free(choice)
        tasks = list(islice(self._chosen(free, choice), choice.count and choice.count * len(names)))
        return self._plan({name: tasks[turn :: len(names)] for turn, name in enumerate(names)}, free, choice)

    def for_values(self, column: str, choice: Choice) -> HandOutPlan:
        """Give each item to the value that most of its entities have in a column; of equals, the oldest's."""
        name, free = self._table.rows.name_of(column), self._free(choice)
        if name in (SEARCH, SUPPRESSED, HEALTH):
            raise StewardError(f"“{column}” names nobody. Choose a column such as Owner.")
        tasks = self._entities_of(self._of_this_kind(list(self._chosen(free, choice))))
        values, dealt, spelling = dict[int, str](), defaultdict[str, list[_Task]](list), dict[str, str]()
        table = self._table.rows.with_only([name], among=[entity for each in tasks.values() for entity in each])
        for row, entity in enumerate(table.ids.tolist()):
            text = " ".join(table.column(name).cell(row).split())
            values[entity] = spelling.setdefault(text.casefold(), text)
        for task, entities in tasks.items():
            counts = Counter(filter(None, map(values.get, entities)))
            dealt[max(counts, key=counts.__getitem__, default="")].append(task)
        unassigned = len(dealt.pop("", ()))
        shares = {to: dealt[to][: choice.count] for to in sorted(dealt, key=str.casefold)}
        return self._plan(shares, free, choice, unassigned)

    def _cores(self, choice: Choice) -> list[Core]:
        return self._core.each_kind() if choice.every_kind else [self._core]

    def _free(self, choice: Choice) -> list[_Task]:
        if choice.count is not None and choice.count < 1:
            raise StewardError("Hand out at least one item.")
        if not 0 <= choice.overlap <= 1:
            raise StewardError("An overlap is between 0 and 100 percent.")
        queues, clashing = [core.store.queue for core in self._cores(choice)], set(self._clashing(choice))
        items = (each for queue in queues for each in queue.ids(only=QueueFilter())) if choice.duplicates else ()
        questions = self._store.links.question_ids(None, None) if choice.links else []
        return [
            *(_Task(each, False) for each in items if each not in clashing),
            *(_Task(each, True) for each in questions),
        ]

    def _held(self, choice: Choice) -> dict[_Task, set[str]]:
        """Return, for what is held and of the chosen sorts, the names of its holders."""
        held = {
            _Task(key, is_question): {each.to.casefold() for each in holders}
            for is_question, is_wanted in ((False, choice.duplicates), (True, choice.links))
            for key, holders in (self._store.hand_outs.holders(None, is_question) if is_wanted else {}).items()
        }
        own = set(self._of_this_kind(list(held)))
        return {task: names for task, names in held.items() if choice.every_kind or task.is_question or task in own}

    def _clashing(self, choice: Choice) -> list[int]:
        filters = [QueueFilter(reason=each) for each in (DISAGREE, CHANGED_SINCE)]
        return [each for core in self._cores(choice) for only in filters for each in core.store.queue.ids(only=only)]

    def _chosen(self, free: list[_Task], choice: Choice) -> Iterator[_Task]:
        if choice.items is not None or choice.questions is not None:
            named = {False: set(choice.items or ()), True: set(choice.questions or ())}
            free = [each for each in free if each.id in named[each.is_question]]
        segments = [] if choice.segment is None else [self._table.segments.get(choice.segment)]
        if not (filters := [each for each in (choice.where, *segments) if each]):
            yield from free
            return
        self._table.rows.check(choice.where)
        for start in range(0, len(free), _AT_ONCE):
            tasks = self._entities_of(self._of_this_kind(free[start : start + _AT_ONCE]))
            passing = {entity for each in tasks.values() for entity in each}
            for wanted in filters:
                passing = set(self._table.rows.entities(wanted, among=passing))
            yield from (task for task, entities in tasks.items() if not passing.isdisjoint(entities))

    def _of_this_kind(self, tasks: list[_Task]) -> list[_Task]:
        own = set(self._store.scope.among([each.id for each in tasks]))
        return [each for each in tasks if each.id in own]

    def _entities_of(self, tasks: list[_Task]) -> dict[_Task, list[int]]:
        found = {each: [each.id] if each.is_question else [] for each in tasks}
        for entity in self._store.derived.entities_in([each.id for each in tasks if not each.is_question]):
            found[_Task(entity.item or 0, False)].append(entity.id)
        return found

    def _plan(
        self, dealt: dict[str, list[_Task]], free: list[_Task], choice: Choice, unassigned: int = 0
    ) -> HandOutPlan:
        held, chance, shares = self._held(choice), random.Random(choice.seed), list[Share]()
        others = held | {task: {to.casefold()} for to, tasks in dealt.items() for task in tasks}
        partner = choice.overlap_with and " ".join(choice.overlap_with.split()).casefold()
        if partner and not any(partner in names for names in others.values()):
            raise StewardError(f"“{choice.overlap_with}” holds no open items to overlap with.")
        for to, tasks in dealt.items():
            pool = [task for task, names in others.items() if to.casefold() not in names and partner in (None, *names)]
            # Someone who gets nothing new, since all is handed out, can still check a share of it.
            wanted = math.ceil(round(choice.overlap * (len(tasks) or choice.count or len(pool)), 6))
            extra = chance.sample(sorted(pool), min(wanted, len(pool)))
            items, questions = (
                tuple(e.id for e in (*tasks, *extra) if e.is_question == sort) for sort in (False, True)
            )
            kinds = [core.kind.name for core in self._cores(choice)] if choice.waiting else []
            asked, waiting = self._waiting.of(to, kinds, choice.count, shares)
            share = Share(to, tuple(dict.fromkeys((*items, *asked))), questions, len(extra), waiting=waiting)
            records = len(Contents(self._store, share).given)
            shares += [replace(share, records=records)] if records else []
        return HandOutPlan(shares, len(free), len(held), len(self._clashing(choice)), unassigned)
