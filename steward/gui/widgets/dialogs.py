"""Dialogs. None blocks: each hands its answer to a callback."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.layouts import Part, column
from steward.gui.widgets.text import Label, shortened

_LONGEST_MESSAGE = 1200


class Dialog(QDialog):
    """A dialog with a title, a confirming button and usually Cancel. It deletes itself when closed."""

    def __init__(self, parent: QWidget, title: str, confirm: str = "OK", can_cancel: bool = True) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._buttons = QDialogButtonBox()
        self.confirm = self._buttons.addButton(confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        self.confirm.setProperty("role", "primary")
        self.confirm.setDefault(True)
        if can_cancel:
            self._cancel = self._buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
            self._cancel.setAutoDefault(False)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def lay_out(self, *parts: Part, width: int = 480) -> None:
        self.setLayout(column(Label(self.windowTitle(), "title"), *parts, self._buttons, spacing=12, margins=18))
        self.setMinimumWidth(width)
        self.resize(width, self.heightForWidth(width) if self.hasHeightForWidth() else self.sizeHint().height())

    def fit(self) -> None:
        """Take the height of what it holds now."""
        if layout := self.layout():
            layout.activate()
            self.resize(self.width(), max(self.heightForWidth(self.width()), self.minimumSizeHint().height()))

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
