"""What the Tab key does: it goes through the controls in the order in which they are read, and shows where it is."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QPlainTextEdit, QScrollArea, QWidget


def tab_through(window: QWidget, forward: bool) -> bool:
    """Move the keyboard on. Left to itself, Qt goes by the order in which the controls were made."""
    focus = window.focusWidget()
    # Qt also asks when the control that has the keyboard is hidden or disabled, which is no key press.
    stops = list(_stops(window)) if focus and focus.isVisible() and focus.isEnabled() else []
    if focus is None or focus not in stops:
        return QWidget.focusNextPrevChild(window, forward)
    stop = stops[(stops.index(focus) + (1 if forward else -1)) % len(stops)]
    stop.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    _scroll_to(stop)
    if isinstance(stop, QAbstractScrollArea) and not isinstance(stop, QPlainTextEdit) and stop is not focus:
        _Ring(stop)
    return True


class _Ring(QFrame):
    """An outline on a list, table or area for as long as it has the keyboard, since it may have no row to mark."""

    def __init__(self, area: QWidget) -> None:
        super().__init__(area)
        self._area = area
        self.setProperty("role", "ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(area.rect())
        self.show()
        area.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._area.rect())
        elif event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        return False


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
    children: Iterable[QWidget] = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in _as_read([each for each in children if each.isVisible() and each.isEnabled() and not each.isWindow()]):
        yield from _stops(child)


def _as_read(widgets: list[QWidget]) -> list[QWidget]:
    """Sort neighbours into rows, each row into columns, and so on."""
    for start, length in ((QWidget.y, QWidget.height), (QWidget.x, QWidget.width)):
        bands: list[list[QWidget]] = []
        end = 0
        for each in sorted(widgets, key=start):
            if not bands or start(each) >= end:
                bands.append([])
                end = start(each)
            bands[-1].append(each)
            end = max(end, start(each) + length(each))
        if len(bands) > 1:
            return [each for band in bands for each in _as_read(band)]
    return widgets


def _scroll_to(widget: QWidget) -> None:
    outer: QWidget | None = widget.parentWidget()
    while outer:
        if isinstance(outer, QScrollArea):
            outer.ensureWidgetVisible(widget, 0, 8)
        outer = None if outer.isWindow() else outer.parentWidget()
