"""The way from a record's heading to its CRM: its id to copy, and its page to open."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.comparison.heads import ColumnHead
from steward.gui.shared.link_pattern import ask_for_link_pattern
from steward.model.records import Record


def copy_id(backend: Backend, head: ColumnHead) -> None:
    QGuiApplication.clipboard().setText(head.own_id)
    backend.said.emit(f"Copied {head.own_id}", 0)


def open_record(parent: QWidget, backend: Backend, record: Record, head: ColumnHead) -> None:
    """Open a record in the browser. If its source has no link pattern yet, ask for one."""
    if not head.link:
        ask_for_link_pattern(parent, backend, record.source, record)
    elif not QDesktopServices.openUrl(QUrl.fromEncoded(head.link.encode())):
        QGuiApplication.clipboard().setText(head.link)
        backend.said.emit("No browser could be opened, so the record's address was copied.", 0)
