"""The two files that update a CRM, in the order in which they must be loaded."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from steward.gui.screens.export.goals import UPDATE_THE_CRM
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.text import advice

UPDATES, MERGE_PLAN = UPDATE_THE_CRM.exports
MISSING_COMPANIES = "missing-companies"
_STEPS = {
    UPDATES: ("1. Update the records that stay", "Better values and opt-outs. Load this file into the CRM first."),
    MERGE_PLAN: ("2. Merge the duplicates", "Then use the CRM's own tool to merge each pair on this list."),
}
AFTERWARDS = {
    UPDATES: (
        "Load this file into the CRM before you merge anything there, since a merge can change a record's id. "
        "The rollback file is only for taking the update back.\n\n"
        "Next is step 2: the list of duplicates to merge."
    ),
    MERGE_PLAN: (
        "Once the file from step 1 is loaded, merge each duplicate into its survivor with the CRM's own tool. "
        "Do not just delete it: its activities would be lost."
    ),
    MISSING_COMPANIES: (
        "Load this file into the CRM as new accounts, then import your accounts here again. "
        "The next update gives these companies' people their account."
    ),
}
"""What to do with each file."""


class CrmSteps(QWidget):
    """The steps, of which one is chosen."""

    chosen = Signal(str)
    """An export's name."""
    push_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._steps, together, lines = dict[str, QRadioButton](), QButtonGroup(self), []
        for what, (title, says) in _STEPS.items():
            self._steps[what] = step = QRadioButton(title)
            step.setAccessibleDescription(says)
            step.clicked.connect(lambda _=False, what=what: self.chosen.emit(what))
            together.addButton(step)
            lines.append(column(step, column(advice(says), margins=(24, 0, 0, 0)), spacing=0))
        missing = button("Companies with no account", lambda: self.chosen.emit(MISSING_COMPANIES), "link")
        self._missing = framed(row(missing, STRETCH))
        push = button("Send straight to the CRM…", self.push_wanted.emit)
        self._push = framed(column(advice("Or let Steward do both, with no files:"), push, spacing=6))
        self.setLayout(column(*lines, self._push, self._missing, margins=(0, 0, 0, 6)))

    def offer_push(self, is_connected: bool) -> None:
        """Show the way to a push, if there is a CRM to push to."""
        self._push.setVisible(is_connected)

    def mark(self, what: str, has_accounts: bool) -> None:
        """Show which step is chosen, or take no room if the export is neither."""
        self.setVisible(what in self._steps)
        self._missing.setVisible(has_accounts)
        self._steps.get(what, self._steps[UPDATES]).setChecked(True)
