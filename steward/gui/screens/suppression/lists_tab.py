from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QWidget

from steward.gui.screens.suppression.adding import paste_values
from steward.gui.screens.suppression.contacted import offer_days
from steward.gui.screens.suppression.families import FamiliesBox
from steward.gui.screens.suppression.model import EntriesModel
from steward.gui.screens.suppression.removal import offer_removal
from steward.gui.shared.entry_wording import effect_of, value_of
from steward.gui.shared.screen import Screen
from steward.gui.theme import scaled
from steward.gui.widgets.controls import TextBox, button, check_box
from steward.gui.widgets.empty_state import EmptyState
from steward.gui.widgets.layouts import STRETCH, card, column, framed, is_narrow, row
from steward.gui.widgets.tables import TextTable, on_key, on_open, selected_rows, table_of
from steward.gui.widgets.text import ElidedLabel, Label, advice, day, shortened
from steward.model.entries import Entry
from steward.support.wording import counted
from steward.workspace.entities import GoldenEntity

_WIDTHS = {"Type": 78, "Reason": 144, "Origin": 140, "Date": 106, "Author": 80, "Expires": 106}
_LESSER = ("Type", "Origin")
_WHAT_LISTS_ARE_FOR = (
    "Whoever is on a list here stays out of every send list, under any of their addresses. Load your mailer's "
    "unsubscribes and bounces, or paste addresses and domains. Opt-out columns in the files that you import are "
    "listed without asking."
)


class ListsTab(QWidget):
    """The named lists, and their entries."""

    def __init__(self, screen: Screen, choose_list: Callable[[], object]) -> None:
        super().__init__()
        self._screen = screen
        self._names: list[str | None] = [None]
        self._only: list[int] | None = None
        self.lists = TextTable("Suppression lists", ("List", "Entries"), stretch=0)
        self.search = TextBox("Search the entries", "Search by address, domain, origin or note")
        self.search.setClearButtonEnabled(True)
        self.removed_too = check_box("Show removed entries", False, self._find)
        self.model = EntriesModel(screen.backend, self)
        self.table = table_of(self.model, "Entries, newest first")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for name, width in _WIDTHS.items():
            self.table.setColumnWidth(self.model.headings.index(name), scaled(width))
        self._count, self._show_all = Label(role="muted"), button("Show all", self._clear_filters, "link")
        self._message = Label(role="info", wrap=True)
        self._about, self._remarks = ElidedLabel(), ElidedLabel(role="muted")
        self.hits = button("Whom does it hit?", self._find_hits)
        self.remove = button("Remove…", lambda: offer_removal(screen, self._selected_ids()))
        self.export = button("Export this list…", self._export)
        self.days = button("", lambda: offer_days(screen), "link")
        self._fed, self.families = advice(), FamiliesBox(screen)
        self.empty = EmptyState()
        steps = ("Choose a list to load…", choose_list), ("Type or paste addresses…", lambda: paste_values(screen))
        self.empty.say("Nobody is suppressed yet", _WHAT_LISTS_ARE_FOR, *steps)
        self._lay_out()
        self.lists.itemSelectionChanged.connect(self._start_over)
        self.search.settled.connect(self._start_over)
        self.search.left.connect(self.table.setFocus)
        self.table.selectionModel().selectionChanged.connect(self._show_details)
        on_open(self.table, self.hits.click)
        on_key(self.table, "Del", self.remove.click)

    @property
    def list_name(self) -> str | None:
        """Return the selected list's name, or None for all the lists."""
        return self._names[max(self.lists.currentRow(), 0)]

    def refresh(self) -> None:
        sizes, chosen = self._screen.workspace.lists.sizes(), self.list_name
        self._names = [None, *sizes]
        with QSignalBlocker(self.lists):
            self.lists.fill([name, f"{size:,}"] for name, size in [("All lists", sum(sizes.values())), *sizes.items()])
            self.lists.selectRow(self._names.index(chosen) if chosen in sizes else 0)
        days = counted(self._screen.workspace.rules().sending.contacted_days, "day")
        self.days.setText(f"Leaving out those contacted in the last {days}. Change…")
        self.families.show_rule(self._screen.workspace)
        self.export.setEnabled(bool(sizes))
        self._find(with_fed=True)

    def list_only(self, entries: list[int] | None) -> None:
        self.search.clear()
        self.lists.selectRow(0)
        self._only = entries

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Leave a narrow window's room to the values. The card below the table tells of the selected entry."""
        for name in _LESSER:
            self.table.setColumnHidden(self.model.headings.index(name), is_narrow(self))

    def _lay_out(self) -> None:
        lists = card(self.lists, margins=4)
        for each in (lists, self._fed):
            each.setFixedWidth(scaled(228))
        head = row((self.search, 1), self.removed_too, STRETCH, self._show_all, self._count, spacing=12)
        details = card(self._about, self._remarks, spacing=2, margins=(12, 8, 12, 8))
        foot = row(self.hits, self.remove, STRETCH, self.days)
        self._entries = framed(column((card(self.table, margins=4), 1), details, spacing=10))
        entries = column(head, self._message, (self._entries, 1), (self.empty, 1), foot, self.families, spacing=10)
        self.empty.hide()
        self.setLayout(row(column((lists, 1), self._fed, self.export, spacing=10), (entries, 1), spacing=10))

    def _clear_filters(self) -> None:
        self.list_only(None)
        self._find()

    def _start_over(self) -> None:
        self._only = None
        self.table.selectionModel().clear()
        self._find()

    def _find(self, with_fed: bool = False) -> None:
        wanted = self.search.text(), self.list_name, self.removed_too.isChecked()
        self.export.setText("Export this list…" if self.list_name else "Export all lists…")

        def show(ids: list[int]) -> None:
            self._show(ids)
            if with_fed:
                self._screen.backend.read(
                    "", lambda workspace: workspace.lists.meanings.lists_from_columns(), self._show_fed
                )

        self._screen.backend.read("", lambda workspace: workspace.lists.find(*wanted), show)

    def _show_fed(self, fed: dict[str, int]) -> None:
        lines = [f"{name}: {count:,}" for name, count in fed.items()]
        self._fed.say("\n".join(["While a source's column says so:", *lines]) if lines else "")
        self.empty.heading.setText("No lists yet" if lines else "Nobody is suppressed yet")

    def _show(self, ids: list[int]) -> None:
        has_newer = ids[:1] > self.model.ids[:1] and self._only is None
        was_on = [] if has_newer else self._selected_ids()[:1]
        if self._only is not None:
            ids = sorted(set(ids).intersection(self._only), reverse=True)
        self.model.show(ids)
        self.table.selectRow(next((ids.index(each) for each in was_on if each in ids), 0))
        self._count.setText(counted(len(ids), "entry", "entries"))
        self._show_all.setVisible(bool(self._only or self.search.text()))
        is_empty = not ids and len(self._names) == 1 and not self.search.text()
        self.empty.setVisible(is_empty)
        self._entries.setVisible(not is_empty)
        if ids:
            self._message.say("Only the entries that you came to see are shown." if self._only else "")
        else:
            self._message.say("" if is_empty else "No entry to show here.")
        self._show_details()

    def _selected_ids(self) -> list[int]:
        return [self.model.ids[position] for position in selected_rows(self.table)]

    def _one_selected(self) -> Entry | None:
        rows = selected_rows(self.table)
        return self.model.entry_at(rows[0]) if len(rows) == 1 else None

    def _show_details(self) -> None:
        entry, rows = self._one_selected(), selected_rows(self.table)
        self.hits.setEnabled(entry is not None)
        self.remove.setEnabled(any(each and not each.removed_on for each in map(self.model.entry_at, rows)))
        if entry is None:
            self._about.setText(f"{len(rows):,} entries selected." if rows else "No entry is selected.")
            self._remarks.setText("")
            return
        self._about.setText(f"{self.model.whom(entry)} · list “{entry.list}” · origin: {entry.origin}")
        remarks = (
            f"Removed on {day(entry.removed_on)}: “{entry.removed_why}”"
            if entry.removed_on
            else effect_of(entry.reason),
            entry.expires and f"Last day: {day(entry.expires)}.",
            " ".join(f"{cell}." for cell in entry.cells[:2]),
            entry.owner and f"Owner: {entry.owner}.",
            entry.note and f"Note: “{entry.note}”",
        )
        self._remarks.setText(" ".join(filter(None, remarks)))

    def _find_hits(self) -> None:
        if (entry := self._one_selected()) is None:
            return
        screen, value = self._screen, shortened(value_of(entry), 24)
        verb = "would hit" if entry.removed_on else "hits"

        def show(entities: list[GoldenEntity]) -> None:
            if entities:
                screen.routes.entity_list.emit(f"Only those whom {value} {verb}", [each.id for each in entities])
            else:
                self._message.say(f"Nobody in this workspace is hit by {shortened(value_of(entry), 80)}.")

        screen.backend.read("Finding whom it hits", lambda workspace: workspace.lists.covered_by(entry.id), show)

    def _export(self) -> None:
        self._screen.routes.export_of.emit("suppression", {"list_name": self.list_name})
