from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon

from steward.gui.theme import scaled
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, Part, card, column, framed, refill, row, scrolled
from steward.gui.widgets.page import Page
from steward.gui.widgets.text import ElidedLabel, Label, advice, shortened, tooltip
from steward.support.workspace_names import workspace_name

_STEPS = {
    "Import": "Steward notes every opt-out, and merges the sure duplicates.",
    "Review": "You answer the doubtful ones, side by side. Any answer can be undone.",
    "Export": "Take away a safe send list, or updates for your CRM.",
}


class WelcomeScreen(Page):
    """The page that offers four ways to start: files, a CRM, a workspace, or the sample."""

    files_wanted = Signal()
    connect_wanted = Signal()
    workspace_wanted = Signal()
    sample_wanted = Signal()
    recent_chosen = Signal(object)

    def __init__(self, icon: QIcon) -> None:
        super().__init__()
        logo = Label()
        logo.setPixmap(icon.pixmap(56, 56))
        promise = Label("Find the duplicates in your lists, and make one clean record of each.", "lead")
        head = row(logo, column(Label("Steward", "hero"), promise, spacing=0), STRETCH, spacing=14)
        self.choose = button("Choose files…", self.files_wanted.emit, "primary")
        self.connect_to = button("Connect a CRM or database…", self.connect_wanted.emit)
        self.sample = button("Try the sample", self.sample_wanted.emit)
        self.open = button("Open a workspace…", self.workspace_wanted.emit)
        invitation = [
            Label("Drop CSV or Excel files here", "title"),
            Label("Exports of people or companies, from one system or several. They stay on this computer.", "muted"),
        ]
        for label in invitation:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        drop = framed(
            column(*invitation, row(STRETCH, self.choose, self.connect_to, STRETCH), spacing=12, margins=32), "drop"
        )
        self._recent = column(spacing=2)
        about_sample = "About 2,000 invented contacts from three systems, and their accounts, ready to review."
        resume = card(Label("Carry on", "heading"), self._recent, STRETCH, row(self.open, STRETCH), margins=16)
        sample = card(
            *(Label("New to Steward?", "heading"), advice(about_sample)),
            *(STRETCH, row(self.sample, STRETCH)),
            margins=16,
        )
        steps = [
            (column(Label(f"{number}. {step}", "heading"), advice(says), STRETCH, spacing=2), 1)
            for number, (step, says) in enumerate(_STEPS.items(), 1)
        ]
        page = framed(
            column(
                head,
                drop,
                row(*steps, spacing=18, margins=(16, 0, 16, 0)),
                row((resume, 1), (sample, 1), spacing=14),
                spacing=18,
            )
        )
        page.setFixedWidth(scaled(720))
        self.setLayout(column(scrolled("Welcome", column(STRETCH, row(STRETCH, page, STRETCH), STRETCH, margins=8))))
        self.first_focus = self.choose

    def show_recent(self, paths: list[Path]) -> None:
        rows: list[Part] = []
        for path in paths:
            link = button(shortened(workspace_name(path), 28), partial(self.recent_chosen.emit, path), "link")
            link.setToolTip(tooltip(str(path)))
            folder = path.parent.parent if workspace_name(path) == path.parent.name else path.parent
            rows.append(row(link, (ElidedLabel(f"in {folder.name}", "muted"), 1)))
        refill(
            self._recent,
            *rows or [advice("Your work is saved as you go, in a file called a workspace. Yours will be listed here.")],
        )
