"""The desk's keys and menus, and when each can be used."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.comparison.cells import values_of
from steward.gui.comparison.decisions import Decision
from steward.gui.comparison.details import Details
from steward.gui.comparison.dialogs.edit import Edit
from steward.gui.comparison.dialogs.origins import show_origins
from steward.gui.comparison.dialogs.pins import PinsDialog
from steward.gui.comparison.dispute_bar import DisputeBar
from steward.gui.comparison.grid.view import Grid
from steward.gui.comparison.record_links import copy_id, open_record
from steward.gui.comparison.team_bar import TeamBar
from steward.gui.widgets.controls import action
from steward.gui.widgets.menus import Entry, Groups, pop_up
from steward.workspace.browse import ClusterView
from steward.workspace.entities import Dispute

_DIGITS = 9


class Commands(QObject):
    """Gives a panel its actions. `decision` returns what can be decided now, or None."""

    note_wanted = Signal()

    def __init__(
        self,
        panel: QWidget,
        backend: Backend,
        grid: Grid,
        details: Details,
        dispute: DisputeBar,
        team: TeamBar,
        decision: Callable[[], Decision | None],
    ) -> None:
        super().__init__(panel)
        self._panel, self._backend, self._decision = panel, backend, decision
        self._grid, self._details, self._dispute, self._team = grid, details, dispute, team
        self._view: ClusterView | None = None
        self.field_to_edit = ""
        """Where Edit opens for the view, unless the steward is among the values."""
        self.accept = self._deciding("Accept", "A", Decision.accept)
        self.reject = self._deciding("Not the same", "N", Decision.reject)
        self.split = self._deciding("Split…", "S", Decision.ask_for_split)
        self.parent_and_child = self._deciding("Parent and child…", "D", Decision.ask_which_is_parent)
        self.later = self._deciding("Later", "L", Decision.postpone)
        self.take_out = [
            self._deciding(f"Take record {number} out", str(number), partial(Decision.take_out, position=number - 1))
            for number in range(1, _DIGITS + 1)
        ]
        self.survivor = self._deciding("Let another record survive", "M", self._choose_survivor)
        self.release = self._deciding("Let the rules choose the survivor", "Shift+M", Decision.release_survivor)
        is_of_people = backend.workspace.kind.is_of_people
        self.link = self._deciding(f"Choose the {'account' if is_of_people else 'parent'}…", "J", Decision.ask_for_link)
        self.edit = self._deciding("Edit", "E", self._edit_at_cursor)
        self.suppress = self._deciding("Suppress…", "X", Decision.ask_to_suppress)
        self.pick = self._deciding("Pick this value", "P", self._pick_at_cursor)
        self.unlock = self._deciding("Unlock this field", "U", self._unlock_at_cursor)
        self.keep_lock = self._on_dispute("Keep the lock", "Y", Decision.keep_lock)
        self.take_new = self._on_dispute("Take the new value", "C", Decision.take_new_value)
        self.agree = self._deciding("Agree", "Y", Decision.agree)
        self.ask = self._deciding("Ask a colleague…", "Q", Decision.ask_for_question)
        self.reply = self._deciding("Reply…", "R", self._reply)
        self.add_note = action(panel, "Add a note", self.note_wanted.emit, "T")
        self.show_details = action(panel, "Details", lambda: details.set_open(details.isHidden()), "B")
        self.origins = action(panel, "Where each value came from", self._show_origins, "O")
        self.ids = action(panel, "Copy an id, or open a record in its CRM…", self._offer_ids, "H")
        self.pin = action(panel, "Pin fields to the top…", self._ask_for_pins, "I")
        action(panel, "Show all fields in full, or fewer", grid.toggle_fold, "F")
        action(panel, "Golden record beside many records", grid.toggle_golden, "G")
        action(panel, "Go to the values", grid.records.setFocus, "V")
        self.why_apart = action(panel, "Why are they apart?", self._explain_thoroughly, "W")
        for table in (grid.records, grid.golden):
            table.addActions([self.pick, self.edit, self.unlock])
        grid.cursor_moved.connect(self._follow_cursor)
        grid.opened.connect(self.edit.trigger)
        grid.name_clicked.connect(self._toggle_pin)
        grid.records.heads.id_clicked.connect(self._follow_id)
        grid.records.heads.customContextMenuRequested.connect(self._offer_for_head)
        details.links.link_wanted.connect(self.link.trigger)
        details.links.unlink_wanted.connect(lambda: self.decide(Decision.unlink))
        details.explained.connect(lambda: self.why_apart.setEnabled(details.are_apart))

    def follow(self, view: ClusterView | None) -> None:
        """Enable what can be done with a view."""
        self._view, records = view, len(view.records) if view else 0
        self.field_to_edit = ""
        only_if = {
            **dict.fromkeys((self.reject, self.split, self.survivor), records > 1),
            **dict.fromkeys((self.keep_lock, self.take_new), self._dispute.shown is not None),
            self.reply: self._team.question is not None,
            self.release: bool(view and any(each.choices for each in view.entities)),
            self.why_apart: self._details.are_apart,
            self.link: bool(view and len(view.entities) == 1),
        }
        for each in self._panel.actions():
            each.setEnabled(view is not None and only_if.get(each, True))
        if view:
            self.parent_and_child.setVisible(len(view.entities) == 2 and not self._backend.workspace.kind.is_of_people)
            for number, each in enumerate(self.take_out, 1):
                each.setVisible(records > 2 and number <= records)
            taking = f"Keys 1 to {min(records, _DIGITS)} take a record out" if records > 2 else ""
            self._grid.hint.setText(" · ".join(filter(None, [taking, "M moves the ★" * (records > 1)])))
        self._follow_cursor()

    def decide(self, make: Callable[[Decision], object]) -> None:
        if decision := self._decision():
            make(decision)

    def menu(self) -> Groups:
        """Return what has no button of its own."""
        groups = (
            (self.survivor, self.release, *self.take_out),
            (self.parent_and_child, self.link),
            (self.edit, self.suppress, self.add_note, self.ask),
            (self.ids, self.pin, self.origins),
        )
        return [
            [
                Entry(each.text(), each.trigger, each.isEnabled(), each.shortcut().toString())
                for each in group
                if each.isVisible()
            ]
            for group in groups
        ]

    def _deciding(self, text: str, key: str, make: Callable[[Decision], object]) -> QAction:
        return action(self._panel, text, lambda: self.decide(make), key)

    def _on_dispute(self, text: str, key: str, make: Callable[[Decision, Dispute], object]) -> QAction:
        return self._deciding(text, key, lambda decision: self._dispute.shown and make(decision, self._dispute.shown))

    def _reply(self, decision: Decision) -> None:
        if self._team.question:
            decision.ask_for_reply(self._team.question)

    def _show_origins(self) -> None:
        if self._view:
            show_origins(self._panel, self._view)

    def _explain_thoroughly(self) -> None:
        self._details.set_open(True)
        self._details.explain_thoroughly()

    def _follow_cursor(self) -> None:
        line, position = self._grid.cursor_at()
        is_editable = self._view is not None and line is not None and not line.field.is_consent
        self.pick.setEnabled(bool(is_editable and line and position is not None and line.keys[position]))
        self.unlock.setEnabled(bool(is_editable and line and line.golden and line.golden.lock))

    def _edit_at_cursor(self, decision: Decision) -> None:
        if self.field_to_edit and not (self._grid.records.hasFocus() or self._grid.golden.hasFocus()):
            decision.ask_for_edit(self.field_to_edit, None)
            return
        line, position = self._grid.cursor_at()
        rows = self._grid.model.rows or decision.view.rows
        line = line or next((each for each in rows if each.differs), rows[0] if rows else None)
        record = None if position is None else decision.view.records[position].id
        decision.ask_for_edit(line.field.name if line else "", record)

    def _pick_at_cursor(self, decision: Decision) -> None:
        line, position = self._grid.cursor_at()
        if line and position is not None:
            record = decision.view.records[position]
            values = values_of(line.field, record)
            if len(values) == 1:
                decision.edit(Edit(line.field.name, record.id, values[0]))
            else:
                self._edit_at_cursor(decision)

    def _unlock_at_cursor(self, decision: Decision) -> None:
        line, _ = self._grid.cursor_at()
        if line and line.golden and line.golden.lock:
            decision.edit(Edit(line.field.name, line.golden.lock.record, None))

    def _record_at_cursor(self) -> int | None:
        return self._grid.cursor_at()[1] if self._grid.records.hasFocus() else None

    def _choose_survivor(self, decision: Decision) -> None:
        position = self._record_at_cursor()
        decision.choose_survivor(decision.next_survivor() if position is None else position)

    def _offer_ids(self) -> None:
        """Offer the record under the cursor, or else every record."""
        at_cursor = self._record_at_cursor()
        positions = range(self._grid.model.golden_column) if at_cursor is None else [at_cursor]
        pop_up(self._panel, "Records", map(self._ways_to_the_crm, positions), self._grid.under_head(positions[0]))

    def _offer_for_head(self, at: QPoint) -> None:
        heads, records = self._grid.records.heads, self._grid.model.golden_column
        if (position := heads.logicalIndexAt(at)) < 0:
            return
        choose, take_out = (partial(each, position=position) for each in (Decision.choose_survivor, Decision.take_out))
        decisions = [
            Entry("Let this record survive", partial(self.decide, choose), records > 1),
            Entry("Take this record out", partial(self.decide, take_out), records > 2),
        ]
        pop_up(self._panel, "Record", [self._ways_to_the_crm(position), decisions], heads.mapToGlobal(at))

    def _ways_to_the_crm(self, position: int) -> list[Entry]:
        assert self._view is not None
        head, record, backend = self._grid.model.heads[position], self._view.records[position], self._backend
        opening = f"Open record {position + 1} in {head.title}{'' if head.link else '…'}"
        copying = f"Copy its id, {head.own_id}" if head.own_id else "Its file gave it no id"
        return [
            Entry(opening, partial(open_record, self._panel, backend, record, head), bool(head.own_id)),
            Entry(copying, partial(copy_id, backend, head), bool(head.own_id)),
        ]

    def _follow_id(self, position: int) -> None:
        opening, copying = self._ways_to_the_crm(position)
        (opening if self._grid.model.heads[position].link else copying).chosen()

    def _ask_for_pins(self) -> None:
        if self._view:
            dialog = PinsDialog(self._panel, self._view, self._backend.workspace.kind)
            dialog.ask(lambda: self._pin(dialog.chosen()))

    def _toggle_pin(self, name: str) -> None:
        pinned = self._grid.model.pinned
        self._pin([each for each in pinned if each != name] if name in pinned else [*pinned, name])

    def _pin(self, names: list[str]) -> None:
        # Pinning is no action, so the backend would not notice that the screens must be read again.
        self._backend.write(
            "", lambda workspace, _: workspace.browse.pin_fields(names), lambda _: self._backend.changed.emit()
        )
