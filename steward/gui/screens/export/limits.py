"""The options that limit how many people a send list takes from one account, home or address."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, Signal

from steward.gui.widgets.controls import Number, check_box
from steward.workspace import Workspace
from steward.workspace.exports import WHO_IS_TAKEN

_NO_LIMIT, _MOST_PEOPLE = 0, 9999


class SendingLimits(QObject):
    """The inputs for those options. Whoever makes it gives each a place."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.per_account = Number("Most people for each account", _NO_LIMIT, _NO_LIMIT, _MOST_PEOPLE)
        self.per_account.setSpecialValueText("No limit")
        self.one_per_household = check_box("One person for each household", False, self.changed.emit)
        self.repeat_addresses = check_box("Repeat shared email addresses", False, self.changed.emit)
        self.per_account.setToolTip(WHO_IS_TAKEN)
        self.one_per_household.setToolTip(WHO_IS_TAKEN)
        self.repeat_addresses.setToolTip("Give a row to everyone who shares an address, such as info@.")
        self.per_account.valueChanged.connect(self.changed)

    def choose(self, settings: Mapping[str, Any]) -> None:
        self.per_account.show_value(settings.get("per_account") or _NO_LIMIT)
        self.one_per_household.setChecked(settings.get("one_per_household", False))
        self.repeat_addresses.setChecked(settings.get("repeat_addresses", False))

    def settings(self) -> dict[str, Any]:
        return {
            "per_account": round(self.per_account.value()) or None,
            "one_per_household": self.one_per_household.isChecked(),
            "repeat_addresses": self.repeat_addresses.isChecked(),
        }

    def idle(self, workspace: Workspace) -> set[str]:
        """Return the options that could change nothing in a workspace. One that is in use stays in view."""
        applies = {
            "per_account": workspace.lists.checks.accounts.are_possible(),
            "one_per_household": "address" in workspace.fields(),
        }
        return {
            name for name in applies if not (self.settings()[name] or (applies[name] and workspace.kind.is_of_people))
        }
