"""The panel that Review and Records share. On screen and in the manual it is called the desk."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.backend.worker import as_steward_error
from steward.gui.comparison.breakdown import Breakdown
from steward.gui.comparison.cells import groups_of, record_number, values_of
from steward.gui.comparison.decision_delay import DecisionDelay
from steward.gui.comparison.decisions import Decision
from steward.gui.comparison.dialogs.edit import Edit
from steward.gui.comparison.dialogs.origins import show_origins
from steward.gui.comparison.dispute_bar import DisputeBar
from steward.gui.comparison.grid.dragging import ColumnDrag
from steward.gui.comparison.grid.view import Grid
from steward.gui.comparison.side_notes import SideNotes
from steward.gui.comparison.wording import headline, measured_probability, situation
from steward.gui.widgets.controls import KeyButton, TextBox, action, button
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, column, framed, row
from steward.gui.widgets.text import ElidedLabel, shortened
from steward.model.explanations import Explanation
from steward.workspace import Workspace
from steward.workspace.browse import ClusterView
from steward.workspace.entities import Dispute


class Purpose(Enum):
    """Why records are being compared, which decides the wording and the buttons."""

    REVIEW = auto()
    SPOT_CHECK = auto()
    RECORDS = auto()


class ComparisonPanel(QWidget):
    """Shows a cluster's records side by side, and turns keys and clicks into decisions."""

    settled = Signal()
    """What was shown has been decided or postponed."""
    keyboard_released = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend, self._purpose = backend, Purpose.REVIEW
        self.view: ClusterView | None = None
        self._delay = DecisionDelay(self)
        self._unsaved_notes: dict[int, str] = {}
        self.title, self.headline = ElidedLabel(role="title"), ElidedLabel(role="lead")
        self.situation = ElidedLabel(role="muted")
        self.grid, self.side_notes = Grid(), SideNotes()
        self.note = TextBox("Note", "A note, saved with your next decision here")
        self._drag = ColumnDrag(self.grid.records.horizontalHeader(), self)
        self._make_actions()
        self.breakdown = Breakdown(self._why_link)
        self._lay_out()
        self._drag.dropped.connect(lambda groups: self._decide(lambda decision: decision.ask_for_split(groups)))
        self.grid.painted.connect(self._delay.note_painted)
        self.grid.cursor_moved.connect(self._follow_cursor)
        self.grid.opened.connect(self.edit.trigger)
        self.grid.head_clicked.connect(self._explain_against)
        self.breakdown.pair_chosen.connect(self._explain)
        self.breakdown.pair_chosen.connect(self.keyboard_released)
        self.note.left.connect(self.keyboard_released)
        self.grid.left.connect(self.keyboard_released)

    @property
    def is_ready(self) -> bool:
        return self.view is not None and self._delay.is_over and self._backend.writing is None

    def show_view(self, view: ClusterView, purpose: Purpose, policy: str | None = None) -> None:
        workspace, before = self._backend.workspace, self.view
        is_same = before is not None and (before.seen, before.records) == (view.seen, view.records)
        if not is_same:
            self.clear()
            self.note.setText(self._unsaved_notes.pop(view.records[0].id, ""))
        self._purpose = purpose
        self._show_note(bool(self.note.text()) or self.note.hasFocus())
        self.title.setText(_name_in_queue(view) if purpose == Purpose.REVIEW else view.label)
        status = headline(view, workspace.kind, workspace.rules())
        self.headline.setText(f"All the same {workspace.kind.name}?" if purpose == Purpose.SPOT_CHECK else status)
        self.situation.setText(situation(view, workspace.kind))
        verb = self._name_actions(view)
        golden_is = "as it stands" if len(view.entities) == 1 else "if accepted" if verb == "accept" else "if merged"
        self.grid.show_view(view, f"under {shortened(policy, 18)}" if policy else golden_is, workspace.history.author)
        shown_before = self.dispute.shown
        self.dispute.show_view(view)
        if self.dispute.shown not in (None, shown_before):
            self._delay.reset()
        self.side_notes.show_view(view, workspace, verb, purpose == Purpose.RECORDS, policy)
        # Only now, so that records which failed to appear cannot be decided.
        self.view = view
        self._enable_actions(view)
        self._drag.offer(groups_of(view))
        self.breakdown.setVisible(len(view.records) > 1)
        # One record has no breakdown, so its fields get the room.
        self._parts.setStretchFactor(self._evidence, 5 if len(view.records) > 1 else 3)
        self.breakdown.offer(len(view.records), self.breakdown.pair if is_same else _first_pair(view))
        self._explain()
        if len(view.entities) > 1 and not is_same:
            # The record in question comes last, and could be behind a long group that is already merged.
            self.grid.bring_into_view(self.breakdown.pair[0])

    def prepare_for(self, view: ClusterView) -> None:
        """Work out the differences and the evidence that a view will open with, since both are remembered."""
        self.grid.prepare_for(view, self._backend.workspace.history.author)
        if len(view.records) > 1:
            _why(view, _first_pair(view), thorough=False)(self._backend.workspace)

    def clear(self) -> None:
        if self.view and self.note.text():
            self._unsaved_notes[self.view.records[0].id] = self.note.text()
        self.view = None
        self.note.clear()
        self._delay.reset()
        for each in self.actions():
            each.setEnabled(False)

    def _make_actions(self) -> None:
        self.accept = self._deciding("Accept", "A", Decision.accept)
        self.reject = self._deciding("Not the same", "N", Decision.reject)
        self.split = self._deciding("Split…", "S", Decision.ask_for_split)
        self.later = self._deciding("Later", "L", Decision.postpone)
        self.edit = self._deciding("Edit", "E", self._edit_at_cursor)
        self.suppress = self._deciding("Suppress…", "X", Decision.ask_to_suppress)
        self.pick = self._deciding("Pick this value", "P", self._pick_at_cursor)
        self.unlock = self._deciding("Unlock this field", "U", self._unlock_at_cursor)
        self.keep_lock = self._on_dispute("Keep the lock", "Y", Decision.keep_lock)
        self.take_new = self._on_dispute("Take the new value", "C", Decision.take_new_value)
        self.origins = action(self, "Where each value came from", self._show_origins, "O")
        self.add_note = action(self, "Add note", self._start_note, "T")
        action(self, "Show or hide the other fields", self.grid.toggle_fold, "F")
        action(self, "Go to the values", self.grid.records.setFocus, "V")
        self.why_apart = action(self, "Why are they apart?", self._explain_thoroughly, "W")
        self._why_link = button("Why are they apart? (W)", self.why_apart.trigger, "link")
        for table in (self.grid.records, self.grid.golden):
            table.addActions([self.pick, self.edit, self.unlock])
        self.clear()

    def _deciding(self, text: str, key: str, make: Callable[[Decision], object]) -> QAction:
        return action(self, text, lambda: self._decide(make), key)

    def _decide(self, make: Callable[[Decision], object]) -> None:
        if self.view and self.is_ready:
            make(Decision(self, self._backend, self.view, self.note.text().strip(), self._saved))

    def _on_dispute(self, text: str, key: str, make: Callable[[Decision, Dispute], object]) -> QAction:
        return self._deciding(text, key, lambda decision: self.dispute.shown and make(decision, self.dispute.shown))

    def _lay_out(self) -> None:
        self.headline.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        self.headline.setContentsMargins(0, 0, 0, 1)
        self.links = row(button("Origins (O)", self.origins.trigger, "link"))
        head = column(row(self.title, self.headline, STRETCH, self.links), self.situation, spacing=2)
        self.dispute = DisputeBar(self.keep_lock, self.take_new)
        beside = column(self.breakdown.caution, (self.side_notes, 1))
        self._evidence = framed(row((self.breakdown, 7), (beside, 3), spacing=10))
        self._evidence.setMinimumHeight(190)
        self._note_button = KeyButton(self.add_note)
        buttons = [KeyButton(each) for each in (self.reject, self.split, self.edit, self.later, self.suppress)]
        foot = row(KeyButton(self.accept, "primary"), *buttons, STRETCH, (self.note, 100), self._note_button)
        self._parts = column(head, self.dispute, (self.grid, 7), self._evidence, foot, spacing=10, margins=PAGE_MARGINS)
        self.setLayout(self._parts)

    def _name_actions(self, view: ClusterView) -> str:
        """Word the actions for the purpose, and return the verb for accepting."""
        verb = "accept" if self._purpose == Purpose.REVIEW else "merge" if len(view.entities) > 1 else "approve"
        is_check = self._purpose == Purpose.SPOT_CHECK
        self.accept.setText("Right" if is_check else verb.capitalize())
        self.reject.setText("Wrong" if is_check else "Not the same")
        self.later.setVisible(self._purpose == Purpose.REVIEW)
        return verb

    def _enable_actions(self, view: ClusterView) -> None:
        for each in self.actions():
            each.setEnabled(each not in (self.reject, self.split) or len(view.records) > 1)
        for each in (self.keep_lock, self.take_new):
            each.setEnabled(self.dispute.shown is not None)
        self._follow_cursor()

    def _saved(self, is_settled: bool) -> None:
        self.note.clear()
        if self.note.hasFocus():
            self.keyboard_released.emit()
        if is_settled:
            self._delay.reset()
            self.grid.records.viewport().update()
            self.settled.emit()

    def _show_origins(self) -> None:
        if self.view:
            show_origins(self, self.view)

    def _start_note(self) -> None:
        self._show_note(True)
        self.note.setFocus()

    def _show_note(self, shown: bool) -> None:
        self.note.setVisible(shown)
        self._note_button.setVisible(not shown)

    def _follow_cursor(self) -> None:
        line, position = self.grid.cursor_at()
        is_editable = self.view is not None and line is not None and not line.field.is_consent
        self.pick.setEnabled(bool(is_editable and line and position is not None and line.keys[position]))
        self.unlock.setEnabled(bool(is_editable and line and line.golden and line.golden.lock))

    def _edit_at_cursor(self, decision: Decision) -> None:
        line, position = self.grid.cursor_at()
        rows = self.grid.model.rows or decision.view.rows
        line = line or next((each for each in rows if each.differs), rows[0] if rows else None)
        record = None if position is None else decision.view.records[position].id
        decision.ask_for_edit(line.field.name if line else "", record)

    def _pick_at_cursor(self, decision: Decision) -> None:
        line, position = self.grid.cursor_at()
        if line and position is not None:
            record = decision.view.records[position]
            values = values_of(line.field, record)
            if len(values) == 1:
                decision.edit(Edit(line.field.name, record.id, values[0]))
            else:
                self._edit_at_cursor(decision)

    def _unlock_at_cursor(self, decision: Decision) -> None:
        line, _ = self.grid.cursor_at()
        if line and line.golden and line.golden.lock:
            decision.edit(Edit(line.field.name, line.golden.lock.record, None))

    def _explain_against(self, position: int) -> None:
        if position not in self.breakdown.pair:
            self.breakdown.other.set_value(self.breakdown.one.value)
            self.breakdown.one.set_value(position)
            self._explain()

    def _explain(self) -> None:
        assert self.view is not None
        self._backend.stop_reading()
        pair, groups = self.breakdown.pair, groups_of(self.view)
        self.grid.show_pair(pair if len(groups) > 1 else ())
        # Only the thorough answer can tell "too weak" from "never compared".
        are_apart = self.view.item is None and groups[pair[0]] != groups[pair[1]]
        self.why_apart.setEnabled(are_apart)
        self._why_link.setVisible(are_apart)
        try:
            explanation = _why(self.view, pair, thorough=False)(self._backend.workspace)
        except Exception as error:
            # The evidence of the pair before must never stay beside these records.
            self.breakdown.explain(Explanation(outcome=str(as_steward_error(error))))
        else:
            has_outcome = self._purpose == Purpose.RECORDS and not are_apart
            overall = measured_probability(self.view.item, self._backend.workspace.rules())
            self.breakdown.explain(explanation if has_outcome else replace(explanation, outcome=""), overall)

    def _explain_thoroughly(self) -> None:
        assert self.view is not None
        why = _why(self.view, self.breakdown.pair, thorough=True)
        self._backend.read("Finding out why they are apart", why, self.breakdown.explain)


def _why(view: ClusterView, pair: tuple[int, int], thorough: bool) -> Callable[[Workspace], Explanation]:
    one, other = pair
    names = f"record {one + 1}", f"record {other + 1}"
    return lambda workspace: workspace.matcher.explainer.why(
        view.records[one].id, view.records[other].id, names, thorough
    )


def _name_in_queue(view: ClusterView) -> str:
    """Return the name that the queue lists the item under. The golden name may be another record's."""
    return next((each.label for each in view.records if view.item and each.id == view.item.id), view.label)


def _first_pair(view: ClusterView) -> tuple[int, int]:
    """Return the pair that an item is about, or else two neighbours, from different groups if there are any."""
    shown = {record.id for record in view.records}
    if view.item and view.item.left != view.item.right and {view.item.left, view.item.right} <= shown:
        earlier, later = sorted(record_number(view, each) - 1 for each in (view.item.left, view.item.right))
        return later, earlier
    second = len(view.entities[0].records) if len(view.entities) > 1 else min(len(view.records) - 1, 1)
    return second, max(second - 1, 0)
