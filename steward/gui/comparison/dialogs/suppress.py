from PySide6.QtWidgets import QWidget

from steward.gui.comparison.cells import record_number
from steward.gui.comparison.wording import numbered
from steward.gui.shared.entry_dialog import EntryDialog
from steward.gui.widgets.controls import check_box
from steward.gui.widgets.layouts import STRETCH, Part, column, scrolled
from steward.gui.widgets.text import Label
from steward.workspace import Workspace
from steward.workspace.browse import ClusterView
from steward.workspace.entities import GoldenEntity

_MOST_IN_VIEW = 6


class SuppressDialog(EntryDialog):
    """Asks which of the entities in view to suppress, and why."""

    def __init__(self, parent: QWidget, view: ClusterView, workspace: Workspace) -> None:
        super().__init__(parent, "Keep out of send lists", "Suppress", workspace.lists.sizes())
        is_alone = len(view.entities) == 1
        # Of several, none is ticked: they may be different people.
        self._ticks = {
            each.entity.id: check_box(_named(view, each), is_alone, self.follow_input) for each in view.entities
        }
        ticks = column(*self._ticks.values(), STRETCH, spacing=3)
        area = scrolled("Whom to suppress", ticks)
        area.setFixedHeight(min(len(self._ticks), _MOST_IN_VIEW) * (self.fontMetrics().height() + 10))
        question = "Whom?" if is_alone else "These are not merged, and may be different. Which do you mean?"
        self.whom: tuple[Part, ...] = (Label(question, "heading"), area)
        self.first_focus = self.reason if is_alone else next(iter(self._ticks.values()))

    def chosen(self) -> list[int]:
        return [entity for entity, tick in self._ticks.items() if tick.isChecked()]


def _named(view: ClusterView, entity: GoldenEntity) -> str:
    records = numbered([record_number(view, each) for each in entity.entity.members]).capitalize()
    email = entity.golden.get("email")
    return f"{records}: {entity.label}" + (f", {email.value}" if email and email.value else "")
