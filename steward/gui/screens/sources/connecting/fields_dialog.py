"""The second step of connecting a CRM: what to pull."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from steward.gui.backend import Backend
from steward.gui.screens.sources.connecting.arrival import Arrival, from_crm
from steward.gui.screens.sources.connecting.field_list import FieldList
from steward.gui.screens.sources.connecting.working import UNTRIED, WorkingDialog
from steward.gui.widgets.text import Label, shortened
from steward.support.wording import joined
from steward.workspace.connectors import ObjectChoice, SignIn

Arrived = Callable[[Arrival], object]


class FieldsDialog(WorkingDialog):
    """A tab for each type of object. It reads the ticked ones, and hands them to `arrived`."""

    def __init__(
        self,
        parent: QWidget,
        backend: Backend,
        signed_in: SignIn,
        offer: tuple[Sequence[ObjectChoice], Sequence[str]],
        arrived: Arrived,
        only: Collection[str] = (),
    ) -> None:
        super().__init__(parent, backend, "Choose what to pull", "Pull")
        self._signed_in, self._arrived = signed_in, arrived
        choices, notes = offer
        self.tabs, self.lists = QTabWidget(), [FieldList(n, not only or n.object_type in only) for n in choices]
        self.tabs.tabBar().setAccessibleName("Types of record")
        for each in self.lists:
            self.tabs.addTab(each, each.choice.title)
            each.changed.connect(self._follow_ticks)
        self.tabs.setCurrentIndex(next((n for n, each in enumerate(self.lists) if each.wanted.isChecked()), 0))
        organisation = signed_in.organisation
        whose = f"Signed in to {shortened(organisation.name, 60)}{', a sandbox' * organisation.is_sandbox}."
        self._cautions = Label(role="caution", wrap=True)
        self._cautions.say("\n".join([*[UNTRIED] * (not (organisation.is_sandbox or only)), *notes]))
        says = Label(f"{whose} A pull only reads, so nothing is changed there.", wrap=True)
        self.lay_out(says, self._cautions, self.problem, (self.tabs, 1), width=640)
        self._follow_ticks()
        self.open()
        self.lists[self.tabs.currentIndex()].search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter in a search box has just gone to the first field found.
        is_searching = any(each.fields.hasFocus() or each.search.hasFocus() for each in self.lists)
        if not (is_searching and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)

    def go_on(self) -> None:
        signed_in, choices = self._signed_in, self._wanted()
        for each in self.lists:
            if each.wanted.isChecked() and each.choice.came_from and not each.choice.moves:
                self.tabs.setCurrentWidget(each)
                self.show_problem(f"Nothing was pulled, since the {each.choice.title.lower()} came from elsewhere.")
                return

        def show(arrival: Arrival) -> None:
            self.finish()
            self._arrived(arrival)

        self.work(
            f"Reading from {signed_in.crm.title}",
            lambda workspace, progress: from_crm(
                signed_in, workspace.connectors.crm.read(signed_in, choices, progress)
            ),
            show,
        )

    def _wanted(self) -> list[ObjectChoice]:
        return [each.choice for each in self.lists if each.wanted.isChecked()]

    def _follow_ticks(self) -> None:
        self.confirm.setText(f"Pull {joined([each.title.lower() for each in self._wanted()])}".strip())
        self.confirm.setEnabled(bool(self._wanted()))
