from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.screens.export.options import ExportOptions
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, button
from steward.gui.widgets.dialogs import ask_for_text
from steward.gui.widgets.layouts import row


class Presets(QWidget):
    """The controls that save an export with its options under a name, use it and delete it."""

    wanted = Signal(str, object)
    """An export, and its options."""

    def __init__(self, backend: Backend, options: ExportOptions) -> None:
        super().__init__()
        self._backend, self._options = backend, options
        self._in_use: str | None = None
        self.choice = Choice("Saved exports")
        self.choice.setFixedWidth(scaled(240))
        self._delete = button("Delete it", self._delete_chosen)
        self.setLayout(row(self.choice, self._delete, button("Save these choices…", self._ask_for_name)))
        self.choice.chosen.connect(self._use)

    def refresh(self) -> None:
        names = self._backend.workspace.rules().exports
        self.choice.set_options(
            [(None, "Use a saved export"), *((name, f"Saved: {name}") for name in names)], self._in_use
        )
        self.choice.setVisible(bool(names))
        self._delete.setVisible(self.choice.value is not None)

    def leave(self) -> None:
        """Stop naming the preset, since the options are no longer its own."""
        self._in_use = None

    def _use(self) -> None:
        name = self.choice.value
        if name is not None:
            self.wanted.emit(*self._backend.workspace.exports.presets.get(name))
        self._in_use = name
        self.refresh()

    def _ask_for_name(self) -> None:
        message = "Give this export and its options a name, to use them again. One of the same name is replaced."
        ask_for_text(self, "Save these choices", message, "Name of the saved export", "Save", self._save)

    def _save(self, name: str) -> None:
        what, options, self._in_use = self._options.what, self._options.settings(), name
        self._backend.decide(lambda workspace: workspace.exports.presets.save(name, what, **options))

    def _delete_chosen(self) -> None:
        name = self.choice.value
        self._backend.decide(lambda workspace: workspace.exports.presets.delete(name))
