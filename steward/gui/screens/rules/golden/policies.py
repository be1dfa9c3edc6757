from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox

from steward.gui.screens.rules.golden.draft import DraftTab, RulesDraft, with_entry
from steward.gui.screens.rules.golden.survivorship import described
from steward.gui.theme import scaled
from steward.gui.widgets.controls import button, check_box
from steward.gui.widgets.dialogs import ask_for_text
from steward.gui.widgets.empty_state import EmptyState
from steward.gui.widgets.layouts import STRETCH, card, column, framed, refill, row, scrolled
from steward.gui.widgets.scrolling import Stack
from steward.gui.widgets.tables import text_list
from steward.gui.widgets.text import Label, advice, one_line
from steward.rules.survivorship import Policy

_PURPOSE = (
    "A policy gives one team its own view of the same records, from the sources it trusts and by its own rules. "
    "Locks and opt-outs hold under every policy."
)


class PoliciesTab(DraftTab):
    """Merge policies: each team's view of the same entities."""

    rules_wanted = Signal()

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__(draft)
        self.sources: dict[str, QCheckBox] = {}
        self._offered: dict[str, str] = {}
        self.list, self._boxes = text_list("Merge policies"), column(spacing=4)
        self._reach, self._own_rules = advice(), Label(wrap=True)
        names = card(
            *(Label("Merge policies", "heading"), (self.list, 1), button("Add a policy…", self._add)),
            row(button("Rename…", self._rename), button("Remove", self._remove), spacing=6),
        )
        names.setFixedWidth(scaled(272))
        sources = card(
            Label("Its sources", "heading"), self._reach, (scrolled("Its sources", self._boxes), 1), margins=14
        )
        rules = card(
            *(Label("Its own rules", "heading"), advice("Anything else is as in the workspace's own rules.")),
            *(
                (scrolled("Its own rules", column(self._own_rules, STRETCH)), 1),
                row(button("Edit its rules", self._edit), STRETCH),
            ),
            margins=14,
        )
        empty, self._pages = EmptyState(), Stack()
        empty.say("No merge policies yet", _PURPOSE, ("Add a policy…", self._add))
        self._pages.addWidget(empty)
        self._pages.addWidget(framed(column(advice(_PURPOSE), (row(names, (sources, 1), (rules, 1), spacing=10), 1))))
        self.setLayout(column(self._pages))
        self.list.currentRowChanged.connect(self._show_policy)

    def show_draft(self) -> None:
        draft, names = self.draft, list(self.draft.rules.policies)
        position = min(max(self.list.currentRow(), 0), len(names) - 1)
        self._pages.setCurrentIndex(bool(names))
        with QSignalBlocker(self.list):
            if list(map(one_line, names)) != [self.list.item(each).text() for each in range(self.list.count())]:
                self.list.clear()
                self.list.addItems(list(map(one_line, names)))
            self.list.setCurrentRow(position)
        if draft.sources != self._offered:
            self._offered = draft.sources
            self.sources = {name: check_box(label, False, self._take_sources) for name, label in draft.sources.items()}
            refill(self._boxes, *self.sources.values(), STRETCH)
        if names:
            self._show_policy()

    def _show_policy(self) -> None:
        policy = self.draft.rules.policies[self._selected()]
        for name, box in self.sources.items():
            box.setChecked(name in policy.sources)
        self._reach.setText(
            "Only the ticked sources give values. Whoever is in none of them is left out."
            if policy.sources
            else "None is ticked, so every source counts."
        )
        lines = [f"{label}: {described(rule)}" for label, rule in self.draft.rules_set_in(policy)]
        lines += ["Its own choice of the best record"] if policy.best_record else []
        self._own_rules.setText("\n".join(lines) or "None yet.")

    def _selected(self) -> str:
        return list(self.draft.rules.policies)[self.list.currentRow()]

    def _take_sources(self) -> None:
        ticked, policies = [name for name, box in self.sources.items() if box.isChecked()], self.draft.rules.policies
        changed = policies[self._selected()].model_copy(update={"sources": ticked})
        self.draft.change(policies=policies | {self._selected(): changed})

    def _edit(self) -> None:
        self.draft.edit_policy(self._selected())
        self.rules_wanted.emit()

    def _add(self) -> None:
        self._ask_for_name("Add a policy", "Add", lambda name: self.draft.rules.policies | {name: Policy()})

    def _rename(self) -> None:
        old, policies = self._selected(), self.draft.rules.policies
        self._ask_for_name(
            "Rename the policy",
            "Rename",
            lambda new: {new if name == old else name: policies[name] for name in policies},
        )

    def _remove(self) -> None:
        self.draft.change(policies=with_entry(self.draft.rules.policies, self._selected(), None))

    def _ask_for_name(self, title: str, verb: str, policies_with: Callable[[str], dict[str, Policy]]) -> None:
        def take(name: str) -> None:
            if name in self.draft.rules.policies:
                self.draft.backend.failed.emit(f"There is already a policy called “{name}”.")
            else:
                self.draft.change(policies=policies_with(name))
                self.list.setCurrentRow(list(self.draft.rules.policies).index(name))
                self.list.setFocus()

        ask_for_text(self, title, "Name it for those who use it, such as Marketing.", "Name of the policy", verb, take)
