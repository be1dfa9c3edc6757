"""What must hold wherever a steward looks, checked on data that is written like markup."""

from collections.abc import Iterator

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QStyleHints, QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QTabBar,
    QTableView,
    QWidget,
)

from steward.gui.theme import DARK, LIGHT, colours
from steward.gui.widgets.controls import Choice
from steward.gui.window.main_window import USUAL_SIZE
from tests.gui.more_exports import pick_export
from tests.gui.people import RULES, write
from tests.gui.queues import pick_more
from tests.gui.user import User

MARKUP = "<b>R&D"
FILE = f"""id,First name,Last name,Email,Title,{MARKUP} column
1,{MARKUP},Brisco,walt@larkmoor.example,{MARKUP} lead,{MARKUP} one
2,{MARKUP}s,Brisco,wb@norvik.example,{MARKUP} {"long" * 500},{MARKUP} two
"""


def tour(user: User) -> Iterator[None]:
    """Stops at every screen and dialog."""
    user.start_import("R&D.csv", FILE)
    user.window.import_page.forms[0].source.setEditText(MARKUP)
    yield
    user.click("Import and match")
    user.press("Ctrl+5")
    user.will_pick(write(user.folder, "rules.toml", RULES.replace("Same surname", MARKUP)))
    user.click("Load from a file")
    yield
    user.click("Apply")
    yield
    user.click("Apply")
    user.press("Ctrl+2", "F")
    for name in ("Filter and sort…", "Bulk accept…"):
        pick_more(user, name)
        yield
        user.press("Esc")
    for field, number in (("title", 1), ("title", 2)):
        user.click_cell(field, number)
        user.press("T")
        user.type(MARKUP)
        user.press("Return", "P")
    for key in ("S", "E", "X", "A", "O", "F1"):
        user.press(key)
        assert user.dialog
        yield
        user.press("Esc")
    user.press("Ctrl+5")
    rules = user.page.rules
    yield
    user.click("More rules")
    user.show_tab("Merge policies")
    user.click("Add a policy")
    user.type(MARKUP)
    user.press("Return")
    for number in range(rules.tabs.count()):
        user.show_tab(rules.tabs.tabText(number))
        yield
    user.apply_rules()
    user.press("Ctrl+6")
    pick_export(user, "Frozen copies")
    user.click("Freeze today")
    user.type(MARKUP)
    yield
    user.click("Freeze it")
    yield
    user.click("Compare")
    yield from suppression_tour(user)
    for number in "012345678":
        user.press(f"Ctrl+{number}")
        yield
    yield from table_tour(user)
    user.press("Ctrl+3", "Return")
    yield
    user.click("Erase")
    yield
    user.press("Esc")
    user.press("Ctrl+W")
    yield


def table_tour(user: User) -> Iterator[None]:
    user.press("Ctrl+3")
    user.click("Columns")
    user.click("Tick all")
    yield
    user.click("Show these")
    user.click("Add filter")
    user.pick(f"{MARKUP} column".replace("&", "&&"))
    user.tick(f"{MARKUP} column", user.page.records.filters.cards[f"{MARKUP} column"].values.lines[0].label)
    user.click("Save the filter")
    user.type(MARKUP)
    yield
    user.press("Return")
    yield
    for entry in ("Suppress…", "Set…"):
        user.click("Change all in view")
        user.pick(entry)
        yield
        if entry == "Set…":
            user.choose(user.dialog.findChild(Choice), "title")
            user.type(f"{MARKUP} chief")
            user.press("Return")
            yield
        user.press("Esc")


def suppression_tour(user: User) -> Iterator[None]:
    user.press("Ctrl+4")
    user.click("Add one")
    user.type("walt@larkmoor.example")
    user.choose(user.dialog.reason, "opportunity")
    user.dialog.list.setEditText(MARKUP)
    user.dialog.note.setText(MARKUP)
    yield
    user.click("Suppress")
    yield
    user.click("OK")
    user.will_pick(user.folder / "R&D.csv")
    for name in ("Paste", "Load a list", "Screen a file", "Remove", "Leaving out"):
        user.click(name)
        yield
        user.press("Esc")
    user.press("Ctrl+6")
    user.click("Send a campaign")
    user.click("More options")
    yield
    for name in ("Filter", "Columns", "Save these choices"):
        user.click(name)
        yield
        user.press("Esc")


def tooltips(widget: QWidget) -> Iterator[str]:
    yield widget.toolTip()
    if isinstance(widget, QTableView):
        model, role = widget.model(), Qt.ItemDataRole.ToolTipRole
        for row in range(model.rowCount()):
            yield model.headerData(row, Qt.Orientation.Vertical, role) or ""
            for column in range(model.columnCount()):
                yield model.headerData(column, Qt.Orientation.Horizontal, role) or ""
                yield model.index(row, column).data(role) or ""


def test_imported_text_is_never_markup(user: User) -> None:
    seen = set()
    for _ in tour(user):
        captions = [each.text() for each in user.window.findChildren(QAction)]
        for widget in user.window.findChildren(QWidget):
            if isinstance(widget, QLabel) and "R&D" in widget.text():
                assert widget.textFormat() == Qt.TextFormat.PlainText
                assert widget.buddy() is None
                seen.add("label")
            elif isinstance(widget, QAbstractButton):
                captions.append(widget.text())
            elif isinstance(widget, QTabBar):
                captions += map(widget.tabText, range(widget.count()))
            for tip in tooltips(widget) if widget.isVisible() else ():
                document = QTextDocument()
                document.setHtml(tip)
                assert "<b>" not in tip
                seen.update(["tooltip"] if MARKUP in document.toPlainText() else [])
        assert not [each for each in captions if "R&D" in each]
        seen.update("caption" for each in captions if "R&&D" in each)
    assert seen == {"label", "tooltip", "caption"}


def test_every_input_has_a_name_and_everything_fits_a_small_screen(user: User) -> None:
    inputs = (QLineEdit, QPlainTextEdit, QComboBox, QAbstractSpinBox, QAbstractItemView)
    for _ in tour(user):
        needed = user.front.minimumSizeHint()
        assert needed.width() <= USUAL_SIZE.width()
        assert needed.height() <= USUAL_SIZE.height() - 80
        for widget in user.front.findChildren(QWidget):
            is_part = isinstance(widget, QHeaderView) or isinstance(widget.parent(), inputs)
            if widget.isVisible() and isinstance(widget, inputs) and not is_part:
                assert widget.accessibleName(), widget


def test_tab_reaches_every_control(user: User) -> None:
    for _ in tour(user):
        controls = {
            each
            for each in user.front.findChildren(QWidget)
            if isinstance(each, QPushButton | QCheckBox | QComboBox | QTableView)
            and each.isVisible()
            and each.isEnabled()
            if each.focusPolicy() != Qt.FocusPolicy.NoFocus
        }
        start, reached = QApplication.focusWidget(), set()
        for _ in range(len(controls) + 20):
            user.press_without_waiting("Tab")
            reached.add(QApplication.focusWidget())
        assert not [each.accessibleName() or each.text() for each in controls - reached]
        start.setFocus()


def test_the_appearance_is_remembered(user: User) -> None:
    assert colours() is LIGHT
    user.window.menus.appearances["dark"].trigger()
    user.restart()
    assert colours() is DARK


def test_the_colours_follow_the_system_unless_one_was_chosen(user: User, monkeypatch: pytest.MonkeyPatch) -> None:
    def system_turns(scheme: Qt.ColorScheme) -> None:
        monkeypatch.setattr(QStyleHints, "colorScheme", lambda _: scheme)
        QApplication.styleHints().colorSchemeChanged.emit(scheme)

    system_turns(Qt.ColorScheme.Dark)
    assert colours() is DARK
    system_turns(Qt.ColorScheme.Light)
    assert colours() is LIGHT
    user.window.menus.appearances["light"].trigger()
    system_turns(Qt.ColorScheme.Dark)
    assert colours() is LIGHT
