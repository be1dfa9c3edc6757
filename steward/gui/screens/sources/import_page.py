from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from steward.gui.backend import Backend
from steward.gui.screens.sources.connecting.arrival import Arrival
from steward.gui.screens.sources.draft import FileDraft, settle_kinds
from steward.gui.screens.sources.file_form import FileForm
from steward.gui.screens.sources.lookup.columns import WHAT_IT_IS_FOR
from steward.gui.screens.sources.new_workspace import NewWorkspace, unused
from steward.gui.screens.sources.questions import ask_about, ask_about_phones
from steward.gui.screens.sources.refreshing import ask_about_retiring
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, column, page_head, row
from steward.gui.widgets.page import Page
from steward.gui.widgets.text import Label, caption, tooltip
from steward.model.taken_files import TakenFile
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress, part_of
from steward.workspace import Workspace, jobs
from steward.workspace.connectors import ShrunkError
from steward.workspace.imports import ImportReport
from steward.workspace.matcher import MatchReport
from steward.workspace.planning import ImportPlan, whole_table


class ImportPage(Page):
    """The page for checking several files, then importing and matching them as one step.

    Given an `arrival`, it is for those rows from a CRM or a database, and takes no files.
    """

    imported = Signal(object, list, object)
    """The workspace's path, the `ImportReport`s and the `MatchReport`."""
    abandoned = Signal()
    lookup_wanted = Signal(object, object, str)
    """The path of the one file, which is to be looked up instead, how the steward has said to read it, and its kind."""

    def __init__(self, backend: Backend, arrival: Arrival | None = None) -> None:
        super().__init__()
        self._backend, self._is_new = backend, not backend.is_open
        self._known = [] if self._is_new else backend.workspace.imports.sources()
        self._answers = [] if self._is_new else backend.workspace.lists.meanings.answers()
        self._main_kind = None if self._is_new else backend.workspace.imports.kinds()[0].name
        self._path = None if self._is_new else backend.workspace.path
        self.forms: list[FileForm] = []
        self.tabs, self.problem = QTabWidget(), Label(role="danger", wrap=True)
        self.tabs.tabBar().setAccessibleName("Files to import")
        self.new = NewWorkspace()
        self.start = button("Import and match", self._start, "primary")
        self.cancel, self.remove = button("Cancel", self.abandoned.emit), button("Leave this file out", self._remove)
        self.look_up = button("Only look it up…", self._look_up)
        self.look_up.setToolTip(tooltip(WHAT_IT_IS_FOR))
        says = "Steward has recognised the columns. Correct any that it got wrong."
        says += " Your files are never changed." * (arrival is None)
        self._more = button("Add files…", self._add_more)
        self.arrival = arrival
        head = page_head("Import", says, self._more, self.remove)
        foot = row(self.start, self.look_up, self.cancel, STRETCH, self.new)
        self.setLayout(column(head, (self.tabs, 1), self.problem, foot, spacing=10, margins=PAGE_MARGINS))
        self.new.setVisible(self._is_new)
        self.problem.hide()
        self.look_up.hide()
        self._more.setVisible(arrival is None)
        self.remove.setVisible(arrival is None)

    def show_arrival(self) -> None:
        assert self.arrival is not None
        drafts = [
            FileDraft(each.table.path, each.source, plan=each, earlier_answers=self._answers, is_connected=True)
            for each in self.arrival.plans
        ]

        def look_at_every_cell(progress: Progress) -> None:
            for number, draft in enumerate(drafts):
                progress(f"Reading {draft.path.name}", number / len(drafts))
                draft.look_closely()

        def show(_: None) -> None:
            self._add_forms(drafts)
            self._show_state()

        def give_up(_: StewardError) -> bool:
            self._show_state()
            return False

        self.setEnabled(False)
        self._backend.read_files("Reading the columns", look_at_every_cell, show, give_up)

    def add_files(self, files: Sequence[Path]) -> None:
        drafts = [form.draft for form in self.forms]
        for file in map(whole_table, files):
            if all(file.resolve() != draft.path.resolve() for draft in drafts):
                source = unused(file.stem, {draft.source for draft in drafts})
                drafts.append(FileDraft(file, source, earlier_answers=self._answers))
        self._read(drafts[len(self.forms) :], None)

    def add_next_file(self, file: Path, last: TakenFile) -> None:
        """Add a file that is to be read as an earlier one of its source was."""
        draft = FileDraft(whole_table(file), last.source, earlier_answers=self._answers, follows=last.reading)
        if last.reading:
            draft.encoding, draft.sheet = last.reading.encoding, last.reading.sheet
        self._read([draft], None)

    def save_as(self, path: Path) -> None:
        self.new.save_as(path)

    def _read(self, drafts: list[FileDraft], into: FileForm | None) -> None:
        """Read the drafts' files. The thread works on copies, since a cancelled read runs on for a while."""
        usual, known, copies = self._main_kind, self._known, [replace(draft) for draft in drafts]
        others = [form.draft for form in self.forms if form is not into]
        compared_with = self._path if known else None

        def work(progress: Progress) -> None:
            for number, draft in enumerate(copies):
                progress(f"Reading {draft.path.name}", number / len(copies))
                beside = [each.plan.kind.name for each in (*others, *copies[:number]) if each.plan]
                draft.read(usual, beside, known, part_of(progress, number / len(copies), (number + 1) / len(copies)))
            if compared_with:
                with Workspace.open(compared_with) as workspace:
                    for draft in copies:
                        draft.recognise(workspace, may_rename=into is None)

        def show(_: None) -> None:
            if into:
                into.draft = copies[0]
                into.show_draft()
            else:
                self._add_forms(copies)
            self._show_state()

        def give_up(error: StewardError) -> bool:
            if into and into.draft.plan:
                into.draft.encoding, into.draft.sheet = into.draft.plan.table.encoding, into.draft.plan.table.sheet
                into.show_draft()
            self._show_state()
            return False

        self.setEnabled(False)
        self._backend.read_files("Reading files", work, show, give_up)

    def _add_forms(self, drafts: list[FileDraft]) -> None:
        first = len(self.forms)
        for draft in drafts:
            form = FileForm(draft, self._known)
            form.reread_needed.connect(self._reread)
            form.kind_may_differ.connect(self._settle_kinds)
            form.corrected.connect(self._name_tabs)
            self.forms.append(form)
            self.tabs.addTab(form, "")
        self.tabs.setCurrentIndex(first)

    def _reread(self) -> None:
        form = self.forms[self.tabs.currentIndex()]
        self._read([form.draft], form)

    def _show_state(self) -> None:
        if not self.forms:
            self.abandoned.emit()
            return
        self.setEnabled(True)
        self._settle_kinds()
        unread = next((form.draft.path.name for form in self.forms if not form.draft.plan), None)
        self.problem.say(f"{unread} cannot be read. Choose its encoding, or leave it out." if unread else "")
        self.start.setEnabled(not unread)
        self.look_up.setVisible(bool(self._known) and len(self.forms) == 1 and not (unread or self.arrival))
        self.first_focus = self.tabs.tabBar() if unread else self.start
        self.setFocus()

    def _settle_kinds(self) -> None:
        changed = settle_kinds([form.draft for form in self.forms], self._known, self._main_kind)
        for form in self.forms:
            if any(form.draft is each for each in changed):
                form.show_draft()
        self._name_tabs()
        if self._is_new:
            named = [Path(self.arrival.name)] if self.arrival else [form.draft.path for form in self.forms]
            self.new.suggest(named, {each.kind.name for each in self._plans()})

    def _plans(self) -> list[ImportPlan]:
        return [form.draft.plan for form in self.forms if form.draft.plan]

    def _name_tabs(self) -> None:
        is_mixed = len({each.kind.name for each in self._known} | {each.kind.name for each in self._plans()}) > 1
        for position, draft in enumerate(form.draft for form in self.forms):
            kind = f" · {draft.plan.kind.plural}" if is_mixed and draft.plan else ""
            self.tabs.setTabText(position, f"{caption(draft.path.name, 40)}{kind} {draft.flag}".strip())

    def _add_more(self) -> None:
        if files := pickers.several_files(self, "Choose files to import", pickers.TABLES):
            self.add_files(files)

    def _look_up(self) -> None:
        draft = self.forms[0].draft
        mapping = draft.plan and {header: draft.plan.mapping[header] for header in draft.plan.corrected}
        reading = {"mapping": mapping, "encoding": draft.encoding, "sheet": draft.sheet}
        self.lookup_wanted.emit(draft.path, reading, self._plans()[0].kind.name)

    def _remove(self) -> None:
        position = self.tabs.currentIndex()
        self.tabs.removeTab(position)
        self.forms.pop(position).deleteLater()
        self._show_state()

    def _start(self) -> None:
        path, plans = self._path or self.new.path, self._plans()
        if self._is_new and path.exists():
            self.problem.say(f"{path.name} already exists. Choose another name, or open it and import from there.")
            return
        for position, form in enumerate(self.forms):
            if form.draft.plan and form.draft.plan.is_region_unclear:
                self.tabs.setCurrentIndex(position)
                ask_about_phones(self, form.draft.plan, partial(self._take_region, form.draft.plan))
                return
        arrival = self.arrival

        def work(progress: Progress) -> tuple[list[ImportReport], MatchReport]:
            jobs.make_folder(path.parent)
            with jobs.opened_for_writing(path, jobs.main_kind(plans)) as workspace:
                part = part_of(progress, 0, 0.25)
                reports = arrival.apply(workspace, plans, part) if arrival else workspace.import_files(plans, part)
                return reports, workspace.match(progress=part_of(progress, 0.25, 1))

        self.problem.say("")
        self._backend.write_files(
            "Importing and matching", work, lambda made: self.imported.emit(path, *made), self._refused
        )

    def _refused(self, error: StewardError) -> bool:
        if isinstance(error, CancelledError):
            return False
        drafts = [form.draft for form in self.forms]
        if isinstance(error, ShrunkError):
            ask_about_retiring(self, error, self._start_retiring)
        elif not ask_about(self, error, drafts, self.tabs.setCurrentIndex, self._start_with_answer):
            self.problem.say(f"Nothing was imported. {error}")
        return True

    def _take_region(self, answered: ImportPlan) -> None:
        """Go on. One CRM's leads, contacts and accounts are asked about once."""
        for plan in self._plans() if self.arrival else ():
            if plan.is_region_unclear:
                plan.region = answered.chosen_region
        self._start_with_answer()

    def _start_retiring(self) -> None:
        for plan in self._plans():
            plan.may_retire_many = True
        self._start()

    def _start_with_answer(self) -> None:
        for form in self.forms:
            form.show_draft()
        self._start()
