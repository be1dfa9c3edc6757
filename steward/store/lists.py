"""Suppression lists and their entries."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields, replace
from operator import attrgetter

from steward.fields.phone import last_digits
from steward.model.actions import ActionType, Trait, types_with
from steward.model.entries import (
    ABOUT_CALLS,
    CONSENT_OF_REASON,
    HOLDS,
    PERMANENT,
    THROUGH_AN_ACCOUNT,
    ConsentCell,
    Entry,
)
from steward.store.database.sql import IN_LIST, in_types, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope

ENTRY_COLUMNS = "type, value, key, reason, list, origin, date, expires, record_id, owner, note, author"
"""The columns that hold the first fields of `Entry`, in their order."""
_KEEPS_OPT_OUTS = f"actions.type {in_types(*types_with(Trait.KEEPS_OPT_OUTS))}"
# An entry's cells as JSON, or NULL if it has another ground that still holds.
_CELLS = f"""(SELECT iif(min(header) > '', json_group_array(json_array(source, header, cell.value)), NULL)
    FROM entry_cells AS cell JOIN actions ON actions.id = cell.action_id
    WHERE entry_id = entry.id AND (header > '' OR undone_by IS NULL OR {_KEEPS_OPT_OUTS}))"""
_COLUMNS = ", ".join([*(f"entry.{name}" for name in ENTRY_COLUMNS.split(", ")), "entry.id", "action_id", _CELLS])
_LISTED = f"""SELECT {_COLUMNS}, coalesce(date(removal.at, 'localtime'), ''), coalesce(removal.note, '')
    FROM listed_entries AS entry LEFT JOIN actions AS removal ON removal.id = removed_in"""
_STORED = attrgetter(*ENTRY_COLUMNS.replace("record_id", "record").split(", "))
_PLACE_OF_CELLS = [each.name for each in fields(Entry)].index("cells")
_ANOTHER_GROUND = ConsentCell("", "", "")
"""Stored among an entry's cells to say that it also rests on something that is not a cell."""


class SuppressionLists:
    """The entries on the suppression lists. An entry stands unless it is undone, and may be removed."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def add(self, action: int, entries: Iterable[Entry]) -> None:
        """Store entries, with the cells that they were read from. One with no author gets the action's."""
        new = list(entries)
        self._db.run_many(
            f"""INSERT INTO entries ({ENTRY_COLUMNS}, action_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
            coalesce(nullif(?12, ''), (SELECT author FROM actions WHERE id = ?13)), ?13)""",
            [(*_STORED(entry), action) for entry in new],
        )
        first = self._db.value("SELECT last_insert_rowid()") - len(new) + 1
        self.add_cells(action, {number: entry.cells for number, entry in enumerate(new, first)})

    def add_cells(self, action: int, cells: Mapping[int, Iterable[ConsentCell]]) -> None:
        """Note the cells that entries were read from, given by entry id."""
        rows = [(entry, action, *cell) for entry, found in cells.items() for cell in found]
        self._db.run_many("INSERT INTO entry_cells VALUES (?, ?, ?, ?, ?)", rows)

    def repeat(self, action: int, repeats: Iterable[tuple[Entry, Entry]]) -> None:
        """Note that an action named stored entries again. Each pair is the stored one and its repeat."""
        pairs = [(stored, again) for stored, again in repeats if stored.id]
        self._db.run_many("INSERT OR IGNORE INTO entry_repeats VALUES (?, ?)", [(each.id, action) for each, _ in pairs])
        self.add_grounds(action, pairs)

    def add_grounds(self, action: int, repeats: Iterable[tuple[Entry, Entry]]) -> None:
        """Make each stored entry rest on what its repeat rests on too, so that no correction of one lifts the other."""
        cells: dict[int, set[ConsentCell]] = {}
        for stored, again in repeats:
            if stored.cells:
                cells.setdefault(stored.id, set()).update(set(again.cells or [_ANOTHER_GROUND]) - set(stored.cells))
        self.add_cells(action, cells)

    def confirm(self, action: int, entries: Iterable[int]) -> None:
        """Note that entries no longer rest on their cells alone."""
        self.add_cells(action, dict.fromkeys(entries, (_ANOTHER_GROUND,)))

    def remove(self, action: int, entries: Collection[int]) -> None:
        """Take entries off their lists. They stay stored, so that this can be undone."""
        self._db.run_many("INSERT INTO entry_removals VALUES (?, ?)", ((entry, action) for entry in entries))

    def removed_by(self, actions: Collection[int]) -> set[int]:
        """Return the ids of the entries that some actions removed."""
        return set(self._db.column(f"SELECT entry_id FROM entry_removals WHERE action_id {IN_LIST}", listed(actions)))

    def delete(self, entries: Collection[int]) -> None:
        """Delete entries for good, as only an erasure may."""
        self._db.run(f"DELETE FROM entries WHERE id {IN_LIST}", listed(entries))

    def entries(self, removed_too: bool = False, undone_too: bool = False) -> list[Entry]:
        """Return the entries in force; with `removed_too`, all that stand; with `undone_too`, all that are stored."""
        if undone_too:
            return self._entries(f"SELECT {_COLUMNS} FROM entries AS entry")
        return self._entries(f"{_LISTED} {'' if removed_too else 'WHERE removed_in IS NULL'} ORDER BY entry.id")

    def of_type(self, entry_type: str) -> list[Entry]:
        """Return the entries of one type, removed or not."""
        return self._entries(f"{_LISTED} WHERE entry.type = ?", entry_type)

    def has_any(self) -> bool:
        """Return whether any entry is stored, in force or not."""
        return bool(self._db.value("SELECT 1 FROM entries LIMIT 1"))

    def any_added_after(self, action: int) -> bool:
        """Return whether a later action added any entry."""
        return bool(self._db.value("SELECT 1 FROM entries WHERE action_id > ? LIMIT 1", action))

    def holds(self) -> list[Entry]:
        """Return the entries in force whose reason is one of `HOLDS`."""
        return self._entries(f"{_LISTED} WHERE reason {IN_LIST} AND removed_in IS NULL", listed(HOLDS))

    def read_from_cells(self) -> list[Entry]:
        """Return the entries in force that rest on cells alone."""
        found = self._entries(f"{_LISTED} WHERE entry.id IN (SELECT entry_id FROM entry_cells) AND removed_in IS NULL")
        return [each for each in found if each.cells]

    def repeated_by_a_person(self) -> set[int]:
        """Return the ids of the entries that an action other than an import named again."""
        sql = "SELECT entry_id FROM entry_repeats JOIN actions ON id = action_id WHERE type != ?"
        return set(self._db.column(sql, ActionType.IMPORT))

    def domains_called(self, names: Collection[str]) -> list[Entry]:
        """Return the domain entries whose first label, less its hyphens, is one of the names."""
        label = "replace(substr(key, 1, instr(key, '.') - 1), '-', '')"
        ids = f"SELECT id FROM entries INDEXED BY domain_entries WHERE type = 'domain' AND {label} {IN_LIST}"
        return self._entries(f"{_LISTED} WHERE entry.id IN ({ids})", listed(names))

    def numbers_ending(self, keys: Collection[str]) -> list[Entry]:
        """Return the phone entries, removed or not, that end like one of these numbers before any extension."""
        ids = f"SELECT id FROM entries WHERE type = 'phone' AND substr(key, instr(key || 'x', 'x') - 6, 6) {IN_LIST}"
        return self._entries(f"{_LISTED} WHERE entry.id IN ({ids})", listed(map(last_digits, keys)))

    def has_domains(self) -> bool:
        """Return whether any domain entry is stored, in force or not."""
        return bool(self._db.value("SELECT 1 FROM entries WHERE type = 'domain' LIMIT 1"))

    def has_hashes(self) -> bool:
        """Return whether any stored entry, in force or not, names someone by a hash."""
        indexed = "type NOT IN ('email', 'entity', 'domain', 'linkedin')"
        return bool(self._db.value(f"SELECT 1 FROM entries WHERE {indexed} AND type IN ('hash', 'erased') LIMIT 1"))

    def could_hold_a_phone(self) -> bool:
        """Return whether any stored entry, in force or not, could block a phone number."""
        sql = f"""SELECT 1 FROM entries WHERE type NOT IN ('email', 'entity', 'domain', 'linkedin')
            UNION ALL SELECT 1 FROM entries WHERE reason {IN_LIST} LIMIT 1"""
        return bool(self._db.value(sql, listed(ABOUT_CALLS)))

    def by_id(self, ids: Collection[int]) -> list[Entry]:
        """Return the entries with these ids, removed or not."""
        return self._entries(f"{_LISTED} WHERE entry.id {IN_LIST} ORDER BY entry.id", listed(ids))

    def naming(self, keys: Collection[str], records: Collection[int]) -> list[Entry]:
        """Return the entries that have one of the keys or came from one of the records, removed or not."""
        ids = f"SELECT id FROM entries WHERE key {IN_LIST} UNION SELECT id FROM entries WHERE record_id {IN_LIST}"
        return self._entries(f"{_LISTED} WHERE entry.id IN ({ids}) ORDER BY entry.id", listed(keys), listed(records))

    def find(self, list_name: str | None, words: list[str], keys: Collection[str], removed_too: bool) -> list[int]:
        """Return the ids of the entries that have one of the keys or all of the words, newest first."""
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
        """Return the number of entries in force, by list."""
        return dict(
            self._db.rows("SELECT list, count(*) - count(removed_in) FROM listed_entries GROUP BY list ORDER BY 1")
        )

    def consent_fields(self, scope: Scope) -> list[str]:
        """Return the consent fields that an entry sets on some record in scope."""
        has_any = f"""SELECT 1 FROM listed_entries JOIN records ON records.id = record_id
            WHERE reason = ? AND {scope.has("record_id")} LIMIT 1"""
        return [field for reason, field in CONSENT_OF_REASON.items() if self._db.value(has_any, reason)]

    def added_permanent(self, action: int) -> bool:
        """Return whether an action added or repeated an entry with a permanent reason."""
        named = "action_id = ?1 OR id IN (SELECT entry_id FROM entry_repeats WHERE action_id = ?1)"
        sql = f"SELECT 1 FROM entries WHERE ({named}) AND reason {IN_LIST} LIMIT 1"
        return bool(self._db.value(sql, action, listed(PERMANENT)))

    def actions_naming(self, entries: Collection[int]) -> list[int]:
        """Return the list actions that added or removed nothing but these entries, and so speak only of them."""
        touched = (
            "SELECT action_id, id AS entry_id FROM entries UNION ALL SELECT action_id, entry_id FROM entry_removals"
        )
        return self._db.column(
            f"""SELECT action_id FROM ({touched}) JOIN actions ON actions.id = action_id
            WHERE type {in_types(ActionType.SUPPRESS, ActionType.LIFT)}
            GROUP BY action_id HAVING min(entry_id {IN_LIST})""",
            listed(entries),
        )

    def _entries(self, sql: str, *parameters: object) -> list[Entry]:
        entries = []
        for row in map(list, self._db.rows(sql, *parameters)):
            row[_PLACE_OF_CELLS] = tuple(map(ConsentCell._make, json.loads(row[_PLACE_OF_CELLS] or "[]")))
            entry = Entry(*row)
            if entry.origin.startswith(THROUGH_AN_ACCOUNT):
                entry = replace(entry, tie=entry.origin.removeprefix(THROUGH_AN_ACCOUNT))
            entries.append(entry)
        return entries
