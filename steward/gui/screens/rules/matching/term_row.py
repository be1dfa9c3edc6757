"""One line of a step: a field, the part of it, and how it is compared."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, Number, button, check_box
from steward.gui.widgets.layouts import STRETCH, column, row
from steward.rules import DISTANCE_METHODS, EQUALITY_METHODS

Settings = dict[str, Any]
"""A step or a term, as `Rules.from_dict` takes it."""

_METHODS = {
    "exact": "Exactly the same",
    "soundex": "Sounds alike (Soundex)",
    "metaphone": "Sounds alike (Metaphone)",
    "levenshtein": "Few typos (Levenshtein)",
    "hamming": "Few wrong letters (Hamming)",
    "jaro_winkler": "Similar (Jaro-Winkler)",
    "token": "Shares words (token)",
    "affine_gap": "Abbreviated (affine gap)",
}
_PARTS = {"": "Whole value", "first": "First letters", "last": "Last letters"}
_EMAIL_PARTS = {None: "Whole address", "mailbox": "Before the @", "domain": "After the @"}
_LIMITS = {"max_distance": "Edits, at most", "min_similarity": "Alike, at least"}


def percent_input(name: str, share: float, lowest: float = 0.01) -> Number:
    return Number(name, share * 100, lowest * 100, 100, decimals=2, suffix="%")


def share_of(number: Number) -> float:
    """Return a percentage input's value as a share of 1."""
    return round(number.value() / 100, 4)


class TermRow(QWidget):
    """The inputs for one condition or weighted field of a step."""

    changed = Signal()
    removed = Signal()

    def __init__(self, term: Settings, fields: dict[str, str], is_weighted: bool) -> None:
        super().__init__()
        self._is_weighted, name = is_weighted, str(term["field"])
        self.field = Choice("Field", (fields if name in fields else fields | {name: name}).items(), name)
        self.method = Choice("How it is compared", _METHODS.items(), term.get("method"))
        self.part = Choice("Part of the value", _PARTS.items(), next((key for key in _PARTS if term.get(key)), ""))
        self.letters = Number("Number of letters", term.get("first") or term.get("last") or 3, 1, 999)
        self.email_part = Choice("Part of the address", _EMAIL_PARTS.items(), term.get("part"))
        self.verified = check_box("Verified addresses only", term.get("verified", False), self._follow)
        self.limit = Choice(
            "Kind of threshold", _LIMITS.items(), "min_similarity" if "min_similarity" in term else None
        )
        self.distance = Number("Most edits", term.get("max_distance", 2), 0, 999, decimals=2)
        self.similarity = percent_input("Least similarity", term.get("min_similarity", 0.85))
        self.weight = Number("Weight", term.get("weight", 1), 0.01, 10_000, decimals=2)
        self.weight.setPrefix("Weight ")
        self.remove = button("Remove", self.removed.emit, "link")
        self.remove.setAccessibleName("Remove this comparison")
        for widget, width in (
            *((self.field, 136), (self.part, 120), (self.letters, 54), (self.method, 210), (self.limit, 132)),
            *((self.distance, 76), (self.similarity, 76), (self.weight, 116), (self.email_part, 136)),
        ):
            widget.setFixedWidth(scaled(width))
        for choice in (self.field, self.method, self.part, self.email_part, self.limit):
            choice.chosen.connect(self._follow)
        for number in (self.letters, self.distance, self.similarity, self.weight):
            number.valueChanged.connect(self.changed)
        thresholds = (self.limit, self.distance, self.similarity, self.weight)
        main = row(self.field, self.part, self.letters, self.method, *thresholds, STRETCH, self.remove, spacing=5)
        self.setLayout(column(main, row(self.email_part, self.verified, STRETCH), spacing=4, margins=(0, 0, 0, 4)))
        self._show_what_applies()

    def settings(self) -> Settings:
        term: Settings = {"field": self.field.value, "method": self.method.value}
        if self.part.value:
            term[self.part.value] = int(self.letters.value())
        if self.field.value == "email":
            term |= {"verified": self.verified.isChecked()} | (
                {"part": part} if (part := self.email_part.value) else {}
            )
        if self._is_weighted:
            term["weight"] = self.weight.value()
        elif limit := self._limit():
            term[limit] = self.distance.value() if limit == "max_distance" else share_of(self.similarity)
        return term

    def _limit(self) -> str:
        if self._is_weighted or self.method.value in EQUALITY_METHODS:
            return ""
        return str(self.limit.value) if self.method.value in DISTANCE_METHODS else "min_similarity"

    def _follow(self) -> None:
        self._show_what_applies()
        self.changed.emit()

    def _show_what_applies(self) -> None:
        limit = self._limit()
        self.letters.setVisible(bool(self.part.value))
        for widget in (self.email_part, self.verified):
            widget.setVisible(self.field.value == "email")
        self.limit.set_value(limit)
        self.limit.setVisible(bool(limit))
        self.limit.setEnabled(self.method.value in DISTANCE_METHODS)
        self.distance.setVisible(limit == "max_distance")
        self.similarity.setVisible(limit == "min_similarity")
        self.weight.setVisible(self._is_weighted)
