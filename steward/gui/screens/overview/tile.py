from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton

from steward.gui.widgets.layouts import column
from steward.gui.widgets.text import ElidedLabel, Label


class Tile(QPushButton):
    """One large figure, which is also the way to its records."""

    def __init__(self, name: str, opened: Callable[[], object]) -> None:
        super().__init__()
        self._name, self.figure, self._detail = name, Label("…", "hero"), ElidedLabel(role="muted")
        self._lines = column(ElidedLabel(name, "heading"), self.figure, self._detail, spacing=2, margins=14)
        self.setLayout(self._lines)
        self.setProperty("role", "tile")
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: opened())

    def show_figure(self, figure: str, detail: str) -> None:
        self.figure.setText(figure)
        self._detail.setText(detail)
        self.setAccessibleName(f"{self._name}: {figure}, {detail}")

    def sizeHint(self) -> QSize:
        return self._lines.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._lines.minimumSize()
