"""What to export, and the options that this export takes."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton

from steward.gui.widgets.controls import Choice, check_box, policy_options
from steward.gui.widgets.layouts import STRETCH, column, scrolled
from steward.gui.widgets.text import Label, advice
from steward.kinds import Kind
from steward.workspace import Workspace
from steward.workspace.exports import CATALOGUE

PURPOSES = {
    "golden": "The clean list: one row for each {kind}.",
    "crosswalk": "Every source record, with the id of the {kind} it belongs to.",
    "changes": "Who was added, merged, split off or removed, and each value that changed.",
    "review-sheet": "The open questions, for a colleague to answer in a spreadsheet.",
    "spot-check": "The sampled merges still to be checked.",
    "timelines": "Every title and company, with when it was first and last seen.",
    "job-changes": "Who was promoted or moved to another company, the latest first.",
    "due": "Values that should be checked again, the longest overdue first.",
    "disputes": "Locked values that a newer source value contradicts. Each lock holds until you change it.",
    "history": "Every action, with who did it and when.",
    "set-aside": "The rows that imports could not read.",
}
_PENDING = {"hold": "Hold back those in review", "apart": "Include those in review, unmerged"}


class ExportOptions(QFrame):
    changed = Signal()

    def __init__(self, kind: Kind) -> None:
        super().__init__()
        self._kind, self._purpose = kind, advice()
        self._exports = {
            name: QRadioButton(each.title) for name, each in CATALOGUE.items() if "about" not in each.options
        }
        self._exports["golden"].setChecked(True)
        group = QButtonGroup(self)
        for option in self._exports.values():
            group.addButton(option)
        self.since, self.snapshot = Choice("Snapshot to compare with"), Choice("Now, or a snapshot")
        self.policy, self.pending = Choice("Merge policy"), Choice("Those in review", _PENDING.items())
        self.approved = check_box("Only those that a person approved", False, self.changed.emit)
        self._choices = {"since": self.since, "snapshot": self.snapshot, "policy": self.policy, "pending": self.pending}
        self._title = Label(role="heading")
        exports = column(Label("What to export", "heading"), *self._exports.values(), spacing=3)
        options = column(self._title, self._purpose, *self._choices.values(), self.approved, spacing=6)
        self.setProperty("role", "card")
        self.setFixedWidth(310)
        self.setLayout(column(scrolled(column(exports, options, STRETCH, spacing=14)), margins=14))
        group.buttonClicked.connect(self.changed)
        for choice in self._choices.values():
            choice.chosen.connect(self.changed)

    @property
    def what(self) -> str:
        return next(name for name, option in self._exports.items() if option.isChecked())

    def offer(self, workspace: Workspace) -> None:
        """Show the options that apply, with today's policies and snapshots."""
        export, snapshots = CATALOGUE[self.what], workspace.snapshots()
        names, is_comparing = [each.name for each in reversed(snapshots)], "since" in export.options
        self.since.set_options(((name, f"From the snapshot {name}") for name in names), self.since.value)
        verb = "To" if is_comparing else "As in"
        times = [
            (None, "To now" if is_comparing else "As they are now"),
            *((n, f"{verb} the snapshot {n}") for n in names),
        ]
        self.snapshot.set_options(times, self.snapshot.value)
        policies = dict(policy_options(workspace.rules().policies))
        if is_comparing:
            policies[None] = "Under the snapshot's own policy"
        self.policy.set_options(policies.items(), self.policy.value)
        self._title.setText(export.title)
        self._purpose.setText(PURPOSES.get(self.what, "").format(kind=self._kind.name))
        for name, choice in self._choices.items():
            choice.setVisible(name in export.options and choice.count() > (name != "since"))
        # A snapshot keeps the policy that it was taken with.
        if self.snapshot.value:
            self.policy.hide()
        self.approved.setVisible("approved" in export.options)
        self.pending.setEnabled(not self.approved.isChecked())

    def choose(self, what: str, snapshot: str | None, since: str | None) -> None:
        self._exports[what].setChecked(True)
        self.snapshot.set_value(snapshot)
        self.since.set_value(since)
        self.policy.set_value(None)

    def settings(self) -> dict[str, Any]:
        values = {name: choice.value for name, choice in self._choices.items()} | {
            "approved": self.approved.isChecked()
        }
        if values["snapshot"]:
            values["policy"] = None
        return {name: value for name, value in values.items() if name in CATALOGUE[self.what].options}
