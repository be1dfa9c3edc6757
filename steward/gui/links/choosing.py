"""Finding the company to link someone to, or to make another's parent."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.links.wording import by_id, own_ids, whereabouts
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog, tell
from steward.gui.widgets.layouts import card
from steward.gui.widgets.tables import TextTable, on_open
from steward.gui.widgets.text import advice, shortened
from steward.workspace import Workspace
from steward.workspace.entities import GoldenEntity

NO_ACCOUNTS = "Import your CRM's accounts or companies beside these people, and Steward links each to an employer."
_MOST_LISTED = 50


class _CompanyDialog(Dialog):
    """Asks for one company, found by a search."""

    def __init__(self, parent: QWidget, title: str, kinds: list[Workspace], entity: GoldenEntity, words: str) -> None:
        super().__init__(parent, title, "Link")
        self._kinds, self._entity, self._found = kinds, entity, list[int]()
        self.search = TextBox("Search the companies", "A name, website, town or id")
        self.table = TextTable("Companies", ("Company", "Where", "Records"))
        self.table.setMinimumHeight(220)
        self.search.setText(words)
        self.search.settled.connect(self._find)
        self.search.left.connect(self.table.setFocus)
        on_open(self.table, self.confirm.click)
        about = "No import or match will change this link. Undo takes it back."
        self.lay_out(self.search, (card(self.table, margins=4), 1), advice(about), width=760)
        self._find()
        self.search.setFocus()
        self.search.selectAll()

    @property
    def chosen(self) -> int:
        return self._found[self.table.currentRow()]

    def _find(self) -> None:
        found = (each for kind in self._kinds for each in kind.browse.find(self.search.text(), limit=_MOST_LISTED))
        companies = by_id(self._kinds[0], (each for each in found if each != self._entity.entity.id))
        self._found = list(companies)
        self.table.fill((each.label, whereabouts(each), own_ids(each)) for each in companies.values())
        self.table.selectRow(0)
        self.confirm.setEnabled(bool(companies))


def ask_for_company(parent: QWidget, backend: Backend, entity: GoldenEntity, then: Callable[[int], object]) -> None:
    """Ask where a person works, or which company is another's parent, and give `then` its id."""
    workspace = backend.workspace
    own = workspace.of_kind(workspace.entities.kind_of(entity.entity.id))
    name = shortened(entity.label, 60)
    if not own.kind.is_of_people:
        title, kinds, words = f"Which is the parent of {name}?", [own], ""
    elif kinds := [workspace.of_kind(each.name) for each in workspace.imports.kinds() if not each.is_of_people]:
        title, words = f"Where does {name} work?", next(iter(entity.values.get("company", "").split()), "")
    else:
        tell(parent, "There are no companies to link to", NO_ACCOUNTS)
        return
    dialog = _CompanyDialog(parent, title, kinds, entity, words)
    dialog.ask(lambda: then(dialog.chosen))
