"""The first rows of an export, and who is left out of it."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from steward.gui.screen import Routes
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, row
from steward.gui.widgets.tables import TextTable, fit_columns
from steward.gui.widgets.text import Label
from steward.kinds import Kind
from steward.wording import counted
from steward.workspace.exports.table import ExportTable

_MARGIN = 14
_WHY_LEFT_OUT = {
    "in review": "in review, as possible duplicates. Answering the queue releases them",
    "not approved": "not approved by a person",
    "changed since approval": "changed since approval. Approve them again under Records",
}
WHEN_EMPTY = {
    "review-sheet": "The review queue is empty, so there is nothing to ask.",
    "spot-check": "Draw a spot check under Review first.",
    "changes": "Nothing has changed.",
    "timelines": "No record has a title or a company.",
    "job-changes": "None has been seen. They show once a newer file gives a new title or company.",
    "due": "Nothing is due. How often each field falls due is set under Rules.",
    "disputes": "No source has contradicted a locked value.",
    "set-aside": "Every row of every file was read.",
}
_ANSWERING = (
    "In the “answer” column, give records that are the same one letter, and the others another. "
    "Then choose Apply an answered sheet."
)


class Preview(QFrame):
    def __init__(self, routes: Routes, retry: Callable[[], object]) -> None:
        super().__init__()
        self.headline, self.held_back = Label(role="title", wrap=True), Label(role="caution", wrap=True)
        self.remarks, self.table = Label(role="muted", wrap=True), TextTable("The first rows")
        self._retry = button("Try the preview again", retry, "link")
        self._to_review = button("Go to Review", lambda: routes.review.emit([]), "link")
        head = row((self.headline, 1), self._retry, self._to_review)
        self.setProperty("role", "card")
        self.setLayout(column(head, self.held_back, self.remarks, (self.table, 100), STRETCH, margins=_MARGIN))

    def show_message(self, text: str, can_retry: bool = False) -> None:
        self.headline.setText("Preview")
        self.remarks.say(text)
        self._retry.setVisible(can_retry)
        for widget in (self.held_back, self.table, self._to_review):
            widget.hide()

    def show_table(self, table: ExportTable, kind: Kind) -> None:
        report, rows = table.report, list(table.rows)
        held = sum(report.left_out.values())
        self.headline.setText(f"{counted(report.rows, 'row')} to export" + (f", {held:,} held back" if held else ""))
        self.held_back.say(
            "\n".join(
                f"Held back: {counted(count, kind.name, kind.plural)} {_WHY_LEFT_OUT.get(why, why)}."
                for why, count in report.left_out.items()
            )
        )
        self._to_review.setVisible("in review" in report.left_out)
        remarks = [
            report.suppressed and f"{report.suppressed:,} opted out. They are included, and marked in “suppressed”.",
            report.unmatched and f"{report.unmatched:,} not matched yet, and so possibly duplicates.",
            rows and "answer" in table.headers and _ANSWERING,
            len(rows) < report.rows and f"Below are the first {len(rows)} rows.",
            not rows and WHEN_EMPTY.get(report.what, "Import a file, or choose other options."),
        ]
        self.remarks.say(" ".join(each for each in remarks if isinstance(each, str)))
        self.table.set_headers(table.headers)
        self.table.fill(rows)
        self.table.setVisible(bool(rows))
        if report.what == "changes":
            # Before and after mean little unless both are in view.
            fit_columns(self.table, self.width() - 2 * _MARGIN)
