"""Where a new workspace goes, which a newcomer can leave as it is."""

import itertools
from collections.abc import Collection, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFrame

from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import row
from steward.gui.widgets.text import ElidedLabel, Label, tooltip
from steward.model.kinds import KIND_NAMES, load_kind
from steward.support.wording import joined
from steward.workspace import jobs


class NewWorkspace(QFrame):
    """The line that says what the first import will make. `path` is free, unless the steward chose it."""

    def __init__(self) -> None:
        super().__init__()
        self.path, self._is_chosen = Path(), False
        self._where = ElidedLabel()
        change = button("Change…", self._choose_place, "link")
        change.setAccessibleName("Change where your work is saved")
        self.setLayout(row(Label("Your work is saved as", "muted"), self._where, change))

    def suggest(self, files: Sequence[Path], kinds: Collection[str]) -> None:
        """Name the workspace after its one file, or else after what it holds."""
        if not self._is_chosen:
            folder = jobs.workspaces_folder()
            held = joined([load_kind(each).plural for each in KIND_NAMES if each in kinds])
            name = files[0].stem if len(files) == 1 else held.capitalize() or "Workspace"
            taken = {each.stem for each in folder.glob("*.steward")}
            self._show(folder / f"{unused(name, taken)}.steward")

    def save_as(self, path: Path) -> None:
        self._is_chosen = True
        self._show(path)

    def _show(self, path: Path) -> None:
        self.path = path
        self._where.setText(f"{path.name} in “{path.parent.name}”")
        self._where.setToolTip(tooltip(str(path)))

    def _choose_place(self) -> None:
        if path := pickers.destination(self, "Save the new workspace", self.path, may_replace=False):
            self.save_as(path)


def unused(name: str, taken: Collection[str]) -> str:
    """Return a name, numbered if it is taken in any case."""
    folded, numbered = {each.casefold() for each in taken}, (f"{name} {number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each.casefold() not in folded)
