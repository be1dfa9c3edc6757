from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from steward.rules import LearnedStep
from tests.gui.user import User


def test_thresholds_are_dragged_or_keyed_then_previewed_and_applied(user: User) -> None:
    user.click("Try the sample")
    user.press("Ctrl+5")
    user.click("More rules")
    user.show_tab("Thresholds")
    tab, revision = user.page.rules.thresholds, user.workspace.revision()
    user.qtbot.waitUntil(tab.histogram.isVisible)
    merging, examples = tab.merge.text(), user.rows(tab.examples[1])
    start, end = (QPoint(round(tab.histogram.x_of(each)), 80) for each in (0.9, 0.999))
    QTest.mousePress(tab.histogram, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(tab.histogram, end)
    assert tab.merge.text() != merging
    assert user.rows(tab.examples[1]) != examples
    QTest.mouseRelease(tab.histogram, Qt.MouseButton.LeftButton, pos=end)
    tab.histogram.setFocus()
    user.press("Up", "Right", "Right")
    assert (tab.review_at.value(), tab.merge_at.value()) == (7, 99.9)
    assert user.page.rules.cascade.form.merge_at.value() == 99.9

    user.click("Apply")
    assert "would separate" in user.sees()
    assert "Separate" in {row[0] for row in user.rows()}
    user.press("Esc")
    assert user.workspace.revision() == revision
    user.apply_rules()
    assert user.workspace.rules().matching.learned == LearnedStep(review_at=0.07, merge_at=0.999)


def test_without_a_learned_step_it_says_what_to_do(reviewer: User) -> None:
    reviewer.press("Ctrl+5")
    reviewer.click("More rules")
    reviewer.show_tab("Thresholds")
    assert "Add it under Matching steps" in reviewer.sees()
