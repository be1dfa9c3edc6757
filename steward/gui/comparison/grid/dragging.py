from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QRubberBand, QWidget

from steward.gui.comparison.cells import group_name
from steward.gui.widgets.text import Label


class ColumnDrag(QObject):
    """Lets a person drag a record's column by its head, to put it in another group."""

    dropped = Signal(list)
    """For each record, the group that it would now be in."""

    def __init__(self, heads: QHeaderView, canvas: QWidget) -> None:
        super().__init__(heads)
        self._heads, self._canvas = heads, canvas
        self._groups: list[int] = []
        self._held: tuple[int, QPoint] | None = None
        self._is_dragging = False
        self._target, self.hint = QRubberBand(QRubberBand.Shape.Rectangle, canvas), Label(role="caution")
        self.hint.setParent(canvas)
        self.offer([])
        heads.viewport().installEventFilter(self)

    def offer(self, groups: list[int]) -> None:
        """Take each record's present group, and end any drag that began on other records."""
        self._groups = groups
        self._let_go()
        self._heads.viewport().setCursor(
            Qt.CursorShape.OpenHandCursor if len(groups) > 1 else Qt.CursorShape.ArrowCursor
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        at, is_left = event.position().toPoint(), event.button() == Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseButtonPress and is_left:
            record = self._record_at(at)
            self._held = (record, at) if record is not None and len(self._groups) > 1 else None
        elif self._held and event.type() == QEvent.Type.MouseMove:
            self._is_dragging |= (at - self._held[1]).manhattanLength() >= 2 * QApplication.startDragDistance()
            if self._is_dragging:
                self._show_hint(self._held[0], at)
        elif self._held and event.type() == QEvent.Type.MouseButtonRelease and is_left:
            record, was_dragging = self._held[0], self._is_dragging
            self._let_go()
            if was_dragging and (group := self._group_at(record, at)) != self._groups[record]:
                self.dropped.emit([group if n == record else each for n, each in enumerate(self._groups)])
        return False

    def _record_at(self, at: QPoint) -> int | None:
        position = self._heads.logicalIndexAt(at) if self._heads.viewport().rect().contains(at) else -1
        return position if 0 <= position < len(self._groups) else None

    def _group_at(self, record: int, at: QPoint) -> int:
        if (onto := self._record_at(at)) is not None:
            return self._groups[onto]
        is_alone = self._groups.count(self._groups[record]) == 1
        return self._groups[record] if is_alone else max(self._groups) + 1

    def _show_hint(self, record: int, at: QPoint) -> None:
        group, onto, viewport = self._group_at(record, at), self._record_at(at), self._heads.viewport()
        origin = QPointF(viewport.mapTo(self._canvas, QPoint())).toPoint()
        if group == self._groups[record]:
            self.hint.setText("Drop on another group’s heading to join it, or below to split off")
        else:
            where = "a group of its own" if onto is None else f"group {group_name(group)}"
            self.hint.setText(f"Put record {record + 1} in {where}")
        self._target.setVisible(onto is not None and group != self._groups[record])
        if onto is not None:
            left = origin.x() + self._heads.sectionViewportPosition(onto)
            self._target.setGeometry(left, origin.y(), self._heads.sectionSize(onto), viewport.height())
        self.hint.adjustSize()
        beside = origin + at + QPoint(14, 18)
        self.hint.move(min(beside.x(), self._canvas.width() - self.hint.width()), beside.y())
        self.hint.show()
        self.hint.raise_()

    def _let_go(self) -> None:
        self._held, self._is_dragging = None, False
        self._target.hide()
        self.hint.hide()
