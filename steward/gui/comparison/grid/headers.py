"""The grid's headings: each record's source and id above, and each field's name and verdict at the side."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView

from steward.gui.comparison.grid.model import GridModel
from steward.gui.comparison.grid.painting import SMALL, paint_edges
from steward.gui.theme import colours, font_like, scaled
from steward.gui.widgets.controls import paint_key_cap
from steward.gui.widgets.paged_list import paint_line
from steward.gui.widgets.text import one_line
from steward.model.explanations import Agreement

SIGNS = {Agreement.SAME: "✓", Agreement.ALIKE: "≈", Agreement.DIFFERENT: "✗", Agreement.UNTELLING: ""}
_STAR = "★"
_SIGN_WIDTH = 15


class RecordHeads(QHeaderView):
    """The header that paints each record's number, source, id and date."""

    id_clicked = Signal(int)

    def __init__(self, model: GridModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setSectionsClickable(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._pressed_on_id = -1

    def sizeHint(self) -> QSize:
        return QSize(0, 3 * self.fontMetrics().height() + 8)

    def id_area(self, position: int) -> QRect:
        """Return where a record's id is painted."""
        line = self._line(QRect(self.sectionViewportPosition(position), 0, self.sectionSize(position), 0), 1)
        width = QFontMetrics(font_like(self.font(), SMALL)).horizontalAdvance(self._model.heads[position].own_id)
        line.setWidth(min(width, line.width()))
        return line

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_on_id = self._id_at(event)
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._pressed_on_id == self._id_at(event) >= 0:
            self.id_clicked.emit(self._pressed_on_id)

    def paintSection(self, painter: QPainter, area: QRect, position: int) -> None:
        model, theme, font = self._model, colours(), self.font()
        if position >= len(model.heads):
            return
        head, is_golden, small = model.heads[position], position == model.golden_column, font_like(font, SMALL)
        painter.save()
        painter.fillRect(area, QColor(theme.gold if is_golden else theme.surface))
        paint_edges(painter, area, model, position)
        title, middle, last = (self._line(area, number) for number in range(3))
        if not is_golden:
            badge = QRect(title.left(), title.top(), scaled(17 if position < 9 else 23), title.height())
            plain, chosen = (theme.muted, theme.surface, theme.control), (theme.on_accent, theme.accent, theme.accent)
            painter.setFont(font)
            paint_key_cap(painter, badge, str(position + 1), *(chosen if position in model.pair else plain))
            title.setLeft(badge.right() + 6)
        paint_line(painter, title, head.title, font_like(font, model.density.font_scale, bold=True), theme.text)
        # CRM ids begin alike, so it is the end that tells two apart.
        own_id = QFontMetrics(small).elidedText(one_line(head.own_id), Qt.TextElideMode.ElideLeft, middle.width())
        paint_line(painter, middle, own_id, small, theme.accent_text if head.link else theme.muted)
        if head.survives:
            metrics, mark = QFontMetrics(small), f"{_STAR} {head.survives}  "
            mark = mark if metrics.horizontalAdvance(mark + head.detail) < last.width() else f"{_STAR} "
            paint_line(painter, last, mark, small, theme.gold_text)
            last.setLeft(last.left() + metrics.horizontalAdvance(mark))
        if is_golden:
            paint_line(painter, middle, "the best values, kept", small, theme.gold_text)
        paint_line(painter, last, head.detail, small, theme.gold_text if is_golden else theme.muted)
        painter.restore()

    def _line(self, area: QRect, number: int) -> QRect:
        height, padding = self.fontMetrics().height(), self._model.density.padding
        return QRect(
            area.left() + padding, area.top() + 4 + number * height + bool(number), area.width() - padding - 2, height
        )

    def _id_at(self, event: QMouseEvent) -> int:
        at = event.position().toPoint()
        position = self.logicalIndexAt(at)
        is_on_id = event.button() == Qt.MouseButton.LeftButton and position >= 0 and self.id_area(position).contains(at)
        return position if is_on_id else -1


class FieldHeads(QHeaderView):
    """The header that paints each field's name, and how the two records in question compare on it."""

    def __init__(self, model: GridModel) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._model = model
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(1)

    def paintSection(self, painter: QPainter, area: QRect, position: int) -> None:
        model, theme, density = self._model, colours(), self._model.density
        if position >= len(model.rows):
            return
        field, font = model.rows[position].field, font_like(self.font(), density.font_scale)
        verdict, is_pinned = model.verdicts.get(field.name), field.name in model.pinned
        painter.save()
        painter.fillRect(area, QColor(theme.accent_soft if is_pinned else theme.surface))
        painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), QColor(theme.line))
        sign = QRect(area.left() + density.names - scaled(_SIGN_WIDTH), area.top(), scaled(_SIGN_WIDTH), area.height())
        name = QRect(
            area.left() + 6, area.top(), (sign.left() if verdict else area.right()) - area.left() - 8, area.height()
        )
        # A CRM's long names often differ only at the end.
        label = QFontMetrics(font).elidedText(one_line(field.label), Qt.TextElideMode.ElideMiddle, name.width())
        paint_line(painter, name, label, font, theme.muted)
        if verdict:
            ink = {
                Agreement.SAME: theme.for_text,
                Agreement.ALIKE: theme.gold_text,
                Agreement.DIFFERENT: theme.danger_text,
            }
            colour = ink.get(verdict.agreement, theme.muted)
            paint_line(painter, sign, SIGNS[verdict.agreement], font, colour)
            words = QRect(sign.right() + 1, area.top(), area.right() - sign.right(), area.height())
            paint_line(painter, words, verdict.words if density.verdicts else "", font_like(font, SMALL), colour)
        painter.restore()
