from PySide6.QtWidgets import QWidget

from steward.gui.screens.rules.golden.draft import RulesDraft
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.layouts import row


class ValuePicker(QWidget):
    """Two drop-downs: a column, and one of its values or any other."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__()
        self._draft = draft
        self.column, self.value = Choice("Column"), Choice("Value")
        self.value.allow_typing()
        if box := self.value.lineEdit():
            box.setPlaceholderText("Value")
        self.setLayout(row((self.column, 1), (self.value, 1), spacing=6))
        self.column.chosen.connect(self.suggest)

    @property
    def text(self) -> str:
        """Return the value, or "" until there are both a column and a value."""
        return self.value.currentText().strip() if self.column.value else ""

    def show_columns(self, chosen: str | None) -> None:
        self.column.set_options([(None, "Choose a column"), *self._draft.columns.items()], chosen)

    def suggest(self) -> None:
        self.value.clear()
        if name := self.column.value:
            self._draft.backend.read("", lambda workspace: workspace.ruleset.common_values(name), self._offer)

    def _offer(self, values: list[str]) -> None:
        typed = self.value.currentText()
        self.value.set_options((each, each) for each in values)
        if typed:
            self.value.setEditText(typed)
