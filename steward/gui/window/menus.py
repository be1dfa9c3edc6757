from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from steward.gui.backend import Backend
from steward.gui.manual import show_manual
from steward.gui.screens.records.erasure import ask_whom_to_erase
from steward.gui.screens.sources.connecting.dialog import CONNECT
from steward.gui.screens.sources.lookup.columns import LOOK_UP, offer_lookup
from steward.gui.screens.sources.refitting import REFIT, offer_refit
from steward.gui.shared.own_name import ask_for_name
from steward.gui.team.handing_in import HAND_IN, choose_hand_ins
from steward.gui.theme import APPEARANCES
from steward.gui.widgets.controls import action
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.layouts import form, row
from steward.gui.widgets.text import Label, caption
from steward.gui.window.kind_switch import SWITCH_KEY
from steward.gui.window.places import IN_A_HAND_OUT, SHORTCUTS
from steward.gui.window.workspace_page import WorkspacePage
from steward.support.workspace_names import workspace_name

_Standard = QKeySequence.StandardKey
_LETTER_KEYS = {
    "A": "Accept, merge or approve",
    "N": "Not the same",
    "S": "Split into groups",
    "D": "Companies: parent and child",
    "J": "Choose the account or parent",
    "L": "Leave for later",
    "1 to 9": "Take that record out",
    "M": "Let another record survive",
    "B": "Show or hide the details",
    "H": "Copy an id, or open the CRM",
    "I": "Pin fields to the top",
    "E": "Edit a golden value",
    "X": "Suppress: keep out of send lists",
    "T": "Add a note to the decision",
    "Q, R, Y": "Ask a colleague; reply; agree",
    "↑ ↓": "Previous or next item",
    "V": "Go to the values (Esc returns)",
    "P, U": "Pick that value; unlock it",
    "O": "Where each value came from",
    "Y, C": "Keep a disputed lock; change it",
    "F": "Show all fields, or fewer",
}
_TABLE_KEYS = {
    "K": "Records: keep to compare",
    "W": "Records: why are they apart?",
    "Enter": "Table: open side by side\nSuppression: whom it hits",
    "Esc": "Back to the table",
    "F2": "Table: edit the cell",
    "Del": "Table: clear the cells\nSuppression: remove entries",
    "Ctrl+C": "Table: copy",
    "Alt+↓": "Table: the column's menu",
    "Shift+F10": "Table: the cell's menu",
}


class Menus(QObject):
    """The menu bar, and the sheet that lists every key."""

    files_wanted, workspace_wanted, sample_wanted = Signal(), Signal(), Signal()
    new_wanted, backup_wanted, restore_wanted, close_wanted = Signal(), Signal(), Signal(), Signal()
    connect_wanted = Signal()
    recent_chosen, appearance_chosen = Signal(object), Signal(str)

    def __init__(self, window: QMainWindow, backend: Backend, appearance: str) -> None:
        super().__init__(window)
        self._window, self._backend = window, backend
        self._page: WorkspacePage | None = None
        bar = window.menuBar()
        file, edit, self.decide, view, help_ = map(bar.addMenu, ("&File", "&Edit", "&Decide", "&View", "&Help"))
        self.new = self._add(file, "&New workspace…", self.new_wanted.emit, "Ctrl+N")
        self.open = self._add(file, "&Open a workspace…", self.workspace_wanted.emit, _Standard.Open)
        self.recent = file.addMenu("Open &recent")
        self.sample = self._add(file, "Try the &sample", self.sample_wanted.emit)
        file.addSeparator()
        self.import_files = self._add(file, "&Import files…", self.files_wanted.emit, "Ctrl+I")
        self.connect_to = self._add(file, CONNECT.replace("database", "&database"), self.connect_wanted.emit)
        self.look_up = self._add(file, f"&{LOOK_UP}", lambda: offer_lookup(window, self._backend))
        self.run_again = self._add(file, "Run &again with the newest files…", self._run_again, "Ctrl+Shift+I")
        self.match = self._add(file, "&Match new and changed records", self._match, "Ctrl+R")
        self.refit = self._add(file, f"&{REFIT}", self._refit, "Ctrl+Shift+R")
        self.hand_in = self._add(file, f"&{HAND_IN}", lambda: choose_hand_ins(window, self._backend))
        self.export = self._add(file, "&Export…", partial(self._go_to, "Export"), "Ctrl+E")
        file.addSeparator()
        self.back_up = self._add(file, "&Back up…", self.backup_wanted.emit)
        self.restore = self._add(file, "Res&tore a backup…", self.restore_wanted.emit)
        file.addSeparator()
        self.close = self._add(file, "&Close the workspace", self.close_wanted.emit, _Standard.Close)
        self._add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        self.undo = self._add(edit, "&Undo", self._undo, _Standard.Undo)
        self.redo = self._add(edit, "&Redo", self._redo)
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        edit.addSeparator()
        self.find = self._add(edit, "&Find", self._find, _Standard.Find)
        edit.addSeparator()
        self.erase = self._add(edit, "&Erase someone with no record…", self._erase)
        self.name = self._add(edit, "Your &name…", lambda: ask_for_name(window, self._backend))
        self.screens = [self._add(view, title, partial(self._go_to, title), key) for title, key in SHORTCUTS.items()]
        self.switch = self._add(view, "", self._switch_kind, SWITCH_KEY)
        view.addSeparator()
        submenu, group = view.addMenu("&Appearance"), QActionGroup(self)
        self.appearances = {
            name: self._add(submenu, text, partial(self.appearance_chosen.emit, name))
            for name, text in APPEARANCES.items()
        }
        for name, entry in self.appearances.items():
            entry.setCheckable(True)
            entry.setChecked(name == appearance)
            group.addAction(entry)
        self.guide = self._add(help_, "&Guide", partial(show_manual, window))
        self.keys = self._add(help_, "&Keyboard shortcuts", self._show_keys, "F1")
        self.about = self._add(help_, "&About Steward", self._show_about)
        self.about.setMenuRole(QAction.MenuRole.AboutRole)

    def follow_state(self, page: WorkspacePage | None, is_importing: bool) -> None:
        """Enable what can be done now. `page` is the open workspace's, which the entries then act on."""
        backend, is_idle = self._backend, not self._backend.is_writing_long
        self._page = page = page if is_idle and not is_importing else None
        self._show_what_the_file_allows()
        self.import_files.setEnabled(is_idle)
        self.name.setEnabled(is_idle)
        for entry in (self.new, self.open, self.sample, self.connect_to, self.restore):
            entry.setEnabled(is_idle and not is_importing)
        for entry in (
            self.look_up,
            self.run_again,
            self.match,
            self.refit,
            self.hand_in,
            self.export,
            self.back_up,
            self.close,
            self.find,
            self.erase,
            *self.screens,
        ):
            entry.setEnabled(page is not None)
        for entry, verb, target in (
            (self.undo, "&Undo", page and backend.workspace.history.next_undo()),
            (self.redo, "&Redo", page and backend.workspace.history.next_redo()),
        ):
            entry.setEnabled(bool(target))
            entry.setData(target.id if target else 0)
            entry.setText(f"{verb}: {caption(target.summary, 60)}" if target else verb)
        if page and not self.undo.data() and backend.workspace.history.passed_over():
            self.undo.setEnabled(True)  # so that the key can say why it does nothing
        others = [each for each in backend.workspace.imports.kinds() if each.name != backend.kind] if page else []
        self.switch.setVisible(bool(others))
        self.switch.setText(f"Switch to {' or '.join(each.plural for each in others)}")
        offered = page.current.decision_actions() if page else []
        if offered != self.decide.actions():
            for entry in self.decide.actions():
                self.decide.removeAction(entry)
            self.decide.addActions(offered)
        self.decide.setEnabled(bool(offered))
        self.recent.setEnabled(self.open.isEnabled() and not self.recent.isEmpty())

    def show_recent(self, paths: list[Path]) -> None:
        for entry in self.recent.actions():
            self.recent.removeAction(entry)
            entry.deleteLater()
        for path in paths:
            self.recent.addAction(caption(workspace_name(path)), partial(self.recent_chosen.emit, path))

    def _show_what_the_file_allows(self) -> None:
        """Hide what is of no use in a hand-out, which also turns off its keys."""
        bringing_in = self.import_files, self.connect_to, self.look_up, self.run_again, self.hand_in
        screens = (each for each, title in zip(self.screens, SHORTCUTS, strict=True) if title not in IN_A_HAND_OUT)
        for entry in (
            *bringing_in,
            self.match,
            self.refit,
            self.export,
            self.back_up,
            self.restore,
            self.erase,
            *screens,
        ):
            entry.setVisible(not self._backend.in_hand_out)

    def _add(self, menu: QMenu, text: str, triggered: Callable[[], object], keys: str | _Standard = "") -> QAction:
        made = action(self._window, text, triggered, keys)
        menu.addAction(made)
        return made

    def _go_to(self, title: str) -> None:
        if page := self._page:
            page.go_to_title(title)

    def _switch_kind(self) -> None:
        if page := self._page:
            page.work_on(page.sidebar.kinds.after(self._backend.kind))

    def _run_again(self) -> None:
        if page := self._page:
            page.run_again()

    def _match(self) -> None:
        if page := self._page:
            page.match(False)

    def _refit(self) -> None:
        if page := self._page:
            offer_refit(page.current)

    def _undo(self) -> None:
        """Undo the action that the menu names, not one that another window has made a moment ago."""
        if page := self._page:
            page.undoing.undo_own(self.undo.data())

    def _redo(self) -> None:
        if (page := self._page) and (target := self.redo.data()):
            page.undoing.redo(target)

    def _erase(self) -> None:
        if page := self._page:
            ask_whom_to_erase(page.current)

    def _find(self) -> None:
        if page := self._page:
            box = page.current.search_box
            if box is None or not box.isVisible():
                page.go_to(page.records)
                box = page.records.search
            box.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _show_keys(self) -> None:
        files = self.new, self.open, self.import_files, self.run_again, self.match, self.refit, self.export
        entries = self.undo, self.redo, self.find, *files
        anywhere = {
            entry.shortcut().toString(QKeySequence.SequenceFormat.NativeText): entry.iconText().partition(":")[0]
            for entry in (*entries, *self.screens, self.switch)
            if entry.isVisible()
        }
        groups = _LETTER_KEYS, _TABLE_KEYS, anywhere
        columns = [form(*((key, Label(does, wrap=True)) for key, does in keys.items())) for keys in groups]
        message = "Letters act on the records in view, and never while you are typing. Esc cancels long work."
        tell(self._window, "Keyboard shortcuts", message, row(*columns, spacing=28), width=980)

    def _show_about(self) -> None:
        about = "Turns messy contact and company lists into golden records that a person stands behind."
        stays = "Your data stays on this computer, unless you send it to a CRM or a database of yours."
        tell(self._window, f"Steward {version('steward')}", f"{about} {stays}")
