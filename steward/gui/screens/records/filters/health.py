"""The facet that lists what looks wrong, and offers each fix."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from steward.gui.backend import Backend
from steward.gui.screens.records.bulk import offer_fix
from steward.gui.screens.records.cleaning import offer_name_case
from steward.gui.screens.records.feed import TableFeed
from steward.gui.screens.records.filters.card import FacetCard
from steward.gui.screens.records.wording import CATCHING_UP
from steward.gui.theme import scaled
from steward.gui.widgets.controls import button, check_box
from steward.gui.widgets.layouts import column, framed, row
from steward.gui.widgets.text import Label, tooltip
from steward.model.kinds import Field
from steward.workspace.table import FIXES, Issue


class HealthCard(FacetCard):
    """A line for each issue that some row has."""

    def __init__(self, backend: Backend, feed: TableFeed, field: Field) -> None:
        super().__init__(feed, field)
        self._backend = backend
        self.ticks: dict[Issue, QCheckBox] = {}
        self.counts: dict[Issue, Label] = {}
        self.fixes: dict[Issue, QPushButton] = {}
        self._lines: dict[Issue, QWidget] = {}
        for issue in Issue:
            self.ticks[issue] = check_box(issue.capitalize(), False, partial(self._toggle, issue))
            self.ticks[issue].setMinimumWidth(scaled(60))
            self.counts[issue], self.fixes[issue] = (
                Label(role="muted"),
                button("Fix…", partial(self._fix, issue), "link"),
            )
            self.fixes[issue].setAccessibleName(f"Fix: {issue}")
            self.fixes[issue].setToolTip(tooltip(f"{FIXES[issue]}, after a preview."))
            parts = (self.ticks[issue], 1), self.counts[issue], self.fixes[issue]
            self._lines[issue] = framed(row(*parts, spacing=4, margins=(2, 0, 0, 0)))
        self.first_focus = self.ticks[Issue.UNREADABLE_EMAIL]
        self.lay_out(column(*self._lines.values(), spacing=1))

    def refresh(self) -> None:
        super().refresh()
        counts, ticked = self.facet.values if self.facet else {}, self._ticked()
        for issue, line in self._lines.items():
            count = counts.get(issue, 0)
            line.setVisible(bool(count) or issue in ticked)
            self.ticks[issue].setChecked(issue in ticked)
            self.ticks[issue].setAccessibleDescription(f"{self.figure(count)} rows")
            self.counts[issue].setText(self.figure(count))
            self.fixes[issue].setVisible(not (self._backend.in_hand_out and issue == Issue.CAPITALS))
            # Under another issue's tick, its count is of rows that are not in view.
            self.fixes[issue].setEnabled(bool(count) and (self.condition is None or issue in ticked))
        self.remark.say("Checking…" if not self.facet else "" if counts else "Nothing looks wrong.")

    def _ticked(self) -> list[str]:
        return self.condition.values or [] if self.condition else []

    def _toggle(self, issue: Issue) -> None:
        others = [each for each in self._ticked() if each != issue]
        self.set_parts(values=(others if issue in self._ticked() else [*others, issue.value]) or None)

    def _fix(self, issue: Issue) -> None:
        if not (self.feed.shown and self.feed.is_current and self.is_counted):
            self._backend.said.emit(CATCHING_UP, 0)
        elif issue == Issue.CAPITALS:
            offer_name_case(self.fixes[issue], self._backend, self.feed.shown.view)
        else:
            offer_fix(self, self._backend, self.feed.shown.view, issue)
