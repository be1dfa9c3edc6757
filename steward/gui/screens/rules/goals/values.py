from typing import Any

from steward.gui.screens.rules.goals.answer import Answer
from steward.gui.screens.rules.golden.draft import RulesDraft
from steward.rules.survivorship import FieldRule
from steward.support.wording import counted

_ALWAYS = "A blank never wins, and an opt-out always does."


class ValuesGoal(Answer):
    """The rule for all fields: the newest value, the surviving record's, or one source's."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__("Which values win")
        self._draft = draft
        draft.changed.connect(self._show_draft)

    def take(self, name: str) -> None:
        _, settings = self._answers()[name]
        rule = (self._draft.rules.survivorship.default or FieldRule()).model_copy(update=settings)
        self._draft.change_section("survivorship", default=None if rule == FieldRule() else rule)

    def _answers(self) -> dict[str, tuple[str, dict[str, Any]]]:
        """Return each ready answer's title, and what it sets in the rule."""
        sources = self._draft.sources if len(self._draft.sources) > 1 else {}
        return {
            "current": ("The newest, in their best spelling (the default)", {"rule": "current", "sources": []}),
            "best_record": ("Those of the record that survives", {"rule": "best_record", "sources": []}),
        } | {
            f"source {name}": (f"Those from {label}", {"rule": "current", "sources": [name]})
            for name, label in sources.items()
        }

    def _show_draft(self) -> None:
        rules, answers = self._draft.rules.survivorship, self._answers()
        rule = rules.default or FieldRule()
        current = next((name for name, (_, each) in answers.items() if rule.model_copy(update=each) == rule), None)
        self.offer({name: title for name, (title, _) in answers.items()}, current, "By your own rule")
        exceptions = len(rules.types) + len(rules.fields.keys() | rules.human_entered.keys())
        besides = f" You have {counted(exceptions, 'exception')} under More rules." if exceptions else ""
        self.meaning.setText(_ALWAYS + besides)
