"""Containers that fit a small window: they ask for no more room than they need, or scroll."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QScrollArea, QStackedWidget, QTabWidget, QWidget


class ScrollArea(QScrollArea):
    """An area at which Tab stops only while there is something to scroll."""

    def __init__(self, name: str, content: QWidget) -> None:
        super().__init__()
        self.content = content
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(content)
        content.setAutoFillBackground(False)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.rangeChanged.connect(self._follow_range)

    @property
    def scrolls(self) -> bool:
        return bool(self.horizontalScrollBar().maximum() or self.verticalScrollBar().maximum())

    def _follow_range(self) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if self.scrolls else Qt.FocusPolicy.NoFocus)


class Squeezed(ScrollArea):
    """Makes its content as small as that can be before it scrolls. A plain area scrolls to keep the preferred size."""

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show) and self.widget():
            self._fit()
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return handled

    def least_height(self, width: int) -> int:
        lines = self.content.layout()
        wrapped = lines.minimumHeightForWidth(width) if isinstance(lines, QBoxLayout) else 0
        return max(wrapped, self.content.minimumSizeHint().height())

    def _fit(self) -> None:
        room, bar = self.maximumViewportSize(), self.verticalScrollBar().sizeHint().width()
        least_width = self.content.minimumSizeHint().width()
        is_too_high = self.least_height(max(room.width(), least_width)) > room.height()
        width = max(room.width() - bar * is_too_high, least_width)
        self.content.resize(width, max(room.height() - bar * (width > room.width()), self.least_height(width)))


class Stack(QStackedWidget):
    """Pages of which only the one in view decides how much room is needed."""

    def __init__(self) -> None:
        super().__init__()
        self.currentChanged.connect(self.updateGeometry)

    def minimumSizeHint(self) -> QSize:
        page = self.currentWidget()
        return page.minimumSizeHint().expandedTo(page.minimumSize()) if page else QSize(0, 0)


class Tabs(QTabWidget):
    """Tabs of which only the one in view decides how much room is needed."""

    def __init__(self) -> None:
        super().__init__()
        self.currentChanged.connect(self.updateGeometry)

    def minimumSizeHint(self) -> QSize:
        page = self.currentWidget()
        return page.minimumSizeHint() + QSize(0, self.tabBar().sizeHint().height()) if page else QSize(0, 0)
