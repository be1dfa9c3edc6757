"""A column of inputs, of which the less usual ones are folded away."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import column


class Fold(QWidget):
    """Shows the usual inputs, then a link that shows or hides the others."""

    def __init__(self, inputs: Sequence[QWidget]) -> None:
        super().__init__()
        self.is_open, self.link = False, button("", self._toggle, "link")
        self._inputs, self._folded, self._in_use = inputs, list[QWidget](), 0
        self._lines = column(*inputs, self.link)
        self.setLayout(self._lines)

    def arrange(self, usual: Sequence[QWidget], folded: Sequence[QWidget], in_use: int) -> None:
        """Show these inputs and no others. The link says how many of the folded ones are `in_use`."""
        self._folded, self._in_use, ordered = list(folded), in_use, [*usual, self.link, *folded]
        for position, each in enumerate(ordered):
            if self._lines.indexOf(each) != position:
                self._lines.removeWidget(each)
                self._lines.insertWidget(position, each)
        for each in self._inputs:
            if each not in folded:
                each.setVisible(each in usual)
        for one, other in pairwise(control for each in ordered for control in _controls_in(each)):
            QWidget.setTabOrder(one, other)
        self._show_folded()

    def _toggle(self) -> None:
        self.is_open = not self.is_open
        self._show_folded()

    def _show_folded(self) -> None:
        for each in self._folded:
            each.setVisible(self.is_open)
        in_use = f" ({self._in_use} in use)" if self._in_use else ""
        self.link.setText("Fewer options" if self.is_open else f"More options{in_use}")
        self.link.setVisible(bool(self._folded))


def _controls_in(widget: QWidget) -> list[QWidget]:
    """Return what Tab stops at in a widget, which may be the widget itself."""
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        return [widget]
    return [control for each in widget.children() if isinstance(each, QWidget) for control in _controls_in(each)]
