"""Filtering the queue, answering it in bulk, and splitting by dragging."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.queues import pick_more
from tests.gui.user import User


def test_what_the_filter_shows_is_accepted_after_a_preview_and_undone_whole(reviewer: User) -> None:
    pick_more(reviewer, "Filter and sort…")
    reviewer.dialog.most.setValue(2)
    assert "3 of 4 items" in reviewer.sees()
    reviewer.choose(reviewer.dialog.order, "name")
    reviewer.click("Show them")
    assert "At most 2 records" in reviewer.sees()
    pick_more(reviewer, "Bulk accept…")
    assert [(row[0], row[-1]) for row in reviewer.rows()] == [
        ("Anna Reyle / Ann Reyle", "Merged"),
        ("Greta Holm / Nils Holm", "Merged"),
        ("Walt Brisco / Walter Brisco", "Merged, and suppression spreads"),
    ]
    reviewer.press("Return")
    assert reviewer.workspace.review.queue.length() == 4
    pick_more(reviewer, "Bulk accept…")
    reviewer.click("Accept 3 items")
    assert "No item matches" in reviewer.sees()
    assert reviewer.workspace.review.queue.length() == 1
    reviewer.press("Ctrl+Z")
    assert len(reviewer.page.review.list.ids) == 3
    reviewer.press("Ctrl+Shift+Z")
    reviewer.click("Show the whole queue")
    pick_more(reviewer, "Bulk reject…")
    reviewer.click("Reject 1 item")
    assert "Nothing left to review" in reviewer.sees()
    assert not reviewer.are_together("crm:3", "fair:3")


def drag(user: User, record: int, onto: int | None) -> None:
    """By its heading, onto another record's heading or else down off the headings."""
    heads = user.comparison.grid.records.horizontalHeader()
    start, end = (QPoint(heads.sectionViewportPosition(each - 1) + 30, 10) for each in (record, onto or record))
    end += QPoint(0, 0 if onto else 120)
    QTest.mousePress(heads.viewport(), Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(heads.viewport(), end)
    QTest.mouseRelease(heads.viewport(), Qt.MouseButton.LeftButton, pos=end)
    user.wait()


def test_dragging_a_column_proposes_a_split(reviewer: User) -> None:
    reviewer.find("okell")
    drag(reviewer, 2, onto=1)
    assert reviewer.workspace.review.queue.length() == 4
    reviewer.press("Return")
    assert reviewer.are_together("crm:3", "fair:3")
    assert not reviewer.are_together("crm:3", "fair:4")
    reviewer.press("Ctrl+3")
    reviewer.find("voss")
    drag(reviewer, 2, onto=1)
    assert reviewer.dialog is None
    drag(reviewer, 2, onto=None)
    reviewer.press("Return")
    assert not reviewer.are_together("crm:5", "fair:6")
