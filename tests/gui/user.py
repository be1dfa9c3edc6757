"""Drives the window as a person would: by keys, clicks and what is on screen."""

import csv
from pathlib import Path
from typing import Any

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QTabBar, QTableView, QWidget
from pytestqt.qtbot import QtBot

from steward.gui.comparison.panel import ComparisonPanel
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.screens.records.filters.counted_list import CountedList
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import Choice
from steward.gui.window.main_window import USUAL_SIZE, MainWindow
from steward.gui.window.preferences import Preferences
from steward.gui.window.sidebar import Sidebar
from steward.gui.window.workspace_page import WorkspacePage
from steward.workspace import Workspace
from tests.gui.people import write

_PATIENCE_MS = 120_000


def new_window(folder: Path) -> MainWindow:
    window = MainWindow(Preferences(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)))
    window.showNormal()
    window.resize(USUAL_SIZE)
    return window


class User:
    def __init__(self, qtbot: QtBot, folder: Path, monkeypatch: pytest.MonkeyPatch) -> None:
        self.qtbot, self.folder, self._monkeypatch = qtbot, folder, monkeypatch
        self.window = new_window(folder)
        self.wait()

    @property
    def page(self) -> WorkspacePage:
        assert self.window.workspace_page
        return self.window.workspace_page

    @property
    def workspace(self) -> Workspace:
        return self.window.backend.workspace

    @property
    def comparison(self) -> ComparisonPanel:
        return self.page.current.comparison

    @property
    def dialog(self) -> Any:
        shown = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return next((each for each in shown if not any(other.parent() is each for other in shown)), None)

    @property
    def front(self) -> QWidget:
        return self.dialog or self.window

    def wait(self) -> None:
        """Until the work is done, and whatever is in view has been seen."""
        backend = self.window.backend
        self.qtbot.waitUntil(lambda: not backend.is_working, timeout=_PATIENCE_MS)
        if QApplication.activePopupWidget():
            return
        self.front.activateWindow()
        self.qtbot.waitUntil(self.front.isActiveWindow, timeout=_PATIENCE_MS)
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not backend.is_working, timeout=_PATIENCE_MS)
        screen = self.window.workspace_page and self.page.current
        if isinstance(screen, ComparisonScreen) and screen.comparison.isVisible():
            self.qtbot.waitUntil(lambda: screen.comparison.is_ready, timeout=_PATIENCE_MS)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.press_without_waiting(key)
            self.wait()

    def press_without_waiting(self, key: str) -> None:
        combination = QKeySequence(key)[0]
        QTest.keyClick(self.front.windowHandle(), combination.key(), combination.keyboardModifiers())

    def type(self, text: str) -> None:
        for character in text:
            QTest.keyClick(self.front.windowHandle(), character)

    def button(self, text: str) -> QAbstractButton:
        buttons = self.front.findChildren(QAbstractButton)
        named = [each for each in buttons if each.isVisible() and each.text().startswith(text)]
        (found,) = [each for each in named if not isinstance(each.parent(), Sidebar)] or named
        return found

    def click(self, text: str) -> None:
        assert self.button(text).isEnabled()
        self.button(text).click()
        self.wait()

    def choose(self, choice: Choice, value: object) -> None:
        choice.set_value(value)
        assert choice.value == value
        choice.activated.emit(choice.currentIndex())
        self.wait()

    def show_tab(self, text: str) -> None:
        (bar,) = (each for each in self.window.findChildren(QTabBar) if each.isVisible())
        position = [bar.tabText(each) for each in range(bar.count())].index(text)
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(position).center())
        self.wait()

    def will_pick(self, *paths: Path) -> None:
        """The answer to the system's next file dialogs."""
        self._monkeypatch.setattr(pickers, "several_files", lambda *_: list(paths))
        self._monkeypatch.setattr(pickers, "one_file", lambda *_: paths[0])
        self._monkeypatch.setattr(pickers, "destination", lambda *_, **__: paths[0])

    def drop(self, path: Path) -> None:
        dragged = QMimeData()
        dragged.setUrls([QUrl.fromLocalFile(path)])
        how = Qt.DropAction.CopyAction, dragged, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(), *how))
        self.wait()

    def sees(self) -> str:
        return "\n".join(label.text() for label in self.front.findChildren(QLabel) if label.isVisible())

    def reads(self) -> str:
        return " ".join(self.sees().split())

    def rows(self, table: QTableView | None = None) -> list[list[str]]:
        """Of the given table, or else of all those in view."""
        tables = [table] if table else [each for each in self.front.findChildren(QTableView) if each.isVisible()]
        return [
            [model.index(row, column).data() for column in range(model.columnCount())]
            for model in (each.model() for each in tables)
            for row in range(model.rowCount())
        ]

    def start_import(self, name: str, text: str) -> None:
        self.will_pick(write(self.folder, name, text))
        self.press("Ctrl+I")

    def import_file(self, name: str, text: str) -> None:
        self.start_import(name, text)
        self.click("Import and match")

    def apply_rules(self) -> None:
        self.click("Apply")
        assert "Apply these rules?" in self.sees()
        self.click("Apply")

    def open(self, path: Path) -> None:
        self.will_pick(path)
        self.press("Ctrl+O")

    def search(self, text: str) -> None:
        self.press("Ctrl+F")
        self.type(text)
        self.press("Return")

    def find(self, text: str) -> None:
        """Search, and have the first that is found side by side."""
        self.search(text)
        if self.page.records.table.isVisible():
            self.press("Return")

    def listed(self, name: str = "first_name") -> list[str]:
        """One column of the table under Records."""
        model = self.page.records.table.grid.model()
        return [model.index(row, model.names.index(name)).data() for row in range(model.rowCount())]

    def tick(self, name: str, label: str) -> None:
        """A value in a column's facet."""
        values = self.page.records.filters.cards[name].values
        self.click_line(values, label)

    def click_line(self, listing: CountedList, label: str) -> None:
        item = listing.item([each.label for each in listing.lines].index(label))
        listing.scrollToItem(item)
        QTest.mouseClick(listing.viewport(), Qt.MouseButton.LeftButton, pos=listing.visualItemRect(item).center())
        self.wait()

    def pick(self, text: str) -> None:
        """From the menu that is open."""
        menu = QApplication.activePopupWidget()
        (entry,) = (each for each in menu.actions() if each.text().partition("\t")[0] == text)
        assert entry.isEnabled()
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(entry).center())
        self.wait()

    def golden(self, field: str) -> tuple[str, str]:
        """The golden value in view, and its rule."""
        model = self.comparison.grid.model
        cell = model.cells[[row.field.name for row in model.rows].index(field)][-1]
        return cell.text, cell.aside

    def click_cell(self, field: str, record_number: int) -> None:
        table, model = self.comparison.grid.records, self.comparison.grid.model
        index = model.index([row.field.name for row in model.rows].index(field), record_number - 1)
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(index).center())

    def are_together(self, *refs: str) -> bool:
        return len(self.workspace.entities.get(refs)) == 1

    def export(self, name: str = "out.csv", button: str = "Export…") -> list[dict[str, str]]:
        self.will_pick(self.folder / name)
        self.click(button)
        self.click("OK")
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def restart(self) -> None:
        self.leave()
        self.window = new_window(self.folder)
        self.wait()

    def leave(self) -> None:
        for kind in self.page.screens.changed_rules() if self.window.workspace_page else ():
            self.page.work_on(kind)
            self.page.rules.discard.click()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
