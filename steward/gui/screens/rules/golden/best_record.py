"""Which of an entity's records is the best: by a strict order, by a score, or both."""

from PySide6.QtWidgets import QWidget

from steward.gui.screens.rules.golden.draft import DraftTab, PolicyChoice, RulesDraft, with_entry
from steward.gui.screens.rules.golden.ordered_list import OrderedList
from steward.gui.screens.rules.golden.value_picker import ValuePicker
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, Number, button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, card, column, row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice
from steward.rules.survivorship import USUAL_BEST_RECORD, Criterion

_CRITERIA = {
    "values": "A column's values, in my order…",
    "active": "Not marked inactive",
    "deal": "Has a deal",
    "owner": "Has an owner",
    "contact": "A contact over a lead",
    "activity": "Latest activity",
    "fullest": "Has clearly more details",
    "created": "Created first",
    "score": "Highest score",
    "newest": "Updated last",
    "oldest": "Updated longest ago",
    "lowest_id": "Lowest id",
    "highest_id": "Highest id",
}
_ADVICE = (
    "The best record survives, unless you chose another. It fills each field whose rule is “From the best record”."
)
_MOST_POINTS = 1_000_000


class BestRecordTab(DraftTab):
    """The tab for the order and the points that pick an entity's best record."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__(draft)
        self._scored: list[tuple[str, str]] = []
        self.order = OrderedList[Criterion]("Criteria, in order", self._described, self._take_order, fewest=1)
        self.criterion = Choice("Criterion to add", _CRITERIA.items())
        self.table, self.picker = TextTable("Points", ("Column", "Value", "Points")), ValuePicker(draft)
        self.points = Number("Points for the value", 10, -_MOST_POINTS, _MOST_POINTS, decimals=2)
        self.per_day = Number("Points lost per day", 1, 0, _MOST_POINTS, decimals=4)
        self.give, self.take_away = button("Give points", self._give), button("Take away", self._take_away)
        self.reset = button("Follow the workspace again", lambda: draft.change_edited(best_record=None), "link")
        self._unused = Label("The score counts only once “Highest score” is in the order.", "caution", wrap=True)
        for number in (self.points, self.per_day):
            number.setFixedWidth(scaled(92))
        order = card(
            *(Label("Order", "heading"), advice("Each line only breaks the ties of those above it.")),
            *(row((self.criterion, 1), button("Add to the order", self._add_criterion), spacing=6), (self.order, 1)),
            margins=14,
        )
        score = card(
            *(Label("Score", "heading"), advice("A record gets points for its values, and loses points with age.")),
            *(self._unused, row((self.picker, 1), self.points, self.give, spacing=6), (self.table, 1)),
            row(self.take_away, STRETCH, Label("Points lost per day since its last update", "muted"), self.per_day),
            margins=14,
        )
        head = row((advice(_ADVICE), 1), self.reset, PolicyChoice(draft))
        self.setLayout(column(head, (row((order, 2), (score, 3), spacing=10), 1)))
        self.picker.value.currentTextChanged.connect(lambda: self.give.setEnabled(bool(self.picker.text)))
        self.per_day.valueChanged.connect(lambda lost: self._change(points_lost_per_day=lost))

    def show_draft(self) -> None:
        draft, best = self.draft, self.draft.best_record
        self.order.show_entries(best.order)
        self._scored = [(name, value) for name, values in best.points.items() for value in values]
        self.table.fill(
            [draft.columns[name], value, f"{best.points[name][value]:+.12g}"] for name, value in self._scored
        )
        self.table.selectRow(max(self.table.currentRow(), 0))
        self.picker.show_columns(self.picker.column.value)
        self.per_day.show_value(best.points_lost_per_day)
        self.give.setEnabled(bool(self.picker.text))
        self.take_away.setEnabled(bool(self._scored))
        self.reset.setVisible(draft.policy is not None and draft.edited.best_record is not None)
        self._unused.setVisible(bool(best.points) and all(each.by != "score" for each in best.order))

    def _described(self, criterion: Criterion) -> str:
        if criterion.field is None:
            return _CRITERIA[criterion.by]
        if not criterion.values:
            return f"{_CRITERIA[criterion.by]}, by {self.draft.columns[criterion.field]}"
        return f"{self.draft.columns[criterion.field]}: {', then '.join(criterion.values)}, then any other"

    def _change(self, **settings: object) -> None:
        best = self.draft.best_record.model_copy(update=settings)
        self.draft.change_edited(best_record=None if self.draft.policy is None and best == USUAL_BEST_RECORD else best)

    def _take_order(self, order: list[Criterion]) -> None:
        self._change(order=order)

    def _add_criterion(self) -> None:
        if self.criterion.value == "values":
            dialog = ValueOrderDialog(self, self.draft)
            dialog.ask(lambda: self.order.add(dialog.criterion(), first=True))
        else:
            self.order.add(Criterion(by=self.criterion.value), first=True)

    def _give(self) -> None:
        name, points = self.picker.column.value, self.draft.best_record.points
        order = self.draft.best_record.order
        if not points and Criterion(by="score") not in order:
            order = [Criterion(by="score"), *order]  # or the first points would do nothing
        given = points | {name: points.get(name, {}) | {self.picker.text: self.points.value()}}
        self._change(points=given, order=order)
        self.table.selectRow(self._scored.index((name, self.picker.text)))

    def _take_away(self) -> None:
        (name, value), points = self._scored[self.table.currentRow()], self.draft.best_record.points
        others = {each: worth for each, worth in points[name].items() if each != value}
        self._change(points=with_entry(points, name, others))


class ValueOrderDialog(Dialog):
    """Asks for a column and the order of its values, the best first."""

    def __init__(self, parent: QWidget, draft: RulesDraft) -> None:
        super().__init__(parent, "Order records by a column", "Use this order")
        self.picker = ValuePicker(draft)
        self.picker.show_columns(None)
        self.values = OrderedList[str]("Values, the best first", str, self._take_values)
        self.add = button("Add the value", lambda: self.values.add(self.picker.text))
        self.add.setEnabled(False)
        self.picker.value.currentTextChanged.connect(lambda: self.add.setEnabled(bool(self.picker.text)))
        self.picker.column.chosen.connect(lambda: self._take_values([]))
        # Its suggestions must not arrive once it is gone.
        self.finished.connect(draft.backend.stop_reading)
        self._take_values([])
        how = advice("List its values with the best first, such as Active, then Inactive. Any other comes last.")
        self.lay_out(how, row((self.picker, 1), self.add, spacing=6), self.values, width=580)
        self.picker.column.setFocus()

    def criterion(self) -> Criterion:
        return Criterion(by="values", field=self.picker.column.value, values=self.values.entries)

    def _take_values(self, values: list[str]) -> None:
        self.values.show_entries(values)
        self.confirm.setEnabled(bool(values))
