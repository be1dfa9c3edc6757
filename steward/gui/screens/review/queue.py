"""What the queues of Review have in common."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.widgets.menus import Groups
from steward.gui.widgets.paged_list import Loader
from steward.workspace import Workspace


class Queue(QObject):
    """Fills Review's list with one kind of work, and puts the selected row on the desk."""

    restarted = Signal()
    """It has other rows now, to be shown from the first."""
    arrived = Signal()
    """A long read has ended, so there is something to show."""
    is_searchable = True

    def __init__(self, screen: ComparisonScreen, name: str, title: str) -> None:
        super().__init__(screen)
        self.screen, self.list, self.backend = screen, screen.list, screen.backend
        self.name, self.title = name, title
        self.notes = QWidget()
        """What the pane shows above the list."""

    @property
    def workspace(self) -> Workspace:
        return self.backend.workspace

    @property
    def first_focus(self) -> QWidget:
        return self.list

    @property
    def is_offered(self) -> bool:
        """Return whether the drop-down lists it. It is asked after every decision."""
        return True

    def count(self) -> int | None:
        """Return how many rows await work, or None if that is not quick to tell."""
        return None

    def fill(self, wanted: Sequence[int]) -> None:
        """List the rows, and select the first of `wanted` that is there."""
        raise NotImplementedError

    def show_row(self, key: int) -> None:
        raise NotImplementedError

    def show_without_row(self) -> None:
        """Say why nothing is on the desk, and what to do."""
        raise NotImplementedError

    def rows_of(self, records: list[int]) -> list[int]:
        """Return the rows that some records have here, or had until an undo or a redo."""
        return []

    def menu(self) -> Groups:
        """Return the entries under More. With none, there is no such button."""
        return []

    def hide(self) -> None:
        """Take what is its own out of view, since another queue is showing."""
        self.notes.hide()

    def _list_all(self, ids: list[int], load: Loader, wanted: Sequence[int]) -> None:
        self.list.fill(ids, load, first_among(ids, wanted))


def first_among(ids: list[int], wanted: Sequence[int]) -> list[int]:
    return next(([key] for key in wanted if key in ids), [])
