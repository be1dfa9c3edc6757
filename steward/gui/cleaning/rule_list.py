"""The cleaning rules in force: removing one, and seeing what a standard cannot read."""

from PySide6.QtWidgets import QHeaderView, QWidget

from steward.gui.backend import Backend
from steward.gui.cleaning.previewing import CleaningDialog, count_heading, unread_table
from steward.gui.shared.bulk_dialog import PreviewRows
from steward.gui.theme import scaled
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.layouts import STRETCH, row
from steward.gui.widgets.tables import on_key, table_of
from steward.gui.widgets.text import advice, sentence_case
from steward.workspace.ruleset import CleaningRule, ValueCount

_ABOUT = "These apply to every import. To add one, use the menu on a column's heading in the Table screen."
_NONE_YET = "There are none yet. To add one, use the menu on a column's heading in the Table screen."


def show_cleaning_rules(parent: QWidget, backend: Backend) -> None:
    """Show the cleaning rules in force, and let a steward remove any."""
    CleaningRulesDialog(parent, backend).open()


class CleaningRulesDialog(CleaningDialog):
    """The list of rules. It stays open after a removal, and follows the workspace."""

    def __init__(self, parent: QWidget, backend: Backend) -> None:
        super().__init__(parent, backend, "Cleaning rules", "Remove…")
        self._cancel.setText("Close")
        self._rules: list[CleaningRule] = []
        self._rows = PreviewRows(
            ("Field", "Rule"), 0, lambda at: (self._rules[at].label, sentence_case(self._rules[at].says))
        )
        self._rows.setParent(self)
        self.table, self._about = table_of(self._rows, "Cleaning rules"), advice()
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(0, scaled(170))
        self.table.setMinimumHeight(280)
        self.unread = button("Show what it cannot read…", self._list_unread)
        self.lay_out(self._about, (self.table, 1), row(self.unread, STRETCH), self.fault, width=680)
        on_key(self.table, "Delete", self.accept)
        self.table.selectionModel().currentRowChanged.connect(self._follow)
        backend.changed.connect(self._refresh)
        self._refresh()
        self.table.setFocus()

    @property
    def current(self) -> CleaningRule | None:
        """Return the rule that is selected, or None."""
        position = self.table.currentIndex().row()
        return self._rules[position] if position >= 0 else None

    def accept(self) -> None:
        if rule := self.current:
            self.preview(
                f"Remove this rule from {rule.label}?",
                lambda ws, progress: ws.ruleset.cleaning.preview_removal(rule, progress=progress),
                lambda ws, note, progress: ws.ruleset.cleaning.remove(rule, note=note, progress=progress),
                f"{sentence_case(rule.says)}: later imports will no longer follow this.",
            )

    def applied(self) -> None:
        """Stay open, since there may be more to remove."""

    def _refresh(self) -> None:
        position = max(self.table.currentIndex().row(), 0)
        self._rows.beginResetModel()
        self._rules = self.backend.workspace.ruleset.cleaning.rules()
        self._rows.length = len(self._rules)
        self._rows.endResetModel()
        self._about.setText(_ABOUT if self._rules else _NONE_YET)
        self.table.selectRow(min(position, len(self._rules) - 1))
        self._follow()

    def _follow(self) -> None:
        self.confirm.setEnabled(self.current is not None)
        self.unread.setEnabled(bool(self.current and self.current.standard))

    def _list_unread(self) -> None:
        if not (rule := self.current):
            return

        def show(values: list[ValueCount]) -> None:
            if self.end_waiting(""):
                tables = [(unread_table(values, count_heading(self.backend)), 1)] if values else []
                says = "Replace these values, or correct them one by one." if values else "It can read every value."
                tell(self, f"Not read in {rule.label}", says, *tables)

        self.start_waiting()
        self.backend.read_in_steps(
            "Reading values",
            lambda ws, progress: ws.ruleset.cleaning.unread(rule.field, progress),
            show,
            self.show_fault,
        )
