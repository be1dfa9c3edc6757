from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from steward.gui.screens.rules.matching.term_row import Settings
from steward.gui.widgets.controls import check_box
from steward.gui.widgets.layouts import STRETCH, card, column, refill, row, scrolled
from steward.gui.widgets.text import ElidedLabel, Label, advice
from steward.rules import Matching


class ScopeTab(QWidget):
    """The tab for which fields and sources the matcher looks at."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._shown = Matching()
        self.compared: dict[str, QCheckBox] = {}
        self.cleaned: dict[str, QCheckBox] = {}
        self.duplicate_free: dict[str, QCheckBox] = {}
        self.across = check_box("Match only across sources, never within one", False, self.changed.emit)
        self.subdomains = check_box("Subdomains are one account", True, self.changed.emit)
        self._fields, self._sources = column(), column(spacing=4)
        fields = card(
            Label("Fields", "heading"),
            advice(
                "Cleaning sets aside case, spacing and formats before comparing. Your data itself is never changed."
            ),
            (scrolled("Fields that are compared", self._fields), 1),
            margins=14,
        )
        others = column(
            *(Label("Sources", "heading"), self.across),
            advice("Two records of a source that is free of duplicates are never matched with each other."),
            *(self._sources, Label("Websites", "heading"), self.subdomains),
            *(advice("If so, shop.acme.example and acme.example are the same company."), STRETCH),
        )
        self.setLayout(row((fields, 1), (card(scrolled("Other settings", others), margins=14), 1), spacing=10))

    def show_rules(self, matching: Matching, fields: dict[str, str], sources: list[str]) -> None:
        self._shown, toggled = matching, self.changed.emit
        self.across.setChecked(matching.across_sources_only)
        self.subdomains.setChecked(matching.subdomains_are_one_account)
        self.compared = {name: check_box("Compare", name not in matching.not_compared, toggled) for name in fields}
        self.cleaned = {name: check_box("Clean first", name not in matching.not_cleaned, toggled) for name in fields}
        grid = QGridLayout()
        for position, (name, label) in enumerate(fields.items()):
            grid.addWidget(ElidedLabel(label), position, 0)
            for place, box in enumerate((self.compared[name], self.cleaned[name]), 1):
                box.setAccessibleName(f"{box.text()}: {label}")
                grid.addWidget(box, position, place)
        refill(self._fields, grid, STRETCH)
        self.duplicate_free = {
            name: check_box(f"Free of duplicates: {name}", name in matching.duplicate_free_sources, toggled)
            for name in dict.fromkeys([*sources, *matching.duplicate_free_sources])
        }
        refill(self._sources, *self.duplicate_free.values())

    def settings(self) -> Settings:
        shown = self._shown
        return {
            "across_sources_only": self.across.isChecked(),
            "subdomains_are_one_account": self.subdomains.isChecked(),
            "not_compared": _listed(shown.not_compared, self.compared, when=False),
            "not_cleaned": _listed(shown.not_cleaned, self.cleaned, when=False),
            "duplicate_free_sources": _listed(shown.duplicate_free_sources, self.duplicate_free, when=True),
        }


def _listed(before: list[str], boxes: dict[str, QCheckBox], when: bool) -> list[str]:
    """Return the names whose box is `when`, or that have none. They keep their order, so as to equal saved rules."""
    return [name for name in dict.fromkeys([*before, *boxes]) if name not in boxes or boxes[name].isChecked() == when]
