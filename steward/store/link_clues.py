"""What links are worked out from: the clues that the matcher read in records, and a steward's decisions."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from steward.model.entity_links import LinkDecision
from steward.model.link_clues import Clue, Relative
from steward.model.sources import Source
from steward.store.database.batches import insert, rows_at_once
from steward.store.database.sql import IN_LIST, as_json, listed, place_of, where_in
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope

_BATCH = 5000


class Version(NamedTuple):
    """One version of a record, as far as its links go."""

    record: int
    as_of: str
    imported_in: int
    retired: int
    cells: list[str]


class LinkClues:
    """Each record's clues, and its place in a family of companies by the parent ids."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def versions(self, source: Source) -> Iterator[list[Version]]:
        """Yield, in batches, a source's earlier versions, oldest first, and then its records as they are.

        A version from before an id passed to someone else is left out.
        """
        earlier = self._db.rows(
            """SELECT records.id, old.as_of, old.imported_in, retired, old.cells FROM earlier_versions AS old
            CROSS JOIN records ON records.id = record_id JOIN actions ON actions.id = superseded_in
            WHERE undone_by IS NULL AND source_id = ? AND superseded_in > replaced_in ORDER BY old.rowid""",
            source.id,
        )
        for start in range(0, len(earlier), _BATCH):
            yield _as_versions(earlier[start : start + _BATCH])
        ids = sorted(self._db.ids("SELECT id FROM records WHERE source_id = ?", source.id))
        for start in range(0, len(ids), _BATCH):
            sql = f"SELECT id, as_of, imported_in, retired, cells FROM records WHERE id {IN_LIST} ORDER BY id"
            yield _as_versions(self._db.rows(sql, listed(ids[start : start + _BATCH])))

    def has_any(self) -> bool:
        """Return whether any record has a clue."""
        return bool(self._db.value("SELECT 1 FROM link_clues LIMIT 1"))

    def replace(self, clues: Mapping[int, Sequence[Clue]]) -> set[int]:
        """Make these the only clues, and return the records whose clues have changed."""
        before = dict(rows_at_once(self._db, ("record_id", "clues"), "link_clues"))
        changed = {record: text for record, each in clues.items() if (text := as_json(each)) != before.get(record)}
        gone = before.keys() - clues.keys()
        self._db.run(f"DELETE FROM link_clues WHERE record_id {IN_LIST}", listed(gone))
        insert(self._db, "INSERT OR REPLACE INTO link_clues VALUES {rows}", sorted(changed.items()))
        return {*gone, *changed}

    def of(self, records: Collection[int]) -> dict[int, list[Clue]]:
        """Return, by record, the clues of its versions, oldest first."""
        rows = self._db.rows(f"SELECT record_id, clues FROM link_clues WHERE record_id {IN_LIST}", listed(records))
        read = json.loads(f"[{','.join(text for _, text in rows)}]")
        return {record: list(map(Clue._make, each)) for (record, _), each in zip(rows, read, strict=True)}

    def replace_relatives(self, relatives: Iterable[Relative]) -> set[int]:
        """Make these the only places in families, and return the records whose places have changed."""
        before, after = set(self.relatives(None)), set(relatives)
        self._db.run(f"DELETE FROM relatives WHERE record_id {IN_LIST}", listed(each.record for each in before - after))
        insert(self._db, "INSERT INTO relatives VALUES {rows}", after - before)
        return {each.record for each in before ^ after}

    def relatives(self, records: Collection[int] | None) -> list[Relative]:
        """Return the places in families of some records, or of all."""
        where, parameters = where_in("record_id", records)
        return list(map(Relative._make, self._db.rows(f"SELECT * FROM relatives {where}", *parameters)))


class LinkDecisions:
    """Each yes and no that a steward gave to a link."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def say_yes(self, action: int, from_record: int, to_record: int, holds: Sequence[int]) -> None:
        """Store a link between two records. It supersedes the links of the records that it `holds`."""
        self._add([(action, from_record, to_record, True, listed(holds))])

    def say_no(self, action: int, from_records: Collection[int], to_records: Collection[int]) -> None:
        """Store that none of some records is linked to any of some others."""
        self._add((action, one, other, False, "[]") for one in from_records for other in to_records)

    def of(self, records: Collection[int]) -> list[LinkDecision]:
        """Return the decisions in force on the accounts or parents of some records, newest first."""
        rows = self._db.rows(
            f"""SELECT link_decisions.id, action_id, from_record, to_record, is_yes, holds FROM link_decisions
            CROSS JOIN actions ON actions.id = action_id WHERE undone_by IS NULL AND from_record {IN_LIST}
            AND link_decisions.id NOT IN (SELECT id FROM suspended WHERE suspended.about = 'link')
            ORDER BY {place_of("link_decisions.action_id")} DESC, 1 DESC""",
            listed(records),
        )
        return [LinkDecision._make((*row[:4], bool(row[4]), json.loads(row[5]))) for row in rows]

    def decided(self, scope: Scope) -> list[int]:
        """Return the records in a scope whose account or parent any decision is about, in force or not."""
        return self._db.ids(f"SELECT DISTINCT from_record AS id FROM link_decisions WHERE {scope.has('from_record')}")

    def named_among(self, records: Collection[int]) -> list[int]:
        """Return those of some records that any decision names, in force or not."""
        sides = (
            f"SELECT {each} AS id FROM link_decisions WHERE {each} {IN_LIST}" for each in ("from_record", "to_record")
        )
        return self._db.ids(" UNION ".join(sides), *[listed(records)] * 2)

    def actions_that_link(self, among: Collection[int]) -> set[int]:
        """Return those of some actions that made a link."""
        return set(
            self._db.column(f"SELECT action_id FROM link_decisions WHERE is_yes AND action_id {IN_LIST}", listed(among))
        )

    def _add(self, rows: Iterable[Sequence[object]]) -> None:
        insert(
            self._db,
            "INSERT INTO link_decisions (action_id, from_record, to_record, is_yes, holds) VALUES {rows}",
            rows,
        )


def _as_versions(rows: Sequence[tuple[int, str, int, int, str]]) -> list[Version]:
    cells = json.loads(f"[{','.join(row[4] for row in rows)}]")
    return [Version(*row[:4], each) for row, each in zip(rows, cells, strict=True)]
