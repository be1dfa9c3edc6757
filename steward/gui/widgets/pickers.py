"""The system's dialogs for choosing files."""

import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from PySide6.QtCore import QFileInfo
from PySide6.QtGui import QAbstractFileIconProvider, QIcon
from PySide6.QtWidgets import QApplication, QFileDialog, QStyle, QWidget

TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods *.zip *.parquet);;All files (*)"
WORKSPACES = "Steward workspaces (*.steward);;All files (*)"
HAND_OUTS = "Steward hand-outs (*.steward);;All files (*)"
BACKUPS = "Steward backups (*.steward-backup);;All files (*)"
RULES = "Rules (*.toml);;All files (*)"
_Icon = QStyle.StandardPixmap


class _UnopenedFiles(QAbstractFileIconProvider):
    """Describes files by their names alone, where Qt would look inside those whose ending it does not know."""

    def icon(self, file: QAbstractFileIconProvider.IconType | QFileInfo) -> QIcon:
        is_file = not file.isDir() if isinstance(file, QFileInfo) else file == self.IconType.File
        return QApplication.style().standardIcon(_Icon.SP_FileIcon if is_file else _Icon.SP_DirIcon)

    def type(self, file: QFileInfo) -> str:
        return "Folder" if file.isDir() else file.suffix().upper()


_UNOPENED_FILES = cache(_UnopenedFiles)
"""A dialog does not own its provider, which must outlive it."""


def several_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    dialog = _dialog(parent, title, kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _chosen_in(dialog)


def one_file(parent: QWidget, title: str, kinds: str, folder: Path | None = None) -> Path | None:
    dialog = _dialog(parent, title, kinds, folder)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return next(iter(_chosen_in(dialog)), None)


def folder(parent: QWidget, title: str, start: Path) -> Path | None:
    dialog = _dialog(parent, title, "", start)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_chosen_in(dialog)), None)


def destination(
    parent: QWidget, title: str, suggested: Path, may_replace: bool = True, formats: Iterable[str] = ()
) -> Path | None:
    """Ask where to save a file, and return None if that is cancelled. `formats` are further suffixes to offer.

    The dialog adds a missing suffix itself, so that it asks about the file that will really be replaced.
    """
    suffix = suggested.suffix.lstrip(".")
    suffixes = {f"{each.upper()} files (*.{each})": each for each in (suffix, *formats)}
    dialog = _dialog(parent, title, ";;".join(suffixes), suggested.parent)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes.get(chosen, suffix)))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not may_replace)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggested.name)
    return next(iter(_chosen_in(dialog)), None)


def _dialog(parent: QWidget, title: str, kinds: str, folder: Path | None = None) -> QFileDialog:
    """Make a dialog that opens none of the files that it lists.

    On Linux, a program that opens and closes a file loses all its locks on it. Another program would then take the
    open workspace for an unused one, and delete its journal. The other systems' dialogs are safe.
    """
    dialog = QFileDialog(parent, title, "", kinds)
    if sys.platform == "linux":
        dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
        dialog.setIconProvider(_UNOPENED_FILES())
    if folder:
        dialog.setDirectory(str(folder))
    return dialog


def _chosen_in(dialog: QFileDialog) -> list[Path]:
    chosen = list(map(Path, dialog.selectedFiles())) if dialog.exec() else []
    dialog.deleteLater()
    return chosen
