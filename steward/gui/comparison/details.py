"""What is one key away from the records: the evidence line by line, the links, and the notes, locks and entries."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from steward.gui.backend import Backend
from steward.gui.backend.worker import as_steward_error
from steward.gui.comparison.breakdown import Breakdown
from steward.gui.comparison.cells import groups_of, record_number
from steward.gui.comparison.side_notes import SideNotes
from steward.gui.comparison.summary import Summary, summarise
from steward.gui.comparison.wording import measured_probability
from steward.gui.links.card import LinksCard
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import column, row
from steward.model.explanations import Explanation
from steward.workspace import Workspace
from steward.workspace.browse import ClusterView

_MOST_WEIGHED = 12
_TELLING = ("name", "email", "phone", "company", "domain", "address", "profile")


class Details(QFrame):
    """Explains one pair of the records in view. It fills its own widgets only while it is open."""

    explained = Signal(object)
    """The pair's `Summary`."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._view: ClusterView | None = None
        self._verb, self._is_browsing = "", False
        self.explanation = Explanation()
        self._why_link = button("Why are they apart? (W)", self.explain_thoroughly, "link")
        self.breakdown, self.side_notes = Breakdown(self._why_link), SideNotes()
        self.links, self._prefers_links = LinksCard(backend), True
        self._swap = button("", self._swap_cards, "link")
        beside = column(self._swap, self.breakdown.caution, (self.side_notes, 1))
        self.setLayout(row((self.breakdown, 7), (self.links, 7), (beside, 3), spacing=10))
        self.setMinimumHeight(190)
        self.breakdown.pair_chosen.connect(self._explain)

    @property
    def are_apart(self) -> bool:
        """Tell whether the two records are separate with no question about them, which `explain_thoroughly` is for."""
        if self._view is None or self._view.item:
            return False
        groups = groups_of(self._view)
        return len({groups[position] for position in self.breakdown.pair}) > 1

    def show_view(self, view: ClusterView, is_same: bool, verb: str, is_browsing: bool) -> None:
        """Explain a view's records. `is_same` keeps the pair that was chosen."""
        self._view, self._verb, self._is_browsing = view, verb, is_browsing
        self.breakdown.offer(len(view.records), self.breakdown.pair if is_same else first_pair(view))
        self._explain()

    def set_open(self, is_open: bool) -> None:
        self.setVisible(is_open)
        self._fill()

    def compare_with(self, position: int) -> None:
        if position not in self.breakdown.pair:
            self.breakdown.other.set_value(self.breakdown.one.value)
            self.breakdown.one.set_value(position)
            self._explain()

    def explain_thoroughly(self) -> None:
        """Read every record if need be, since only that can tell "too weak" from "never compared"."""
        assert self._view is not None
        thorough = why(self._view, self.breakdown.pair, thorough=True)
        self._backend.read("Finding out why they are apart", thorough, self.breakdown.explain)

    def _swap_cards(self) -> None:
        self._prefers_links = not self._prefers_links
        self._fill()

    def _explain(self) -> None:
        view, pair, workspace = self._view, self.breakdown.pair, self._backend.workspace
        assert view is not None
        self._backend.stop_reading()
        self.explanation, summary = Explanation(), Summary("", "", {})
        try:
            if len(view.records) > 1:
                found = why(view, pair, thorough=False)(workspace)
                self.explanation = found if self._is_browsing and not self.are_apart else replace(found, outcome="")
                summary = summarise(view, pair, found, workspace.kind)
        except Exception as error:
            # The evidence of the pair before must never stay beside these records.
            self.explanation = Explanation(outcome=str(as_steward_error(error)))
            summary = Summary("Not known.", self.explanation.outcome, {})
        self.explained.emit(summary)
        self._fill()

    def _fill(self) -> None:
        if self._view and not self.isHidden():
            workspace, entities = self._backend.workspace, self._view.entities
            has_links = self._is_browsing and len(entities) == 1 and self.links.has_any(entities[0])
            has_pair = len(self._view.records) > 1
            shows_links = has_links and (self._prefers_links or not has_pair)
            self.links.setVisible(shows_links)
            self.breakdown.setVisible(has_pair and not shows_links)
            self._swap.setVisible(has_links and has_pair)
            self._swap.setText("Why these records are merged" if shows_links else "Show the links")
            if shows_links:
                self.links.show_entity(entities[0])
            self._why_link.setVisible(self.are_apart)
            self.breakdown.explain(self.explanation, measured_probability(self._view.item, workspace.rules()))
            self.side_notes.show_view(self._view, workspace, self._verb, self._is_browsing)


def why(view: ClusterView, pair: tuple[int, int], thorough: bool) -> Callable[[Workspace], Explanation]:
    """Return the read that explains the records at two positions."""
    one, other = pair
    names = f"record {one + 1}", f"record {other + 1}"
    return lambda workspace: workspace.matcher.explainer.why(
        view.records[one].id, view.records[other].id, names, thorough
    )


def first_pair(view: ClusterView) -> tuple[int, int]:
    """Return the pair that an item is about, or else two from different groups, or else the weakest link in one."""
    shown = {record.id for record in view.records}
    if view.item and view.item.left != view.item.right and {view.item.left, view.item.right} <= shown:
        earlier, later = sorted(record_number(view, each) - 1 for each in (view.item.left, view.item.right))
        return later, earlier
    if len(view.entities) > 1:
        second = len(view.entities[0].records)
        return second, second - 1
    return _weakest_link(view) if len(view.records) > 1 else (0, 0)


def _weakest_link(view: ClusterView) -> tuple[int, int]:
    """Return the record that has least in common with any other, and the one with which it has most."""
    positions = range(min(len(view.records), _MOST_WEIGHED))

    def shared(one: int, other: int) -> int:
        return sum(not row.keys[one].isdisjoint(row.keys[other]) for row in view.rows if row.field.type in _TELLING)

    nearest = {one: max((other for other in positions if other != one), key=partial(shared, one)) for one in positions}
    weakest = min(reversed(positions), key=lambda one: shared(one, nearest[one]))
    return weakest, nearest[weakest]
