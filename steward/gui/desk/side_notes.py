"""Beside the evidence: what accepting would do, and what people have said and locked."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from steward.gui.desk.describing import effect_of_accepting, standing, timeline, warnings
from steward.gui.widgets.layouts import STRETCH, Part, column, refill, row, scrolled
from steward.gui.widgets.text import Label, moment, shortened
from steward.workspace import ClusterView, Workspace


class SideNotes(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._lines = column(spacing=6, margins=(0, 0, 6, 0))
        area = scrolled(self._lines)
        area.setAccessibleName("Consequences, notes and locks")
        self.setProperty("role", "card")
        self.setLayout(column(area, margins=(12, 11, 6, 8)))

    def show_view(self, view: ClusterView, workspace: Workspace, verb: str, with_standing: bool) -> None:
        notes = workspace.notes_on(each.entity.id for each in view.entities)
        locks = [(row.field, row.golden.lock) for row in view.rows if row.golden and row.golden.lock]
        sections = {
            "Notes": [f"“{each.note}” {each.author}, {moment(each.at)}" for each in notes],
            "Locked values": [f"{field.label}, by {lock.author} on {moment(lock.at)}" for field, lock in locks],
            "Groups": standing(view) if with_standing and len(view.entities) > 1 else [],
        }
        labels: list[Part] = [Label(f"If you {verb}", "heading")]
        labels += [Label(each, "danger", wrap=True) for each in warnings(view)]
        labels.append(Label(effect_of_accepting(view, workspace.kind), wrap=True))
        for heading, lines in sections.items():
            if lines:
                text = "\n".join(shortened(line, 300) for line in lines)
                labels += [Label(heading, "heading"), Label(text, "muted", wrap=True)]
        if events := timeline(view, workspace.kind):
            labels += [Label("Timeline", "heading"), column(*(_event(*each) for each in events), spacing=3)]
        refill(self._lines, *labels, STRETCH)


def _event(month: str, said: str) -> Part:
    when = Label(month, "muted")
    when.setAlignment(Qt.AlignmentFlag.AlignTop)
    when.setFixedWidth(when.fontMetrics().horizontalAdvance("May 2000") + 2)
    return row(when, (Label(shortened(said, 120), "muted", wrap=True), 1), spacing=6)
