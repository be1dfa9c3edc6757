from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.screens.rules.preview import PreviewDialog
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, TextBox, button
from steward.gui.widgets.layouts import card, column, row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, labels_of, sentence_case
from steward.workspace.ruleset import RulesPreview, SharedValue

_MOST_SHOWN = 300


class SharedValuesTab(QWidget):
    """The values that give no evidence, because many share them or a steward said so."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._shown: list[SharedValue] = []
        self.search, self._count = TextBox("Search these values"), Label(role="muted")
        self.table = TextTable("Shared values", ("Field", "Value", "Why it is listed", "Counts as evidence"))
        self.switch = button("Trust this value", self._switch)
        self.field, self.value = Choice("Field of the value to ignore"), TextBox("Another value to ignore")
        self.field.setMinimumWidth(scaled(150))
        self.add = button("Ignore it", self._add)
        about = (
            "A switchboard number or a placeholder says nothing about whether two records are the same, so it is "
            "ignored. A change here is previewed and saved on its own, and takes effect at the next match."
        )
        head, foot = row((self.search, 1), (self._count, 2), self.switch), row(self.field, (self.value, 1), self.add)
        self.setLayout(column(card(advice(about), head, (self.table, 1), foot, margins=14)))
        self.search.settled.connect(self.refresh)
        self.table.itemSelectionChanged.connect(self._follow_state)
        self.value.textChanged.connect(self._follow_state)
        self.value.returnPressed.connect(self.add.click)

    def refresh(self) -> None:
        workspace, was_on = self._backend.workspace, self._selected()
        labels, wanted = labels_of(workspace.fields()), self.search.text().casefold()
        found = [each for each in workspace.ruleset.shared_values() if wanted.strip() in each.value.casefold()]
        self._shown = found[:_MOST_SHOWN]
        self.table.fill(
            [
                *(labels.get(each.field, each.field), each.value, sentence_case(each.origin)),
                "No, ignored" if each.ignored else "Yes, trusted",
            ]
            for each in self._shown
        )
        keys = [(each.field, each.value) for each in self._shown]
        key = (was_on.field, was_on.value) if was_on else None
        self.table.selectRow(keys.index(key) if key in keys else 0)
        more = f"The first {_MOST_SHOWN} of {len(found):,}. Search to find the others."
        self._count.setText(more if len(found) > _MOST_SHOWN else "" if found else "None found. You can add one below.")
        self.field.set_options(workspace.ruleset.ignorable_fields().items(), self.field.value)
        self._follow_state()

    def _selected(self) -> SharedValue | None:
        return self._shown[self.table.currentRow()] if 0 <= self.table.currentRow() < len(self._shown) else None

    def _follow_state(self) -> None:
        selected = self._selected()
        self.switch.setEnabled(selected is not None)
        self.switch.setText("Ignore this value" if selected and not selected.ignored else "Trust this value")
        self.add.setEnabled(bool(self.value.text().strip() and self.field.value))

    def _switch(self) -> None:
        if chosen := self._selected():
            self._offer(chosen.field, chosen.value, not chosen.ignored)

    def _add(self) -> None:
        self._offer(self.field.value, self.value.text(), True, lambda _: self.value.clear())

    def _offer(self, field: str, value: str, ignored: bool, saved: Callable[[object], None] | None = None) -> None:
        backend = self._backend

        def ask(preview: RulesPreview) -> None:
            dialog = PreviewDialog(self, preview, backend.workspace.kind, "Save for the next match")
            dialog.ask(
                lambda: backend.decide(lambda workspace: workspace.ruleset.set_ignored(field, value, ignored), saved)
            )

        backend.write(
            "Trying the rules",
            lambda workspace, progress: workspace.ruleset.preview_ignored(field, value, ignored, progress),
            ask,
        )
