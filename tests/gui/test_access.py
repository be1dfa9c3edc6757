"""Wherever a steward goes, it works with a screen reader, with the keyboard alone, and on a small screen."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise

import click
import pytest
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleInterface, QAction, QScreen
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFrame,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QScrollArea,
    QTabBar,
    QWidget,
)

from steward.cli import main
from steward.gui.comparison.dialogs.split import SplitDialog
from steward.gui.manual.window import ManualWindow
from steward.gui.widgets.scrolling import Squeezed
from tests.gui.tour import tour
from tests.gui.user import User

CONTROLS = (QAbstractButton, QLineEdit, QPlainTextEdit, QComboBox, QAbstractSpinBox, QAbstractItemView, QTabBar)
FRAME = QSize(0, 70)
"""What a title bar and a task bar take."""


def place(user: User) -> str:
    page = user.window.workspace_page
    return user.dialog.windowTitle() if user.dialog else page.current.title if page else "Start"


def controls(window: QWidget) -> list[QWidget]:
    """Those in view, less the parts that Qt builds its own controls from."""
    return [
        each
        for each in window.findChildren(QWidget)
        if each.isVisible() and each.window() is window and not isinstance(each, QHeaderView)
        if (isinstance(each, CONTROLS) and not isinstance(each.parent(), CONTROLS))
        or (each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy())
    ]


def spoken(control: QWidget) -> str:
    """A drop-down's name is its value, on some systems."""
    text = QAccessible.Text.Description if isinstance(control, QComboBox) else QAccessible.Text.Name
    return QAccessible.queryAccessibleInterface(control).text(text)


def all_that_is_said(part: QAccessibleInterface) -> Iterator[str]:
    if not part.state().invisible:
        yield from map(part.text, (QAccessible.Text.Name, QAccessible.Text.Description, QAccessible.Text.Value))
        for child in filter(None, map(part.child, range(part.childCount()))):
            yield from all_that_is_said(child)


def area_of(widget: QWidget) -> QRect:
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def test_a_screen_reader_gets_a_name_of_its_own_for_every_control_and_no_jargon(user: User) -> None:
    faults = set()
    for _ in tour(user):
        names = Counter(
            (QAccessible.queryAccessibleInterface(each).role(), spoken(each)) for each in controls(user.front)
        )
        for (role, name), count in names.items():
            if count > 1 or not re.search(r"\w", name) or re.search("[▾▴▸×☰←]", name):
                faults.add((place(user), role, name, count))
        said = [*all_that_is_said(QAccessible.queryAccessibleInterface(user.front))]
        said += [each.toolTip() for each in (*user.front.findChildren(QWidget), *user.window.findChildren(QAction))]
        faults.update((place(user), each) for each in said if re.search(r"\bentit(y|ies)\b", each, re.IGNORECASE))
    assert not faults, "\n".join(sorted(map(str, faults)))


def test_a_screen_reader_gets_what_the_desk_paints(reviewer: User) -> None:
    said = list(all_that_is_said(QAccessible.queryAccessibleInterface(reviewer.window)))
    assert any(each.startswith("Record 2, ") for each in said)
    assert any(each.startswith("Golden record, if accepted") for each in said)
    assert "Last name: Same" in " ".join(said)
    assert ", ".join(filter(None, reviewer.page.review.list.entries.entry(0))) in said


def test_tab_reaches_every_control_in_reading_order_and_shows_where_it_is(user: User) -> None:
    faults, looked_at = set(), set()
    for _ in tour(user):
        start, stops, areas = QApplication.focusWidget(), [], {each: area_of(each) for each in controls(user.front)}
        wanted = {each for each in areas if each.isEnabled() and not isinstance(each, QRadioButton)}
        if isinstance(user.dialog, SplitDialog):  # its drop-downs are set by typing a letter in their row
            wanted = {each for each in wanted if not isinstance(each, QComboBox)}
        for _ in range(len(areas) + 3):
            user.press_without_waiting("Tab")
            stops.append(focus := QApplication.focusWidget())
            if focus.visibleRegion().isEmpty():
                faults.add((place(user), "out of view", spoken(focus)))
            if (look := (type(focus), focus.property("role"))) not in looked_at and len(wanted) > 1:
                looked_at.add(look)
                with_focus = focus.grab().toImage()
                focus.clearFocus()
                if focus.grab().toImage() == with_focus:
                    faults.add((place(user), "unmarked", spoken(focus)))
                focus.setFocus()
        faults.update((place(user), "not reached", spoken(each)) for each in wanted - set(stops))
        backwards = {
            (spoken(one), spoken(other))
            for one, other in pairwise(stops)
            if one in areas and other in areas and not is_scrolled(one)
            if areas[other].bottom() < areas[one].top() and areas[other].left() <= areas[one].left()
        }
        if len(backwards) > 1:  # one is from the last control to the first
            faults.add((place(user), "backwards", *sorted(backwards)))
        start.setFocus()
    assert not faults, "\n".join(sorted(map(str, faults)))


def is_scrolled(widget: QWidget | None) -> bool:
    while widget and not (isinstance(widget, QScrollArea) and widget.verticalScrollBar().maximum()):
        widget = widget.parentWidget()
    return widget is not None


@pytest.mark.parametrize(
    ("screen", "may_scroll"),
    [(QSize(1366, 768), False), (QSize(1280, 720), False), (QSize(960, 540), True)],
    ids=["small laptop", "2560x1440 at 200%", "1920x1080 at 200%"],
)
def test_everything_fits_the_screen(
    user: User, monkeypatch: pytest.MonkeyPatch, screen: QSize, may_scroll: bool
) -> None:
    monkeypatch.setattr(QScreen, "availableSize", lambda _: screen - QSize(0, 40))
    user.window.resize(room := screen - FRAME)
    faults = set()
    for _ in tour(user):
        QApplication.processEvents()
        if user.front.size().expandedTo(room) != room:
            faults.add((place(user), "too large", user.front.size().toTuple()))
        for area in user.front.findChildren(QScrollArea):
            if area.isVisible() and area.horizontalScrollBar().maximum():
                faults.add(
                    (place(user), "scrolls sideways", area.accessibleName(), area.horizontalScrollBar().maximum())
                )
            if area.isVisible() and isinstance(area, Squeezed) and area.scrolls and not may_scroll:
                faults.add((place(user), "scrolls", area.verticalScrollBar().maximum()))
        for label in user.front.findChildren(QLabel):
            if label.isVisible() and label.wordWrap() and label.heightForWidth(label.width()) > label.height() + 2:
                faults.add((place(user), "cut off", label.text()[:40]))
        faults.update((place(user), "overlap", *each) for each in overlapping(user.front))
    assert not faults, "\n".join(sorted(map(str, faults)))


def overlapping(window: QWidget) -> Iterator[tuple[str, str]]:
    for parent in window.findChildren(QFrame):
        if parent.isVisible() and parent.layout():
            parts = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
            for one, other in combinations([each for each in parts if each.isVisible() and not each.isWindow()], 2):
                if one.geometry().intersects(other.geometry()):
                    yield type(one).__name__, type(other).__name__


def test_the_manual_has_names_and_fits_a_small_screen(user: User) -> None:
    manual = ManualWindow(user.window)
    manual.show()
    assert all(spoken(each) for each in controls(manual)) and controls(manual)
    assert manual.minimumSizeHint().boundedTo(QSize(960, 540) - FRAME) == manual.minimumSizeHint()
    manual.close()


def test_the_command_lines_help_has_no_jargon() -> None:
    def helps(command: click.Command) -> Iterator[str]:
        yield command.get_help(context := click.Context(command))
        for name in command.list_commands(context) if isinstance(command, click.Group) else ():
            yield from helps(command.get_command(context, name))

    said = " ".join(helps(main))
    assert "people or companies" in said and not re.findall(
        r".{30}(?<!--)\bentit(?:y|ies)\b", said, re.IGNORECASE | re.DOTALL
    )


def test_a_narrow_window_lists_the_screens_in_a_menu(reviewer: User) -> None:
    page = reviewer.page
    reviewer.window.resize(960, 470)
    reviewer.wait()
    assert not page.sidebar.isVisible()
    page.rail.screens.click()
    reviewer.pick("History")
    assert page.current is page.history
    reviewer.window.resize(1280, 650)
    reviewer.wait()
    assert page.sidebar.isVisible() and not page.rail.isVisible()
