from functools import partial

from PySide6.QtWidgets import QFrame

from steward.gui.widgets.layouts import STRETCH, column, is_narrow
from steward.gui.widgets.menus import Entry, Groups, menu_button
from steward.gui.widgets.text import tooltip
from steward.gui.window.sidebar import Sidebar


class Rail(QFrame):
    """What is left of the sidebar in a narrow window: one button, whose menu lists the screens."""

    def __init__(self, sidebar: Sidebar) -> None:
        super().__init__()
        self._sidebar, self.screens = sidebar, menu_button("Screens", self._menu)
        self.screens.setText("☰")
        self.screens.setProperty("role", "quiet")
        self.screens.setToolTip(tooltip("Go to another screen"))
        self.setProperty("role", "pane")
        self.setLayout(column(self.screens, STRETCH, margins=(0, 10, 1, 0)))

    def stand_in(self) -> None:
        """Take the sidebar's place if the window is narrow, or else give it back."""
        self.setVisible(is_narrow(self))
        self._sidebar.setVisible(self.isHidden())

    def _menu(self) -> Groups:
        kinds = self._sidebar.kinds
        others = {name: kinds.buttons[name] for name in kinds.held if not kinds.buttons[name].isChecked()}
        switches = [Entry(each.accessibleName(), partial(kinds.chosen.emit, name)) for name, each in others.items()]
        screens = [Entry(title, partial(self._sidebar.chosen.emit, title)) for title in self._sidebar.buttons]
        return [screens, switches] if switches else [screens]
