"""The sidebar's choice between people and companies."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame

from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, card, column, row
from steward.gui.widgets.text import Label, tooltip
from steward.model.kinds import KIND_NAMES, Kind, load_kind

SWITCH_KEY = "Ctrl+9"


class KindSwitch(QFrame):
    """A button for each kind, with its number of items to review. It is hidden while there is only one kind."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.held: list[str] = []
        self.buttons = {
            name: button(load_kind(name).plural.capitalize(), partial(self.chosen.emit, name), "nav")
            for name in KIND_NAMES
        }
        self._backlogs = {name: Label(role="count") for name in KIND_NAMES}
        for name, each in self.buttons.items():
            each.setCheckable(True)
            each.setLayout(row(STRETCH, self._backlogs[name], margins=(0, 0, 5, 0)))
        self.setAccessibleName("What to work on")
        self.setLayout(column(card(*self.buttons.values(), spacing=1, margins=1), margins=(0, 0, 0, 10)))
        self.hide()

    def show_kinds(self, backlogs: Sequence[tuple[Kind, int]], current: str) -> None:
        self.held = [kind.name for kind, _ in backlogs]
        key = QKeySequence(SWITCH_KEY).toString(QKeySequence.SequenceFormat.NativeText)
        for name, each in self.buttons.items():
            each.setVisible(name in self.held)
            each.setChecked(name == current)
        for kind, items in backlogs:
            each, says = self.buttons[kind.name], f"Work on the {kind.plural}: {items:,} left to review"
            # Any longer number would run into the name.
            self._backlogs[kind.name].setText("" if not items else str(items) if items < 100 else "99+")
            each.setAccessibleName(says)
            each.setToolTip(tooltip(f"{says} ({key})"))
        self.setVisible(len(self.held) > 1)

    def after(self, kind: str) -> str:
        """Return the kind that the key turns to from one of them."""
        return self.held[(self.held.index(kind) + 1) % len(self.held)]
