"""Filtering and sorting the review queue, and the random draws that were made from it."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from steward.fields.text import fold
from steward.model.decisions import Groups
from steward.model.entities import BETWEEN_NAMES
from steward.model.hand_outs import EVERYONE
from steward.model.sources import Source
from steward.store.database import settings
from steward.store.database.sql import IN_LIST, at_most, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope
from steward.store.search import Costs, as_query
from steward.store.team.hand_outs import held_by

Condition = tuple[str, list[Any]]
"""SQL, and its parameters."""

_TEXTS = """entities CROSS JOIN members ON entity_id = entities.id
    CROSS JOIN search_content ON search_content.id = record_id WHERE item_id = items.id"""
"""An item's search texts, from the table behind the index, which is three times as quick to read."""
_BY_READING = f"EXISTS (SELECT 1 FROM {_TEXTS} AND instr(c0, ?))"
_BY_INDEX = """id IN (SELECT item_id FROM search CROSS JOIN members ON record_id = search.rowid
    CROSS JOIN entities ON entities.id = entity_id WHERE search MATCH ? AND item_id IS NOT NULL)"""
_SAMPLE = f"""SELECT ' ' || lower(reason) || (SELECT coalesce(group_concat(c0), '') FROM {_TEXTS}) FROM items
    ORDER BY postponed, priority DESC LIMIT 150"""
_COSTS = Costs(quick_to_read=0.06, as_rare=1.5)
# Steps through the index, where DISTINCT would read all of it.
_EACH_REASON = """WITH RECURSIVE found (reason) AS (SELECT min(reason) FROM items UNION ALL
    SELECT (SELECT min(reason) FROM items WHERE items.reason > found.reason) FROM found WHERE reason IS NOT NULL
) SELECT reason FROM found WHERE reason IS NOT NULL"""
ORDERS = {
    "useful": "priority DESC",
    "likeliest": "probability DESC",
    "least likely": "probability",
    "largest": "records DESC",
    "reason": "reason, priority DESC",
    "source": "sources COLLATE NOCASE, priority DESC",
    "name": "(SELECT {name} FROM records WHERE records.id = items.id) COLLATE NOCASE NULLS LAST",
}


@dataclass(frozen=True)
class QueueFilter:
    """Which review items to show. Every bound is inclusive, and None sets none."""

    lowest_percent: int | None = None
    highest_percent: int | None = None
    """Both go by the probability as it is shown, in whole percent. An item without a measured one passes neither."""
    fewest_records: int | None = None
    most_records: int | None = None
    source: str | None = None
    """One that any of the item's records comes from."""
    reason: str | None = None
    holder: str | None = None
    """Whose hand-out has it. None gives the free items, and `EVERYONE` all."""

    @property
    def bounds_probability(self) -> bool:
        """Return whether it has a lowest or highest probability."""
        return (self.lowest_percent, self.highest_percent) != (None, None)


class Draw(NamedTuple):
    """The items that had one pattern, shuffled. It holds nobody's details, so an erasure has nothing to remove."""

    action: int
    pattern: tuple[str, str]
    """Its words, and how likely a match is."""
    size: int
    """How many of the first items are the sample."""
    items: tuple[Groups, ...]
    """Each as its entities' records, the oldest first."""


class ReviewQueue:
    """The review items, as a list to search, filter and sort."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def ids(
        self,
        terms: Sequence[str] = (),
        order: str = "useful",
        only: QueueFilter | None = None,
        but_reasons: Collection[str] = (),
        sources: Sequence[Source] = (),
        limit: int | None = None,
    ) -> list[int]:
        """Return the items that pass the filter and have every term, postponed ones last.

        `order` is a key of `ORDERS`. Sorting by name needs the `sources`.
        """
        only = only or QueueFilter(holder=EVERYONE)
        bounds = {
            f"reason NOT {IN_LIST}": listed(but_reasons) if but_reasons else None,
            "round(probability * 100) >= ?": only.lowest_percent,
            "round(probability * 100) <= ?": only.highest_percent,
            "records >= ?": only.fewest_records,
            "records <= ?": only.most_records,
            "reason = ?": only.reason,
            "instr(sources, ?)": only.source and f"{BETWEEN_NAMES}{only.source}{BETWEEN_NAMES}",
        }
        conditions: list[Condition] = [(condition, [value]) for condition, value in bounds.items() if value is not None]
        conditions += [(in_scope, [])] if (in_scope := self._scope.has("items.id")) != "1" else []
        conditions.append(held_by(only.holder))
        looked_up = _COSTS.to_look_up(terms, self._db.column(_SAMPLE)) if terms else []
        conditions += [self._having(term, _BY_INDEX, as_query([term])) for term in looked_up]
        read = [self._having(term, _BY_READING, f" {term}") for term in terms if term not in looked_up]
        ordering = ORDERS[order].format(name=_name_of_record(sources))
        # Reading is slow, so it comes after the sorting, where it can stop at the limit.
        in_order = (
            f"SELECT id, reason FROM items WHERE {_all_of(conditions)} ORDER BY postponed, {ordering}, id LIMIT ?"
        )
        return self._db.ids(
            f"SELECT id FROM ({in_order}) AS items WHERE {_all_of(read)} LIMIT ?",
            *(*_parameters(conditions), at_most(None if read else limit), *_parameters(read), at_most(limit)),
        )

    def _having(self, term: str, condition: str, value: str) -> Condition:
        """Return a condition: that an item's reason has the term, or that its records meet `condition`."""
        if reasons := [reason for reason in self._db.column(_EACH_REASON) if f" {term}" in f" {fold(reason)}"]:
            return f"(reason {IN_LIST} OR {condition})", [listed(reasons), value]
        return condition, [value]

    def reasons(self) -> dict[str, int]:
        """Return the number of items with each reason, the commonest first."""
        where = self._scope.where("id", None)[0]
        return dict(self._db.rows(f"SELECT reason, count(*) FROM items {where} GROUP BY 1 ORDER BY 2 DESC, 1"))

    def between_two(self, most_records: int) -> list[int]:
        """Return the items that are free, have just two entities and few records, and were not left for later."""
        two = f"(SELECT count(*) FROM entities WHERE item_id = items.id) = 2 AND {held_by(None)[0]}"
        return self._db.ids(
            f"SELECT id FROM items WHERE NOT postponed AND records <= ? AND {two} AND {self._scope.has('items.id')}",
            most_records,
        )

    def postponed(self) -> set[int]:
        """Return the items that were left for later."""
        return set(self._db.ids(f"SELECT id FROM items WHERE postponed > 0 AND {self._scope.has('id')}"))

    def unchanged(self, items: Collection[Groups]) -> set[Groups]:
        """Return those of some items, each given as in a `Draw`, that are open with just those entities."""
        rows = self._db.rows(
            f"""SELECT item_id, entity_id, record_id FROM entities CROSS JOIN members ON entity_id = id
            WHERE item_id {IN_LIST} ORDER BY record_id""",
            listed(item[0][0] for item in items),
        )
        now: dict[int, dict[int, tuple[int, ...]]] = defaultdict(dict)
        for item, entity, record in rows:
            now[item][entity] = (*now[item].get(entity, ()), record)
        return {tuple(entities.values()) for entities in now.values()}.intersection(items)

    def draws(self) -> list[Draw]:
        """Return every draw, oldest first."""
        return list(_parsed(settings.get(self._db, self._scope.key("pattern_draws")) or "[]"))

    def save_draw(self, draw: Draw) -> None:
        """Add a draw, or replace the one that the same action made."""
        draws = {each.action: each for each in (*self.draws(), draw)}
        settings.put(
            self._db, self._scope.key("pattern_draws"), json.dumps(list(draws.values()), separators=(",", ":"))
        )


@lru_cache(maxsize=1)
def _parsed(draws: str) -> tuple[Draw, ...]:
    return tuple(
        Draw(action, tuple(pattern), size, tuple(tuple(map(tuple, item)) for item in items))
        for action, pattern, size, items in json.loads(draws)
    )


def _all_of(conditions: Sequence[Condition]) -> str:
    return " AND ".join(sql for sql, _ in conditions) or "1"


def _parameters(conditions: Sequence[Condition]) -> list[Any]:
    return [value for _, values in conditions for value in values]


def _name_of_record(sources: Sequence[Source]) -> str:
    """Return SQL for what `Record.label` shows. Each source keeps its cells in an order of its own."""

    def text(source: Source, *fields: str) -> str:
        positions = [source.field_names.index(field) for field in fields if field in source.field_names]
        cells = " || ' ' || ".join(f"trim(coalesce(json_extract(cells, '$[{n}]'), ''))" for n in positions)
        return f"nullif(trim({cells}), '')" if cells else "NULL"

    choices = (("first_name", "last_name"), ("full_name",), ("company",), ("email",))
    cases = [f"WHEN {each.id} THEN coalesce({', '.join(text(each, *names) for names in choices)})" for each in sources]
    return f"CASE source_id {' '.join(cases)} END" if cases else "NULL"
