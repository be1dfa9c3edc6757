from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from steward.gui.shared.entry_wording import name_of
from steward.gui.widgets.layouts import column, framed, refill, row
from steward.gui.widgets.text import ElidedLabel, Label


class RowCounts(QWidget):
    """The rows there were, less those left out for each reason, written as a subtraction."""

    def __init__(self) -> None:
        super().__init__()
        self._lines = column(spacing=0)
        self.setLayout(self._lines)

    def show_sum(self, whole: int, of_what: str, less: Mapping[str, int], rest: int, rest_is: str) -> None:
        width = self.fontMetrics().horizontalAdvance(f"−  {whole:,}") + 12

        def line(figure: str, words: str, role: str = "") -> QWidget:
            number = Label(figure, role)
            number.setFixedWidth(width)
            number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            return framed(row(number, (ElidedLabel(words, role), 1), spacing=10, margins=(0, 1, 0, 1)))

        # Those in review lead, as the one number that a steward can work down.
        ordered = sorted(less.items(), key=lambda each: (each[0] != "in review", -each[1]))
        parts = [line(f"− {count:,}", name_of(why)) for why, count in ordered]
        total = line(f"= {rest:,}", rest_is, "heading")
        total.setProperty("role", "total")
        refill(self._lines, line(f"{whole:,}", of_what), *parts, total)
