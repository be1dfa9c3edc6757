"""Showing text as text. Qt reads markup in labels and tooltips, and "&" in buttons, tabs and menus."""

import html
from collections.abc import Mapping, Sequence
from datetime import datetime

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from steward.model.kinds import Field

_LONGEST_TOOLTIP = 1200


class Label(QLabel):
    """A label that never reads markup. `role` picks its look in the style sheet."""

    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)
        if wrap:
            # Otherwise one long unbroken value would widen the whole window.
            self.setMinimumWidth(40)

    def say(self, text: str) -> None:
        """Show the text, or take no room if there is none."""
        self.setText(text)
        self.setVisible(bool(text))


class ElidedLabel(Label):
    """One line that gives way to its neighbours. The tooltip has all of it."""

    def setText(self, text: str) -> None:
        super().setText(one_line(text))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(min(40, self.sizeHint().width()), self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def advice(text: str = "") -> Label:
    """Make a muted label that wraps."""
    return Label(text, "muted", wrap=True)


def tooltip(text: str) -> str:
    """Return text as a tooltip that shows any markup in it literally."""
    return text and f'<p style="white-space: pre-wrap">{html.escape(shortened(text, _LONGEST_TOOLTIP))}</p>'


def caption(text: str, longest: int = 70) -> str:
    """Return text as one short line for a button, check box, tab or menu entry, with "&" escaped."""
    return shortened(one_line(text), longest).replace("&", "&&")


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def first_lines(lines: Sequence[str], most: int) -> str:
    more = [f"and {len(lines) - most:,} more"] if len(lines) > most else []
    return "\n".join([*(shortened(line, 160) for line in lines[:most]), *more])


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def day(iso: str) -> str:
    """Return an ISO date as "1 Feb 2025", with no change of time zone."""
    return iso and _day(datetime.fromisoformat(iso))


def month(iso: str) -> str:
    return day(iso).partition(" ")[2]


def moment(iso: str) -> str:
    """Return an ISO timestamp as a day and a time in this computer's time zone."""
    local = datetime.fromisoformat(iso).astimezone()
    return f"{_day(local)}, {local:%H:%M}"


def labels_of(fields: Mapping[str, Field]) -> dict[str, str]:
    return {name: each.label for name, each in fields.items()}


def _day(when: datetime) -> str:
    return f"{when.day} {when:%b} {when.year}"
