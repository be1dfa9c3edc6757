"""Timers that stop with their owner."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def timer(owner: QObject, milliseconds: int, due: Callable[[], object], repeats: bool = False) -> QTimer:
    made = QTimer(owner)
    made.setInterval(milliseconds)
    made.setSingleShot(not repeats)
    made.timeout.connect(due)
    return made
