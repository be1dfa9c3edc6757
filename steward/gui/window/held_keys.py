"""Making a held key act once, in the window and its dialogs. It still repeats for typing and for moving."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QWindow
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPlainTextEdit

_CONFIRMING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


class HeldKeys(QObject):
    """Drops the repeats of a key that acts. Under X11 one can come as a release and a press with one timestamp."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._released: tuple[int, int] | None = None
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusWindowChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        stroke = event.key(), event.timestamp()
        if event.type() == QEvent.Type.KeyRelease:
            # A timestamp of 0 is none at all.
            self._released = stroke if event.timestamp() else None
        elif event.isAutoRepeat() or stroke == self._released:
            would_act = event.key() in _CONFIRMING_KEYS or (event.text().isalpha() and not _is_in_a_text_box())
            if would_act or event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
                return True
        return False

    def _watch(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)


def _is_in_a_text_box() -> bool:
    focused = QApplication.focusWidget()
    return isinstance(focused, QLineEdit | QPlainTextEdit) or (isinstance(focused, QComboBox) and focused.isEditable())
