from collections.abc import Iterable
from importlib.metadata import metadata

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow, QTreeWidget, QTreeWidgetItem, QWidget

from steward.gui.manual.page_view import PageView
from steward.gui.manual.pages import Place, grouped, titles
from steward.gui.manual.search import search, word_patterns
from steward.gui.theme import font_like, scaled
from steward.gui.widgets.controls import TextBox, action, button
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.text import advice, tooltip
from steward.support.wording import counted

_USUAL_SIZE = QSize(1100, 700)
_PANE_WIDTH = 280
_PLACE = Qt.ItemDataRole.UserRole
_Standard = QKeySequence.StandardKey


class ManualWindow(QMainWindow):
    """The manual's own window: the contents or a search's results, beside a page."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._behind: list[tuple[str, int]] = []
        self._ahead: list[tuple[str, int]] = []
        self.page, self.contents, self.found = PageView(), QTreeWidget(), advice()
        self.search = TextBox("Search the manual")
        self.search.setClearButtonEnabled(True)
        self.contents.setAccessibleName("Contents")
        self.contents.setHeaderHidden(True)
        self.contents.setRootIsDecorated(False)
        self.contents.setItemsExpandable(False)
        self.contents.setIndentation(12)
        self.contents.setStyleSheet("QTreeView::item { padding: 4px 6px; }")
        self.back, self.forward = button("Back", self._go_back), button("Forward", self._go_forward)
        buttons = row(self.back, self.forward, STRETCH, button("Contents", self._show_contents))
        pane = framed(column(buttons, self.search, self.found, self.contents, margins=10), "pane")
        pane.setFixedWidth(scaled(_PANE_WIDTH))
        self.setCentralWidget(framed(row(pane, self.page, spacing=0)))
        self._add_menu()
        self.page.link_chosen.connect(self.go_to)
        self.search.textChanged.connect(self._list_places)
        self.search.left.connect(self._leave_search)
        self.contents.currentItemChanged.connect(self._show_chosen)
        self.contents.itemActivated.connect(lambda: self.page.setFocus())
        self._list_places()
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize()))

    def go_to(self, place: Place) -> None:
        """Show a place in the manual, from which Back returns."""
        if self.page.name:
            self._behind.append((self.page.name, self.page.position))
        self._ahead.clear()
        self._show(place)

    def _add_menu(self) -> None:
        """Give the window a menu bar of its own. On macOS it would else have the main one, whose letters decide."""
        entries = (
            action(self, "&Back", self._go_back, _Standard.Back),
            action(self, "&Forward", self._go_forward, _Standard.Forward),
            action(self, "&Contents", self._show_contents, "Alt+Home"),
            action(self, "&Search", self._start_search, _Standard.Find),
            action(self, "C&lose the manual", self.close, _Standard.Close),
        )
        self.menuBar().addMenu("&Go").addActions(entries)
        action(self, "Leave", lambda: self._show_contents() if self.search.text() else self.close(), "Esc")

    def _go_back(self) -> None:
        self._retrace(self._behind, self._ahead)

    def _go_forward(self) -> None:
        self._retrace(self._ahead, self._behind)

    def _retrace(self, towards: list[tuple[str, int]], away_from: list[tuple[str, int]]) -> None:
        if towards:
            away_from.append((self.page.name, self.page.position))
            page, position = towards.pop()
            self._show(Place(page))
            self.page.scroll_to(position)

    def _show(self, place: Place) -> None:
        self.page.show_place(place, word_patterns(self.search.text()))
        self.setWindowTitle(f"{titles()[place.page]} – Steward manual")
        self.back.setEnabled(bool(self._behind))
        self.forward.setEnabled(bool(self._ahead))
        self._select(place)

    def _show_chosen(self, entry: QTreeWidgetItem | None) -> None:
        if entry and (place := entry.data(0, _PLACE)):
            self.go_to(Place(*place))

    def _show_contents(self) -> None:
        self.search.clear()
        self.contents.setFocus()

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _leave_search(self) -> None:
        if entries := self._entries():
            self.contents.setCurrentItem(self.contents.currentItem() or entries[0])
            self.contents.setFocus()

    def _list_places(self) -> None:
        """List the sections that the search finds under their pages, or else all the pages under their groups."""
        groups: dict[str, dict[Place, str]] = {}
        if query := self.search.text().strip():
            sections = search(query)
            for section in sections:
                groups.setdefault(titles()[section.place.page], {})[section.place] = section.heading
            nothing = "Nothing has all of those words. Try fewer, or only their beginnings."
            self.found.say(f"Found in {counted(len(sections), 'place')}." if sections else nothing)
        else:
            readme = str(metadata("steward").json["description"])
            for group, pages in grouped(readme).items():
                groups[group] = {Place(page): name for page, name in pages.items()}
            self.found.say("")
        with QSignalBlocker(self.contents):
            self.contents.clear()
            for title, places in groups.items():
                self._add_group(title, places)
        self.contents.scrollToTop()
        if not query:
            self.page.unmark()
            self._select(Place(self.page.name))

    def _add_group(self, title: str, places: dict[Place, str]) -> None:
        group = QTreeWidgetItem(self.contents, [title])
        group.setFlags(Qt.ItemFlag.ItemIsEnabled)
        group.setFont(0, font_like(self.font(), bold=True))
        for place, name in places.items():
            entry = QTreeWidgetItem(group, [name])
            entry.setData(0, _PLACE, list(place))
            entry.setToolTip(0, tooltip(name))
        group.setExpanded(True)

    def _entries(self) -> list[QTreeWidgetItem]:
        listed = self.contents.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
        return [entry for entry in listed if entry.data(0, _PLACE)]

    def _select(self, place: Place) -> None:
        """Show in the list where the reader is."""
        with QSignalBlocker(self.contents):
            self.contents.selectionModel().clear()
            for entry in self._entries():
                if Place(*entry.data(0, _PLACE)) in (place, Place(place.page)):
                    self.contents.setCurrentItem(entry)


def show_manual(parent: QWidget, page: str = "guide") -> ManualWindow:
    """Bring up the manual at a page, such as "review" or "review#see-more", and return its window."""
    owner = parent.window()
    made: Iterable[ManualWindow] = owner.findChildren(ManualWindow)
    manual = next((each for each in made if each.isVisible()), None) or ManualWindow(owner)
    manual.setWindowState(manual.windowState() & ~Qt.WindowState.WindowMinimized)
    manual.show()
    manual.go_to(Place(*page.split("#")))
    manual.raise_()
    manual.activateWindow()
    manual.page.setFocus()
    return manual
