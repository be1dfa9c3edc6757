"""Dialogs. None blocks: each hands its answer to a callback."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QWidget

from steward.gui.theme import scaled
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.layouts import Part, column, framed
from steward.gui.widgets.scrolling import Squeezed
from steward.gui.widgets.tabbing import tab_through
from steward.gui.widgets.text import Label, shortened

_LONGEST_MESSAGE = 1200
_MARGIN, _SPACING = 18, 12
_ROOM_FOR_THE_FRAME = QSize(16, 40)


class _Body(Squeezed):
    """All of a dialog but its buttons. It asks for the room that it needs, and scrolls if the screen has less."""

    def __init__(self, title: str, lines: QLayout, most: QSize) -> None:
        super().__init__(title, framed(lines, "scrolled"))
        self._lines, self._most = lines, most

    def best_height(self, width: int) -> int:
        best = self._lines.heightForWidth(width) if self._lines.hasHeightForWidth() else self._lines.sizeHint().height()
        return min(best, self._most.height())

    def minimumSizeHint(self) -> QSize:
        width = max(self._lines.minimumSize().width(), self.window().minimumWidth() - 2 * _MARGIN)
        return QSize(width, self.least_height(width)).boundedTo(self._most)


class Dialog(QDialog):
    """A dialog with a title, a confirming button and usually Cancel. It deletes itself when closed."""

    def __init__(self, parent: QWidget, title: str, confirm: str = "OK", can_cancel: bool = True) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._window_size = parent.window().size() - _ROOM_FOR_THE_FRAME
        self._buttons = QDialogButtonBox()
        self.confirm = self._buttons.addButton(confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        self.confirm.setProperty("role", "primary")
        self.confirm.setDefault(True)
        if can_cancel:
            self._cancel = self._buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def lay_out(self, *parts: Part, width: int = 480) -> None:
        room = (self.screen().availableSize() - _ROOM_FOR_THE_FRAME).expandedTo(self._window_size)
        self._around = QSize(2 * _MARGIN, 2 * _MARGIN + _SPACING + self._buttons.sizeHint().height())
        lines = column(Label(self.windowTitle(), "title"), *parts, spacing=_SPACING)
        self._body = _Body(self.windowTitle(), lines, room - self._around)
        self.setLayout(column((self._body, 1), self._buttons, spacing=_SPACING, margins=_MARGIN))
        self.setMinimumWidth(min(max(scaled(width), lines.minimumSize().width() + 2 * _MARGIN), room.width()))
        self.resize(self.minimumWidth(), 0)
        self.fit()

    def fit(self) -> None:
        """Take the height of what it holds now."""
        if layout := self.layout():
            self._body.updateGeometry()
            layout.activate()
            self.resize(self.width(), self._body.best_height(self.width() - 2 * _MARGIN) + self._around.height())

    def focusNextPrevChild(self, forward: bool) -> bool:
        return tab_through(self, forward)

    def require(self, answer: TextBox) -> None:
        self.confirm.setEnabled(False)
        answer.textChanged.connect(lambda text: self.confirm.setEnabled(bool(text.strip())))

    def ask(self, then: Callable[[], object]) -> None:
        """Open the dialog, and call `then` if it is confirmed."""
        self.accepted.connect(then)
        self.open()

    def ask_cautiously(self, then: Callable[[], object]) -> None:
        """Ask with Cancel as the default button, for a step that is hard to take back."""
        self.confirm.setProperty("role", "danger")
        self.confirm.setDefault(False)
        self.confirm.setAutoDefault(True)
        self.confirm.style().polish(self.confirm)
        self._cancel.setDefault(True)
        self.ask(then)
        self._cancel.setFocus()


def tell(parent: QWidget, title: str, message: str, *more: Part, width: int = 480) -> None:
    dialog = Dialog(parent, title, can_cancel=False)
    dialog.lay_out(Label(shortened(message, _LONGEST_MESSAGE), wrap=True), *more, width=width)
    dialog.open()


def confirm(parent: QWidget, title: str, message: str, yes: str, then: Callable[[], object]) -> None:
    dialog = Dialog(parent, title, yes)
    dialog.lay_out(Label(message, wrap=True))
    dialog.ask(then)


def ask_for_text(parent: QWidget, title: str, message: str, name: str, yes: str, then: Callable[[str], object]) -> None:
    dialog, answer = Dialog(parent, title, yes), TextBox(name)
    dialog.require(answer)
    dialog.lay_out(Label(shortened(message, _LONGEST_MESSAGE), wrap=True), answer)
    answer.setFocus()
    dialog.ask(lambda: then(answer.text().strip()))
