"""Asking who is to get which part of the queue."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from steward.gui.widgets import controls
from steward.gui.widgets.controls import Number, TextBox, check_box
from steward.gui.widgets.layouts import STRETCH, column, form
from steward.gui.widgets.text import tooltip
from steward.support.wording import joined
from steward.workspace import Workspace
from steward.workspace.exchange import Choice, HandOutPlan, names_in

Parts = Sequence[tuple[str, Choice]]
"""The parts of the queue that can be handed out, each with its name. The first is offered."""
_MOST = 1_000_000
_OVERLAP = "Each also gets this many more, drawn at random from what others have, to measure how often they agree."


class ShareForm(QWidget):
    """The choices for a hand-out."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parts: Parts) -> None:
        super().__init__()
        whole = replace(parts[0][1], items=None)
        segments = [(f"Segment: {name}", replace(whole, segment=name)) for name in workspace.rules().segments]
        self._parts = [*parts, *segments]
        columns = {name: each.label for name, each in workspace.table.rows.fields().items()}
        owners = [name for name, label in columns.items() if "owner" in label.casefold()]
        self.way = controls.Choice("Hand out to", [(False, "People whom I name"), (True, "Each value of a column")])
        self.names = TextBox("Names", "Robin Ash, Sam Okoro")
        self.column = controls.Choice("Column", columns.items(), next(iter(owners), None))
        self.part = controls.Choice("Which items", enumerate(name for name, _ in self._parts))
        self.count, self.overlap = Number("At most, for each", 0, 0, _MOST), Number("Overlap", 0, 0, 100, suffix="%")
        self.count.setSpecialValueText("No limit")
        self.overlap.setToolTip(tooltip(_OVERLAP))
        others = [each.plural for each in workspace.imports.kinds() if each != workspace.kind]
        self.every_kind = check_box(f"Include the {joined(others)}", False, self.changed.emit)
        self.links = check_box("Include questions about links", False, self.changed.emit)
        self._form = form(
            *(("To", self.way), ("Names", self.names), ("Column", self.column), ("Which items", self.part)),
            *(("At most, for each", self.count), ("Overlap", self.overlap)),
        )
        self.setLayout(column(self._form, self.every_kind, self.links, STRETCH))
        self.every_kind.setVisible(bool(others) and parts[0][1].duplicates)
        self._questions = workspace.entities.links.question_ids()
        self.links.setVisible(bool(self._questions) and not parts[0][1].links)
        for choice in (self.way, self.column, self.part):
            choice.chosen.connect(self.changed)
        for signal in (self.names.textChanged, self.count.valueChanged, self.overlap.valueChanged):
            signal.connect(lambda _: self.changed.emit())
        self.changed.connect(self._show_rows)
        self._show_rows()

    def planning(self) -> Callable[[Workspace], HandOutPlan] | None:
        """Return the work that plans the shares as they are chosen now, or None while nobody is named."""
        choice, by = self._choice(), self.column.value
        if self.way.value:
            return lambda workspace: workspace.exchange.plan_by(by, choice)
        names = names_in(self.names.text())
        return (lambda workspace: workspace.exchange.plan(names, choice)) if names else None

    def _choice(self) -> Choice:
        part: Choice = self._parts[self.part.value][1]
        return replace(
            part,
            count=int(self.count.value()) or None,
            overlap=self.overlap.value() / 100,
            every_kind=self.every_kind.isEnabled() and self.every_kind.isChecked(),
            links=part.links or self.links.isChecked(),
            questions=self._questions if self.links.isChecked() and part.items is not None else part.questions,
        )

    def _show_rows(self) -> None:
        part = self._parts[self.part.value][1]
        self._form.setRowVisible(self.names, not self.way.value)
        self._form.setRowVisible(self.column, self.way.value)
        self.every_kind.setEnabled(part.items is None and part.segment is None)
