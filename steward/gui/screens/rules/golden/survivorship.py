"""Which value survives: for all fields, for a type, or for one field."""

from steward.gui.screens.rules.golden.draft import DraftTab, PolicyChoice, RulesDraft, Target
from steward.gui.screens.rules.golden.target_table import TargetTable
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, button, check_box
from steward.gui.widgets.layouts import STRETCH, card, column, form, row, scrolled
from steward.gui.widgets.text import ElidedLabel, Label, advice
from steward.rules.survivorship import RULES, FieldRule

_ALWAYS = (
    "Whatever the rule, a lock beats every source, the strictest consent wins, and a blank never beats a real value. "
    "An address stays whole, and a title stays with its company, unless one part has a rule of its own."
)


class SurvivorshipTab(DraftTab):
    """The tab that lists each field's rule, beside the form for the selected one."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__(draft)
        self.table = TargetTable("Fields and their rules", draft)
        self.rule = Choice("Which value wins", ((name, title) for name, (title, _) in RULES.items()))
        self.verified_by, self.dated_by = Choice("Column that says it is verified"), Choice("Column with the date")
        self.prefer_verified = check_box("A verified value wins, whatever its age", True, self._take_form)
        self.standardise = check_box("Write it in standard form, such as +12025550143", False, self._take_form)
        self.reset = button("Remove this rule", lambda: draft.set_rule(self.table.target, None))
        self._heading, self._meaning, self._origin = ElidedLabel(role="heading"), advice(), advice()
        self._form = form(
            *(("Keep", self.rule), ("", self._meaning), ("Dated by", self.dated_by), ("", self.prefer_verified)),
            *(("Verified by", self.verified_by), ("", self.standardise)),
        )
        lines = column(
            *(self._heading, self._origin, self._form, row(self.reset, STRETCH), STRETCH),
            Label(_ALWAYS, "info", wrap=True),
            spacing=10,
        )
        details = card(scrolled("The selected rule", lines), margins=14)
        details.setFixedWidth(scaled(480))
        how = advice("Set one rule for all fields, then make exceptions for a type of field or for a single one.")
        head = row((how, 1), PolicyChoice(draft))
        self.setLayout(column(head, (row((card(self.table, margins=4), 1), details, spacing=10), 1)))
        self.table.currentCellChanged.connect(self._show_form)
        for choice in (self.rule, self.verified_by, self.dated_by):
            choice.chosen.connect(self._take_form)

    def show_draft(self) -> None:
        self.table.show_targets(("Rule", "Comes from"), self._cells)
        self._show_form()

    def _cells(self, target: Target) -> list[str]:
        draft = self.draft
        origin = "● Its own rule" if draft.has_own_rule(target) else draft.inherited(target)[1]
        return [described(draft.rule(target)), origin]

    def _show_form(self) -> None:
        draft, target = self.draft, self.table.target
        rule, is_own = draft.rule(target), draft.has_own_rule(target)
        self._heading.setText(draft.label(target) + (f", under “{draft.policy}”" if draft.policy else ""))
        self._origin.setText("It has a rule of its own." if is_own else "Change anything here to give it its own rule.")
        self.rule.set_value(rule.rule)
        self._meaning.setText(RULES[rule.rule][1])
        self.dated_by.set_options([(None, "The record's own date"), *draft.columns.items()], rule.dated_by)
        self._form.setRowVisible(self.dated_by, rule.rule == "append" or rule.dated_by is not None)
        unasked = "No column" if target.type not in ("email", None) else "For emails, the “Email verified” columns"
        self.verified_by.set_options([(None, unasked), *draft.columns.items()], rule.verified_by)
        self.prefer_verified.setChecked(rule.prefer_verified)
        self.standardise.setChecked(rule.standardise)
        self.reset.setEnabled(is_own)

    def _take_form(self) -> None:
        self.draft.change_rule(
            self.table.target,
            rule=self.rule.value,
            prefer_verified=self.prefer_verified.isChecked(),
            verified_by=self.verified_by.value,
            dated_by=self.dated_by.value if self.rule.value == "append" else None,
            standardise=self.standardise.isChecked(),
        )


def described(rule: FieldRule) -> str:
    extras = [
        f"{rule.sources[0]} first" if rule.sources else "",
        "verified first" if rule.prefer_verified and rule.verified_by else "",
        "standardised" if rule.standardise else "",
    ]
    return ", ".join(filter(None, [RULES[rule.rule][0], *extras]))
