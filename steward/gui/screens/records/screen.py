from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView

from steward.gui.backend import Backend
from steward.gui.comparison.panel import Purpose
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.comparison.wording import STATUSES, status_of
from steward.gui.screens.records.erasure import offer_erasure
from steward.gui.screens.records.reapproval import offer_reapproval
from steward.gui.shared.exporting import save_export
from steward.gui.shared.screen import Routes
from steward.gui.widgets.controls import Choice, action, button, policy_options
from steward.gui.widgets.layouts import row
from steward.gui.widgets.paged_list import FIRST_IDS, ListRow
from steward.gui.widgets.text import ElidedLabel, Label, sentence_case, tooltip
from steward.model.entities import Status
from steward.model.records import anchor_of
from steward.support.wording import counted

MOST_SIDE_BY_SIDE = 30


class RecordsScreen(ComparisonScreen):
    """The screen for finding any entity, and comparing or editing one or several."""

    title = "Records"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes, "Entities", "Search by any value or id")
        self._only: tuple[str, set[int | None]] | None = None
        self._pinned: list[int] = []
        self._go_to: list[int] | None = None
        """The records whose entities to select at the next refresh. None stays in place."""
        statuses = [(None, "Any status"), *((status, sentence_case(name)) for status, name in STATUSES.items())]
        self.status, self.count = Choice("Status", statuses), ElidedLabel(role="muted")
        self._only_title = Label(role="info", wrap=True)
        self._show_all = button("Show all", self._clear_filters, "link")
        self.pin = action(self, "Keep on the desk to compare", self._toggle_pin, "K")
        self._pin_button = button("", self.pin.trigger)
        self._pin_button.setToolTip(
            tooltip("Keeps these on the desk while you search for others to compare them with.")
        )
        self._to_review = button("Open its review item", self._open_in_review, "link")
        self._changes = button(
            "Changed since approval…", lambda: offer_reapproval(self, self.backend, self.workspace.kind), "link"
        )
        self.policy = Choice("Merge policy to view under")
        self.save_all = action(self, "Save everything held…", self._save_everything)
        self.erase = action(self, "Erase…", self._erase)
        self._links = {each: button(each.text(), each.trigger, "link") for each in (self.save_all, self.erase)}
        for link in self._links.values():
            self.comparison.links.addWidget(link)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        count = row((self.count, 1), self._show_all)
        filters = self.search, self.status, self.policy
        self.lay_out(*filters, self._pin_button, self._only_title, count, self._to_review, self._changes)
        self.search.settled.connect(self._start_over)
        self.status.chosen.connect(self._start_over)
        self.status.chosen.connect(self.list.setFocus)
        self.policy.chosen.connect(self._show_selected)
        self.policy.chosen.connect(self.list.setFocus)
        self.list.moved.connect(self._show_selected)
        model = self.list.entries
        model.rowsInserted.connect(lambda: self._show_count(model.rowCount(), model.canFetchMore()))
        self.comparison.settled.connect(self._unpin)

    def refresh(self) -> None:
        workspace = self.workspace
        position = max(self.list.currentIndex().row(), 0) if self._go_to != [] else 0
        ids = self._find(position + FIRST_IDS)
        goes_on = not self._only and len(ids) == position + FIRST_IDS
        records = self._records_selected() if self._go_to is None else self._go_to
        wanted = [each.entity.id for each in self.workspace.entities.remaining(records)][:MOST_SIDE_BY_SIDE]
        self._go_to = None
        self._pinned = [each.entity.id for each in self.workspace.entities.remaining(self._pinned)]
        policies = workspace.rules().policies
        self.policy.set_options(policy_options(policies), self.policy.value)
        self.policy.setVisible(bool(policies))
        self._show_count(len(ids), goes_on)
        self._changes.setVisible(bool(workspace.browse.count(Status.APPROVED)))
        # What was just worked on stays in view, even if it no longer passes the filter.
        ids[position:position] = [key for key in wanted if key not in ids]
        self.list.fill(ids, self._entries, wanted, self._find if goes_on else None)
        self._only_title.say(self._only[0] if self._only else "")
        self._show_all.setVisible(bool(self._only or self.search.text() or self.status.value))
        self._show_selected()

    def reveal(self, records: list[int]) -> None:
        """Prepare to show the records' entities side by side."""
        self._go_to, self._pinned = records, []

    def list_only(self, title: str, entity_ids: list[str]) -> None:
        self.reset_filters()
        self._only, self._go_to, self._pinned = (title, set(map(anchor_of, entity_ids))), [], []

    def decision_actions(self) -> list[QAction]:
        return [*super().decision_actions(), self.pin, self.save_all, self.erase]

    def _find(self, limit: int) -> list[int]:
        ids = self.workspace.browse.find(self.search.text(), self.status.value, None if self._only else limit)
        return [key for key in ids if key in self._only[1]] if self._only else ids

    def _show_count(self, listed: int, goes_on: bool) -> None:
        kind = self.workspace.kind
        if goes_on and self.search.text():
            self.count.setText(f"{listed:,}+ {kind.plural}")
        else:
            total = self.workspace.browse.count(self.status.value) if goes_on else listed
            self.count.setText(counted(total, kind.name, kind.plural))

    def _records_selected(self) -> list[int]:
        """Return all the selected entities' records, so that after a split every part is still selected."""
        selected, view = self.list.selected_ids()[:MOST_SIDE_BY_SIDE], self.comparison.view
        shown = [each.entity for each in view.entities] if view else []
        return [*selected, *(record for entity in shown if entity.id in selected for record in entity.members)]

    def reset_filters(self) -> None:
        self._only = None
        self.search.clear()
        self.status.set_value(None)

    def _clear_filters(self) -> None:
        self.reset_filters()
        self.refresh()

    def _start_over(self) -> None:
        self._go_to = []
        self.refresh()

    def _toggle_pin(self) -> None:
        self._pinned = [] if self._pinned else self.list.selected_ids()[:MOST_SIDE_BY_SIDE]
        self._show_selected()
        if self._pinned:
            self.search.setFocus()
            self.search.selectAll()

    def _unpin(self) -> None:
        self._pinned = []

    def _open_in_review(self) -> None:
        self.routes.review.emit(self.list.selected_ids())

    def _save_everything(self) -> None:
        if view := self.comparison.view:
            # By id, so that the name is in no file name, nor in the list of past exports.
            about = view.entities[0].id
            save_export(self, "everything", f"everything-{about}.csv", about=about)

    def _erase(self) -> None:
        if view := self.comparison.view:
            offer_erasure(self, view)

    def _entries(self, ids: Sequence[int]) -> dict[int, ListRow]:
        return {
            each.entity.id: ListRow(each.label, "", f"{counted(len(each.records), 'record')} · {status_of(each)}")
            for each in self.workspace.entities.remaining(ids)
        }

    def _show_selected(self) -> None:
        selected = self.list.selected_ids()
        refs = list(dict.fromkeys([*self._pinned, *selected]))
        self._pin_button.setText(
            f"Stop comparing with {len(self._pinned)} (K)" if self._pinned else "Compare with another (K)"
        )
        self._pin_button.setEnabled(bool(refs))
        if len(refs) > MOST_SIDE_BY_SIDE:
            self.show_empty("Too many to compare", f"Select up to {MOST_SIDE_BY_SIDE} to see them side by side.")
        elif refs:
            policy = self.policy.value
            self.show_comparison(self.workspace.browse.cluster(refs, policy), Purpose.RECORDS, policy)
        elif self.list.ids:
            self.show_empty("Choose from the list", "Hold Ctrl or Shift to select several, and compare or merge them.")
        elif self.workspace.browse.count():
            advice = "Try fewer words or another status. Earlier values and retired ids are searched too."
            self.show_empty("Nothing found", advice, ("Show all", self._clear_filters))
        else:
            self.show_no_records()
        entities = self.comparison.view.entities if self.comparison.view else []
        self._to_review.setEnabled(any(each.entity.item for each in entities if each.entity.id in selected))
        for command, link in self._links.items():
            command.setEnabled(len(entities) == 1)
            link.setVisible(len(entities) == 1)
