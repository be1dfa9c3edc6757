"""Overview with a team, in a small window."""

from pathlib import Path

import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel

from steward.gui.widgets.scrolling import Squeezed
from steward.workspace import Workspace
from tests.gui.people import make_workspace
from tests.gui.user import User


@pytest.mark.parametrize("size", [(960, 540), (960, 700), (1220, 700), (1366, 768)])
def test_names_and_the_last_match_can_be_read(user: User, tmp_path: Path, size: tuple[int, int]) -> None:
    path = make_workspace(tmp_path)
    with Workspace.open(path, author="Annika Lindqvist") as ann, Workspace.open(path, author="Bob") as bob:
        bob.history.undo(ann.review.merge(["crm:4", "fair:5"]).action)
        bob.review.merge(["crm:2", "fair:2"])
    user.open(path)
    user.window.resize(*size)
    user.press("Ctrl+0")
    overview = user.page.overview
    table = overview.team.table
    assert table.columnWidth(0) >= table.sizeHintForColumn(0)
    assert (
        not table.horizontalScrollBar().maximum() and not overview.findChild(Squeezed).horizontalScrollBar().maximum()
    )
    for label in overview.findChildren(QLabel):
        if label.isVisible() and label.wordWrap():
            assert label.height() >= label.heightForWidth(label.width()), label.text()
    for each in overview.findChildren(QAbstractButton):
        if each.isVisible() and each.property("role") == "link":
            assert each.width() >= each.sizeHint().width(), each.text()
