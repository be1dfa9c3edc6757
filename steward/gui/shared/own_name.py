"""Asking for the steward's name."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.controls import TextBox, button, check_box
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, row
from steward.gui.widgets.text import ElidedLabel, Label, advice, shortened
from steward.workspace.core import Names

_WHY = "The history shows it beside what you do, and colleagues send you questions by it."
_NOT_PROOF = "Steward takes your word for it. There is no password."


def with_name(parent: QWidget, backend: Backend, then: Callable[[], object]) -> None:
    """Call `then`, having first asked for a name if none was ever stated."""
    if backend.workspace.history.names.is_stated:
        then()
    else:
        ask_for_name(parent, backend, then)


def ask_for_name(parent: QWidget, backend: Backend, then: Callable[[], object] = lambda: None) -> None:
    """Ask for a name, starting from the present one, and call `then` once it is saved."""
    names = backend.workspace.history.names if backend.is_open else Names()
    before = names.own
    dialog, name = Dialog(parent, "What is your name?", "Use this name"), TextBox("Your name")
    is_same = check_box(f"The work done as “{shortened(before, 30)}” was mine", True, lambda: None)
    dialog.require(name)
    if backend.is_open and backend.in_hand_out:
        name.textChanged.connect(lambda text: is_same.setChecked(not names.seems_someone_else(text)))
    name.setText(before)
    dialog.lay_out(Label(_WHY, wrap=True), name, is_same, advice(_NOT_PROOF))
    name.setFocus()
    name.selectAll()
    dialog.ask(lambda: _state(backend, name.text(), not is_same.isChecked(), then))


class NamePrompt(QFrame):
    """A banner that asks for a name, but only once it matters: where others work too."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend, self._says = backend, ElidedLabel()
        give = button("Give your name…", lambda: ask_for_name(self, backend), "link")
        keep = button("Keep this one", lambda: _state(backend, backend.workspace.history.author), "link")
        self.setProperty("role", "banner")
        self.setLayout(row(self._says, give, keep, STRETCH, margins=(16, 4, 16, 4)))
        self.hide()

    def look_again(self) -> None:
        """Show or hide it. This reads the whole history, unless a name has been stated."""
        workspace = self._backend.workspace
        names = workspace.history.names
        self._says.setText(f"Colleagues see your work here under your login name, “{names.own}”.")
        self.setVisible(not names.is_stated and (workspace.review.second.is_required or bool(names.others())))


def _state(
    backend: Backend, name: str, is_someone_else: bool = False, then: Callable[[], object] = lambda: None
) -> None:
    def done(stated: str) -> None:
        backend.said.emit(f"You work as {stated}.", 0)
        # A name is no action, so the backend would not notice that the screens must be read again.
        backend.changed.emit()
        then()

    if backend.is_open:
        backend.write("", lambda workspace, _: workspace.history.names.state(name, is_someone_else), done)
    else:
        backend.write_files("", lambda _: Names().state(name, is_someone_else), done)
