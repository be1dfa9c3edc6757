from collections.abc import Callable

from PySide6.QtWidgets import QAbstractItemView

from steward.gui.screens.rules.golden.draft import DraftTab, PolicyChoice, RulesDraft, Target, with_entry
from steward.gui.screens.rules.golden.target_table import TargetTable
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, KeyButton, action
from steward.gui.widgets.layouts import STRETCH, card, column, row
from steward.gui.widgets.text import ElidedLabel, Label, advice
from steward.rules.survivorship import RULES

_MOST_SOURCES = 100
_ADVICE = (
    "A value comes from the first choice that has one. Where people type a field in one source, such as an owner, "
    "mark it human-entered: no other source overrides it, under any policy."
)


class SourceOfTruthTab(DraftTab):
    """Fields by sources: which source is believed first, and where people type a value."""

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__(draft)
        self.table, self.column = TargetTable("Source of truth", draft), Choice("Column whose values are sources")
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.table.horizontalHeader().setMinimumSectionSize(150)
        self.column.setFixedWidth(scaled(210))
        self._cursor = ElidedLabel(role="muted")
        self.first = action(self, "First choice", lambda: self._rank(lambda one, others: [one, *others]), "F")
        self.last = action(self, "Next choice", lambda: self._rank(lambda one, others: [*others, one]), "N")
        self.unranked = action(self, "No preference", lambda: self._rank(lambda _, others: others), "X")
        self.typed = action(self, "Human-entered", self._toggle_typed, "H")
        buttons = row(*map(KeyButton, self.actions()), (self._cursor, 1), STRETCH, margins=(8, 0, 8, 8))
        head = row((advice(_ADVICE), 1), Label("Source column", "muted"), self.column, PolicyChoice(draft), spacing=10)
        self.setLayout(column(head, (card((self.table, 1), buttons, margins=4), 1)))
        self.table.currentCellChanged.connect(self._follow_cursor)
        self.table.doubleClicked.connect(lambda: (self.last if self.last.isEnabled() else self.unranked).trigger())
        self.column.chosen.connect(self._take_column)

    def show_draft(self) -> None:
        draft = self.draft
        columns = [(None, "None: each file's source"), *draft.columns.items()]
        self.column.set_options(columns, draft.rules.survivorship.source_column)
        self.table.show_targets([*draft.sources.values(), "Among equals"], self._cells)
        self._follow_cursor()

    def _typed_in(self, target: Target) -> list[str]:
        return self.draft.rules.survivorship.human_entered.get(target.field or "", [])

    def _cells(self, target: Target) -> list[str]:
        rule, cells = self.draft.rule(target), []
        for source in self.draft.sources:
            marks = ["Human-entered"] if source in self._typed_in(target) else []
            marks += [f"Choice {rule.sources.index(source) + 1}"] if source in rule.sources else []
            cells.append(" · ".join(marks) or "–")
        return [*cells, RULES[rule.rule][0]]

    def _source(self) -> str | None:
        return dict(enumerate(self.draft.sources)).get(self.table.currentColumn())

    def _follow_cursor(self) -> None:
        source, target = self._source(), self.table.target
        ranked = self.draft.rule(target).sources
        self.first.setEnabled(source is not None and ranked[:1] != [source])
        self.last.setEnabled(source is not None and source not in ranked)
        self.unranked.setEnabled(source in ranked)
        self.typed.setEnabled(source is not None and target.field is not None)
        self._cursor.setText(f"{self.draft.label(target)}, in {source}" if source else "Choose a cell under a source.")

    def _rank(self, placed: Callable[[str, list[str]], list[str]]) -> None:
        if source := self._source():
            others = [each for each in self.draft.rule(self.table.target).sources if each != source]
            self.draft.change_rule(self.table.target, sources=placed(source, others))

    def _toggle_typed(self) -> None:
        source, target = self._source(), self.table.target
        if source and target.field:
            before = self._typed_in(target)
            after = [each for each in before if each != source] if source in before else [*before, source]
            marks = with_entry(self.draft.rules.survivorship.human_entered, target.field, after)
            self.draft.change_section("survivorship", human_entered=marks)

    def _take_column(self) -> None:
        draft, chosen = self.draft, self.column.value

        def take(names: list[str]) -> None:
            if len(names) > _MOST_SOURCES:
                self.show_draft()
                draft.backend.failed.emit(
                    f"“{draft.columns[chosen]}” has too many different values to be sources. "
                    "Choose a column that names the system that each row came from."
                )
            else:
                draft.change_section("survivorship", source_column=chosen)
                draft.offer_sources(names)

        draft.backend.read("", lambda workspace: workspace.ruleset.source_names(chosen), take)
