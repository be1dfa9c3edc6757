"""Beside the evidence: what accepting would do, and what people have said and locked."""

from PySide6.QtWidgets import QFrame, QWidget

from steward.gui.desk.describing import effect_of_accepting, standing, timeline
from steward.gui.widgets.layouts import STRETCH, column, refill, scrolled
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
            "Timeline": timeline(view, workspace.kind),
        }
        labels: list[QWidget] = [Label(f"If you {verb}", "heading")]
        labels += [Label(each, "danger", wrap=True) for each in view.consequences]
        labels.append(Label(effect_of_accepting(view, workspace.kind), wrap=True))
        for heading, lines in sections.items():
            if lines:
                text = "\n".join(shortened(line, 300) for line in lines)
                labels += [Label(heading, "heading"), Label(text, "muted", wrap=True)]
        refill(self._lines, *labels, STRETCH)
