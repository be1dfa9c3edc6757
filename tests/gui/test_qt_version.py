"""Some PySide6 wheels drop a reference to True or None with each call, and abort Python 3.11 minutes later."""

import gc
import sys

from PySide6.QtCore import QObject, Signal


class Emitter(QObject):
    fired = Signal()


def test_qt_calls_keep_their_references_to_true_and_none() -> None:
    emitter = Emitter()
    gc.collect()
    before = sys.getrefcount(True), sys.getrefcount(None)
    for _ in range(200):
        emitter.fired.emit()
        emitter.setObjectName("emitter")
    assert before[0] - sys.getrefcount(True) < 50
    assert before[1] - sys.getrefcount(None) < 50
