"""The card that shows each steward's progress."""

from collections.abc import Callable
from dataclasses import astuple

from PySide6.QtWidgets import QFrame

from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice
from steward.model.records import entity_id
from steward.support.wording import counted
from steward.workspace.browse import TeamFigures


class TeamCard(QFrame):
    """Who has decided and holds how much, how often they agree, and what was overturned. Hidden for one steward."""

    def __init__(self, listed: Callable[[str, list[str]], object]) -> None:
        super().__init__()
        self._ids: list[str] = []
        self.table = TextTable("Each steward's progress", ("Steward", "Decided", "Holds", "Overturned"), stretch=0)
        self._agreement = advice()
        self._overturned = button("", lambda: listed("Only those whose decision was overturned", self._ids), "link")
        self.setProperty("role", "card")
        head = row(Label("The team", "heading"), STRETCH, self._overturned)
        self.setLayout(column(head, self._agreement, (self.table, 1), spacing=4, margins=12))
        self.hide()

    def show_figures(self, team: TeamFigures | None) -> None:
        self.setVisible(team is not None)
        if team:
            self._ids = [entity_id(record) for each in team.overturned for record in each.records]
            self._agreement.setText(team.agreement)
            self._overturned.setText(f"See {counted(len(team.overturned), 'overturned decision')}")
            self._overturned.setVisible(bool(team.overturned))
            self.table.fill(
                (name, *(f"{count:,}" for count in counts)) for name, *counts in map(astuple, team.stewards)
            )

    def clear(self, why: str) -> None:
        self.table.fill(())
        self._agreement.setText(why)
        self._overturned.hide()
