from functools import partial

from steward.gui.screens.rules.golden.draft import DraftTab, RulesDraft, with_entry
from steward.gui.widgets.controls import Choice, check_box
from steward.gui.widgets.layouts import STRETCH, card, column, form, refill, row, scrolled
from steward.gui.widgets.text import Label, advice, one_line, shortened

_CADENCES = {
    "never": "Never",
    "weekly": "Weekly",
    "monthly": "Monthly",
    "quarterly": "Quarterly",
    "six_months": "Every six months",
}


class RefreshTab(DraftTab):
    """The tab for how often each field falls due for refresh, and what a changed email means."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__(draft)
        self.cadences: dict[str, Choice] = {}
        self._fields, noun = column(margins=(0, 0, 8, 0)), draft.backend.workspace.kind.name
        self.on_bounce = check_box("An email is due as soon as it bounces", True, self._take_switches)
        self.on_job_change = check_box("A title is due as soon as the company changes", True, self._take_switches)
        self.same_person = check_box(
            f"A record whose email changes is still the same {noun}", True, self._take_identity
        )
        cadences = card(
            Label("Refresh cadence", "heading"),
            advice("A value that nothing has confirmed for this long is listed under Review, as due for refresh."),
            (scrolled("How long values last", self._fields), 1),
            margins=14,
        )
        meaning = (
            f"If not, a new email under the same source id starts a new {noun}, and the old record is retired. "
            "This applies from the next import."
        )
        switches = card(Label("Due at once", "heading"), self.on_bounce, self.on_job_change, margins=14)
        identity = card(
            Label("When an email changes", "heading"), self.same_person, advice(meaning), STRETCH, margins=14
        )
        self.setLayout(row((cadences, 1), (column(switches, (identity, 1), spacing=10), 1), spacing=10))

    def show_draft(self) -> None:
        draft, rules = self.draft, self.draft.rules
        if list(draft.types) != list(self.cadences):
            labels = {name: shortened(one_line(draft.columns[name]), 40) for name in draft.types}
            self.cadences = {name: Choice(f"Refresh {label}", _CADENCES.items()) for name, label in labels.items()}
            for name, choice in self.cadences.items():
                choice.chosen.connect(partial(self._take_cadence, name))
            refill(self._fields, form(*((labels[name], each) for name, each in self.cadences.items())), STRETCH)
        for name, choice in self.cadences.items():
            choice.set_value(rules.refresh.every.get(name, "never"))
        self.on_bounce.setChecked(rules.refresh.email_on_bounce)
        self.on_job_change.setChecked(rules.refresh.title_on_job_change)
        self.same_person.setChecked(rules.importing.same_person_when_email_changes)

    def _take_cadence(self, name: str) -> None:
        cadence = self.cadences[name].value
        every = with_entry(self.draft.rules.refresh.every, name, None if cadence == "never" else cadence)
        self.draft.change_section("refresh", every=every)

    def _take_switches(self) -> None:
        self.draft.change_section(
            "refresh", email_on_bounce=self.on_bounce.isChecked(), title_on_job_change=self.on_job_change.isChecked()
        )

    def _take_identity(self) -> None:
        self.draft.change_section("importing", same_person_when_email_changes=self.same_person.isChecked())
