"""Suppression lists and their entries."""

from collections.abc import Collection, Iterable
from dataclasses import astuple

from steward.entries import CONSENT_OF_REASON, PERMANENT, Entry
from steward.store.connection import IN_LIST, Connection, listed

_OWN = "value, key, reason, list, origin, date, expires, record_id, owner"
_COLUMNS = f"entry.type, {_OWN}, entry.note, entry.author, entry.id, action_id"
_LISTED = f"""SELECT {_COLUMNS}, coalesce(date(removal.at, 'localtime'), ''), coalesce(removal.note, '')
    FROM listed_entries AS entry LEFT JOIN actions AS removal ON removal.id = removed_in"""
_STORED_FIELDS = 12


class Lists:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, action: int, entries: Iterable[Entry]) -> None:
        """An entry with no author gets the action's."""
        self._db.run_many(
            f"""INSERT INTO entries (type, {_OWN}, note, author, action_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
            coalesce(nullif(?12, ''), (SELECT author FROM actions WHERE id = ?13)), ?13)""",
            [(*astuple(entry)[:_STORED_FIELDS], action) for entry in entries],
        )

    def repeat(self, action: int, entries: Iterable[int]) -> None:
        self._db.run_many("INSERT OR IGNORE INTO entry_repeats VALUES (?, ?)", [(entry, action) for entry in entries])

    def remove(self, action: int, entries: Collection[int]) -> None:
        self._db.run_many("INSERT INTO entry_removals VALUES (?, ?)", ((entry, action) for entry in entries))

    def delete(self, entries: Collection[int]) -> None:
        self._db.run(f"DELETE FROM entries WHERE id {IN_LIST}", listed(entries))

    def entries(self, removed_too: bool = False, undone_too: bool = False) -> list[Entry]:
        if undone_too:
            return self._entries(f"SELECT {_COLUMNS} FROM entries AS entry")
        return self._entries(f"{_LISTED} {'' if removed_too else 'WHERE removed_in IS NULL'} ORDER BY entry.id")

    def of_type(self, entry_type: str) -> list[Entry]:
        return self._entries(f"{_LISTED} WHERE entry.type = ?", entry_type)

    def by_id(self, ids: Collection[int]) -> list[Entry]:
        return self._entries(f"{_LISTED} WHERE entry.id {IN_LIST} ORDER BY entry.id", listed(ids))

    def naming(self, keys: Collection[str], records: Collection[int]) -> list[Entry]:
        """Those with one of the keys or from one of the records, removed or not."""
        ids = f"SELECT id FROM entries WHERE key {IN_LIST} UNION SELECT id FROM entries WHERE record_id {IN_LIST}"
        return self._entries(f"{_LISTED} WHERE entry.id IN ({ids}) ORDER BY entry.id", listed(keys), listed(records))

    def find(self, list_name: str | None, words: list[str], keys: Collection[str], removed_too: bool) -> list[int]:
        """Newest first, the entries with one of the keys, or in which every word occurs."""
        text = (
            "lower(value || ' ' || key || ' ' || reason || ' ' || list || ' ' || origin || ' ' || owner || ' ' || note)"
        )
        has_words = " AND ".join(["1", *[f"instr({text}, lower(?))"] * len(words)])
        return self._db.column(
            f"""SELECT id FROM listed_entries WHERE list = coalesce(?, list) AND (? OR removed_in IS NULL)
            AND (key {IN_LIST} OR ({has_words})) ORDER BY id DESC""",
            *(list_name, removed_too, listed(keys), *words),
        )

    def sizes(self) -> dict[str, int]:
        return dict(
            self._db.rows("SELECT list, count(*) - count(removed_in) FROM listed_entries GROUP BY list ORDER BY 1")
        )

    def consent_fields(self) -> list[str]:
        """The consent fields that some record has through an entry."""
        has_any = "SELECT 1 FROM listed_entries JOIN records ON records.id = record_id WHERE reason = ? LIMIT 1"
        return [field for reason, field in CONSENT_OF_REASON.items() if self._db.value(has_any, reason)]

    def added_permanent(self, action: int) -> bool:
        named = "action_id = ?1 OR id IN (SELECT entry_id FROM entry_repeats WHERE action_id = ?1)"
        sql = f"SELECT 1 FROM entries WHERE ({named}) AND reason {IN_LIST} LIMIT 1"
        return bool(self._db.value(sql, action, listed(PERMANENT)))

    def actions_naming(self, entries: Collection[int]) -> list[int]:
        """Those that added or removed nothing but these entries, and so speak only of them."""
        touched = (
            "SELECT action_id, id AS entry_id FROM entries UNION ALL SELECT action_id, entry_id FROM entry_removals"
        )
        return self._db.column(
            f"""SELECT action_id FROM ({touched}) JOIN actions ON actions.id = action_id
            WHERE type IN ('suppress', 'lift') GROUP BY action_id HAVING min(entry_id {IN_LIST})""",
            listed(entries),
        )

    def _entries(self, sql: str, *parameters: object) -> list[Entry]:
        return [Entry(*row) for row in self._db.rows(sql, *parameters)]
