"""Filtering and sorting the review queue."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from steward.sources import Source
from steward.store.connection import IN_LIST, Connection, listed

# CROSS JOIN fixes the order. Left to itself, SQLite reads all of a source's records for every item.
_ITEM_RECORDS = "entities CROSS JOIN members ON entity_id = entities.id"
_ITEM_SOURCES = f"""{_ITEM_RECORDS} CROSS JOIN records AS record ON record.id = record_id
    CROSS JOIN sources ON sources.id = source_id WHERE item_id = items.id"""
_HAS_TERM = f"""(instr(lower(reason), ?) OR EXISTS (
    SELECT 1 FROM {_ITEM_RECORDS} CROSS JOIN search USING (record_id) WHERE item_id = items.id AND instr(text, ?)))"""
ORDERS = {
    "useful": "priority DESC",
    "likeliest": "probability DESC",
    "least likely": "probability",
    "largest": "records DESC",
    "reason": "reason, priority DESC",
    "source": f"""(SELECT group_concat(name, char(1)) FROM (
        SELECT DISTINCT lower(name) AS name FROM {_ITEM_SOURCES} ORDER BY 1)), priority DESC""",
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
    def __init__(self, db: Connection) -> None:
        self._db = db

    def ids(
        self,
        terms: Sequence[str] = (),
        order: str = "useful",
        only: QueueFilter | None = None,
        but_reasons: Collection[str] = (),
        sources: Sequence[Source] = (),
    ) -> list[int]:
        """The items in which every term occurs, postponed ones last. Sorting by name needs the `sources`."""
        only = only or QueueFilter()
        wanted = {
            f"reason NOT {IN_LIST}": listed(but_reasons),
            "round(probability * 100) >= ?": only.lowest_percent,
            "round(probability * 100) <= ?": only.highest_percent,
            "records >= ?": only.fewest_records,
            "records <= ?": only.most_records,
            "reason = ?": only.reason,
            f"EXISTS (SELECT 1 FROM {_ITEM_SOURCES} AND name = ?)": only.source,
        }
        given = {condition: value for condition, value in wanted.items() if value is not None}
        where = " AND ".join([*given, *[_HAS_TERM] * len(terms)])
        ordering = ORDERS[order].format(name=_name_of_record(sources))
        doubled = (term for term in terms for _ in range(2))
        sql = f"SELECT id FROM items WHERE {where} ORDER BY postponed, {ordering}, id"
        return self._db.ids(sql, *given.values(), *doubled)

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
