"""The weekly run: showing which files will be taken, and taking them."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from steward.gui.screens.sources.refreshing import connection_parts
from steward.gui.screens.sources.waiting_files import file_heading
from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import check_box
from steward.gui.widgets.dialogs import Dialog, tell
from steward.gui.widgets.layouts import STRETCH, Part, column, scrolled
from steward.gui.widgets.text import ElidedLabel, Label, advice, shortened, tooltip
from steward.support.wording import counted
from steward.workspace.connectors import FileStatus, NextFile, WeeklyPlan, WeeklyReport, opt_outs_at_risk

Done = Callable[[WeeklyReport], object]
_WIDTH, _MOST_IN_VIEW, _HEIGHT_OF_MANY = 680, 5, 380
_GROUPS = {
    "Will be taken": (FileStatus.READY,),
    "Not taken: you will be asked about these next": (FileStatus.HELD, FileStatus.MISSING),
    "Unchanged": (FileStatus.UNCHANGED,),
}


def offer_weekly_run(screen: Screen, done: Done) -> None:
    """Look at the files, and take them once the steward has seen which. With none to take, only report."""

    def show(plan: WeeklyPlan) -> None:
        connectors = screen.workspace.connectors
        if plan.ready or connectors.databases() or connectors.crm.feeds():
            WeeklyDialog(screen, plan, done)
        elif plan.files:
            screen.backend.write(
                "",
                lambda workspace, _: workspace.connectors.weekly.remember_missed(plan.files),
                lambda _: done(WeeklyReport(plan.files)),
            )
        else:
            tell(screen, "Nothing to take again", "Import a file or load a list, and Steward remembers where it was.")

    screen.backend.read_in_steps(
        "Looking for newer files", lambda workspace, progress: workspace.connectors.weekly.plan(progress), show
    )


class WeeklyDialog(Dialog):
    """Lists every file and database of a run, and lets the steward leave a file out."""

    def __init__(self, screen: Screen, plan: WeeklyPlan, done: Done) -> None:
        super().__init__(screen, "Take these again?", "Take them")
        self._screen, self._plan, self._done = screen, plan, done
        self._ticks: list[tuple[NextFile, QCheckBox]] = []
        self._risk = Label(role="danger", wrap=True)
        databases, self._secrets = connection_parts(screen.workspace)
        parts: list[Part] = []
        for heading, statuses in _GROUPS.items():
            if files := [each for each in plan.files if each.status in statuses]:
                parts += [Label(heading, "heading"), *map(self._line, files)]
        parts += (
            [Label("Connections" if screen.workspace.connectors.crm.feeds() else "Databases", "heading"), *databases]
            if databases
            else []
        )
        self._has_databases = bool(databases)
        if len(plan.files) + 2 * len(databases) > _MOST_IN_VIEW:
            area = scrolled("The files and databases", column(*parts, STRETCH, spacing=10, margins=(0, 0, 6, 0)))
            area.setMinimumHeight(_HEIGHT_OF_MANY)
            parts = [(area, 1)]
        then = "Steward then looks for duplicates. You can undo each source's import, and each list, under History."
        self.lay_out(self._risk, *parts, advice(then), width=_WIDTH)
        self._follow_ticks()
        self.ask(self._run)
        next(iter(self._secrets.values()), self.confirm).setFocus()

    def _line(self, file: NextFile) -> Part:
        says = Label(shortened(file.says, 400), "caution" if file.is_waiting else "muted", wrap=True)
        if file.status != FileStatus.READY:
            return column(ElidedLabel(file_heading(file)), says, spacing=2)
        tick = check_box(file_heading(file), True, self._follow_ticks)
        tick.setToolTip(tooltip(str(file.path)))
        tick.setAccessibleDescription(file.says)
        self._ticks.append((file, tick))
        return column(tick, column(says, margins=(24, 0, 0, 0)), spacing=0)

    def _chosen(self) -> WeeklyPlan:
        return self._plan.without([file for file, tick in self._ticks if not tick.isChecked()])

    def _follow_ticks(self) -> None:
        plan = self._chosen()
        self._risk.say(opt_outs_at_risk(plan.files))
        self.confirm.setText(f"Take {counted(len(plan.ready), 'file')}" if plan.ready else "Run")
        self.confirm.setEnabled(bool(plan.ready) or self._has_databases)
        self.fit()

    def _run(self) -> None:
        plan, secrets = self._chosen(), {variable: box.text() for variable, box in self._secrets.items()}
        self._screen.backend.write(
            "Importing and matching",
            lambda workspace, progress: workspace.connectors.weekly.run(plan, secrets, progress),
            self._done,
        )
