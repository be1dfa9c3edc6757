"""The answers that a hand-in suspended, above the records that they are about."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame

from steward.gui.comparison.decisions import Decision
from steward.gui.comparison.wording import numbered
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, Part, card, column, refill, row
from steward.gui.widgets.text import ElidedLabel, Label, moment, one_line, sentence_case, shortened, tooltip
from steward.model.kinds import Kind
from steward.workspace.browse import ClusterView
from steward.workspace.exchange import Answer, Clash

_ACROSS, _LONGEST = 3, 160
_TO_SETTLE = {
    "grouping": "Your answer below settles it.",
    "lock": "Keep one, or press E to type another.",
    "link": "Keep one, or press J to choose another company.",
}
Decide = Callable[[Callable[[Decision], object]], object]


class ClashBar(QFrame):
    """Each side's answer, with its author, time and note. It is hidden for records that have no open clash."""

    def __init__(self, decide: Decide) -> None:
        super().__init__()
        self._decide = decide
        self.shown: Sequence[Clash] = []
        self._records: list[int] = []
        self._clashes = column(spacing=6)
        self.setAccessibleName("Answers that do not count yet")
        self.setLayout(self._clashes)
        self.hide()

    def show_clashes(self, clashes: Sequence[Clash], view: ClusterView, kind: Kind) -> None:
        records = [each.id for each in view.records] if clashes else []
        if (clashes, records) != (self.shown, self._records):
            refill(self._clashes, *(part for each in clashes for part in self._parts(each, view, kind)))
        self.shown, self._records = clashes, records
        self.setVisible(bool(clashes))

    def _parts(self, clash: Clash, view: ClusterView, kind: Kind) -> list[Part]:
        is_value = any(line.field.name == clash.field for line in view.rows) or clash.field in kind.fields
        is_survivor = clash.about == "lock" and not is_value
        to_settle = "Press M to choose which record survives." if is_survivor else _TO_SETTLE[clash.about]
        if clash.about == "link" and len(view.entities) > 1:
            to_settle = "Keep one."  # J needs a single person or company
        cards = [(self._card(clash, each, _says(each, view, kind), is_value), 1) for each in clash.answers]
        lines = [row(*cards[start : start + _ACROSS], spacing=6) for start in range(0, len(cards), _ACROSS)]
        return [Label(f"{_why(clash)} {to_settle}", "caution", wrap=True), *lines]

    def _card(self, clash: Clash, answer: Answer, says: str, is_value: bool) -> QFrame:
        head = row(ElidedLabel(answer.author, "heading"), Label(moment(answer.at), "muted"), STRETCH)
        # Neither value is locked now, so an answer that unlocks has nothing to do again.
        if clash.about == "link" or (is_value and answer.value is not None):
            keep = button("Keep this", partial(self._decide, lambda made: made.give_again(clash, answer)), "link")
            keep.setAccessibleName(f"Keep the answer of {answer.author}: {says}")
            head.addWidget(keep)
        note = [Label(f"“{shortened(one_line(answer.note), _LONGEST)}”", "muted", wrap=True)] if answer.note else []
        said = Label(shortened(one_line(says), _LONGEST), wrap=True)
        made = card(head, said, *note, STRETCH, spacing=1, margins=(10, 4, 8, 4))
        made.setToolTip(tooltip(f"{says}\n{answer.note}".strip()))
        return made


def _why(clash: Clash) -> str:
    if clash.is_changed:
        return "The records changed after they were handed out, so the answer does not count."
    return f"Stewards disagree, so {'neither answer' if len(clash.answers) == 2 else 'none of the answers'} counts."


def _says(answer: Answer, view: ClusterView, kind: Kind) -> str:
    """Return an answer in words. A grouping goes by the numbers of the records in view, if they all are."""
    numbers = {record.id: number for number, record in enumerate(view.records, 1)}
    named = [record for group in answer.groups for record in group]
    if len(named) < 2 or not numbers.keys() >= set(named):
        return answer.says
    groups = sorted(sorted(map(numbers.__getitem__, group)) for group in answer.groups)
    if len(groups) == 1:
        return f"{sentence_case(numbered(groups[0]))} are the same {kind.name}."
    if len(groups) == len(named):
        return f"{sentence_case(numbered([each for (each,) in groups]))} are different {kind.plural}."
    return f"Different {kind.plural}: {'; '.join(map(numbered, groups))}."
