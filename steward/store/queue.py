"""Filtering and sorting the review queue."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from steward.entities import BETWEEN_NAMES
from steward.fields.text import fold
from steward.sources import Source
from steward.store.connection import IN_LIST, Connection, at_most, listed
from steward.store.search import Search

_HAS_COMMON_TERM = """EXISTS (SELECT 1 FROM entities CROSS JOIN members ON entity_id = entities.id
    CROSS JOIN search_content ON search_content.id = record_id WHERE item_id = items.id AND instr(c0, ?))"""
"""It reads the index's own table of texts, which is three times as quick as going through the index."""
_HOLDS_A_RECORD = (
    f"id IN (SELECT item_id FROM members JOIN entities ON entities.id = entity_id WHERE record_id {IN_LIST})"
)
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
    """Every bound is inclusive, and None sets none."""

    lowest_percent: int | None = None
    highest_percent: int | None = None
    """Both go by the probability as it is shown, in whole percent. An item without a measured one passes neither."""
    fewest_records: int | None = None
    most_records: int | None = None
    source: str | None = None
    """One that any of the item's records comes from."""
    reason: str | None = None

    @property
    def bounds_probability(self) -> bool:
        return (self.lowest_percent, self.highest_percent) != (None, None)


class Queue:
    def __init__(self, db: Connection, search: Search) -> None:
        self._db, self._search = db, search

    def ids(
        self,
        terms: Sequence[str] = (),
        order: str = "useful",
        only: QueueFilter | None = None,
        but_reasons: Collection[str] = (),
        sources: Sequence[Source] = (),
        limit: int | None = None,
    ) -> list[int]:
        """The items that have every term, postponed ones last. Sorting by name needs the `sources`."""
        only = only or QueueFilter()
        bounds = {
            f"reason NOT {IN_LIST}": listed(but_reasons) if but_reasons else None,
            "round(probability * 100) >= ?": only.lowest_percent,
            "round(probability * 100) <= ?": only.highest_percent,
            "records >= ?": only.fewest_records,
            "records <= ?": only.most_records,
            "reason = ?": only.reason,
            "instr(sources, ?)": only.source and f"{BETWEEN_NAMES}{only.source}{BETWEEN_NAMES}",
        }
        conditions = [(condition, [value]) for condition, value in bounds.items() if value is not None]
        # Rare terms go first, so that few items are left to read for the common ones.
        conditions += sorted(map(self._having, terms), key=lambda each: _HAS_COMMON_TERM in each[0])
        where = " AND ".join(condition for condition, _ in conditions) or "1"
        ordering = ORDERS[order].format(name=_name_of_record(sources))
        sql = f"SELECT id FROM items WHERE {where} ORDER BY postponed, {ordering}, id LIMIT ?"
        return self._db.ids(sql, *(value for _, values in conditions for value in values), at_most(limit))

    def _having(self, term: str) -> tuple[str, list[Any]]:
        """A condition that an item's reason or one of its records has the term, and its parameters."""
        records = self._search.few_with(term)
        condition, value = (_HAS_COMMON_TERM, f" {term}") if records is None else (_HOLDS_A_RECORD, listed(records))
        if reasons := [reason for reason in self._db.column(_EACH_REASON) if f" {term}" in f" {fold(reason)}"]:
            return f"(reason {IN_LIST} OR {condition})", [listed(reasons), value]
        return condition, [value]

    def reasons(self) -> dict[str, int]:
        """How many items have each, the commonest first."""
        return dict(self._db.rows("SELECT reason, count(*) FROM items GROUP BY 1 ORDER BY 2 DESC, 1"))


def _name_of_record(sources: Sequence[Source]) -> str:
    """SQL for what `Record.label` shows. Each source keeps its cells in an order of its own."""

    def text(source: Source, *fields: str) -> str:
        positions = [source.field_names.index(field) for field in fields if field in source.field_names]
        cells = " || ' ' || ".join(f"trim(coalesce(json_extract(cells, '$[{n}]'), ''))" for n in positions)
        return f"nullif(trim({cells}), '')" if cells else "NULL"

    choices = (("first_name", "last_name"), ("full_name",), ("company",), ("email",))
    cases = [f"WHEN {each.id} THEN coalesce({', '.join(text(each, *names) for names in choices)})" for each in sources]
    return f"CASE source_id {' '.join(cases)} END" if cases else "NULL"
