"""The files that were imported or loaded, with how each was read."""

import json
from dataclasses import asdict
from pathlib import Path

from steward.model.actions import ActionType
from steward.model.taken_files import Reading, TakenFile
from steward.store.database.sql import as_json, in_types
from steward.store.database.sql_runner import SqlRunner

_NOT_A_FILE = "null"
_ABOUT = """action_id, at, path, reading, undone_by IS NOT NULL, EXISTS (
    SELECT 1 FROM stopped_files AS stopped JOIN actions AS stop ON stop.id = stopped.action_id
    WHERE stop.undone_by IS NULL AND taken_in = taken.action_id AND stopped.path = taken.path)"""
_KNOWN_ROWS = "json_extract(report, '$.changed') + json_extract(report, '$.unchanged')"


def stored_reading(reading: Reading | None) -> str:
    """Return a reading as it is stored. None stands for rows that came from no file, as a query's do."""
    return as_json(asdict(reading)) if reading else _NOT_A_FILE


class TakenFiles:
    """Lists the files that were taken in, and notes which are not to be taken again."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def all(self) -> list[TakenFile]:
        """Return every source's file and suppression file, undone or not, oldest first."""
        rows = self._db.rows(
            f"""SELECT {_ABOUT}, name, {_KNOWN_ROWS}, '', '' FROM imports AS taken
            JOIN sources ON sources.id = source_id JOIN actions ON actions.id = action_id WHERE reading != ?1
            UNION ALL SELECT {_ABOUT}, '', 0, list, note FROM list_files AS taken
            JOIN actions ON actions.id = action_id WHERE reading != ?1 AND type {in_types(ActionType.SUPPRESS)}
            ORDER BY action_id""",
            _NOT_A_FILE,
        )
        return [
            TakenFile(
                action, at, Path(path), Reading(**json.loads(how)) if how else None, undone == 1, stop == 1, *rest
            )
            for action, at, path, how, undone, stop, *rest in rows
        ]

    def stop(self, action: int, file: TakenFile) -> None:
        """Note that a file, and the newer ones like it, are not to be taken again."""
        self._db.run("INSERT INTO stopped_files VALUES (?, ?, ?)", action, file.action, str(file.path))
