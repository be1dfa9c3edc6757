from functools import partial

from steward.gui.screens.rules.goals.answer import Answer
from steward.gui.screens.rules.golden.draft import RulesDraft
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.layouts import STRETCH, framed, row
from steward.gui.widgets.text import Label, advice
from steward.rules.survivor_presets import preset_name_of, survivor_presets
from steward.rules.survivorship import CLUES, USUAL_BEST_RECORD, BestRecord, Order

_OWN_MEANING = "Your order is under More rules → Best record."
_BY_HAND = "In Review you can choose another."


class SurvivorGoal(Answer):
    """Which record survives. It names the columns that it goes by, and asks for one that it cannot find."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__("Which record survives")
        self._draft = draft
        self._found, self._lacking = advice(), Label(role="caution", wrap=True)
        self.columns = {by: Choice(f"Column for {what}") for by, what in CLUES.items()}
        self._askers = {
            by: framed(row(Label(choice.accessibleName(), "muted"), choice)) for by, choice in self.columns.items()
        }
        self.lines.addWidget(self._found)
        self.lines.addWidget(self._lacking)
        self.lines.addLayout(row(*self._askers.values(), STRETCH, spacing=16))
        for by, choice in self.columns.items():
            choice.setFixedWidth(scaled(220))
            choice.chosen.connect(partial(self._take_column, by))
        draft.changed.connect(self._show_draft)

    @property
    def _best(self) -> BestRecord:
        return self._draft.rules.survivorship.best_record or USUAL_BEST_RECORD

    def take(self, name: str) -> None:
        self._change(survivor_presets()[name].applied_to(self._best))

    def _take_column(self, by: Order) -> None:
        self._change(self._best.reading(by, self.columns[by].value))

    def _change(self, best: BestRecord) -> None:
        self._draft.change(survivorship=self._draft.rules.survivorship.with_best_record(best))

    def _show_draft(self) -> None:
        best, presets = self._best, survivor_presets()
        name = preset_name_of(best)
        self.offer({key: each.title for key, each in presets.items()}, name, "By your own order")
        self.meaning.setText(f"{presets[name].meaning if name else _OWN_MEANING} {_BY_HAND}")
        found = self._draft.backend.workspace.ruleset.survivors.columns(best)
        # The usual order works without any such column, so only another preset asks for one.
        asked = found.wanted if name and presets[name].first else []
        self._found.say(found.found_text)
        ask = "If it has another name, choose it below. If not, export it from your CRM and import the file again."
        self._lacking.say(f"{found.lacking_text} {ask}" if asked and found.lacking else "")
        named = {each.by: each.field for each in best.order}
        for by, choice in self.columns.items():
            choice.set_options([(None, "Find it by its name"), *self._draft.columns.items()], named.get(by))
            self._askers[by].setVisible(by in asked)
