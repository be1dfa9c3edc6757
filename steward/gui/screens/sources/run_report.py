from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QFrame

from steward.gui.shared.consent_values import describe_unknown_values
from steward.gui.shared.screen import Routes
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, Part, column, refill, row, scrolled
from steward.gui.widgets.text import Label, advice
from steward.support.wording import counted
from steward.workspace.imports import ImportReport
from steward.workspace.matcher import MatchReport

_CHANGES = {"in doubt": "now in doubt"}


class RunReport(QFrame):
    """What the last import and match did, leading to the entities concerned."""

    def __init__(self, routes: Routes) -> None:
        super().__init__()
        self._routes = routes
        self._lines = column()
        self.setProperty("role", "card")
        self.setLayout(column(scrolled(self._lines), margins=14))
        self.show_advice()

    def show_advice(self) -> None:
        about = (
            "Import newer files at any time: records are updated, never copied, and your decisions hold. "
            "Match scores what is new or changed. Refit learns the weights again, from your decisions too."
        )
        refill(self._lines, Label("Keeping it up to date", "heading"), advice(about), STRETCH)

    def show_run(self, imports: Sequence[ImportReport], match: MatchReport, written: str = "") -> None:
        parts: list[Part] = [Label("What just happened", "heading")]
        for report in imports:
            parts.append(Label(f"{report.summary} {report.invalid_values}".strip(), wrap=True))
        if unknown := describe_unknown_values([column for report in imports for column in report.consent]):
            parts.append(
                row((Label(unknown, "caution", wrap=True), 1), button("Answer now", self._routes.consent.emit))
            )
        if any(report.misread for report in imports):
            earlier = Label(
                "Entries from the earlier reading of a column stay until you lift them.", "caution", wrap=True
            )
            parts.append(row((earlier, 1), button("Review them", self._routes.consent.emit)))
        how = (
            f"The weights were learned anew, because {match.refit}."
            if match.refit
            else f"{counted(match.scored, 'new or changed record')} scored."
        )
        parts += [Label(match.summary, "info", wrap=True), advice(how)]
        parts += [Label(note, "caution", wrap=True) for note in match.notes]
        parts += [Label(written, wrap=True)] if written else []
        links = []
        for change, ids in match.changes.items():
            name = _CHANGES.get(change, change)
            show = partial(self._routes.entity_list.emit, f"Only those {name} in the last match", ids)
            links.append(button(f"{len(ids):,} {name}", show, "link"))
        if links:
            parts.append(row(Label("Look at:", "muted"), *links, STRETCH))
        if match.review_items:
            parts.append(row(button("Start reviewing", partial(self._routes.review.emit, []), "primary"), STRETCH))
        else:
            parts.append(row(button("Go to Export", self._routes.export.emit, "primary"), STRETCH))
        refill(self._lines, *parts, STRETCH)
