"""Painting a change once, when it is complete."""

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QWidget

from steward.gui.widgets.timers import timer

_LAYOUT_DEPTH = 5


def paint_once_settled(widget: QWidget) -> None:
    """Hold back painting until the changes just made are laid out, which takes Qt several turns."""

    def paint() -> None:
        for _ in range(_LAYOUT_DEPTH):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        widget.setUpdatesEnabled(True)
        due.deleteLater()

    widget.setUpdatesEnabled(False)
    # A real timer, so that it comes after those which the tables have just started.
    due = timer(widget, 0, paint)
    due.start()
