"""Sorting the queue, and narrowing it by probability, size, source, reason and who has it."""

from PySide6.QtWidgets import QWidget

from steward.gui.screens.review.rows import plain_reason
from steward.gui.widgets.controls import Choice, Number
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import form, framed, row
from steward.gui.widgets.text import Label, advice, sentence_case, shortened
from steward.support.wording import counted
from steward.workspace import Workspace
from steward.workspace.exchange import EVERYONE
from steward.workspace.review import QUEUE_ORDERS, QueueFilter

USUAL_ORDER = "useful"
_ORDER_NAMES = {"useful": "Most useful first", "reason": "By reason", "source": "By source", "name": "By name"}
_ANY_SIZE = 999


class FilterDialog(Dialog):
    """Asks for the queue's order and limits, and counts the items that pass them."""

    def __init__(self, parent: QWidget, workspace: Workspace, search: str, only: QueueFilter, order: str) -> None:
        super().__init__(parent, "Filter and sort the queue", "Show them")
        self._workspace, self._search = workspace, search
        orders = ((each, _ORDER_NAMES.get(each, f"{each.capitalize()} first")) for each in QUEUE_ORDERS)
        self.order = Choice("Order of the queue", orders, order)
        highest = 100 if only.highest_percent is None else only.highest_percent
        self.lowest = Number("Lowest probability", only.lowest_percent or 0, 0, 100, suffix="%")
        self.highest = Number("Highest probability", highest, 0, 100, suffix="%")
        self.fewest = Number("Fewest records", only.fewest_records or 1, 1, _ANY_SIZE)
        self.most = Number("Most records", only.most_records or _ANY_SIZE, 1, _ANY_SIZE)
        sources = {each.name: each.name for each in workspace.sources()}
        reasons = {
            name: f"{plain_reason(name)} ({items:,})" for name, items in workspace.review.queue.reasons().items()
        }
        self.source = _choice("Source", "Any source", sources, only.source)
        self.reason = _choice("Reason", "Any reason", reasons, only.reason)
        holders = {each.to: each.to for each in workspace.exchange.hand_outs() if each.held}
        self.holder = _choice("Handed out to", "Nobody", {EVERYONE: "Anyone or nobody", **holders}, only.holder)
        self._count = Label(role="heading")
        fields = form(
            ("Probability", framed(row((self.lowest, 1), Label("to", "muted"), (self.highest, 1)))),
            ("Records", framed(row((self.fewest, 1), Label("to", "muted"), (self.most, 1)))),
            ("With a record from", self.source),
            ("Reason", self.reason),
            ("Handed out to", self.holder),
            ("Order", self.order),
        )
        fields.setRowVisible(self.holder, bool(holders or only.holder))
        for number in (self.lowest, self.highest, self.fewest, self.most):
            number.valueChanged.connect(self._show_count)
        for choice in (self.source, self.reason, self.holder):
            choice.chosen.connect(self._show_count)
        self._show_count()
        note = "Items that your own matching steps raised have no probability, so any limit on it leaves them out."
        self.lay_out(fields, advice(note), self._count)
        self.lowest.setFocus()
        self.lowest.selectAll()

    def chosen(self) -> QueueFilter:
        return QueueFilter(
            _unless(self.lowest, 0),
            _unless(self.highest, 100),
            _unless(self.fewest, 1),
            _unless(self.most, _ANY_SIZE),
            self.source.value,
            self.reason.value,
            self.holder.value,
        )

    def _show_count(self) -> None:
        passing = len(self._workspace.review.queue.ids(self._search, only=self.chosen()))
        self._count.setText(f"{passing:,} of {counted(self._workspace.review.queue.length(), 'item')}")


def in_words(only: QueueFilter) -> str:
    parts = (
        _between(only.lowest_percent, only.highest_percent, "%", "likely"),
        _between(only.fewest_records, only.most_records, "", "records"),
        only.source and f"from {shortened(only.source, 40)}",
        only.reason and shortened(plain_reason(only.reason), 60),
        only.holder and held_in_words(only.holder),
    )
    return sentence_case(" · ".join(filter(None, parts)))


def held_in_words(holder: str) -> str:
    return "with those handed out" if holder == EVERYONE else f"handed out to {shortened(holder, 40)}"


def _between(low: int | None, high: int | None, unit: str, noun: str) -> str:
    if low is None:
        return "" if high is None else f"at most {high}{unit} {noun}"
    if high is None:
        return f"at least {low}{unit} {noun}"
    return f"{low}{unit} {noun}" if low == high else f"{low}{unit} to {high}{unit} {noun}"


def _unless(number: Number, no_limit: int) -> int | None:
    return None if number.value() == no_limit else int(number.value())


def _choice(name: str, anything: str, options: dict[str, str], chosen: str | None) -> Choice:
    """Make a drop-down in which what is chosen stays on offer after its last item has been decided."""
    kept = [(chosen, chosen)] if chosen is not None and chosen not in options else []
    return Choice(name, [(None, anything), *options.items(), *kept], chosen)
