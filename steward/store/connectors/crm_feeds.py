"""Which sources a CRM feeds, and where each one's next pull starts."""

import json
from collections.abc import Callable
from dataclasses import asdict

from steward.model.crm import CrmAddress, Organisation
from steward.model.crm_feeds import Feed
from steward.model.sources import Source
from steward.store.database.sql import as_json
from steward.store.database.sql_runner import SqlRunner

_CURSORS_KEPT = 3
_LAST_IMPORT = """SELECT coalesce(max(action_id), 0) FROM imports JOIN actions ON actions.id = action_id
    WHERE undone_by IS NULL AND source_id = ?1"""


class CrmFeeds:
    """The pulls from CRMs. Each is stored under its import's action, so that an undo takes its cursor back too."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def remember(self, action: int, source: Source, feed: Feed) -> None:
        """Store a feed as a pull left it."""
        settings = {name: value for name, value in asdict(feed).items() if name not in ("source", "object_type")}
        self._db.run(
            "INSERT INTO crm_pulls VALUES (?, ?, ?, ?)", action, source.id, feed.object_type, as_json(settings)
        )
        # A cursor can be large. After undoing more pulls than keep theirs, everything is read.
        own = "source_id = ?1 AND object_type = ?2 AND json_extract(settings, '$.cursor') != ''"
        self._db.run(
            f"""UPDATE crm_pulls SET settings = json_set(settings, '$.cursor', '') WHERE rowid IN
            (SELECT rowid FROM crm_pulls WHERE {own} ORDER BY rowid DESC LIMIT -1 OFFSET {_CURSORS_KEPT})""",
            *(source.id, feed.object_type),
        )

    def forget(self, action: int, source: Source, object_type: str) -> None:
        """Stop pulling a type of object into a source."""
        self._db.run("INSERT INTO crm_pulls VALUES (?, ?, ?, NULL)", action, source.id, object_type)

    def in_force(self, sources: list[Source]) -> list[Feed]:
        """Return the feeds of these sources, in the sources' order and with the columns' present headers."""
        # SQLite takes the other columns from the row that gives max(action_id).
        rows = self._db.rows(
            """SELECT source_id, object_type, settings, max(action_id), at FROM crm_pulls
            JOIN actions ON id = action_id WHERE undone_by IS NULL GROUP BY 1, 2 ORDER BY 1, 2"""
        )
        by_id = {each.id: each for each in sources}
        return [self._feed(by_id[source], *rest) for source, *rest in rows if rest[1] and source in by_id]

    def last_organisation(self, source: Source) -> Organisation | None:
        """Return where a source was last pulled from, even if it was disconnected or that pull undone since."""
        stored = self._db.value(
            """SELECT json_extract(settings, '$.organisation') FROM crm_pulls
            WHERE source_id = ? AND settings IS NOT NULL ORDER BY action_id DESC LIMIT 1""",
            source.id,
        )
        return Organisation(**json.loads(stored)) if stored else None

    def rewrite_cursors(self, source: Source, rewritten: Callable[[str], str]) -> None:
        """Replace each cursor that is stored for a source."""
        sql = "SELECT rowid, json_extract(settings, '$.cursor') AS cursor FROM crm_pulls WHERE source_id = ?"
        for rowid, cursor in self._db.rows(f"{sql} AND cursor != ''", source.id):
            if (new := rewritten(cursor)) != cursor:
                self._db.run(
                    "UPDATE crm_pulls SET settings = json_set(settings, '$.cursor', ?) WHERE rowid = ?", new, rowid
                )

    def last_import(self, source: Source) -> int:
        """Return the action that last imported or pulled anything into a source."""
        return int(self._db.value(_LAST_IMPORT, source.id))

    def keys_in_use(self, source: Source) -> list[str]:
        """Return the keys of a source's records that are not retired."""
        return self._db.column("SELECT key FROM records WHERE source_id = ? AND NOT retired", source.id)

    def _feed(self, source: Source, object_type: str, settings: str, action: int, at: str) -> Feed:
        stored = json.loads(settings)
        columns = {name: source.column_named(header) for name, header in stored["columns"].items()}
        # A file that was imported since may have put older values over the CRM's.
        last_file = self._db.value(f"{_LAST_IMPORT} AND action_id NOT IN (SELECT action_id FROM crm_pulls)", source.id)
        return Feed(
            source.name,
            object_type,
            CrmAddress(**stored["address"]),
            Organisation(**stored["organisation"]),
            {name: column.header for name, column in columns.items() if column},
            stored["writable"],
            stored["cursor"] if last_file < action else "",
            at,
        )
