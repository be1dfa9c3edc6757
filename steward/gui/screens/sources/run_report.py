from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from steward.gui.shared.consent_values import describe_unknown_values
from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, Part, column, refill, row
from steward.gui.widgets.text import Label, advice
from steward.model.kinds import load_kind
from steward.support.wording import counted
from steward.workspace.connectors import FileStatus, WeeklyReport
from steward.workspace.imports import ImportReport
from steward.workspace.matcher import MatchReport

_KEEPING_UP = (
    "When you have newer exports, save them in the same folders and choose Run again. Steward finds them, even under "
    "a new date, and shows you which it will take. Records are updated, never copied, and your decisions hold."
)
_PULLING = (
    "Choose Run again to take what has changed in your CRM, and any newer files. Records are updated, never copied, "
    "and your decisions hold. Do it before you send anything, so that the newest opt-outs count."
)


class RunReport(QFrame):
    """What the last import and match did, and what to do next."""

    list_wanted = Signal()

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self._screen, self._routes = screen, screen.routes
        self.next_step: QPushButton | None = None
        self._run: WeeklyReport | None = None
        self._shown_at: tuple[int, bool] | None = None
        self.setLayout(lines := column())
        self._lines = lines

    def show_advice(self) -> None:
        self._run = self._shown_at = None

    def show_run(self, imports: Sequence[ImportReport], match: MatchReport) -> None:
        self.show_weekly_run(WeeklyReport(imports=list(imports), match=match))

    def show_weekly_run(self, run: WeeklyReport) -> None:
        """Keep a run's report, which the next `refresh` puts in view."""
        self._run, self._shown_at = run, None

    def refresh(self, is_held_up: bool) -> None:
        """Show the run while its counts are true. No next step is offered while it `is_held_up` by waiting files."""
        workspace, run = self._screen.workspace, self._run
        if self._shown_at == (state := (workspace.revision(), is_held_up)):
            return
        if self._shown_at and run and run.match and not all(map(self._is_current, _each_kind(run.match))):
            self._run = run = None
        self._shown_at, self.next_step = state, None
        is_pulled = bool(workspace.connectors.crm.feeds())
        advised = [Label("Keeping it up to date", "heading"), advice(_PULLING if is_pulled else _KEEPING_UP)]
        refill(self._lines, *self._parts(run, is_held_up) if run else advised)

    def _is_current(self, match: MatchReport) -> bool:
        return match.review_items == self._screen.workspace.of_kind(match.kind).review.queue.length()

    def _parts(self, run: WeeklyReport, is_held_up: bool) -> list[Part]:
        match, problem = run.match, run.database_problem
        changes = any(each.new or each.changed or each.retired for each in run.imports)
        is_quiet = not (changes or run.lists or run.waiting or run.written or problem or run.crm_problems)
        parts: list[Part] = [
            Label(match.outcome if match else "Nothing new" if is_quiet else run.summary, "title", wrap=True)
        ]
        parts += [Label(each.outcome, "title", wrap=True) for each in match.other_kinds] if match else []
        parts += [Label(f"A database was not refreshed. {problem}", "danger", wrap=True)] if problem else []
        parts += [Label(each, "danger", wrap=True) for each in run.crm_problems]
        parts += self._questions(run.imports)
        if match:
            parts += [Label(note, "caution", wrap=True) for each in _each_kind(match) for note in each.notes]
            parts += [] if is_held_up or problem or run.crm_problems else self._next_steps(match)
            parts += [part for each in _each_kind(match) for part in self._changes(each, bool(match.other_kinds))]
        if opt_outs := sum(each.opt_outs for each in run.imports):
            parts.append(Label(f"{counted(opt_outs, 'new opt-out')} came with these records.", "info", wrap=True))
        read = [f"{report.summary} {report.invalid_values}".strip() for report in run.imports]
        others = (
            each for each in run.files if each.status == FileStatus.UNCHANGED or (each.is_list and not each.is_waiting)
        )
        read += [f"{each.path.name}: {each.says}" for each in others]
        parts += [Label("What was read", "heading"), *map(advice, read)] if read else []
        return [*parts, *([advice(run.written.summary)] if run.written else [])]

    def _questions(self, imports: Sequence[ImportReport]) -> list[Part]:
        asked = {"Answer now": describe_unknown_values([column for report in imports for column in report.consent])}
        if any(report.misread for report in imports):
            asked["Review them"] = "Entries from the earlier reading of a column stay until you lift them."
        return [
            row((Label(text, "caution", wrap=True), 1), button(answer, self._routes.consent.emit))
            for answer, text in asked.items()
            if text
        ]

    def _next_steps(self, match: MatchReport) -> list[Part]:
        routes, duplicates = self._routes, sum(each.records - each.entities for each in _each_kind(match))
        merged = f"{counted(duplicates, 'duplicate')} merged so far." if duplicates else "Nothing has been merged."
        if waiting := [each.kind for each in _each_kind(match) if each.review_items]:
            says = f"{merged} Where Steward is not sure, it asks you, and merges nothing until you answer."
            steps = [
                button(
                    f"Review the {load_kind(kind).plural}" if match.other_kinds else "Start reviewing",
                    partial(routes.review_kind, kind),
                    "primary" if kind == waiting[0] else "",
                )
                for kind in waiting
            ]
            self.next_step, steps = steps[0], [*steps, button("Go to Export", routes.export.emit)]
        else:
            says = f"{merged} Steward has no doubtful ones to ask you about."
            self.next_step = button("Go to Export", routes.export.emit, "primary")
            steps = [self.next_step]
        parts: list[Part] = [
            Label(says, wrap=True),
            *(row(*steps[n : n + 2], STRETCH) for n in range(0, len(steps), 2)),
        ]
        if all(each.last.source for each in self._screen.workspace.connectors.weekly.series()):
            ask = advice("Does your mailer have a list of unsubscribes or bounces? Load it before you send.")
            parts.append(row((ask, 1), button("Load a list…", self.list_wanted.emit)))
        return parts

    def _changes(self, match: MatchReport, names_kind: bool) -> list[Part]:
        if len(match.changes.get("new", ())) == match.entities:
            return []  # the first match, in which everyone is new
        links = []
        for change, ids in match.changes.items():
            words = match.counted_change(change)
            show = partial(self._routes.entity_list.emit, f"Only those of the last match: {words}", ids)
            links.append(button(words, show, "link"))
        anew = [advice(f"Every record was compared afresh, because {match.refit}.")] if match.refit else []
        heading = f"What changed among the {load_kind(match.kind).plural}" if names_kind else "What changed"
        return [
            Label(heading, "heading"),
            row(*links, STRETCH) if links else Label("No records were merged or parted."),
            *anew,
        ]


def _each_kind(match: MatchReport) -> list[MatchReport]:
    return [match, *match.other_kinds]
