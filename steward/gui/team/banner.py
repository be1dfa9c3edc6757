"""The line above every screen: whose hand-out this is, or what hand-ins have left to confirm."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from steward.gui.backend import Backend
from steward.gui.team.erasure_requests import ErasureRequests
from steward.gui.team.recipient import in_a_line, left_to_answer, tell_how_to_send_back
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, row
from steward.gui.widgets.text import ElidedLabel
from steward.support.wording import counted, joined
from steward.workspace.review import WaitingList


class TeamBanner(QFrame):
    """It is hidden in a main workspace, unless an erasure waits. `erase` offers the erasure of a record's person."""

    def __init__(self, backend: Backend, erase: Callable[[int], object]) -> None:
        super().__init__()
        self._backend, label = backend, backend.workspace.exchange.label
        self.says = ElidedLabel()
        self._waiting: dict[str, WaitingList] = {}
        if label:
            link = button("How to send it…", lambda: tell_how_to_send_back(self, backend.workspace), "link")
        else:
            link = button("Confirm or decline…", lambda: ErasureRequests(self, backend, erase).open(), "link")
        self.setProperty("role", "banner")
        self.setLayout(row(self.says, link, STRETCH, margins=(16, 4, 16, 4)))
        self.hide()

    def refresh(self) -> None:
        workspace = self._backend.workspace
        if label := workspace.exchange.label:
            self.says.setText(in_a_line(label, left_to_answer(workspace, self._waiting)))
        elif requests := workspace.exchange.erasure_requests():
            askers = joined(list(dict.fromkeys(each.author for each in requests)), most=3)
            self.says.setText(f"{counted(len(requests), 'request')} to erase someone, from {askers}.")
        else:
            self.says.setText("")
        self.setVisible(bool(self.says.text()))
