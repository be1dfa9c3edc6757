"""Regenerates docs/images from the sample data: python -m tests.gui.screenshots"""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from steward.gui.screens.review.bulk import offer_bulk
from steward.gui.widgets.decision_delay import DELAY_MS
from steward.gui.window.main_window import MainWindow
from steward.rules.filters import ColumnFilter
from steward.support.data_files import sample_path
from steward.workspace import Workspace, jobs
from steward.workspace.browse import ClusterView
from steward.workspace.lists import EntryOptions
from steward.workspace.review import QueueFilter
from tests.gui.user import new_window

IMAGES = Path(__file__).parents[2] / "docs" / "images"
LISTS = {
    "hashed_emails.txt": "customer",
    "mailchimp_unsubscribed.csv": "",
    "sendgrid_bounces.csv": "",
    "competitor_domains.txt": "competitor",
}


def settle(window: MainWindow) -> None:
    while window.backend.is_working:
        QTest.qWait(20)
    window.activateWindow()
    QTest.qWait(2 * DELAY_MS)


def save(window: MainWindow, name: str) -> None:
    settle(window)
    window.grab().save(str(IMAGES / f"{name}.png"))


def save_dialog(window: MainWindow, name: str) -> None:
    """And cancel it."""
    settle(window)
    (dialog,) = (each for each in window.findChildren(QDialog) if each.isVisible())
    dialog.grab().save(str(IMAGES / f"{name}.png"))
    dialog.reject()


def how_telling(view: ClusterView) -> tuple[object, ...]:
    """Chosen by what it shows and not by name, since the queue changes with the matcher."""
    differing = {row.field.name for row in view.rows if row.differs}
    is_open = view.item is not None and 0.3 < view.item.probability < 0.995
    return len(view.records) == 3, bool(view.consequences), is_open, len(differing & {"first_name", "company", "email"})


def tour(window: MainWindow, folder: Path) -> None:
    window.import_files([sample_path(name) for name in jobs.SAMPLE_FILES])
    settle(window)
    window.import_page.save_as(folder / "Sample contacts.steward")
    save(window, "import")
    window.import_page.start.click()
    settle(window)
    save(window, "sources")
    page, workspace = window.workspace_page, window.backend.workspace
    best = max(map(workspace.browse.review_item, workspace.review.queue.ids()), key=how_telling)
    surest = next(item for item in workspace.review.queue.ids(order="likeliest") if item != best.item.id)
    page.routes.review.emit([surest])
    settle(window)
    page.review.comparison.commands.accept.trigger()
    settle(window)
    page.routes.review.emit([best.item.id])
    save(window, "review")
    page.review.duplicates.only = QueueFilter(lowest_percent=90)
    page.review.refresh()
    offer_bulk(page.review, window.backend, page.review.list.ids, accept=True)
    save_dialog(window, "bulk")
    window.go_to("History")
    save(window, "history")
    window.go_to("Overview")
    save(window, "overview")
    window.go_to("Rules")
    page.rules.show_tab(page.rules.thresholds)
    settle(window)
    page.rules.thresholds.merge_at.setValue(99)
    save(window, "thresholds")
    page.rules.apply.click()
    save_dialog(window, "rules-preview")
    page.rules.discard.click()
    window.backend.write("", lambda workspace, _: load_lists(workspace), lambda _: window.status.say(""))
    settle(window)
    window.go_to("Suppression")
    save(window, "suppression")
    cut_a_segment(window)
    save(window, "table")
    page.routes.export_of.emit("send-list", {"columns": ["first_name", "last_name", "email", "company"]})
    save(window, "export")
    (members := folder / "newsletter.csv").write_text(newsletter(), "utf-8")
    window.backend.write("", lambda workspace, _: workspace.import_files([workspace.plan_import(members)]), bool)
    settle(window)
    window.backend.write("", lambda workspace, _: workspace.match(), lambda _: page.routes.consent.emit())
    save(window, "consent")
    window.backend.write(
        "", lambda workspace, _: workspace.backups.save_if_due(), lambda _: window.backups.offer_restore()
    )
    save_dialog(window, "restore")


def cut_a_segment(window: MainWindow) -> None:
    window.go_to("Records")
    records, name = window.workspace_page.records, "UK managers, no phone"
    wanted = {
        "country": ColumnFilter(values=["United Kingdom", "UK"]),
        "title": ColumnFilter(words="manager"),
        "phone": ColumnFilter(filled=False),
    }
    window.backend.write("", lambda workspace, _: workspace.table.segments.save(name, wanted), bool)
    settle(window)
    records.table.columns.choose(["first_name", "last_name", "company", "title", "email"])
    records.filters.segments.list.picked.emit(name)


def newsletter() -> str:
    values = {"Ja": 412, "Nej": 57, "": 31, "Pending": 9, "Kod 7": 14, "se anteckning": 2}
    cells = [value for value, count in values.items() for _ in range(count)]
    return "\n".join(["Email,Opt In", *(f"reader{number}@post.example,{cell}" for number, cell in enumerate(cells))])


def load_lists(workspace: Workspace) -> None:
    for name, reason in LISTS.items():
        workspace.lists.add_file(sample_path(f"suppression/{name}"), EntryOptions(reason))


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
