from datetime import date

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.shared.screen import Routes
from steward.gui.theme import scaled
from steward.gui.widgets.controls import NO_POLICY, Choice, TextBox, button, policy_options
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, card, column, form, row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, day, moment
from steward.workspace.exports import Snapshot

_PURPOSE = (
    "A frozen copy keeps the clean list as it is today, to export or compare with later. "
    "Later opt-outs and erasures still apply to it."
)


class SnapshotsPage(QWidget):
    """The page for making, listing, comparing and dropping snapshots, which the window calls frozen copies."""

    export_wanted = Signal(str, object)
    """An export, and its options."""

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__()
        self._backend = backend
        self._shown: list[Snapshot] = []
        self.table = TextTable("Frozen copies, newest first", ("Name", "Made", "By", "Golden records", "Policy"))
        self.take, self.other = button("Freeze today's list…", self._ask, "primary"), Choice("What to compare it with")
        self.other.setFixedWidth(scaled(220))
        self._none = Label("There is no frozen copy yet. Choose “Freeze today's list” to make one.", "info")
        export = button(
            "Export this one", lambda: self.export_wanted.emit("golden", {"snapshot": self._selected().name})
        )
        compare = button("Compare", self._compare)
        drop = button("Drop", lambda: routes.undo.emit(self._selected().action))
        self._need_one = (export, compare, self.other, drop)
        foot = row(self.take, export, drop, STRETCH, compare, self.other)
        self.setLayout(column(advice(_PURPOSE), self._none, (card(self.table, margins=4), 1), foot, spacing=10))
        self.table.itemSelectionChanged.connect(self._offer_others)

    def refresh(self) -> None:
        self._shown = self._backend.workspace.exports.snapshots.taken()[::-1]
        self.table.fill(
            [each.name, moment(each.at), each.author, f"{each.rows:,}", each.policy or NO_POLICY]
            for each in self._shown
        )
        self.table.selectRow(0)
        self._none.setVisible(not self._shown)
        for widget in self._need_one:
            widget.setEnabled(bool(self._shown))
        self._offer_others()

    def _selected(self) -> Snapshot:
        return self._shown[self.table.currentRow()]

    def _offer_others(self) -> None:
        others = [each for position, each in enumerate(self._shown) if position != self.table.currentRow()]
        self.other.set_options([(None, "with now"), *((each.name, f"with {each.name}") for each in others)])

    def _compare(self) -> None:
        """Ask for the changes from the earlier of the two chosen snapshots to the later, or to now."""
        both = [each.name for each in reversed(self._shown) if each.name in (self._selected().name, self.other.value)]
        self.export_wanted.emit("changes", {"snapshot": both[1] if self.other.value else None, "since": both[0]})

    def _ask(self) -> None:
        dialog, name = Dialog(self, "Freeze today's list", "Freeze it"), TextBox("Name of the frozen copy")
        policy = Choice("Merge policy", policy_options(self._backend.workspace.rules().policies))
        problem, taken = Label(role="flag"), {each.name for each in self._shown}

        def check(text: str) -> None:
            problem.setText("There is already a frozen copy of that name." if text.strip() in taken else "")
            dialog.confirm.setEnabled(bool(text.strip()) and text.strip() not in taken)

        dialog.lay_out(advice(_PURPOSE), form(("Name", name), ("Under", policy)), problem)
        name.textChanged.connect(check)
        name.setText(day(date.today().isoformat()))
        name.selectAll()
        name.setFocus()
        dialog.ask(lambda: self._take(name.text(), policy.value))

    def _take(self, name: str, policy: str | None) -> None:
        self._backend.write(
            "Freezing the list",
            lambda workspace, progress: workspace.exports.snapshots.take(name, policy, progress=progress),
            self._backend.announce,
        )
