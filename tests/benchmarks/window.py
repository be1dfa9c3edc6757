"""How quick the real window is with a large file.

    python tests/benchmarks/window.py FILE.csv [--workspace KEPT.steward] [--only review table]
    python tests/benchmarks/window.py --workspace KEPT.steward --only table

As a real list has them, it gets 3% opt-outs unless it has an opted_out column, one survivorship rule and one
replacement. A kept workspace is copied, and the copy gets whichever of the two rules it lacks.

It needs a display; `xvfb-run -s "-screen 0 1920x1080x24"` gives one. Each part starts the app in a new process, as the
`steward` command does, and sends it key events. Only the system's file dialogs are replaced.
"""

import argparse
import csv
import itertools
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QSettings, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

DECISIONS, OPENINGS = 100, 5
TURN, QUIET_TURNS = 0.02, 6
PATIENCE, AFTERMATH = 600, 2
OPTED_OUT, EDITS = 0.03, 5


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def wait_until(holds):
    deadline = time.time() + PATIENCE
    while not holds():
        if time.time() > deadline:
            sys.exit("The window did not get there.")
        pause(TURN)


def show(name, figures):
    print(f"{name:34}{figures}", flush=True)


def show_times(name, seconds):
    median, high = statistics.median(seconds), statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    figures = f"median {median * 1000:.0f} ms, 95th percentile {high * 1000:.0f}, worst {max(seconds) * 1000:.0f}"
    show(name, f"{figures} (of {len(seconds)})")


class Driver(QObject):
    def __init__(self, window, scratch):
        super().__init__()
        self.window, self.backend, self.scratch = window, window.backend, scratch
        self._painted_at, self._frames = 0.0, []
        window.installEventFilter(self)

    def eventFilter(self, watched, event):  # noqa: N802
        if event.type() == QEvent.Type.UpdateRequest:
            # The timer fires once this frame has been painted and flushed.
            QTimer.singleShot(0, self._note_frame)
        return False

    def _note_frame(self):
        self._painted_at = time.time()
        self._frames.append(self._painted_at)

    def press(self, key):
        combination = QKeySequence(key)[0]
        front = QApplication.activeModalWidget() or self.window
        QTest.keyClick(front.windowHandle(), combination.key(), combination.keyboardModifiers())

    def settle(self):
        """When the last frame was finished, so that a layout which takes several frames counts in full."""
        while True:
            wait_until(lambda: not self.backend.is_working)
            last = self._painted_at
            for _ in range(QUIET_TURNS):
                pause(TURN)
            if last == self._painted_at:
                return last

    def activate(self):
        front = QApplication.activeModalWidget() or self.window
        front.activateWindow()
        wait_until(front.isActiveWindow)
        self.settle()

    def timed(self, key):
        start = time.time()
        self.press(key)
        took = self.settle() - start
        assert took > 0, f"{key} painted nothing"
        return took

    def until_rows(self, do):
        """Until the first frame with the table's new rows. Marks, health and the value's reason may follow."""
        feed, answered = self.window.workspace_page.records.feed, []

        def note():
            if feed.is_current and not self.backend.writing:
                answered.append(time.time())

        feed.arrived.connect(note)
        start = time.time()
        do()
        wait_until(lambda: answered and self._painted_at > answered[0])
        feed.arrived.disconnect(note)
        return next(each for each in self._frames if each > answered[0]) - start

    def watch_for_stalls(self, name, key):
        with self.watching(name):
            self.press(key)
            assert self.backend.is_working, f"{key} started nothing"

    @contextmanager
    def watching(self, name):
        """The longest gap between the ticks of a 5 ms timer, until a while after the last result is shown."""
        ticks, ticker = [time.time()], QTimer()
        ticker.setTimerType(Qt.TimerType.PreciseTimer)
        ticker.timeout.connect(lambda: ticks.append(time.time()))
        ticker.start(5)
        yield
        took = self.settle() - ticks[0]
        pause(AFTERMATH)
        ticker.stop()
        longest, at = max((after - before, before - ticks[0]) for before, after in itertools.pairwise(ticks))
        show(f"Stall: {name}", f"longest {longest * 1000:.0f} ms, at {at:.1f} of {took:.1f} s")


def pick(path):
    from steward.gui.widgets import pickers

    pickers.several_files = lambda *_: [path]
    pickers.destination = lambda *_, **__: path


def load(driver):
    driver.activate()
    pick(driver.scratch / "records.csv")
    driver.watch_for_stalls("reading the file", "Ctrl+I")
    driver.window.import_page.start.setFocus()
    driver.watch_for_stalls("import and first match", "Space")
    assert driver.window.workspace_page


def go_to_review(driver):
    """The window opens where it was left, which may be another screen."""
    wait_until(lambda: driver.window.workspace_page)
    driver.window.go_to(driver.window.workspace_page.review.title)
    wait_until(lambda: driver.window.workspace_page.review.comparison.view)


def open_(driver):
    go_to_review(driver)
    print(driver.settle())


def review(driver):
    go_to_review(driver)
    driver.activate()
    desk, workspace, times = driver.window.workspace_page.review.comparison, driver.backend.workspace, []
    for key in itertools.islice(itertools.cycle("AANAL"), min(DECISIONS, workspace.review.queue.length() // 2)):
        wait_until(lambda: desk.is_ready)
        seen, revision = desk.view.seen, workspace.revision()
        # Within one entity N would open a dialog.
        times.append(driver.timed(key if len(seen) > 1 else "A"))
        if QApplication.activeModalWidget():
            driver.activate()
            times[-1] = driver.timed("Y")
            driver.activate()
        assert workspace.revision() == revision + 1
        assert desk.view.seen != seen
    show_times("Decision, saved, to next item", times)


def search(driver):
    driver.activate()
    bench, workspace = driver.window.workspace_page, driver.backend.workspace
    names = [each.label for each in workspace.review.queue.rows(workspace.review.queue.ids()[:5]).values()]
    words = [
        row.label.split()
        for row in workspace.review.queue.rows(workspace.review.queue.ids(limit=1000)).values()
        if row.label
    ]
    commonest = " ".join(Counter(each[part] for each in words).most_common(1)[0][0] for part in (0, -1))
    initials = (" ".join(word[:2] for word in name.split()) for name in names)
    texts = [*names, *(name[:3] for name in names), *initials, commonest, "e", "zq", "com", "nothing has this"]
    for screen in (bench.review, bench.records):
        driver.window.go_to(screen.title)
        screen.search.setClearButtonEnabled(False)  # its fading in would count as frames
        times = []
        for text in [*texts, ""]:
            driver.press("Ctrl+F")
            screen.search.selectAll()
            driver.settle()
            driver.press("Backspace")
            for character in text.encode("ascii", "ignore").decode():
                QTest.keyClick(driver.window.windowHandle(), character)
            if screen is bench.review:
                times.append(driver.timed("Return"))
            elif text:
                times.append(driver.until_rows(partial(driver.press, "Return")))
        show_times(f"Search in {screen.title}", times)
    driver.window.go_to(bench.review.title)
    from steward.workspace.review import QUEUE_ORDERS

    duplicates, times = bench.review.duplicates, []
    for order in (*QUEUE_ORDERS[1:], QUEUE_ORDERS[0]) * 3:
        driver.settle()
        duplicates.order, start = order, time.perf_counter()
        duplicates.restarted.emit()
        times.append(time.perf_counter() - start)
    show_times("Order of the queue in Review", times)


def table(driver):
    go_to_review(driver)
    driver.activate()
    records = driver.window.workspace_page.records
    grid = records.table.grid

    def sort(column):
        grid.scrollTo(grid.rows.index(0, column))
        at = QPoint(grid.columnViewportPosition(column) + 20, 10)
        return driver.until_rows(partial(QTest.mouseClick, grid.headings.viewport(), Qt.MouseButton.LeftButton, pos=at))

    with driver.watching("opening the table"):
        start = time.time()
        show("Open the table, to its rows", f"{driver.until_rows(partial(driver.press, 'Ctrl+3')) * 1000:.0f} ms")
        show_times("Sort while marks are worked out", [sort(0) for _ in range(3)])
        show("Open the table, to marks, health", f"{(driver.settle() - start) * 1000:.0f} ms")
    with driver.watching("sorts and filters"):
        sorts = [[sort(column) for _ in range(3)] for column in range(1, len(grid.rows.names))]
        show_times("Sort, the first by a column", [each[0] for each in sorts])
        show_times("Sort again", [took for each in sorts for took in each[1:]])
        filter_by_facets(driver, records)
    with driver.watching("edits and selecting all"):
        times = []
        for number in range(EDITS):
            grid.setFocus()
            grid.setCurrentIndex(grid.rows.index(number, 0))
            driver.press("F2")
            QTest.keyClicks(records.table.editor, f"Edited {number}")
            driver.settle()
            times.append(driver.until_rows(partial(driver.press, "Return")))
        show_times("Edit in place, saved, to its row", times)
        driver.settle()
        driver.press("Ctrl+A")


def filter_by_facets(driver, records):
    facets, ticks, words = [], [], []
    names = [*records.table.grid.rows.names, "updated_at", "in_source", "suppressed"]
    for name in (each for each in names if each in records.feed.fields):
        facets.append(driver.until_rows(partial(records.filters.add, name)))
        card = records.filters.cards[name]
        if card.values.isVisible():
            card.values.setFocus()
            ticks += [driver.until_rows(partial(driver.press, "Space")) for _ in range(2)]
        if name in ("title", "email"):
            card.way.set_value("words")
            card.way.chosen.emit()
            QTest.keyClicks(card.words, "manager")
            words.append(driver.until_rows(partial(driver.press, "Return")))
            words.append(driver.until_rows(records.feed.clear_filters))
        if name not in ("status", "suppressed"):
            driver.until_rows(card.remove.click)
    show_times("Add a facet", facets)
    show_times("Filter by a value, or clear it", ticks)
    if words:
        show_times("Filter by words, or clear them", words)


def match(driver):
    driver.activate()
    driver.press("Ctrl+Shift+R")
    driver.activate()
    driver.watch_for_stalls("refit", "Return")


def export(driver):
    driver.activate()
    driver.watch_for_stalls("export preview", "Ctrl+E")
    driver.window.workspace_page.export.prepare("golden", {})
    driver.settle()
    for name in ("golden.csv", "golden.xlsx"):
        pick(driver.scratch / name)
        driver.window.workspace_page.export.start.setFocus()
        driver.watch_for_stalls(f"export of {name}", "Space")
        assert (driver.scratch / name).exists()
        QApplication.activeModalWidget().accept()
        driver.activate()


PARTS = {
    "load": load,
    "open": open_,
    "review": review,
    "search": search,
    "table": table,
    "match": match,
    "export": export,
}


def copy_with_opt_outs(file, destination):
    chance = random.Random(1)
    with file.open(encoding="utf-8", newline="") as source, destination.open("w", encoding="utf-8", newline="") as copy:
        rows = csv.reader(source)
        if "opted_out" not in (headers := next(rows)):
            headers.append("opted_out")
            rows = ([*row, "yes" if chance.random() < OPTED_OUT else "no"] for row in rows)
        csv.writer(copy).writerows(itertools.chain([headers], rows))


def add_usual_rules(path):
    from steward.rules import Rules
    from steward.workspace import Workspace

    with Workspace.open(path) as workspace:
        field = next(name for name in ("title", "company", "city", "last_name") if name in workspace.fields())
        if not (rules := workspace.rules()).survivorship.fields:
            longest = Rules.from_toml(f'[survivorship.fields]\n{field} = {{ rule = "longest" }}')
            workspace.ruleset.save(rules.model_copy(update={"survivorship": longest.survivorship}))
        if not rules.cleaning:
            commonest = workspace.ruleset.cleaning.counts(field)[0].value
            workspace.ruleset.cleaning.replace(field, {commonest: f"{commonest} II"})


def run_in_the_app(part, scratch):
    from steward.cli import main as steward
    from steward.gui import app
    from steward.workspace import jobs

    def drive(_):
        (window,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, app.MainWindow))
        sys.excepthook = sys.__excepthook__
        QApplication.setCursorFlashTime(0)  # a blink would count as a frame
        try:
            PARTS[part](Driver(window, scratch))
        finally:
            window.close()

    app.QSettings = lambda *_: QSettings(str(scratch / "settings.ini"), QSettings.Format.IniFormat)
    jobs.workspaces_folder = lambda: scratch
    QApplication.exec = drive
    steward([] if part == "load" else ["open", str(scratch / "records.steward")])


def run_in_a_new_process(part, scratch):
    (scratch / "settings.ini").unlink(missing_ok=True)  # or a part would open where the last one ended
    command = [sys.executable, __file__, scratch, "--inside", part]
    if part != "open":
        subprocess.run(command, check=True)
        return
    times = []
    for _ in range(OPENINGS):
        start = time.time()
        times.append(float(subprocess.check_output(command)) - start)
    show_times("Open, to first item", times)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--workspace", type=Path, help="keep the imported workspace here, or start from a copy of it")
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--inside", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.inside:
        run_in_the_app(arguments.inside, arguments.file)
        return
    with tempfile.TemporaryDirectory() as folder:
        scratch, kept = Path(folder), arguments.workspace
        if kept and kept.exists():
            shutil.copy(kept, scratch / "records.steward")
        elif arguments.file:
            copy_with_opt_outs(arguments.file, scratch / "records.csv")
            run_in_a_new_process("load", scratch)
        else:
            parser.error("give a file, or a workspace that exists")
        add_usual_rules(scratch / "records.steward")
        if kept and not kept.exists():
            shutil.copy(scratch / "records.steward", kept)
        for part in arguments.only:
            if part != "load":
                run_in_a_new_process(part, scratch)
    if hasattr(os, "getloadavg"):
        show("Load average", f"{os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
