import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.backups.automatic import AutomaticBackups
from steward.gui.backups.restore_dialog import RestoreDialog, tell_restored
from steward.gui.widgets import pickers
from steward.gui.widgets.dialogs import confirm
from steward.support.errors import StewardError
from steward.workspace.backups import Backup, Restoration, read_backup, restore


class BackupCommands(QObject):
    """The File menu's backup and restore, and the offer to restore a damaged workspace."""

    def __init__(
        self,
        window: QWidget,
        backend: Backend,
        open_workspace: Callable[[Path], None],
        close_workspace: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self._window, self._backend, self._open, self._close = window, backend, open_workspace, close_workspace
        self.automatic = AutomaticBackups(backend, self)
        self.automatic.found_damage.connect(lambda why: self.offer_restore_of_damaged(backend.workspace.path, why))

    def back_up(self) -> None:
        suggested = self._backend.workspace.backups.new_path()
        if path := pickers.destination(self._window, "Save a backup", suggested):
            self._backend.write(
                "Backing up",
                lambda workspace, progress: workspace.backups.save(path, progress),
                lambda made: self._backend.said.emit(f"Backed up to {made.path}", 0),
            )

    def offer_restore(self) -> None:
        """Ask which backup to restore and, if no workspace is open, where to put it."""
        if self._backend.is_open:
            self._choose_backup(self._backend.workspace.path)
        elif path := pickers.one_file(self._window, "Choose a backup", pickers.BACKUPS):
            self.offer_restore_from(path)

    def offer_restore_from(self, path: Path) -> None:
        try:
            backup = read_backup(path)
        except StewardError as error:
            self._backend.failed.emit(str(error))
            return
        origin = Path(backup.origin)
        is_in_reach = os.path.isdir(origin.parent)  # noqa: PTH112 (Path.is_dir raises for a folder out of reach)
        suggested = origin if origin.is_absolute() and is_in_reach else path.with_suffix(".steward")
        if workspace := pickers.destination(self._window, "Restore it as", suggested, may_replace=False):
            self._choose_backup(workspace, backup)

    def offer_restore_of_damaged(self, workspace: Path, message: str) -> None:
        choose = partial(self._choose_backup, workspace)
        confirm(self._window, "The workspace cannot be read", message, "Choose a backup…", choose)

    def _choose_backup(self, workspace: Path, chosen: Backup | None = None) -> None:
        RestoreDialog(self._window, workspace, chosen).ask_which(partial(self._restore, workspace))

    def _restore(self, workspace: Path, backup: Path) -> None:
        """Restore with the workspace closed, since its file may be replaced and no screen may keep what is undone."""
        was_open = self._backend.workspace.path if self._backend.is_open else None

        def done(restoration: Restoration) -> None:
            self._open(workspace)
            tell_restored(self._window, restoration)

        def refused(_: StewardError) -> bool:
            if was_open:
                self._open(was_open)
            return False

        self._close()
        self._backend.write_files("Restoring", partial(restore, workspace, backup), done, refused)
