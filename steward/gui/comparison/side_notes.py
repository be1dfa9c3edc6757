from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from steward.gui.comparison.wording import effect_of_accepting, entry_lines, group_statuses, may_be_emailed
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, LabelPool, Part, column, row, scrolled
from steward.gui.widgets.text import first_lines, moment, month, sentence_case, shortened
from steward.workspace import Workspace
from steward.workspace.browse import ClusterView
from steward.workspace.entities import JOB_CHANGE, PROMOTION, Position

_FLAGS = {PROMOTION: "↑", JOB_CHANGE: "→"}
_ENTRIES_NAMED = 6


class SideNotes(QFrame):
    """Beside the evidence: what accepting would do, and what people have said and locked."""

    entries_wanted = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self._lines = column(spacing=6, margins=(0, 0, 6, 0))
        self._label = LabelPool(self._lines)
        area = scrolled("Consequences, notes and locks", self._lines)
        self.setProperty("role", "card")
        self.setLayout(column(area, margins=(12, 11, 6, 8)))

    def show_view(self, view: ClusterView, workspace: Workspace, verb: str, with_statuses: bool) -> None:
        locks = [(row.field, row.golden.lock) for row in view.rows if row.golden and row.golden.lock]
        shown = {lock.action for _, lock in locks}
        noted = workspace.history.notes_on(each.entity.id for each in view.entities)
        notes = [note for note in noted if note.id not in shown]
        sections = {
            "Notes": [f"“{each.note}” {each.author}, {moment(each.at)}" for each in notes],
            "Locked values": [
                f"{field.label}, by {lock.author} on {moment(lock.at)}{lock.note and f': “{lock.note}”'}"
                for field, lock in locks
            ],
            "Groups": group_statuses(view) if with_statuses and len(view.entities) > 1 else [],
        }
        label = self._label
        label.start()
        labels: list[Part] = [label(f"If you {verb}", "heading")]
        labels += [label(each, "muted", wrap=True) for each in (*view.consequences[1:], *view.side_effects[:-1])]
        labels.append(label(effect_of_accepting(view, workspace.kind), wrap=True))
        labels += self._listed(view, has_lists=workspace.exchange.label is None)
        for heading, lines in sections.items():
            if lines:
                text = "\n".join(shortened(line, 300) for line in lines)
                labels += [label(heading, "heading"), label(text, "muted", wrap=True)]
        if view.timeline:
            labels += [label("Timeline, latest first", "heading"), *map(self._position, reversed(view.timeline))]
        label.finish(*labels, STRETCH)

    def _listed(self, view: ClusterView, has_lists: bool) -> list[Part]:
        label, verdict = self._label, may_be_emailed(view)
        said: list[Part] = [label(verdict, "muted", wrap=True)] if verdict else []
        if not (entries := view.entries):
            return said
        text, stored = first_lines(entry_lines(view), _ENTRIES_NAMED), [each.id for each in entries if each.id]
        show = "Show entries" if stored else "Show columns"
        links = [button(show, lambda: self.entries_wanted.emit(stored), "link")] if has_lists else []
        role = "danger" if any(each.is_permanent for each in entries) else "muted"
        return [row(label("Suppressed", "heading"), STRETCH, *links), label(text, role, wrap=True), *said]

    def _position(self, position: Position) -> Part:
        label = self._label
        job = label(shortened(", ".join(filter(None, [position.title, position.company])), 120), wrap=True)
        seen = label(" to ".join(dict.fromkeys(map(month, (position.first_seen, position.last_seen)))), "muted")
        change = position.change
        flags = [label(f"{_FLAGS[change]} {sentence_case(change)}", "flag")] if change in _FLAGS else []
        return column(job, row(seen, *flags, STRETCH), spacing=0)
