"""Finding records by the beginnings of their words."""

from collections.abc import Collection, Sequence

from steward.entities import Status
from steward.store.bulk import insert
from steward.store.connection import IN_LIST, Connection, at_most, listed

_SHORTEST_LOOKED_UP = 3
_EVERYWHERE = 30_000
_FEW, _SMALL_SHARE = 1000, 0.03


class Search:
    """Texts and terms are folded: lower-case ASCII words with single spaces."""

    def __init__(self, db: Connection) -> None:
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

    def few_with(self, term: str) -> list[int] | None:
        """The records that have a term, or None if they are many."""
        if not self._is_worth_looking_up(term):
            return None
        many = max(_FEW, int(_SMALL_SHARE * self._db.value("SELECT coalesce(max(id), 0) FROM records")))
        found = self._db.ids("SELECT rowid AS id FROM search WHERE search MATCH ? LIMIT ?", f'"{term}"*', many)
        return found if len(found) < many else None

    def _having(self, terms: Sequence[str]) -> tuple[str, list[str]]:
        looked_up = [" ".join(f'"{term}"*' for term in terms if self._is_worth_looking_up(term))]
        conditions = dict.fromkeys(filter(None, looked_up), "search MATCH ?")
        conditions |= {f" {term}": "instr(text, ?)" for term in terms}
        return " AND ".join(conditions.values()), list(conditions)

    def _is_worth_looking_up(self, term: str) -> bool:
        """The index lists all of a term's records before giving one, so a common term is found sooner by reading."""
        if len(term) < _SHORTEST_LOOKED_UP or not term.isalnum():
            return False
        sql = "SELECT 1 FROM search WHERE search MATCH ? LIMIT 1 OFFSET ?"
        return self._db.value(sql, f'"{term}"', _EVERYWHERE) is None
