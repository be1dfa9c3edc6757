from typing import NamedTuple

from PySide6.QtCore import Signal

from steward.gui.screens.rules.goals.answer import Answer
from steward.rules import LearnedStep, Matching
from steward.support.wording import joined


class _Level(NamedTuple):
    title: str
    meaning: str
    merge_at: float | None


_USUAL = LearnedStep().merge_at
_LEVELS = {
    "usual": _Level(
        f"When it is {_USUAL:.0%} sure (the default)", "Less certain matches wait for you in Review.", _USUAL
    ),
    "careful": _Level("Only when it is 99% sure", "Fewer wrong merges, and more for you to answer in Review.", 0.99),
    "never": _Level("Never: ask me about every match", "Even the surest matches wait for you in Review.", None),
}
_WHERE = "under More rules → Matching steps"


class SurenessGoal(Answer):
    """How sure the learned model must be to merge unseen."""

    changed = Signal(dict)
    """New settings for the learned step."""

    def __init__(self) -> None:
        super().__init__("When Steward may merge without asking")
        self._step: LearnedStep | None = None

    def show_rules(self, matching: Matching) -> None:
        self._step = step = matching.learned
        self.choice.setEnabled(step is not None)
        if step is None:
            self.offer({}, None, "As your own matching steps say")
            self.meaning.setText(f"Change them, or go back to the default, {_WHERE}.")
            return
        merge_at = step.merge_at if step.then == "merge" else None
        current = next((name for name, each in _LEVELS.items() if each.merge_at == merge_at), None)
        titles = {name: each.title for name, each in _LEVELS.items()}
        self.offer(titles, current, f"When it is {step.merge_at * 100:.6g}% sure")
        others = [f"“{each.name}”" for each in matching.steps if each is not step and each.then == "merge"]
        also = f" But {joined(others, 3)}, {_WHERE}, can still merge without asking." if others else ""
        self.meaning.setText(_LEVELS[current or "usual"].meaning + also)

    def take(self, name: str) -> None:
        if (merge_at := _LEVELS[name].merge_at) is None:
            self.changed.emit({"then": "review"})
        elif self._step:
            self.changed.emit({"then": "merge", "merge_at": merge_at, "review_at": min(self._step.review_at, merge_at)})
