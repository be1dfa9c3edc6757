"""One open question about a link: which of some companies is a person's employer, or a company's parent."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.links.choosing import ask_for_company
from steward.gui.links.wording import by_id
from steward.gui.widgets.controls import KeyButton, action
from steward.gui.widgets.decision_delay import DecisionDelay
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, card, column, row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import ElidedLabel, Label
from steward.workspace import Workspace
from steward.workspace.core import Outcome, ShownState
from steward.workspace.entities import CHILD_OF, GoldenEntity, LinkQuestion

_MOST_CANDIDATES = 9
_FIRST = ("company", "email", "domain", "title", "phone", "address", "city", "region", "country")
_MOST_ROWS = 16


class QuestionPage(QWidget):
    """Shows someone beside the companies that fit, and turns a number into a link."""

    answered, skipped = Signal(), Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend, self._delay = backend, DecisionDelay(self)
        self._shown: list[GoldenEntity] = []
        """Whom the question is about, and then the candidates."""
        self._seen: ShownState | None = None
        self.title, self.why = ElidedLabel(role="title"), Label(role="info", wrap=True)
        self.table = TextTable("The companies that fit")
        self.table.setWordWrap(True)
        self.table.verticalHeader().show()
        self.pick = [
            action(self, f"Company {number}", partial(self._link_to, number), str(number))
            for number in range(1, _MOST_CANDIDATES + 1)
        ]
        self.accept = action(self, "Yes, link them", partial(self._link_to, 1), "A")
        self.none = action(self, "None of these", self._refuse, "N")
        self.other = action(self, "Another company…", self._ask_for_another, "J")
        self.skip = action(self, "Skip", self.skipped.emit, "L")
        self._hint = Label(role="heading")
        buttons = KeyButton(self.accept, "primary"), self._hint, *map(KeyButton, (self.none, self.other, self.skip))
        parts = self.title, self.why, (card(self.table, margins=4), 1), row(*buttons, STRETCH)
        self.setLayout(column(*parts, margins=PAGE_MARGINS))
        self.table.horizontalHeader().sectionDoubleClicked.connect(self._link_to)

    @property
    def is_ready(self) -> bool:
        return bool(self._shown) and self._delay.is_over and self._backend.writing is None

    def show_question(self, question: LinkQuestion) -> None:
        workspace, candidates = self._backend.workspace, question.candidates[:_MOST_CANDIDATES]
        keys = [question.entity, *(each.entity for each in candidates)]
        found = by_id(workspace, keys)
        if [each.entity for each in self._shown] != [found[key].entity for key in keys]:
            self._delay.reset()
        self._shown = [found[key] for key in keys]
        self._seen = ShownState((each.entity.members for each in self._shown), workspace.revision())
        name = self._shown[0].label
        self.title.setText(
            f"Which is the parent of {name}?" if question.relation == CHILD_OF else f"Where does {name} work?"
        )
        more = len(question.candidates) - len(candidates)
        self.why.setText(question.why + f" {more:,} more fit too: press J to search." * bool(more))
        link = workspace.entities.links.link_of(question.entity)
        linked = link and link.to_entity
        self._fill(["", *("Linked now. " * (each.entity == linked) + each.why for each in candidates)])
        for number, each in enumerate(self.pick, 1):
            each.setVisible(number <= len(candidates))
        self.accept.setVisible(len(candidates) == 1)
        self.none.setText("No" if len(candidates) == 1 else "None of these")
        self._hint.say("Press the right one's number." * (len(candidates) > 1))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._delay.note_painted()

    def _fill(self, reasons: list[str]) -> None:
        """Put the fields in rows: those that tell companies apart, and then the companies' own, such as their type."""
        subject, *companies = self._shown
        labels = {name: field.label for each in (*companies, subject) for name, field in each.builder.fields.items()}
        own = [name for name in labels if any(name in each.values for each in companies) and labels[name] == name]
        names = [name for name in (*_FIRST, *own) if any(each.values.get(name) for each in self._shown)][:_MOST_ROWS]
        self.table.set_headers(
            [subject.label, *(f"{number} · {each.label}" for number, each in enumerate(companies, 1))]
        )
        rows = [[each.values.get(name, "") for each in self._shown] for name in names]
        self.table.fill([reasons, *rows, [", ".join(record.ref for record in each.records) for each in self._shown]])
        self.table.setVerticalHeaderLabels(
            ["Why it fits", *(" ".join(labels[name].split())[:24] for name in names), "Records"]
        )
        room = self.width() - sum(PAGE_MARGINS[::2]) - self.table.verticalHeader().sizeHint().width() - 24
        for position in range(len(self._shown)):
            self.table.setColumnWidth(position, max(room // len(self._shown), 140))
        self.table.resizeRowsToContents()
        for position in range(self.table.rowCount()):
            self.table.setRowHeight(position, self.table.rowHeight(position) + 8)

    def _link_to(self, number: int) -> None:
        if 0 < number < len(self._shown):
            self._link(self._shown[number].entity.id)

    def _link(self, company: int) -> None:
        key, seen = self._shown[0].entity.id, self._seen
        self._decide(lambda workspace: workspace.review.links.link(key, company, seen=seen))

    def _refuse(self) -> None:
        (key, *companies), seen = [each.entity.id for each in self._shown], self._seen
        self._decide(lambda workspace: workspace.review.links.none_of(key, companies, seen=seen))

    def _ask_for_another(self) -> None:
        if self.is_ready:
            ask_for_company(self, self._backend, self._shown[0], self._link)

    def _decide(self, work: Callable[[Workspace], Outcome]) -> None:
        if self.is_ready:
            self._backend.decide(work, lambda _: self.answered.emit())
