"""The exceptions that one campaign makes to the suppression lists."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from steward.gui.widgets.controls import Number, TextBox, check_box
from steward.gui.widgets.layouts import column
from steward.gui.widgets.text import Label
from steward.workspace import Workspace

_MOST_DAYS = 36500


def days_box() -> Number:
    return Number("Days since the last contact", 0, 0, _MOST_DAYS, suffix=" days")


class CampaignOptions(QWidget):
    """The inputs for customers, an owner's opportunities and the days since the last contact.

    With `customers_apart`, whoever makes it gives `customers` a place.
    """

    changed = Signal()

    def __init__(self, customers_apart: bool = False) -> None:
        super().__init__()
        self._usual_days = 0
        self.customers = check_box("Include customers", False, self.changed.emit)
        self.owner, self.days = TextBox("Owner whose open opportunities stay in", "Nobody"), days_box()
        owner = column(Label("Include open opportunities of", "muted"), self.owner, spacing=2)
        days = column(Label("Suppress if contacted in the last", "muted"), self.days, spacing=2)
        above = () if customers_apart else (Label("For this campaign", "heading"), self.customers)
        self.setLayout(column(*above, owner, days, spacing=6, margins=(0, 6, 0, 6) if above else 0))
        self.owner.settled.connect(self.changed)
        self.days.valueChanged.connect(self.changed)

    def offer(self, workspace: Workspace) -> None:
        """Show the rules' number of days, unless the steward has chosen another."""
        own_days, self._usual_days = self.settings()["contacted_days"], workspace.rules().sending.contacted_days
        self._show_days(own_days)

    def choose(self, settings: Mapping[str, Any]) -> None:
        self.customers.setChecked(settings.get("include_customers", False))
        self.owner.setText(settings.get("owner") or "")
        self._show_days(settings.get("contacted_days"))

    def settings(self) -> dict[str, Any]:
        days = round(self.days.value())
        return {
            "include_customers": self.customers.isChecked(),
            "owner": self.owner.text().strip() or None,
            "contacted_days": None if days == self._usual_days else days,
        }

    def _show_days(self, own_days: int | None) -> None:
        self.days.show_value(self._usual_days if own_days is None else own_days)
