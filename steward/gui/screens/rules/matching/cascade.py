from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QMenu, QWidget

from steward.gui.screens.rules.matching.step_form import OUTCOMES, StepForm
from steward.gui.screens.rules.matching.term_row import Settings
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, button
from steward.gui.widgets.layouts import card, column, refill, row, scrolled
from steward.gui.widgets.tables import text_list
from steward.gui.widgets.text import Label, one_line
from steward.rules import ConditionsStep, LearnedStep, Rules, WeightedStep, preset_titles, terms_of

_STEP_TYPES = {"conditions": "Conditions on fields", "weighted": "Weighted average", "learned": "Learned model"}


class CascadeTab(QWidget):
    """The tab that lists the matching steps in order, beside the form for the selected one."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.steps: list[Settings] = []
        self.form: StepForm | None = None
        self._fields: dict[str, str] = {}
        self._presets: dict[str, list[Settings]] = {}
        self.preset, self.list, self._holder = Choice("Preset"), text_list("Steps, in order"), column()
        menu = QMenu(self)
        self.add = {name: menu.addAction(title) for name, title in _STEP_TYPES.items()}
        for name, entry in self.add.items():
            entry.triggered.connect(partial(self._add, name))
        adding = button("Add a step…", lambda: menu.popup(adding.mapToGlobal(adding.rect().bottomLeft())))
        self.up, self.down = button("Up", partial(self._move, -1)), button("Down", partial(self._move, 1))
        self.remove = button("Remove", self._remove)
        self.remove.setAccessibleName("Remove the step")
        steps = card(
            *(Label("Preset", "heading"), self.preset, Label("Steps, from strict to loose", "heading"), (self.list, 1)),
            *(adding, row(self.up, self.down, self.remove, spacing=6)),
        )
        steps.setFixedWidth(scaled(272))
        self.setLayout(row(steps, (card(scrolled("The selected step", self._holder), margins=14), 1), spacing=10))
        self.preset.chosen.connect(self._take_preset)
        self.list.currentRowChanged.connect(self._show_form)

    def show_rules(self, rules: Rules, fields: dict[str, str], kind_fields: set[str]) -> None:
        self._fields, self._presets = fields, {}
        for name in preset_titles():
            preset = rules.with_preset(name)
            if all(term.field in kind_fields for step in preset.matching.steps for term in terms_of(step)):
                self._presets[name] = _steps_of(preset)
        self.steps = _steps_of(rules)
        self._show_steps(min(max(self.list.currentRow(), 0), len(self.steps) - 1))

    def set_thresholds(self, review_at: float, merge_at: float) -> None:
        """Set the learned step's thresholds."""
        self.change_learned({"review_at": review_at, "merge_at": merge_at})

    def change_learned(self, settings: Settings) -> None:
        """Change some settings of the learned step."""
        position = [step["type"] for step in self.steps].index("learned")
        self.steps[position] = step = self.steps[position] | settings
        if self.form and position == self.list.currentRow():
            with QSignalBlocker(self.form):
                self.form.then.set_value(step["then"])
                self.form.merge_at.setValue(step["merge_at"] * 100)
                self.form.review_at.setValue(step["review_at"] * 100)
        self._describe()

    def _show_steps(self, current: int) -> None:
        self.list.clear()
        self.list.addItems([""] * len(self.steps))
        self.list.setCurrentRow(current)
        self._describe()

    def _describe(self) -> None:
        for position, step in enumerate(self.steps):
            self.list.item(position).setText(
                f"{position + 1}.  {one_line(step['name'])}\n     {OUTCOMES[step['then']]}"
            )
        titles = [(name, preset_titles()[name]) for name in self._presets]
        current = next((name for name, steps in self._presets.items() if steps == self.steps), None)
        self.preset.set_options(titles if current else [(None, "Your own steps"), *titles], current)
        self.add["learned"].setEnabled(all(step["type"] != "learned" for step in self.steps))
        self.changed.emit()

    def _show_form(self, position: int) -> None:
        if position < 0:
            return
        self.form = StepForm(self.steps[position], self._fields)
        self.form.changed.connect(self._take_form)
        refill(self._holder, self.form)
        self.up.setEnabled(position > 0)
        self.down.setEnabled(position < len(self.steps) - 1)
        self.remove.setEnabled(len(self.steps) > 1)

    def _take_form(self) -> None:
        if self.form and self.sender() is self.form:
            self.steps[self.list.currentRow()] = self.form.settings()
            self._describe()

    def _take_preset(self) -> None:
        if self.preset.value:
            self.steps = list(self._presets[self.preset.value])
            self._show_steps(0)

    def _add(self, step_type: str) -> None:
        """Add a step. One's own only sends to review, until the steward says that it may merge."""
        own = {"name": _STEP_TYPES[step_type], "then": "review"}
        terms = [{"field": "email" if "email" in self._fields else next(iter(self._fields))}]
        step = {
            "learned": LearnedStep(),
            "conditions": ConditionsStep.model_validate(own | {"conditions": terms}),
            "weighted": WeightedStep.model_validate(own | {"fields": terms, "merge_at": 0.95, "review_at": 0.85}),
        }[step_type]
        self.steps.append(step.model_dump(exclude_none=True))
        self._show_steps(len(self.steps) - 1)

    def _move(self, by: int) -> None:
        position = self.list.currentRow()
        self.steps.insert(position + by, self.steps.pop(position))
        self._show_steps(position + by)

    def _remove(self) -> None:
        position = self.list.currentRow()
        del self.steps[position]
        self._show_steps(min(position, len(self.steps) - 1))


def _steps_of(rules: Rules) -> list[Settings]:
    return [step.model_dump(exclude_none=True) for step in rules.matching.steps]
