"""Backups: one on request, and the routine ones made unasked."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from os import PathLike
from pathlib import Path

from steward.store import backups
from steward.store.backups import Backup
from steward.store.database.connection import backup_folder
from steward.support.errors import StewardError
from steward.support.progress import Progress, silent
from steward.workspace.core.core import Core

_ROUTINE_GAP = timedelta(hours=1)
_GAP_IF_SLOW = timedelta(days=1)
_QUICK_TO_COPY_BYTES = 100_000_000


class BackupService:
    """Saves backups: on request, and the routine ones."""

    def __init__(self, core: Core) -> None:
        self._core, self._store = core, core.store

    def save(self, path: str | PathLike[str], progress: Progress = silent) -> Backup:
        """Save a checked backup, which only `restore` opens, and return it.

        Raise `StewardError` inside `together`, if the name has the wrong suffix, is in the automatic backups' folder or
        is taken by anything but a backup of this workspace, or if the copy fails.
        """
        target, store = Path(path).resolve(), self._store
        self._check_backup_destination(target)
        # Noted first, so that no crash leaves a backup which an erasure would not name.
        with store.connection.writing():
            store.backups.add(target)
        try:
            return backups.save(store.connection, target, progress)
        except StewardError:
            with suppress(StewardError):
                store.backups.take_back_last(target)
            raise

    def new_path(self) -> Path:
        """Return a path to offer for a manual backup: beside the workspace, with the time in its name."""
        path = self._core.path
        return path.resolve().with_name(f"{path.stem} {datetime.now():%Y-%m-%d %H.%M.%S}{backups.SUFFIX}")

    def automatic(self) -> list[Backup]:
        """Return the automatic backups, newest first."""
        return backups.automatic_backups(self._store.connection)

    def save_if_due(self, progress: Progress = silent, someone_waits: bool = False) -> Backup | None:
        """Save a routine backup and return it, or None if none is due. Raise `StewardError` if the copy fails.

        One is due at most hourly, and only after a change. If someone must wait for a large workspace, at most daily.
        A hand-out gets none, since its recipient would not know to delete them.
        """
        store = self._store
        if store.own_hand_out.label:
            return None
        first = store.log.action(1)
        last = next((each for each in self.automatic() if each.reason == "routine"), None)
        if first is None or (last and last.revision == self._core.revision()) or store.eraser.is_due("purge"):
            return None
        if someone_waits and self._core.path.stat().st_size > _QUICK_TO_COPY_BYTES:
            if _is_recent(last.at if last else first.at, _GAP_IF_SLOW):
                return None
        elif last and _is_recent(last.at, _ROUTINE_GAP):
            return None
        store.backups.add(backup_folder(self._core.path), is_folder=True)
        return backups.save_automatic(store.connection, "routine", progress)

    def _check_backup_destination(self, target: Path) -> None:
        if self._store.connection.in_transaction:
            raise StewardError("A backup cannot be combined with other changes.")
        if target.suffix != backups.SUFFIX:
            raise StewardError(f"A backup's name must end in {backups.SUFFIX}.")
        if target.parent == backup_folder(self._core.path):
            raise StewardError("That folder is for automatic backups, which get deleted. Choose another.")
        if target.exists():
            with suppress(StewardError):
                old = backups.describe(target)
                if old.origin and old.lineage == backups.workspace_id_of(self._store.connection):
                    return
            raise StewardError(f"{target.name} exists, and is not a backup of this workspace. Choose another name.")


def _is_recent(moment: str, gap: timedelta) -> bool:
    """Return whether a moment is less than `gap` ago. A future one comes of a wrong clock, and is not recent."""
    return timedelta() <= datetime.now(UTC) - datetime.fromisoformat(moment) < gap
