"""The system's dialogs for choosing files."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods *.zip *.parquet);;All files (*)"
WORKSPACES = "Steward workspaces (*.steward);;All files (*)"
BACKUPS = "Steward backups (*.steward-backup);;All files (*)"
RULES = "Rules (*.toml);;All files (*)"


def several_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, "", kinds)[0]]


def one_file(parent: QWidget, title: str, kinds: str, folder: Path | None = None) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, str(folder or ""), kinds)[0]
    return Path(name) if name else None


def destination(
    parent: QWidget, title: str, suggested: Path, may_replace: bool = True, formats: Iterable[str] = ()
) -> Path | None:
    """Ask where to save a file, and return None if that is cancelled. `formats` are further suffixes to offer.

    The dialog adds a missing suffix itself, so that it asks about the file that will really be replaced.
    """
    suffix = suggested.suffix.lstrip(".")
    suffixes = {f"{each.upper()} files (*.{each})": each for each in (suffix, *formats)}
    dialog = QFileDialog(parent, title, str(suggested.parent), ";;".join(suffixes))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes.get(chosen, suffix)))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not may_replace)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggested.name)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
