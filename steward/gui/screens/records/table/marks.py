"""The small signs in the table. Each has a shape of its own, so none depends on colour."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from steward.gui.theme import colours, font_like


def paint_suppressed(painter: QPainter, x: float, y: float) -> None:
    _use_pen(painter, colours().evidence_against, 1.6)
    painter.drawEllipse(QPointF(x, y), 5.2, 5.2)
    painter.drawLine(QPointF(x - 3.5, y + 3.5), QPointF(x + 3.5, y - 3.5))


def paint_unknown(painter: QPainter, x: float, y: float) -> None:
    _use_pen(painter, colours().faint, 1.8)
    for step in (-4, 0, 4):
        painter.drawPoint(QPointF(x + step, y))


def paint_question(painter: QPainter, x: float, y: float) -> None:
    font = painter.font()
    _use_pen(painter, colours().accent_text, 1)
    painter.setFont(font_like(font, bold=True))
    painter.drawText(QRectF(x - 8, y - 10, 16, 20), Qt.AlignmentFlag.AlignCenter, "?")
    painter.setFont(font)


def paint_lock(painter: QPainter, x: float, y: float) -> None:
    colour = colours().gold_text
    _use_pen(painter, colour, 1.3)
    painter.drawRoundedRect(QRectF(x - 2.4, y - 5.2, 4.8, 8), 2.4, 2.4)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(QRectF(x - 3.6, y - 0.6, 7.2, 5), 0.8, 0.8)


def paint_arrow(painter: QPainter, x: float, y: float, is_down: bool) -> None:
    _use_pen(painter, colours().accent_text, 1.4)
    way = 1 if is_down else -1
    painter.drawLine(QPointF(x, y - 4.5), QPointF(x, y + 4.5))
    painter.drawPolyline([QPointF(x - 3, y + 1.5 * way), QPointF(x, y + 4.5 * way), QPointF(x + 3, y + 1.5 * way)])


def paint_chevron(painter: QPainter, x: float, y: float) -> None:
    _use_pen(painter, colours().faint, 1.3)
    painter.drawPolyline([QPointF(x - 3, y - 1.5), QPointF(x, y + 1.5), QPointF(x + 3, y - 1.5)])


def paint_funnel(painter: QPainter, x: float, y: float) -> None:
    colour = colours().accent_text
    _use_pen(painter, colour, 1)
    painter.setBrush(QColor(colour))
    corners = (-4.5, -4), (4.5, -4), (0.8, 0.5), (0.8, 4.5), (-0.8, 3.5), (-0.8, 0.5)
    painter.drawPolygon([QPointF(x + across, y + down) for across, down in corners])


def _use_pen(painter: QPainter, colour: str, width: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    painter.setBrush(Qt.BrushStyle.NoBrush)
