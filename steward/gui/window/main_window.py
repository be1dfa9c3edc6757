from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from steward.gui.backend import Backend
from steward.gui.backups.commands import BackupCommands
from steward.gui.screens.records.erasure import tell_what_remains
from steward.gui.screens.sources.connecting.arrival import Arrival
from steward.gui.screens.sources.connecting.dialog import ConnectDialog
from steward.gui.screens.sources.import_page import ImportPage
from steward.gui.screens.sources.lookup.columns import look_up
from steward.gui.screens.welcome.screen import WelcomeScreen
from steward.gui.team.dropped import are_for_handing_in, refusal_of
from steward.gui.team.handing_in import offer_hand_in
from steward.gui.theme import apply_theme
from steward.gui.widgets import pickers
from steward.gui.widgets.dialogs import confirm, tell
from steward.gui.widgets.text import one_line
from steward.gui.window import view_state
from steward.gui.window.held_keys import HeldKeys
from steward.gui.window.lost_file import watch_for_lost_file
from steward.gui.window.menus import Menus
from steward.gui.window.preferences import Preferences
from steward.gui.window.progress import ProgressCard
from steward.gui.window.router import Router
from steward.gui.window.status_bar import StatusBar
from steward.gui.window.workspace_page import WorkspacePage
from steward.model.kinds import load_kind
from steward.model.taken_files import TakenFile
from steward.support.data_files import resource_path
from steward.support.errors import DamagedError, StewardError
from steward.support.wording import joined
from steward.support.workspace_names import workspace_name
from steward.workspace import jobs
from steward.workspace.imports import ImportReport
from steward.workspace.matcher import MatchReport
from steward.workspace.privacy import Erasure

USUAL_SIZE = QSize(1366, 768)
_ROOM_FOR_THE_FRAME = QSize(20, 60)


class MainWindow(QMainWindow):
    """The main window: it shows the welcome screen, an import, or an open workspace."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences, self.backend = preferences, Backend(self)
        self._follow_appearance()
        self.workspace_page: WorkspacePage | None = None
        self.import_page: ImportPage | None = None
        self.setWindowIcon(QIcon(str(resource_path("icons/steward.svg"))))
        self.welcome, self.status = WelcomeScreen(self.windowIcon()), StatusBar(self.backend, self._take_back)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(self._pages)
        self.setStatusBar(self.status)
        self.backups = BackupCommands(self, self.backend, self._open_now, self._close_now)
        self.progress, self.menus = ProgressCard(self.backend, self), Menus(self, self.backend, self.appearance)
        self._held_keys = HeldKeys(self)
        watch_for_lost_file(self, self.backend, self._close_now, self._open_now)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(preferences.geometry()):
            self._take_usual_size()
        for part in (self.welcome, self.menus):
            part.files_wanted.connect(self.choose_files)
            part.connect_wanted.connect(self.offer_to_connect)
            part.workspace_wanted.connect(self.choose_workspace)
            part.sample_wanted.connect(self.try_sample)
            part.recent_chosen.connect(self.open_workspace)
        self.menus.new_wanted.connect(self.new_workspace)
        self.menus.backup_wanted.connect(self.backups.back_up)
        self.menus.restore_wanted.connect(lambda: self._unless_rules_would_be_lost(self.backups.offer_restore))
        self.menus.close_wanted.connect(lambda: self._unless_rules_would_be_lost(self._close_now))
        self.menus.appearance_chosen.connect(self.set_appearance)
        self.backend.failed.connect(self.show_failure)
        self.backend.busy_changed.connect(self._follow_work)
        self.backend.changed.connect(self._follow_change)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_appearance)
        self._show_page()

    @property
    def appearance(self) -> str:
        return self.preferences.text("appearance", "system")

    def set_appearance(self, appearance: str) -> None:
        self.preferences.set_text("appearance", appearance)
        self._follow_appearance()

    def show_failure(self, message: str) -> None:
        tell(self, "That could not be done", message)

    def go_to(self, title: str) -> None:
        if self.workspace_page:
            self.workspace_page.go_to_title(title)

    def choose_files(self) -> None:
        if files := pickers.several_files(self, "Choose files to import", pickers.TABLES):
            self.import_files(files)

    def choose_workspace(self) -> None:
        if path := pickers.one_file(self, "Open a workspace", pickers.WORKSPACES, jobs.workspaces_folder()):
            self.open_workspace(path)

    def new_workspace(self) -> None:
        """Ask for files, and only then close the open workspace, since a new one is made by its first import."""

        def start(files: list[Path]) -> None:
            self._close_now()
            self.import_files(files)

        if files := pickers.several_files(self, "Choose the files for the new workspace", pickers.TABLES):
            self._unless_rules_would_be_lost(partial(start, files))

    def import_files(self, files: Sequence[Path]) -> None:
        """Start importing files into the open workspace, or else into a new one."""
        self._importing().add_files(files)

    def offer_to_connect(self) -> None:
        ConnectDialog(self, self.backend, self._check_arrival)

    def _check_arrival(self, arrival: Arrival) -> None:
        self._importing(arrival).show_arrival()

    def _importing(self, arrival: Arrival | None = None) -> ImportPage:
        if self.import_page is None:
            self.import_page = ImportPage(self.backend, arrival)
            self.import_page.imported.connect(self._show_imported)
            self.import_page.abandoned.connect(self._leave_import)
            self.import_page.lookup_wanted.connect(self._look_up_instead)
            self._pages.addWidget(self.import_page)
            self.status.say("")
            self._show_page()
        return self.import_page

    def _look_up_instead(self, path: Path, reading: dict[str, object], kind: str) -> None:
        self._leave_import()
        if self.workspace_page and kind in self.workspace_page.sidebar.kinds.held:
            self.workspace_page.work_on(kind)
        look_up(self, self.backend, path, **reading)

    def _check_next_file(self, path: Path, last: TakenFile) -> None:
        """Take by hand a file that the weekly run would not."""
        if last.source:
            self._importing().add_next_file(path, last)
        elif self.workspace_page:
            self.workspace_page.suppression.load_next_list(path, last)

    def try_sample(self) -> None:
        self.backend.write_files(
            "Preparing the sample",
            lambda progress: jobs.demo(progress=progress),
            lambda run: self.open_workspace(Path(run.workspace)),
        )

    def open_workspace(self, path: Path) -> None:
        self._unless_rules_would_be_lost(partial(self._open_now, path))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._kinds_with_changed_rules() and self.backend.writing is None:
            event.ignore()
            self._unless_rules_would_be_lost(self._quit)
            return
        self.preferences.set_geometry(self.saveGeometry())
        self._drop_workspace_page()
        self.hide()
        self.backups.automatic.stop()
        self.backend.shut_down()
        self.backups.automatic.shut_down()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files_in(event.mimeData()) and self._can_take_files():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.take_files(_files_in(event.mimeData()))

    def take_files(self, files: Sequence[Path]) -> None:
        """Open, hand in, restore, load or import files that were dropped or double-clicked, by what they are."""
        ending = files[0].suffix.lower() if len(files) == 1 and self.import_page is None else ""
        if files and not self._can_take_files():
            self.status.say(f"Finish what is under way, then open {files[0].name} again.")
        elif self.import_page is None and are_for_handing_in(self.backend, files):
            offer_hand_in(self, self.backend, files, self.open_workspace)
        elif ending == ".steward":
            self.open_workspace(files[0])
        elif ending == ".steward-backup":
            self._unless_rules_would_be_lost(partial(self.backups.offer_restore_from, files[0]))
        elif refusal := refusal_of(self.backend, files):
            self.show_failure(refusal)
        elif files and self.workspace_page and self.workspace_page.suppression.isVisible():
            self.workspace_page.suppression.take_dropped(files)
        elif files:
            self.import_files(files)

    def _can_take_files(self) -> bool:
        if self.import_page and self.import_page.arrival:
            return False
        return (self._pages.currentWidget() or self._pages).isEnabled() and not QApplication.activeModalWidget()

    def _take_usual_size(self) -> None:
        room = self.screen().availableSize() - _ROOM_FOR_THE_FRAME
        self.resize(USUAL_SIZE.boundedTo(room))
        if self.size() != USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _unless_rules_would_be_lost(self, then: Callable[[], object]) -> None:
        if self.backend.writing:
            return
        if changed := self._kinds_with_changed_rules():
            whose = "" if changed == [self.backend.kind] else f" for {joined([load_kind(n).plural for n in changed])}"
            unapplied = f"Your changes under Rules{whose} have not been applied."
            confirm(self, "Discard the changed rules?", unapplied, "Discard", then)
        else:
            then()

    def _kinds_with_changed_rules(self) -> list[str]:
        return list(self.workspace_page.screens.changed_rules()) if self.workspace_page else []

    def _open_now(self, path: Path) -> None:
        if page := self._open(path):
            page.start_at_the_work()
            if left_at := view_state.from_text(self.preferences.view_state(path), self.backend.workspace):
                page.return_to(left_at)
            self._show_page()

    def _open(self, path: Path) -> WorkspacePage | None:
        self._save_place()  # while the backend still works on that page's kind
        try:
            self.backend.open(path)
        except DamagedError as error:
            self.backups.offer_restore_of_damaged(path, str(error))
            return None
        except StewardError as error:
            self.show_failure(str(error))
            return None
        self._discard(self.workspace_page)
        self.workspace_page = None
        self.backups.automatic.start()
        self.preferences.add_recent(path)
        return self._new_workspace_page()

    def _new_workspace_page(self) -> WorkspacePage:
        self._drop_workspace_page()
        self.workspace_page = page = WorkspacePage(self.backend)
        Router(page, self.backend)
        page.routes.import_files.connect(self.choose_files)
        page.routes.connect_wanted.connect(self.offer_to_connect)
        page.routes.arrived.connect(self._check_arrival)
        page.sources.waiting.check_wanted.connect(self._check_next_file)
        page.sources.report.list_wanted.connect(lambda: page.suppression.choose_list())
        page.routes.erased.connect(self._show_erased)
        page.screen_changed.connect(self._update_menus)
        self._pages.addWidget(page)
        self.status.say("")
        return page

    def _show_erased(self, erasure: Erasure) -> None:
        """Make every screen anew, since any of them may hold the erased person: in a search, a note or a preview."""
        before, page = self.workspace_page, self._new_workspace_page()
        if before:
            page.screens.take_over_rules(before.screens)
        page.current = page.records
        self._show_page()
        self.status.say(f"Erased {erasure.entity_id or 'them'} for good.")
        tell_what_remains(self, erasure)

    def _close_now(self) -> None:
        self.backups.automatic.stop()
        if self.import_page:
            self._leave_import()
        self._drop_workspace_page()
        self.backend.close()
        self.status.say("")
        self._show_page()

    def _quit(self) -> None:
        self._drop_workspace_page()
        self.close()

    def _drop_workspace_page(self) -> None:
        self._save_place()
        page, self.workspace_page = self.workspace_page, None
        self._discard(page)

    def _save_place(self) -> None:
        if page := self.workspace_page:
            self.preferences.set_view_state(page.path, view_state.as_text(page.view_state()))

    def _discard(self, page: QWidget | None) -> None:
        if page:
            self._pages.removeWidget(page)
            page.hide()
            page.deleteLater()

    def _leave_import(self) -> None:
        page, self.import_page = self.import_page, None
        self._discard(page)
        self._show_page()

    def _show_imported(self, path: Path, imports: list[ImportReport], match: MatchReport) -> None:
        if page := self.workspace_page or self._open(path):
            page.current = page.sources
        self._leave_import()
        if page:
            page.show_run(match, imports)

    def _show_page(self) -> None:
        page = self.import_page or self.workspace_page or self.welcome
        self._pages.setCurrentWidget(page)
        if self.workspace_page and page is self.workspace_page:
            self.workspace_page.go_to(self.workspace_page.current)
        page.setFocus()
        self.welcome.show_recent(self.preferences.recent())
        self.menus.show_recent(self.preferences.recent())
        self._update_menus()
        self.status.show_tally()

    def _show_title(self) -> None:
        name = one_line(workspace_name(self.backend.workspace.path)) if self.workspace_page else ""
        if name and self.backend.workspace.imports.kinds()[1:]:
            name += f" ({self.backend.workspace.kind.plural})"
        # In a title, Qt takes "[*]" for its mark of unsaved changes.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} – Steward" if name else "Steward")

    def _update_menus(self) -> None:
        self.menus.follow_state(self.workspace_page, is_importing=self.import_page is not None)
        if self.import_page and self.import_page.arrival:
            self.menus.import_files.setEnabled(False)
        self._show_title()

    def _take_back(self) -> None:
        if self.workspace_page and (action := self.status.offered):
            undoing = self.workspace_page.undoing
            (undoing.redo if action.undone else undoing.undo)(action.id)

    def _follow_change(self) -> None:
        if self.workspace_page and self.import_page is None:
            self.workspace_page.refresh()
        self._update_menus()

    def _follow_work(self) -> None:
        is_idle = not self.backend.is_writing_long
        if is_idle != self._pages.isEnabled():
            self._pages.setEnabled(is_idle)
            self.status.setEnabled(is_idle)
            self._update_menus()
            ((self._pages.currentWidget() or self._pages) if is_idle else self.progress).setFocus()

    def _follow_appearance(self) -> None:
        apply_theme(self.appearance)


def _files_in(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
