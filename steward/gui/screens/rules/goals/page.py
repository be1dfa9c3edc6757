"""The things that a steward most often wants to settle."""

from PySide6.QtWidgets import QWidget

from steward.gui.cleaning import show_cleaning_rules
from steward.gui.screens.rules.goals.second_approval import SecondApprovalGoal
from steward.gui.screens.rules.goals.sureness import SurenessGoal
from steward.gui.screens.rules.goals.survivor import SurvivorGoal
from steward.gui.screens.rules.goals.values import ValuesGoal
from steward.gui.screens.rules.golden.draft import DraftTab, RulesDraft
from steward.gui.theme import scaled
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, Part, card, column, row, scrolled
from steward.gui.widgets.text import Label, advice
from steward.support.wording import counted, joined

_QUESTION_WIDTH = 270
_TO_ADD = "To add one, open the menu on a column's heading in the table."


class GoalsPage(DraftTab):
    """How sure a merge must be, what is kept, how values are cleaned, and who must approve."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__(draft)
        self.sureness, self.survivor, self.values = SurenessGoal(), SurvivorGoal(draft), ValuesGoal(draft)
        self.second_approval, self._cleaned = SecondApprovalGoal(draft), advice()
        self.cleaning = button("Cleaning rules…", lambda: show_cleaning_rules(self, draft.backend))
        cards = column(
            _card(_asked("When may Steward merge without asking you?", self.sureness)),
            _card(
                _asked("Which record survives a merge in your CRM?", self.survivor),
                _asked("Which values win where records differ?", self.values),
            ),
            _card(_asked("How are values cleaned?", column(row(self.cleaning, STRETCH), self._cleaned, spacing=6))),
            _card(_asked("Which decisions need a second steward's approval?", self.second_approval)),
            STRETCH,
            spacing=10,
        )
        area = scrolled("The main choices", cards)
        self.setLayout(column(area))

    def show_draft(self) -> None:
        labels = [self.draft.columns.get(name, name) for name in self.draft.rules.cleaning]
        cleaned = f"Steward cleans {counted(len(labels), 'field')} at every import: {joined(labels, 5)}."
        none_yet = "There are no cleaning rules yet. One can turn “USA” into “United States” at every import."
        self._cleaned.setText(f"{cleaned if labels else none_yet} {_TO_ADD}")


def _asked(question: str, answer: Part) -> Part:
    label = Label(question, "heading", wrap=True)
    label.setFixedWidth(scaled(_QUESTION_WIDTH))
    return row(column(label, STRETCH, margins=(0, 5, 0, 0)), (column(answer), 1), spacing=20)


def _card(*questions: Part) -> QWidget:
    return card(*questions, spacing=18, margins=16)
