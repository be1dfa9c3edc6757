"""What must hold wherever a steward looks, checked on data that is written like markup."""

from collections.abc import Iterator

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QStyleHints, QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLabel,
    QTabBar,
    QTableView,
    QWidget,
)

from steward.gui.theme import DARK, LIGHT, colours
from tests.gui.tour import MARKUP, tour
from tests.gui.user import User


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
