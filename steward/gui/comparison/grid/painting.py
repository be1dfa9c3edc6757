"""Painting the grid's cells and column heads."""

import math
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from steward.gui.comparison.cells import Cell
from steward.gui.comparison.differences import Span
from steward.gui.comparison.grid.model import GridModel
from steward.gui.theme import colours, font_like
from steward.gui.widgets.controls import paint_key_cap
from steward.gui.widgets.paged_list import paint_line
from steward.gui.widgets.tables import Index

_PAD_X, _PAD_Y = 9, 5
_ASIDE_SCALE = 0.84
_MASTER = "★ master"


def natural_width(cell: Cell, font: QFont) -> int:
    """Return the width at which a cell need not wrap."""
    text = _width_of(cell.text, font_like(font, bold=True) if cell.bold else font)
    return text + _aside_width(cell, font) + 2 * _PAD_X + 2


def height_for(cell: Cell, font: QFont, width: int) -> int:
    """Return a cell's height. Values wrap and are never cut off, since the end may be where they differ."""
    fits = natural_width(cell, font) <= width
    lines = cell.text.count("\n") + 1 if fits else _lines_needed(cell, laid_out(cell, font, width))
    return lines * _line_height(font) + 2 * _PAD_Y + 1


class CellDelegate(QStyledItemDelegate):
    """Paints a cell's text, with its differences marked and its surviving value in bold."""

    def __init__(self, view: QTableView, model: GridModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, model, theme = self._view, self._model, colours()
        area, cell, font = view.visualRect(index), model.cells[index.row()][index.column()], view.font()
        painter.save()
        painter.setClipRect(area)
        _paint_edges(painter, area, model, index.column())
        if view.hasFocus() and view.currentIndex() == index:
            painter.setPen(QColor(theme.accent_text))
            painter.drawRect(area.adjusted(1, 0, -1, -2))
        layout = laid_out(cell, font, area.width())
        lines, step = _lines_needed(cell, layout), _line_height(font)
        top = area.top() + (area.height() - lines * step) // 2
        corner = QPointF(area.left() + _PAD_X, top)
        for marked in _marked_areas(cell, layout, area.width()):
            marked.translate(corner)
            painter.fillRect(marked, QColor(theme.mark))
            painter.fillRect(QRectF(marked.left(), marked.bottom() - 1, marked.width(), 2), QColor(theme.mark_line))
        painter.setPen(QColor(theme.text))
        layout.draw(painter, corner)
        last_line = QRect(area.left(), top + (lines - 1) * step, area.width(), step)
        _paint_aside(painter, last_line, cell.aside, font)
        painter.restore()


class RecordHeads(QHeaderView):
    """The header that paints each record's number, source and date."""

    def __init__(self, model: GridModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 15)

    def paintSection(self, painter: QPainter, area: QRect, position: int) -> None:
        model, theme, font = self._model, colours(), self.font()
        if position >= len(model.heads):
            return
        head, is_golden, height = model.heads[position], position == model.golden_column, self.fontMetrics().height()
        painter.save()
        painter.fillRect(area, QColor(theme.gold if is_golden else theme.surface))
        _paint_edges(painter, area, model, position)
        title = QRect(area.left() + _PAD_X, area.top() + 6, area.width() - _PAD_X - 4, height + 1)
        detail = title.translated(0, height + 2)
        if is_golden:
            _paint_aside(painter, detail.adjusted(0, 0, 4, 0), "rule · record" if position > 1 else "", font)
        else:
            badge = QRect(title.left(), title.top(), 17 if position < 9 else 23, height + 1)
            plain, chosen = (theme.muted, theme.surface, theme.control), (theme.on_accent, theme.accent, theme.accent)
            painter.setFont(font)
            paint_key_cap(painter, badge, str(position + 1), *(chosen if position in model.pair else plain))
            title.setLeft(badge.right() + 6)
        if head.is_master:
            name_width = QFontMetrics(font_like(font, bold=True)).horizontalAdvance(head.title) + 6
            marks = QFontMetrics(font_like(font, _ASIDE_SCALE))
            mark = _MASTER if name_width + marks.horizontalAdvance(_MASTER) < title.width() else _MASTER[0]
            name_width = min(name_width, title.width() - marks.horizontalAdvance(mark) - 1)
            paint_line(
                painter, title.adjusted(name_width, 0, 4, 0), mark, font_like(font, _ASIDE_SCALE), theme.gold_text
            )
            title.setWidth(name_width)
        paint_line(painter, title, head.title, font_like(font, bold=True), theme.text)
        paint_line(painter, detail, head.detail, font_like(font, 0.86), theme.gold_text if is_golden else theme.muted)
        painter.restore()


def _paint_edges(painter: QPainter, area: QRect, model: GridModel, position: int) -> None:
    theme = colours()
    painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), QColor(theme.line))
    if model.heads[position].starts_group:
        edge = theme.gold_line if position == model.golden_column else theme.border
        painter.fillRect(QRect(area.left(), area.top(), 1, area.height()), QColor(edge))


def _paint_aside(painter: QPainter, area: QRect, text: str, font: QFont) -> None:
    if not text:
        return
    painter.setFont(font_like(font, _ASIDE_SCALE))
    painter.setPen(QColor(colours().gold_text))
    painter.drawText(
        area.adjusted(0, 0, -_PAD_X, -1), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text
    )


def _aside_width(cell: Cell, font: QFont) -> int:
    return _width_of(cell.aside, font_like(font, _ASIDE_SCALE)) + 8 if cell.aside else 0


@lru_cache(maxsize=1024)
def _width_of(text: str, font: QFont) -> int:
    return max(map(QFontMetrics(font).horizontalAdvance, text.split("\n")))


@lru_cache(maxsize=8)
def _line_height(font: QFont) -> int:
    return QFontMetrics(font).height() + 1


def _lines_needed(cell: Cell, layout: QTextLayout) -> int:
    """Count a cell's lines. The aside shares the last one if it fits."""
    last = layout.lineAt(layout.lineCount() - 1)
    is_crowded = cell.aside and last.naturalTextWidth() + _aside_width(cell, layout.font()) > last.width()
    return layout.lineCount() + bool(is_crowded)


def _breaks_for(cell: Cell, font: QFont, width: int) -> str:
    """Return the marks before which an address may wrap: its @, and the others only if a half is too long."""
    if "@" not in cell.text:
        return ""
    halves = cell.text.replace(" ", "\n").replace("@", "\n@")
    return "@" if _width_of(halves, font_like(font, bold=True) if cell.bold else font) < width - 2 * _PAD_X else "@._"


def _breakable(text: str, breaks: str) -> str:
    for mark in breaks:
        text = text.replace(mark, "\N{ZERO WIDTH SPACE}" + mark)
    return text.replace("\n", "\N{LINE SEPARATOR}")


def laid_out(cell: Cell, font: QFont, width: int) -> QTextLayout:
    """Return a cell's text, styled and wrapped to a width."""
    return _shaped(cell.text, _breaks_for(cell, font, width), cell.bold, cell.faint_from, font, width, colours().muted)


@lru_cache(maxsize=1024)
def _shaped(
    text: str, breaks: str, bolded: Span | None, faint_from: int | None, font: QFont, width: int, muted: str
) -> QTextLayout:
    """Lay out text. This is cached, since it is the slow part of painting and many cells say the same."""
    layout = QTextLayout(_breakable(text, breaks), font)
    layout.setCacheEnabled(True)  # or else the text is shaped again to draw it
    wrapping = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(wrapping)
    bold, faint = QTextCharFormat(), QTextCharFormat()
    bold.setFontWeight(QFont.Weight.DemiBold.value)
    faint.setForeground(QColor(muted))
    styled = [(bolded, bold), (None if faint_from is None else (faint_from, len(text)), faint)]
    layout.setFormats([_format_range(text, breaks, *span, style) for span, style in styled if span])
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width - 2 * _PAD_X)
        line.setPosition(QPointF(0, line.lineNumber() * _line_height(font)))
    layout.endLayout()
    return layout


def _format_range(text: str, breaks: str, start: int, end: int, style: QTextCharFormat) -> Any:
    made: Any = QTextLayout.FormatRange()  # PySide's stubs lack its attributes
    made.start, made.length, made.format = _units(text[:start], breaks), _units(text[start:end], breaks), style
    return made


def _marked_areas(cell: Cell, layout: QTextLayout, width: int) -> list[QRectF]:
    if not cell.marks:
        return []
    areas, breaks = [], _breaks_for(cell, layout.font(), width)
    for line in map(layout.lineAt, range(layout.lineCount())):
        for start, end in cell.marks:
            first = max(_units(cell.text[:start], breaks), line.textStart())
            last = min(_units(cell.text[:end], breaks), line.textStart() + line.textLength())
            # Run by run, since text that changes direction is not in one piece.
            for run in line.glyphRuns(first, last - first) if first < last else ():
                box = run.boundingRect()
                areas.append(QRectF(math.floor(box.x()), line.y(), math.ceil(box.width()), math.floor(line.height())))
    return areas


def _units(text: str, breaks: str) -> int:
    """Count text as Qt does, in UTF-16 units, of which an emoji takes two."""
    return len(_breakable(text, breaks).encode("utf-16-le", "surrogatepass")) // 2
