"""The short wait before new records can be decided."""

from PySide6.QtCore import QObject

from steward.gui.widgets.timers import timer

DELAY_MS = 250


class DecisionDelay(QObject):
    """Holds back decisions until new records have been on screen a moment: an earlier key was meant for others."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_over = False
        self._timer = timer(self, DELAY_MS, self._end)

    def reset(self) -> None:
        self.is_over = False
        self._timer.stop()

    def note_painted(self) -> None:
        if not self.is_over and not self._timer.isActive():
            self._timer.start()

    def _end(self) -> None:
        self.is_over = True
