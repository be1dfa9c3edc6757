"""The panel that Review and Records share. On screen and in the manual it is called the desk."""

from enum import Enum, auto

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from steward.gui.backend import Backend
from steward.gui.comparison.case import Case
from steward.gui.comparison.cells import groups_of
from steward.gui.comparison.clash_bar import ClashBar
from steward.gui.comparison.commands import Commands
from steward.gui.comparison.decisions import Decision
from steward.gui.comparison.details import Details, first_pair, why
from steward.gui.comparison.dialogs.risky_merge import is_unlikely
from steward.gui.comparison.dispute_bar import DisputeBar
from steward.gui.comparison.grid.dragging import ColumnDrag
from steward.gui.comparison.grid.view import Grid, Shown
from steward.gui.comparison.heads import ColumnHead, heads
from steward.gui.comparison.summary import Summary
from steward.gui.comparison.team_bar import TeamBar
from steward.gui.comparison.wording import headline, latest_note, side_effect, situation, warnings
from steward.gui.team.holders import HolderBar
from steward.gui.widgets.controls import KeyButton, TextBox
from steward.gui.widgets.decision_delay import DecisionDelay
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, column, framed, is_narrow, row
from steward.gui.widgets.menus import menu_button
from steward.gui.widgets.text import ElidedLabel, Label, first_lines, shortened
from steward.workspace.browse import ClusterView

_MOST_WARNINGS = 2


class Purpose(Enum):
    """Why records are being compared, which decides the wording and the buttons."""

    REVIEW = auto()
    SPOT_CHECK = auto()
    SECOND_APPROVAL = auto()
    RECORDS = auto()


class ComparisonPanel(QWidget):
    """Shows a cluster's records side by side. `commands` turns keys and clicks into decisions."""

    settled = Signal()
    """What was shown has been decided or postponed."""
    keyboard_released = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._purpose: Purpose | None = None
        self.view: ClusterView | None = None
        self._delay = DecisionDelay(self)
        self._unsaved_notes: dict[int, str] = {}
        self.title, self.headline = ElidedLabel(role="title"), ElidedLabel(role="lead")
        self.situation, self.case = ElidedLabel(role="muted"), Case()
        self.grid, self.details = Grid(), Details(backend)
        self.warning, self.remark = Label(role="danger", wrap=True), Label(role="caution", wrap=True)
        self.note = TextBox("Note", "A note, saved with your next decision here")
        self._drag = ColumnDrag(self.grid.records.horizontalHeader(), self)
        self.dispute, self.team = DisputeBar(), TeamBar()
        self.commands = Commands(self, backend, self.grid, self.details, self.dispute, self.team, self._decision)
        self.clashes, self.holder = ClashBar(self.commands.decide), HolderBar(backend)
        self._lay_out()
        self.commands.note_wanted.connect(self._start_note)
        self._drag.dropped.connect(lambda groups: self.commands.decide(lambda made: made.ask_for_split(groups)))
        self.grid.painted.connect(self._delay.note_painted)
        self.grid.head_clicked.connect(self.details.compare_with)
        self.details.explained.connect(self._show_summary)
        for done in (self.details.breakdown.pair_chosen, self.note.left, self.grid.left):
            done.connect(self.keyboard_released)
        self.clear()

    @property
    def is_ready(self) -> bool:
        return self.view is not None and self._delay.is_over and self._backend.writing is None

    def show_view(self, view: ClusterView, purpose: Purpose, policy: str | None = None) -> None:
        workspace, before = self._backend.workspace, self.view
        is_same = before is not None and (before.seen, before.records) == (view.seen, view.records)
        if not is_same:
            self.clear()
            self.note.setText(self._unsaved_notes.pop(view.records[0].id, ""))
        verb = self._take_purpose(purpose, view)
        self.note.setVisible(bool(self.note.text()) or self.note.hasFocus())
        self.title.setText(_name_in_queue(view) if purpose == Purpose.REVIEW else view.label)
        status = headline(view, workspace.kind, workspace.rules())
        self.headline.setText(f"All the same {workspace.kind.name}?" if purpose == Purpose.SPOT_CHECK else status)
        self.situation.setText(situation(view, workspace.kind))
        golden_is = "as it stands" if len(view.entities) == 1 else "if accepted" if verb == "accept" else "if merged"
        meaning = f"The one row that is exported for a {workspace.kind.name}, with the best value of each field."
        golden = ColumnHead("Golden record", f"under {shortened(policy, 18)}" if policy else golden_is, meaning, True)
        sources = {each.name: each for each in workspace.sources()}
        self.grid.show_view(Shown(view, [*heads(view, sources), golden], workspace.kind, workspace.history.author))
        shown_before = self.dispute.shown
        # One key keeps a disputed lock and agrees with a decision, so the two are never offered together.
        self.dispute.show_view(view, is_wanted=purpose != Purpose.SECOND_APPROVAL)
        self.team.show_view(view, workspace.history.author)
        if self.dispute.shown not in (None, shown_before):
            self._delay.reset()
        self._show_team_work(view)
        # A small window has no room for the records below both.
        self.case.setVisible(len(view.records) > 1 and not (self.clashes.shown and is_narrow(self)))
        self.details.show_view(view, is_same, verb, purpose == Purpose.RECORDS)
        self._show_cautions(view, verb, policy)
        # Only now, so that records which failed to appear cannot be decided.
        self.view = view
        self.commands.follow(view)
        self.commands.field_to_edit = next((each.field for each in self.clashes.shown if each.field), "")
        self._drag.offer(groups_of(view))
        if len(view.entities) > 1 and not is_same:
            # The record in question comes last, and could be behind a long group that is already merged.
            self.grid.bring_into_view(self.details.breakdown.pair[0])

    def prepare_for(self, view: ClusterView) -> None:
        """Work out the differences and the evidence that a view will open with, since both are remembered."""
        workspace = self._backend.workspace
        self.grid.prepare_for(view, workspace.kind, workspace.history.author)
        if len(view.records) > 1:
            why(view, first_pair(view), thorough=False)(workspace)

    def clear(self) -> None:
        if self.view and self.note.text():
            self._unsaved_notes[self.view.records[0].id] = self.note.text()
        self.view = None
        self.note.clear()
        self._delay.reset()
        self.commands.follow(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_record_buttons()

    def _decision(self) -> Decision | None:
        """Return what can be decided about the view, or None while it is too soon."""
        if self.view and self.is_ready:
            return Decision(self, self._backend, self.view, self.note.text().strip(), self._saved)
        return None

    def _lay_out(self) -> None:
        commands = self.commands
        for label in (self.headline, self.situation):
            label.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
            label.setContentsMargins(0, 0, 0, 1)
        # It takes only the room that the name leaves.
        self.situation.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        self.situation.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.links = row()
        head = row(self.title, self.headline, (self.situation, 1), self.links)
        self.dispute.offer(commands.keep_lock, commands.take_new)
        self.team.offer(commands.reply)
        self._for_records = framed(row(KeyButton(commands.edit), KeyButton(commands.suppress)))
        self.accept = KeyButton(commands.accept, "primary")
        answers = [KeyButton(each) for each in (commands.reject, commands.split, commands.later)]
        self._for_companies = framed(row(KeyButton(commands.parent_and_child)))
        foot = row(
            KeyButton(commands.agree, "primary"),
            *(self.accept, answers[0], self._for_companies, *answers[1:], self._for_records, STRETCH, (self.note, 100)),
            *(KeyButton(commands.show_details), menu_button("Actions", commands.menu)),
        )
        below = self.warning, self.remark, foot
        # The records take all the room that they can use, and only then does a gap open above the buttons.
        bars = self.holder, self.clashes, self.team, self.dispute
        parts = head, *bars, self.case, (self.grid, 1000), (self.details, 700), STRETCH, *below
        self.setLayout(column(*parts, spacing=8, margins=PAGE_MARGINS))

    def _take_purpose(self, purpose: Purpose, view: ClusterView) -> str:
        """Word and arrange the commands for the purpose, and return the verb for accepting."""
        verb = "accept" if purpose == Purpose.REVIEW else "merge" if len(view.entities) > 1 else "approve"
        is_check, commands = purpose == Purpose.SPOT_CHECK, self.commands
        is_second, are_apart = purpose == Purpose.SECOND_APPROVAL, len(view.entities) > 1
        commands.accept.setText("Right" if is_check else "Overturn: merge" if is_second else verb.capitalize())
        commands.reject.setText("Wrong" if is_check else "Overturn: not the same" if is_second else "Not the same")
        self.accept.set_role("" if is_second or is_unlikely(view, self._backend.workspace) else "primary")
        commands.agree.setVisible(is_second)
        commands.accept.setVisible(are_apart or not is_second)
        commands.reject.setVisible(not is_second or (len(view.records) > 1 and not are_apart))
        commands.later.setVisible(purpose == Purpose.REVIEW)
        if (purpose == Purpose.RECORDS) != (self._purpose == Purpose.RECORDS) or self._purpose is None:
            # Whoever looks someone up wants the whole story, and whoever works through a queue the records.
            self.details.set_open(purpose == Purpose.RECORDS and not is_narrow(self))
        self._purpose = purpose
        self._show_record_buttons()
        return verb

    def _show_record_buttons(self) -> None:
        has_room = not is_narrow(self)
        self._for_records.setVisible(self._purpose == Purpose.RECORDS and has_room)
        self._for_companies.setVisible(
            self._purpose == Purpose.REVIEW and has_room and not self._backend.workspace.kind.is_of_people
        )

    def _show_team_work(self, view: ClusterView) -> None:
        workspace, items = self._backend.workspace, [each.entity.item for each in view.entities if each.entity.item]
        clashes = workspace.exchange.clashes(each.entity.id for each in view.entities) if items else []
        self.clashes.show_clashes(clashes, view, workspace.kind)
        self.holder.show_for(items[0] if items and not clashes else None)

    def _show_summary(self, summary: Summary) -> None:
        pair, records = self.details.breakdown.pair, self.grid.model.golden_column
        named = " and ".join(str(position + 1) for position in sorted(pair)) if records > 2 else ""
        self.case.show_summary(summary, named)
        self.grid.show_verdicts(pair if records > 1 else (), summary.verdicts, named)

    def _show_cautions(self, view: ClusterView, verb: str, policy: str | None) -> None:
        """Show what must not be missed, even with the details closed."""
        self.warning.say(first_lines(warnings(view), _MOST_WARNINGS))
        loaded = self.details.explanation.loaded
        remarks = [
            side_effect(view),
            policy and f"You see the values of “{policy}”. To {verb} is to stand behind the workspace's own.",
            loaded.caution if loaded else "",
            latest_note(view, self._backend.workspace) if self._purpose in (Purpose.REVIEW, Purpose.SPOT_CHECK) else "",
        ]
        self.remark.say("\n".join(filter(None, remarks)))

    def _saved(self, is_settled: bool) -> None:
        self.note.clear()
        if self.note.hasFocus():
            self.keyboard_released.emit()
        if is_settled:
            self._delay.reset()
            self.grid.records.viewport().update()
            self.settled.emit()

    def _start_note(self) -> None:
        self.note.show()
        self.note.setFocus()


def _name_in_queue(view: ClusterView) -> str:
    """Return the name that the queue lists the item under. The golden name may be another record's."""
    return next((each.label for each in view.records if view.item and each.id == view.item.id), view.label)
