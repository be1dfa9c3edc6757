"""Regenerates docs/images from the sample data: python -m tests.gui.screenshots"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from steward.gui.desk.sight import A_GLANCE_MS
from steward.gui.follow_up.screen import LISTS
from steward.gui.rules.draft import Target
from steward.gui.window import MainWindow
from steward.shipped import sample_path
from steward.workspace import ClusterView, runs
from tests.gui.user import new_window

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def settle(window: MainWindow) -> None:
    while window.backend.writing or window.backend.reading:
        QTest.qWait(20)
    window.activateWindow()
    QTest.qWait(2 * A_GLANCE_MS)


def save(window: MainWindow, name: str) -> None:
    settle(window)
    image = window.grab()
    if dialog := QApplication.activeModalWidget():
        with QPainter(image) as painter:
            painter.fillRect(image.rect(), QColor(0, 0, 0, 90))
            painter.drawPixmap(QPoint(image.rect().center() - dialog.rect().center()), dialog.grab())
        dialog.close()
    image.save(str(IMAGES / f"{name}.png"))


def how_telling(view: ClusterView) -> tuple[object, ...]:
    """Chosen by what it shows and not by name, since the queue changes with the matcher."""
    differing = {row.field.name for row in view.rows if row.differs}
    is_open = view.item is not None and 0.3 < view.item.probability < 0.995
    return len(view.records) == 3, bool(view.consequences), is_open, len(differing & {"first_name", "company", "email"})


def upkeep_tour(window: MainWindow) -> None:
    rules = window.bench.rules
    rules.draft.change_rule(Target("email", "email"), sources=["marketo", "salesforce"])
    rules.draft.change_rule(Target("name"), sources=["salesforce", "event"])
    rules.draft.change_section("survivorship", human_entered={"phone": ["salesforce"]})
    rules.tabs.setCurrentWidget(rules.source_of_truth)
    save(window, "source-of-truth")
    rules.discard.click()
    window.go_to("Follow-up")
    window.bench.follow_up.tabs.setCurrentIndex(LISTS.index("job-changes"))
    save(window, "follow-up")
    window.go_to("Records")
    window.bench.records.erase.trigger()
    save(window, "erase")


def tour(window: MainWindow, folder: Path) -> None:
    save(window, "welcome")
    window.import_files([sample_path(name) for name in runs.SAMPLE_FILES])
    settle(window)
    window.import_page.save_as(folder / "Sample contacts.steward")
    save(window, "import")
    window.import_page.start.click()
    save(window, "sources")
    bench, workspace = window.bench, window.backend.workspace
    best = max(map(workspace.review_item, workspace.queue()), key=how_telling)
    surest = next(item for item in workspace.queue(order="likeliest") if item != best.item.id)
    bench.routes.review.emit([surest])
    settle(window)
    bench.review.desk.accept.trigger()
    settle(window)
    bench.routes.review.emit([best.item.id])
    save(window, "review")
    window.set_appearance("dark")
    save(window, "review-dark")
    window.set_appearance("light")
    for name in ("split", "edit"):
        getattr(bench.review.desk, name).trigger()
        save(window, name)
    for title in ("Records", "Export", "History"):
        window.go_to(title)
        save(window, title.lower())
    window.go_to("Rules")
    cascade = bench.rules.cascade
    cascade.preset.set_value("cascade")
    cascade.preset.chosen.emit()
    cascade.list.setCurrentRow(cascade.list.count() - 1)
    save(window, "rules")
    bench.rules.discard.click()
    upkeep_tour(window)


def main() -> None:
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "LOGNAME": "dana"}
    app = QApplication([])
    IMAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "Documents")
        folder.mkdir()
        window = new_window(folder)
        try:
            tour(window, folder)
        finally:
            window.backend.shut_down()
    app.quit()


if __name__ == "__main__":
    main()
