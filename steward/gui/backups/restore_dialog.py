"""Choosing the backup to go back to, and saying what a restore did."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QWidget

from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import Dialog, tell
from steward.gui.widgets.layouts import STRETCH, card, row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, moment, sentence_case
from steward.support.errors import StewardError
from steward.workspace.backups import Backup, Restoration, backups_beside, read_backup

_WIDTH = 680
_ROWS = 5
_EFFECT = (
    "Imports and decisions made after the backup are taken back. Later opt-outs and erasures are carried forward, "
    "and the workspace as it is now is kept among the backups."
)


class RestoreDialog(Dialog):
    """A list of a workspace's backups, from which one is chosen to restore."""

    def __init__(self, parent: QWidget, workspace: Path, chosen: Backup | None = None) -> None:
        super().__init__(parent, "Restore a backup", "Restore")
        self._backups = _backups_of(workspace)
        self.table = TextTable("Backups, newest first", ("Made", "Why", "Last action", "File"))
        self._problem = Label(role="caution", wrap=True)
        other = button("Choose another file…", self._choose_file)
        self.table.setRowCount(_ROWS)
        self.table.fit_height(_ROWS)
        self._problem.hide()
        self.lay_out(
            Label(f"Take {workspace.name} back to the backup that you select.", wrap=True),
            *(card(self.table, margins=4), row(other, STRETCH), self._problem, advice(_EFFECT)),
            width=_WIDTH,
        )
        self._show(chosen)

    def ask_which(self, then: Callable[[Path], object]) -> None:
        self.ask_cautiously(lambda: then(Path(self._backups[self.table.currentRow()].path)))

    def _choose_file(self) -> None:
        if path := pickers.one_file(self, "Choose a backup", pickers.BACKUPS):
            try:
                self._show(read_backup(path))
            except StewardError as error:
                self._problem.say(str(error))

    def _show(self, chosen: Backup | None) -> None:
        if chosen:
            self._backups = [chosen, *(each for each in self._backups if each.path != chosen.path)]
        self.table.fill(
            [moment(each.at), sentence_case(each.reason), f"{each.revision:,}", Path(each.path).name]
            for each in self._backups
        )
        self.table.selectRow(0)
        self.confirm.setEnabled(bool(self._backups))
        self._problem.say(
            "" if self._backups else "There is no backup beside the workspace. Choose one that you saved."
        )


def _backups_of(workspace: Path) -> list[Backup]:
    """Return the automatic backups and those saved beside the workspace, newest first."""
    real, found = workspace.resolve(), backups_beside(workspace)
    for path in real.parent.glob("*.steward-backup"):
        with suppress(StewardError, OSError):
            if (saved := read_backup(path)).origin == str(real):
                found.append(saved)
    return sorted(found, key=lambda each: each.at, reverse=True)


def tell_restored(parent: QWidget, done: Restoration) -> None:
    warnings = [Label(" ".join(done.warnings), "caution", wrap=True)] if done.warnings else []
    kept = Path(done.replaced)
    where = [advice(f"What it replaced is kept as “{kept.name}” in “{kept.parent.name}”.")] if done.replaced else []
    title = "Restored, with something left for you to do" if warnings else "Restored"
    tell(parent, title, done.summary, *warnings, *where, width=560)
