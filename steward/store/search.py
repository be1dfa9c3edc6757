"""Finding records by the beginnings of their words."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from steward.model.entities import Status
from steward.store.batches import insert
from steward.store.sql import IN_LIST, at_most, listed
from steward.store.sql_runner import SqlRunner


class Costs(NamedTuple):
    """The index lists all of a term's records before giving one, so common terms are found sooner by reading."""

    quick_to_read: float
    """The share of texts with every term, from which reading finds a screenful sooner than the index does."""
    as_rare: float
    """A term is worth looking up too if it is at most this many times as common as the rarest."""

    def to_look_up(self, terms: Sequence[str], sample: Sequence[str]) -> list[str]:
        """Judged by a sample of the texts. It changes only how long a search takes."""
        found = {term: [f" {term}" in text for text in sample] for term in terms}
        if sum(map(all, zip(*found.values(), strict=True))) >= self.quick_to_read * len(sample):
            return []
        fewest = min(map(sum, found.values()), default=0)
        return [term for term in found if sum(found[term]) <= self.as_rare * max(fewest, 1)]


_COSTS, _SAMPLE = Costs(quick_to_read=0.01, as_rare=5), 500


class SearchIndex:
    """Texts and terms are folded: lower-case ASCII words with single spaces."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def add(self, texts: Sequence[tuple[int, str]]) -> None:
        """For records that have no text yet."""
        insert(self._db, "INSERT INTO search (rowid, text) SELECT column1, ' ' || column2 FROM (VALUES {rows})", texts)

    def extend(self, texts: Sequence[tuple[int, str]]) -> None:
        """What a record once said stays searchable."""
        self._db.run_many("UPDATE search SET text = text || ' ' || ?2 WHERE rowid = ?1 AND NOT instr(text, ?2)", texts)

    def clear(self, records: Collection[int]) -> None:
        self._db.run(f"DELETE FROM search WHERE rowid {IN_LIST}", listed(records))

    def purge(self) -> None:
        """A deleted text's words stay in the index until it is merged."""
        self._db.run("INSERT INTO search (search) VALUES ('optimize')")

    def entities(self, terms: Sequence[str], status: Status | None, limit: int | None) -> list[int]:
        """Those with a record that has every term, the largest first. A `limit` keeps the first that are found."""
        where, parameters = self._having(terms)
        found = f"""SELECT DISTINCT id, records FROM search CROSS JOIN members ON record_id = search.rowid
            CROSS JOIN entities ON id = entity_id WHERE {where} AND status = coalesce(?, status) LIMIT ?"""
        return self._db.ids(f"SELECT id FROM ({found}) ORDER BY records DESC, id", *parameters, status, at_most(limit))

    def records_with(self, phrase: str) -> list[int]:
        """Those that have these whole words, in this order."""
        where, parameters = self._having(phrase.split())
        sql = f"SELECT rowid FROM search WHERE {where} AND instr(text || ' ', ?)"
        return self._db.column(sql, *parameters, f" {phrase} ")

    def records_with_word(self, word: str, limit: int) -> list[int]:
        """Quicker than `records_with`, for one rare word."""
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
    """For MATCH. A term with punctuation is in no text, and nor is the empty one that stands for it."""
    return " ".join(f'"{term}"*' if term.isalnum() else '""' for term in terms)
