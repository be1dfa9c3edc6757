"""Confirming or declining the erasures that were asked for in hand-outs."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, card, row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, moment
from steward.workspace.exchange import ErasureRequest

_HEADERS = ("Who", "Asked by", "When", "Records")
_ADVICE = (
    "Nobody is erased until you confirm it, and you will be shown what is held first. If you decline, they stay, and "
    "History keeps the request."
)


class ErasureRequests(Dialog):
    """Lists the waiting requests. `erase` gets a record of the one to confirm."""

    def __init__(self, parent: QWidget, backend: Backend, erase: Callable[[int], object]) -> None:
        super().__init__(parent, "Requests to erase", "Close", can_cancel=False)
        self._backend, self._erase = backend, erase
        self._listed = backend.workspace.exchange.erasure_requests()
        self.table = TextTable("Requests to erase", _HEADERS)
        self.table.fill([each.label, each.author, moment(each.at), ", ".join(each.refs)] for each in self._listed)
        self.table.fit_height(6)
        answers = row(button("Erase…", self._confirm), button("Decline", self._decline), STRETCH)
        self.remark = Label("", "caution", wrap=True)
        self.table.currentCellChanged.connect(self._show_remark)
        self.lay_out(advice(_ADVICE), card(self.table, margins=4), self.remark, answers, width=680)
        self.table.setCurrentCell(0, 0)
        self.table.setFocus()

    def _show_remark(self, at: int) -> None:
        self.remark.setText(self._listed[at].remark)
        self.remark.setVisible(bool(self._listed[at].remark))

    def _take_selected(self) -> ErasureRequest:
        request = self._listed[self.table.currentRow()]
        self.accept()
        return request

    def _confirm(self) -> None:
        self._erase(self._take_selected().records[0])

    def _decline(self) -> None:
        action = self._take_selected().action
        self._backend.decide(lambda workspace: workspace.history.undo(action))
