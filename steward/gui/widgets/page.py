"""The base of everything that the window shows in turn."""

from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QWidget

from steward.gui.widgets.tabbing import tab_through


class Page(QWidget):
    """A page that hands the keyboard to `first_focus`. A focus proxy would make Tab skip the controls before it."""

    first_focus: QWidget | None = None

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.first_focus:
            self.first_focus.setFocus()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return tab_through(self.window(), forward)
