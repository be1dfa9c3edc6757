"""Previewing, confirming and following a push, and looking back at earlier ones."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.screens.export.push.changes import Changes
from steward.gui.screens.export.push.dialogs import confirm_push, show_held
from steward.gui.shared.screen import Routes
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, button, check_box
from steward.gui.widgets.empty_state import EmptyState, NextStep
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.page import Page
from steward.gui.widgets.scrolling import Stack
from steward.gui.widgets.text import Label, advice, moment
from steward.model.outbox import OutboxRow, Push, PushOptions
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress
from steward.support.wording import counted
from steward.workspace import Workspace
from steward.workspace.connectors import (
    UNTRIED,
    Credential,
    Held,
    Line,
    PushPreview,
    PushResult,
    SignInError,
    lines_of,
    summary_of,
)

T = TypeVar("T")
_Sending = Callable[[Workspace, Credential | None, Progress], PushResult]
_NEXT, _MERGED_AWAY = "next", "merged away"
_MERGES = (
    ("approved", "Merges approved one by one"),
    ("bulk", "Those, and bulk answers"),
    ("all", "Those, and automatic merges"),
    ("none", "No merges"),
)
_VALUES = (
    ("changes", "Fill blanks, and real changes"),
    ("never", "Only fill blanks"),
    ("always", "Every golden value"),
)
_NOT_CONNECTED = "Connect Salesforce or HubSpot under Sources, and Steward can make your updates and merges there."
_PULL_NEXT = "Pull under Sources to see the result here too."


class PushPage(Page):
    """Shows one thing at a time: the next push, a revert that is not yet confirmed, a past push, or every merge."""

    def __init__(self, backend: Backend, routes: Routes, use_files: Callable[[], object]) -> None:
        super().__init__()
        self._backend, self._routes = backend, routes
        self._shown: PushPreview | PushResult | None = None
        self._wanted: tuple[str | None, str | int] = None, _NEXT
        """The source, and what to show of it."""
        self._is_reverting = False
        self.source, self.view = Choice("Source"), Choice("Which push to show")
        self.merges, self.values = Choice("Which merges to send", _MERGES), Choice("Which values to send", _VALUES)
        self.redo = check_box("Send reverted changes again", False, self.refresh)
        self.summary, self.remarks, self.changes = Label(role="heading", wrap=True), advice(), Changes()
        self.send, self.go_on = (
            button("Send…", self._confirm, "primary"),
            button("Go on", partial(self._retry, False), "primary"),
        )
        self.retry, self.revert = button("Retry", partial(self._retry, True)), button("Revert…", self._preview_revert)
        self.held, self.back = button("What it held before", self._show_held), button("Back", self._choose)
        self._empty, self._body = EmptyState(), Stack()
        self.warnings = Label(role="caution", wrap=True)
        self._body.addWidget(framed(column(self.summary, self.warnings, self.remarks, (self.changes, 1), spacing=6)))
        self._body.addWidget(self._empty)
        for choice in (self.source, self.view, self.merges, self.values):
            choice.setMaximumWidth(scaled(300))
            choice.chosen.connect(self._choose)
        choices = row(*((each, 3) for each in (self.source, self.view, self.merges, self.values)), STRETCH)
        buttons = self.send, self.go_on, self.retry, self.revert, self.back, self.held, self.redo
        foot = row(*buttons, STRETCH, button("Use files instead", use_files, "link"))
        self.setLayout(column(Label(UNTRIED, "caution", wrap=True), choices, (self._body, 1), foot, spacing=8))
        self.changes.selected.connect(lambda: self.held.setEnabled(self.changes.line is not None))
        self.changes.opened.connect(self._show_held)
        self.first_focus = self.view

    def open(self, source: str | None) -> None:
        """Start at a source's next push, or at its last one if that is unfinished. `refresh` shows it."""
        service = self._backend.workspace.connectors.push
        own = {each.name for each in self._backend.workspace.sources()}
        sources = sorted(service.sources(), key=lambda each: (each != source, each not in own))
        last = next(iter(service.pushes(sources[0])), None) if sources else None
        self._wanted = next(iter(sources), None), last.id if last and last.unsent else _NEXT
        self._is_reverting = False
        # Asking for more than was approved is a choice for one push.
        self.merges.set_value("approved")

    def refresh(self) -> None:
        service = self._backend.workspace.connectors.push
        self.source.set_options(((each, each) for each in service.sources()), self._wanted[0])
        past = [(each.id, _title_of(each)) for each in service.pushes(self.source.value)] if self.source.value else []
        merged = [(_MERGED_AWAY, "Every record merged away")] * bool(service.pushes())
        self.view.set_options([(_NEXT, "The next push"), *past, *merged], self._wanted[1])
        view, source = self.view.value, self.source.value
        self.source.setVisible(source is not None)
        for choice in (self.merges, self.values):
            choice.setVisible(view == _NEXT and source is not None)
        self._say("Working it out…", "")
        if view == _MERGED_AWAY:
            self._read("Finding the merges", lambda ws, _: ws.connectors.push.merged_away(), self._show_merged_away)
        elif source is None:
            self._say("No CRM is connected", _NOT_CONNECTED, ("Go to Sources", self._routes.sources.emit))
        elif view == _NEXT:
            options = PushOptions(self.merges.value, self.values.value, self.redo.isChecked())
            self._read(
                "Preparing the preview", lambda ws, p: ws.connectors.push.preview(source, options, p), self._show
            )
        elif self._is_reverting:
            self._read("Preparing the preview", lambda ws, _: ws.connectors.push.preview_revert(view), self._show)
        else:
            self._read("Reading the push", lambda ws, _: ws.connectors.push.result(view), self._show_result)

    def _read(self, title: str, work: Callable[[Workspace, Progress], T], show: Callable[[T], None]) -> None:
        def refused(error: StewardError) -> bool:
            self._say(
                "No preview", "" if isinstance(error, CancelledError) else str(error), ("Try again", self._choose)
            )
            return True

        self._backend.read_in_steps(title, work, show, refused)

    def _choose(self) -> None:
        self._wanted, self._is_reverting = (self.source.value, self.view.value), False
        self.refresh()

    def _say(self, heading: str, says: str, *steps: NextStep) -> None:
        self._shown = None
        self._empty.say(heading, says, *steps)
        self._body.setCurrentWidget(self._empty)
        self._offer()

    def _list(
        self, summary: str, remarks: str, lines: list[Line], with_results: bool, result: str | None = None
    ) -> None:
        self.summary.setText(summary)
        self.warnings.say("")
        self.remarks.setText(remarks)
        self.remarks.setVisible(bool(remarks))
        self._body.setCurrentIndex(0)
        self.changes.show_lines(lines, with_results, result)

    def _offer(self, *buttons: QWidget | None) -> None:
        for each in (self.send, self.go_on, self.retry, self.revert, self.back, self.held, self.redo):
            each.setVisible(
                each in buttons or (each is self.redo and self.redo.isChecked() and self.merges.isVisible())
            )

    def _show(self, preview: PushPreview) -> None:
        redo = self.redo if preview.held.get(Held.REVERTED) else None
        if preview.is_empty:
            self._say("Nothing to send", " ".join([preview.summary, *preview.remarks]))
            self._offer(redo)
            return
        self._shown = preview
        self._list(preview.summary, " ".join(preview.remarks), preview.lines, False)
        self.warnings.say(" ".join(preview.warnings))
        self.send.setText("Revert these…" if preview.reverts else f"Send to {preview.crm}…")
        self._offer(self.send, self.back if preview.reverts else redo)

    def _show_result(self, result: PushResult) -> None:
        self._shown, push = result, result.push
        shown_first = "Sent" if result.is_first_stop and not push.failed else None
        self._list(summary_of(push), push.stopped or _PULL_NEXT * (not push.unsent), result.lines, True, shown_first)
        self.retry.setText(f"Retry {counted(push.failed, 'failure')}")
        self._offer(
            self.go_on if push.unsent else None,
            self.retry if push.failed else None,
            self.revert if push.can_be_reverted else None,
            self.held,
        )

    def _show_merged_away(self, merges: list[OutboxRow]) -> None:
        if not merges:
            self._say("No record has been merged away", "Once a push has merged one, what it held can be found here.")
            return
        says = "Steward keeps what each held. Find one by its name, its id or any of its values."
        self._list(
            f"{counted(len(merges), 'record')} merged away", says, [x for n in merges for x in lines_of(n)], True
        )
        self._offer(self.held)

    def _show_held(self) -> None:
        if self.held.isVisible() and (line := self.changes.line):
            show_held(self, line.row, self._backend.workspace.connectors.push.held_before(line.row))

    def _preview_revert(self) -> None:
        self._is_reverting = True
        self.refresh()

    def _confirm(self) -> None:
        if isinstance(preview := self._shown, PushPreview):
            send = partial(self._run, preview.source, lambda ws, given, p: ws.connectors.push.send(preview, given, p))
            confirm_push(self, preview, send)

    def _retry(self, failed_too: bool) -> None:
        if isinstance(result := self._shown, PushResult):
            self._run(
                result.source, lambda ws, given, p: ws.connectors.push.retry(result.push.id, failed_too, given, p)
            )

    def _run(self, source: str, work: _Sending, given: Credential | None = None) -> None:
        def sign_in(error: StewardError) -> bool:
            if isinstance(error, SignInError):
                self._routes.sign_in.emit(source, str(error), partial(self._run, source, work))
            return isinstance(error, SignInError)

        def done(result: PushResult) -> None:
            self._wanted, self._is_reverting = (result.source, result.push.id), False
            self.redo.blockSignals(True)
            self.redo.setChecked(False)
            self.redo.blockSignals(False)
            self.merges.set_value("approved")
            self.changes.search.clear()
            self.view.setFocus()
            self._backend.said.emit(result.summary, 0)

        self._backend.write("Sending to the CRM", lambda ws, progress: work(ws, given, progress), done, sign_in)


def _title_of(push: Push) -> str:
    state = ", unfinished" if push.unsent else f", {push.failed:,} failed" if push.failed else ""
    return f"{'Revert' if push.reverts else 'Push'} {push.id}: {moment(push.at)}{state}"
