"""Whether a person can have seen what is on the desk."""

from PySide6.QtCore import QObject

from steward.gui.widgets.timers import timer

A_GLANCE_MS = 250


class Sight(QObject):
    """A key that arrives before new records have been on screen for a glance was meant for the ones before."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.has_seen = False
        self._glance = timer(self, A_GLANCE_MS, self._grant)

    def reset(self) -> None:
        self.has_seen = False
        self._glance.stop()

    def note_painted(self) -> None:
        if not self.has_seen and not self._glance.isActive():
            self._glance.start()

    def _grant(self) -> None:
        self.has_seen = True
