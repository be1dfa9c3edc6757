"""Finding records by the beginnings of their words."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from steward.model.entities import Status
from steward.store.database.batches import insert
from steward.store.database.sql import IN_LIST, at_most, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope


class Costs(NamedTuple):
    """When to use the index. It lists all of a term's records first, so reading the texts finds common terms sooner."""

    quick_to_read: float
    """The share of texts with every term, from which reading finds a screenful sooner than the index does."""
    as_rare: float
    """A term is worth looking up too if it is at most this many times as common as the rarest."""

    def to_look_up(self, terms: Sequence[str], sample: Sequence[str]) -> list[str]:
        """Return the terms that are worth looking up in the index, judged by a sample. It affects only speed."""
        found = {term: [f" {term}" in text for text in sample] for term in terms}
        if sum(map(all, zip(*found.values(), strict=True))) >= self.quick_to_read * len(sample):
            return []
        fewest = min(map(sum, found.values()), default=0)
        return [term for term in found if sum(found[term]) <= self.as_rare * max(fewest, 1)]


_COSTS, _SAMPLE = Costs(quick_to_read=0.01, as_rare=5), 500


class SearchIndex:
    """A text for each record. Texts and terms must be folded: lower-case ASCII words with single spaces."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def add(self, texts: Sequence[tuple[int, str]]) -> None:
        """Store (record, text) for records that have no text yet."""
        insert(self._db, "INSERT INTO search (rowid, text) SELECT column1, ' ' || column2 FROM (VALUES {rows})", texts)

    def extend(self, texts: Sequence[tuple[int, str]]) -> None:
        """Append to records' texts, so that what a record once said stays searchable."""
        self._db.run_many("UPDATE search SET text = text || ' ' || ?2 WHERE rowid = ?1 AND NOT instr(text, ?2)", texts)

    def clear(self, records: Collection[int]) -> None:
        """Delete the records' texts."""
        self._db.run(f"DELETE FROM search WHERE rowid {IN_LIST}", listed(records))

    def purge(self) -> None:
        """Merge the index, which until then keeps the words of deleted texts."""
        self._db.run("INSERT INTO search (search) VALUES ('optimize')")

    def entities(self, terms: Sequence[str], status: Status | None, limit: int | None) -> list[int]:
        """Return the entities with a record that has every term, largest first. `limit` keeps the first found."""
        where, parameters = self._having(terms)
        found = f"""SELECT DISTINCT id, records FROM search CROSS JOIN members ON record_id = search.rowid
            CROSS JOIN entities ON id = entity_id WHERE {where} AND status = coalesce(?, status)
            AND {self._scope.has("id")} LIMIT ?"""
        return self._db.ids(f"SELECT id FROM ({found}) ORDER BY records DESC, id", *parameters, status, at_most(limit))

    def records_with(self, phrase: str) -> list[int]:
        """Return the records that have these whole words, in this order."""
        where, parameters = self._having(phrase.split())
        sql = f"SELECT rowid FROM search WHERE {where} AND instr(text || ' ', ?)"
        return self._db.column(sql, *parameters, f" {phrase} ")

    def records_with_word(self, word: str, limit: int) -> list[int]:
        """Return up to `limit` records that have a whole word. For a rare one, it beats `records_with`."""
        return self._db.column(
            "SELECT rowid FROM search WHERE search MATCH ? LIMIT ?", f'"{word}"' if word.isalnum() else '""', limit
        )

    def _having(self, terms: Sequence[str]) -> tuple[str, list[str]]:
        last = self._db.value("SELECT coalesce(max(id), 0) FROM records")
        spread = listed(range(1, last + 1, last // _SAMPLE + 1))
        sample = self._db.column(f"SELECT text FROM search WHERE rowid {IN_LIST}", spread)
        conditions = {f" {term}": "instr(text, ?)" for term in terms}
        if looked_up := _COSTS.to_look_up(terms, sample):
            conditions[as_query(looked_up)] = "search MATCH ?"
        return " AND ".join(conditions.values()), list(conditions)


def as_query(terms: Sequence[str]) -> str:
    """Return a MATCH query for words that begin with the terms. A term with punctuation matches nothing."""
    return " ".join(f'"{term}"*' if term.isalnum() else '""' for term in terms)
