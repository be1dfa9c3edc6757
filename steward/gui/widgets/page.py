"""A widget that fills the window, or the part beside the sidebar."""

from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QWidget


class Page(QWidget):
    """`setFocus` hands the keyboard to `starts_at`. A focus proxy would make Tab skip the controls before it."""

    starts_at: QWidget | None = None

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.starts_at:
            self.starts_at.setFocus()
