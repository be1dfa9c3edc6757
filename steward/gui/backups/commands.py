"""The File menu's backup and restore, and what the window does when its file is damaged or taken away."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog

from steward.gui.backups.automatic import AutomaticBackups
from steward.gui.backups.restore_dialog import RestoreDialog, tell_restored
from steward.gui.widgets import pickers
from steward.gui.widgets.dialogs import confirm, tell
from steward.gui.widgets.timers import timer
from steward.support.errors import StewardError
from steward.workspace.backups import Backup, Restoration, read_backup, restore

if TYPE_CHECKING:
    from steward.gui.window.main_window import MainWindow

_LOOK_FOR_THE_FILE_MS = 1500


class BackupCommands(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._backend = window, window.backend
        self.automatic = AutomaticBackups(window.backend, self)
        self.automatic.found_damage.connect(
            lambda message: self.offer_restore_of_damaged(self._backend.workspace.path, message)
        )
        timer(self, _LOOK_FOR_THE_FILE_MS, self.notice_lost_file, repeats=True).start()

    def back_up(self) -> None:
        suggested = self._backend.workspace.backups.new_path()
        if path := pickers.destination(self._window, "Save a backup", suggested):
            self._backend.write(
                "Backing up",
                lambda workspace, progress: workspace.backups.save(path, progress),
                lambda made: self._backend.said.emit(f"Backed up to {made.path}", 0),
            )

    def offer_restore(self) -> None:
        """With no workspace open, the backup comes first, and then where to put it."""
        if self._backend.is_open:
            self._window.unless_rules_would_be_lost(partial(self._choose_backup, self._backend.workspace.path))
        elif path := pickers.one_file(self._window, "Choose a backup", pickers.BACKUPS):
            self.offer_restore_from(path)

    def offer_restore_from(self, path: Path) -> None:
        try:
            backup = read_backup(path)
        except StewardError as error:
            self._window.show_failure(str(error))
            return
        origin = Path(backup.origin)
        suggested = origin if origin.is_absolute() and origin.parent.is_dir() else path.with_suffix(".steward")
        if workspace := pickers.destination(self._window, "Restore it as", suggested, may_replace=False):
            self._choose_backup(workspace, backup)

    def offer_restore_of_damaged(self, workspace: Path, message: str) -> None:
        choose = partial(self._choose_backup, workspace)
        confirm(self._window, "The workspace cannot be read", message, "Choose a backup…", choose)

    def notice_lost_file(self) -> None:
        if not self._backend.is_open or self._backend.writing or not self._backend.workspace.is_displaced:
            return
        window, path = self._window, self._backend.workspace.path
        dialogs: Iterable[QDialog] = window.findChildren(QDialog)
        for dialog in dialogs:
            dialog.reject()
        window.close_now()
        if path.exists():
            window.open_now(path)
            window.status.say("The workspace's file was replaced, so it has been opened again.")
        else:
            message = f"{path.name} was moved or deleted. Open it from its new place, or restore a backup."
            tell(window, "The workspace is no longer there", message)

    def _choose_backup(self, workspace: Path, chosen: Backup | None = None) -> None:
        RestoreDialog(self._window, workspace, chosen).ask_which(partial(self._restore, workspace))

    def _restore(self, workspace: Path, backup: Path) -> None:
        """Closed meanwhile, since a damaged file is replaced, and no screen may keep what is taken back."""
        window = self._window
        was_open = self._backend.workspace.path if self._backend.is_open else None

        def done(restoration: Restoration) -> None:
            window.open_now(workspace)
            tell_restored(window, restoration)

        def refused(_: StewardError) -> bool:
            if was_open:
                window.open_now(was_open)
            return False

        window.close_now()
        self._backend.write_files("Restoring", partial(restore, workspace, backup), done, refused)
