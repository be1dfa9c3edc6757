"""What every screen of an open workspace has in common."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.page import Page
from steward.workspace import Workspace

NO_RECORDS = "No records yet", "Import a CSV or Excel file, and Steward will look for duplicates in it."


class Routes(QObject):
    """The signals by which a screen asks for something that lives elsewhere in the window."""

    import_files = Signal()
    connect_wanted = Signal()
    arrived = Signal(object)
    """An `Arrival` of rows from a CRM or a database, for the import page."""
    match = Signal(bool)
    """Whether to refit."""
    matched = Signal(object)
    """A `MatchReport` to show."""
    review = Signal(list)
    """Records whose item to open; none for the queue as it stands."""
    queue = Signal(str)
    """The name of a queue of Review to show whole, such as duplicates, patterns, questions or spot-check."""
    kind = Signal(str)
    """The kind of record to work on from now on."""
    sources = Signal()
    all_entities = Signal()
    records = Signal(list)
    """Records whose entities to show side by side. Here as for an item or a list, the window turns to their kind."""
    entity_list = Signal(str, list)
    """A title, and the entity ids to list under it."""
    entries = Signal(list)
    """Suppression entries to show."""
    consent = Signal()
    load_list = Signal()
    run_again = Signal()
    export = Signal()
    export_of = Signal(str, object)
    """An export to prepare, and its options."""
    push = Signal(str)
    """A connected source whose push page to show."""
    sign_in = Signal(str, str, object)
    """A connected source, why it needs a sign-in, and what to call with a token that could not be kept."""
    erased = Signal(object)
    """An `Erasure` that has been carried out."""
    who_has_what = Signal()
    undo = Signal(int)
    redo = Signal(int)

    def __init__(self, screens: QStackedWidget) -> None:
        super().__init__(screens)
        self.screens = screens

    def review_kind(self, kind: str) -> None:
        """Turn to a kind, and show its queue."""
        self.kind.emit(kind)
        self.review.emit([])


class Screen(Page):
    """A page of an open workspace, listed in the sidebar under its `title`."""

    title = ""
    shows_every_kind = False
    """If not, each kind has one of its own, which is in view only while the window works on that kind."""
    search_box: QWidget | None = None

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__()
        self.backend, self.routes = backend, routes
        self.setAccessibleName(self.title)
        # While it is still empty, since moving a widget has Qt style everything in it again.
        self.setParent(routes.screens)

    @property
    def workspace(self) -> Workspace:
        return self.backend.workspace

    def refresh(self) -> None:
        """Read the workspace again. Called when the screen comes into view, and after each change while it is."""
        raise NotImplementedError

    def decision_actions(self) -> list[QAction]:
        """Return what the Decide menu offers here."""
        return []
