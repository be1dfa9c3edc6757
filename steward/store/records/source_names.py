"""The names that sources have had, and changing one wherever it is stored."""

from collections.abc import Callable
from functools import partial

from steward.model.actions import ActionType
from steward.model.entities import BETWEEN_NAMES
from steward.model.renaming import origin_renamed
from steward.store.database.sql import in_types
from steward.store.database.sql_runner import SqlRunner
from steward.store.tables import Role, columns_with

_RENAMINGS = "source_names JOIN actions ON actions.id = action_id"
_WAS_HANDED_OUT = f"""EXISTS (SELECT 1 FROM actions AS later
    WHERE later.id BETWEEN actions.id AND actions.undone_by AND later.type {in_types(ActionType.EXPORT)})"""


class SourceNames:
    """The renamings of sources."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def add(self, action: int, source: int, old: str, new: str) -> None:
        """Note that an action renames a source. `rewrite` carries it out."""
        self._db.run("INSERT INTO source_names VALUES (?, ?, ?, ?)", action, source, old, new)

    def former(self) -> dict[int, tuple[str, ...]]:
        """Return, by the id of each source that was ever renamed, the names that lead to it, the original first.

        An undone renaming frees its name, unless something was exported under it.
        """
        names: dict[int, tuple[str, ...]] = {}
        sql = f"SELECT source_id, old, new, undone_by IS NULL OR {_WAS_HANDED_OUT} FROM {_RENAMINGS} ORDER BY action_id"
        for source, old, new, is_kept in self._db.rows(sql):
            names[source] = names.get(source, (old,)) + (new,) * is_kept
        return names

    def renaming(self, action: int) -> tuple[int, str]:
        """Return the id of the source that an action renamed, and the name that it gave."""
        source, name = self._db.rows("SELECT source_id, new FROM source_names WHERE action_id = ?", action)[0]
        return source, name

    def last_given(self, source: int) -> str | None:
        """Return the name from a source's newest renaming in force, or None if none is."""
        sql = f"SELECT new FROM {_RENAMINGS} WHERE source_id = ? AND undone_by IS NULL ORDER BY action_id DESC LIMIT 1"
        found: str | None = self._db.value(sql, source)
        return found

    def rewrite(self, old: str, new: str, in_rules: Callable[[str], str]) -> None:
        """Change a source's name in every table but the history, the search text and the golden rows.

        `in_rules` does it for a version of the rules, as TOML.
        """
        db = self._db
        names = {name: name for name in db.column("SELECT name FROM sources")} | {old: new}
        for table, column in (("sources", "name"), ("meanings", "source"), ("entry_cells", "source")):
            db.run(f"UPDATE {table} SET {column} = ?2 WHERE {column} = ?1", old, new)
        db.run(
            "UPDATE imports SET report = json_set(report, '$.source', ?2) WHERE json_extract(report, '$.source') = ?1",
            *(old, new),
        )
        db.run(
            """UPDATE connections SET name = ?2, settings = json_set(settings, '$.database.name', ?2,
            '$.database.connected_as', coalesce(nullif(json_extract(settings, '$.database.connected_as'), ''), ?1))
            WHERE name = ?1""",
            *(old, new),
        )

        def in_list(sources: str) -> str:
            listed = sorted(names[name] for name in sources.split(BETWEEN_NAMES) if name)
            return BETWEEN_NAMES.join(["", *sorted(listed, key=str.casefold), ""])

        in_origin = partial(origin_renamed, names=names)
        self._change("items", "sources", in_list)
        self._change("entries", "origin", in_origin)
        self._change("entries", "value", in_origin, "type = 'entity'")
        for table, column in columns_with(Role.RULES):
            self._change(table, column, in_rules)

    def _change(self, table: str, column: str, change: Callable[[str], str], where: str = "1") -> None:
        rows = self._db.each_row(f"SELECT rowid, {column} FROM {table} WHERE {where}")
        changed = [(new, row) for row, old in rows if (new := change(old)) != old]
        self._db.run_many(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", changed)
