"""Painting the grid's cells."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QRegion, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from steward.gui.comparison.cells import Cell
from steward.gui.comparison.differences import Span
from steward.gui.comparison.grid.model import GridModel
from steward.gui.theme import colours, font_like
from steward.gui.widgets.tables import Index

SMALL = 0.86
"""The scale of the font of asides and headings' details."""
_PAD_Y = 4
_MORE = "…"
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Setting(NamedTuple):
    """How a row's cells are set."""

    font: QFont
    padding: int
    most_lines: int


def natural_width(cell: Cell, setting: Setting) -> int:
    """Return the width at which a cell's value need not wrap."""
    font = font_like(setting.font, bold=True) if cell.bold else setting.font
    return _width_of(cell.text, font) + 2 * setting.padding + 2


def height_for(cell: Cell, setting: Setting, width: int) -> int:
    """Return a cell's height."""
    fits = natural_width(cell, setting) <= width and not cell.is_locked
    lines = cell.text.count("\n") + 1 if fits else laid_out(cell, setting, width).lineCount()
    lines = min(lines, setting.most_lines) + (
        cell.is_locked and not _aside_fits(cell, laid_out(cell, setting, width), setting)
    )
    return lines * _line_height(setting.font) + 2 * _PAD_Y + 1


class CellDelegate(QStyledItemDelegate):
    """Paints a cell's text, with its differences marked and its surviving value in bold."""

    def __init__(self, view: QTableView, model: GridModel, setting_of: Callable[[int], Setting]) -> None:
        super().__init__(view)
        self._view, self._model, self._setting_of = view, model, setting_of

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, model, theme = self._view, self._model, colours()
        area, cell = view.visualRect(index), model.cells[index.row()][index.column()]
        setting = self._setting_of(index.row())
        painter.save()
        painter.setClipRect(area)
        paint_edges(painter, area, model, index.column())
        if view.hasFocus() and view.currentIndex() == index:
            painter.setPen(QColor(theme.accent_text))
            painter.drawRect(area.adjusted(1, 0, -1, -2))
        layout, step = laid_out(cell, setting, area.width()), _line_height(setting.font)
        lines, fits = min(layout.lineCount(), setting.most_lines), _aside_fits(cell, layout, setting)
        in_all = lines + (cell.is_locked and not fits)
        text = area.adjusted(setting.padding, (area.height() - in_all * step) // 2, -setting.padding, 0)
        text.setHeight(lines * step)
        if fits or cell.is_locked:
            painter.setFont(font_like(setting.font, SMALL))
            painter.setPen(QColor(theme.gold_text))
            painter.drawText(
                QRect(text.left(), text.top() + (in_all - 1) * step, text.width(), step), _RIGHT, cell.aside
            )
        _paint_text(painter, text, cell, layout, _breaks_for(cell, setting, area.width()))
        painter.restore()


def _paint_text(painter: QPainter, area: QRect, cell: Cell, layout: QTextLayout, breaks: str) -> None:
    """Paint the lines that fit. Where the rest is cut off, say so, and whether a difference is in it."""
    theme, corner, step = colours(), QPointF(area.topLeft()), _line_height(layout.font())
    lines = area.height() // step
    marks = _marked_areas(cell, layout, breaks)
    shown = [each.translated(corner) for each in marks if each.top() < area.height()]
    more = QRect()
    if lines < layout.lineCount():
        width = _width_of(_MORE, layout.font())
        left = min(math.ceil(layout.lineAt(lines - 1).naturalTextWidth()), area.width() - width)
        more = QRect(area.left() + left, area.bottom() - step + 1, width, step)
        painter.setClipRegion(painter.clipRegion().subtracted(QRegion(more.adjusted(0, 0, area.width(), 0))))
    for marked in shown:
        _paint_mark(painter, marked)
    painter.setPen(QColor(theme.text))
    for number in range(lines):
        layout.lineAt(number).draw(painter, corner)
    if more.isValid():
        painter.setClipRect(more)
        if len(shown) < len(marks):
            _paint_mark(painter, QRectF(more.adjusted(0, 0, 0, -1)))
        painter.setFont(layout.font())
        painter.drawText(more, _MORE)


def _paint_mark(painter: QPainter, area: QRectF) -> None:
    painter.fillRect(area, QColor(colours().mark))
    painter.fillRect(QRectF(area.left(), area.bottom() - 1, area.width(), 2), QColor(colours().mark_line))


def paint_edges(painter: QPainter, area: QRect, model: GridModel, position: int) -> None:
    theme = colours()
    painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), QColor(theme.line))
    if model.heads[position].starts_group:
        edge = theme.gold_line if position == model.golden_column else theme.border
        painter.fillRect(QRect(area.left(), area.top(), 1, area.height()), QColor(edge))


@lru_cache(maxsize=1024)
def _width_of(text: str, font: QFont) -> int:
    return max(map(QFontMetrics(font).horizontalAdvance, text.split("\n")))


@lru_cache(maxsize=8)
def _line_height(font: QFont) -> int:
    return QFontMetrics(font).height() + 1


def _aside_fits(cell: Cell, layout: QTextLayout, setting: Setting) -> bool:
    """Tell whether a cell has an aside, and room for it on its last line."""
    if not cell.aside or layout.lineCount() > setting.most_lines:
        return False
    last = layout.lineAt(layout.lineCount() - 1)
    return last.naturalTextWidth() + _width_of(cell.aside, font_like(layout.font(), SMALL)) + 8 <= last.width()


def _breaks_for(cell: Cell, setting: Setting, width: int) -> str:
    """Return the marks before which an address may wrap: its @, and the others only if a half is too long."""
    if "@" not in cell.text:
        return ""
    halves = cell.text.replace(" ", "\n").replace("@", "\n@")
    font = font_like(setting.font, bold=True) if cell.bold else setting.font
    return "@" if _width_of(halves, font) < width - 2 * setting.padding else "@._"


def _breakable(text: str, breaks: str) -> str:
    for mark in breaks:
        text = text.replace(mark, "\N{ZERO WIDTH SPACE}" + mark)
    return text.replace("\n", "\N{LINE SEPARATOR}")


def laid_out(cell: Cell, setting: Setting, width: int) -> QTextLayout:
    """Return a cell's text, styled and wrapped to a width."""
    breaks, room = _breaks_for(cell, setting, width), width - 2 * setting.padding
    return _shaped(cell.text, breaks, cell.bold, cell.faint_from, setting.font, room, colours().muted)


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
        line.setLineWidth(width)
        line.setPosition(QPointF(0, line.lineNumber() * _line_height(font)))
    layout.endLayout()
    return layout


def _format_range(text: str, breaks: str, start: int, end: int, style: QTextCharFormat) -> Any:
    made: Any = QTextLayout.FormatRange()  # PySide's stubs lack its attributes
    made.start, made.length, made.format = _units(text[:start], breaks), _units(text[start:end], breaks), style
    return made


def _marked_areas(cell: Cell, layout: QTextLayout, breaks: str) -> list[QRectF]:
    if not cell.marks:
        return []
    areas = []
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
