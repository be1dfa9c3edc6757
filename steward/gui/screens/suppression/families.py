"""The setting by which an account covers its whole family."""

from PySide6.QtWidgets import QCheckBox

from steward.gui.shared.screen import Screen
from steward.workspace import Workspace


class FamiliesBox(QCheckBox):
    """Shows and saves the rule. It is hidden in a workspace that has no companies."""

    def __init__(self, screen: Screen) -> None:
        super().__init__("A suppressed account covers its whole family")
        self._screen = screen
        self.setToolTip("Also leave out the people at its parent, its subsidiaries and its sister companies.")
        self.clicked.connect(self._save)

    def show_rule(self, workspace: Workspace) -> None:
        self.setChecked(workspace.lists.checks.accounts.covers_families())
        self.setVisible(workspace.lists.checks.accounts.are_possible())

    def _save(self, is_on: bool) -> None:
        self.setChecked(not is_on)  # it shows the rule in force, which a refused save leaves as it was
        self._screen.backend.decide(lambda workspace: workspace.lists.checks.accounts.cover_families(is_on))
