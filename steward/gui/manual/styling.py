"""Giving a page the look of the window. Qt reads Markdown into a document that no style sheet reaches."""

from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)

from steward.gui.manual.pages import blocks_of, linked_place
from steward.gui.theme import colours

_HEADING_SCALES = {1: 1.7, 2: 1.3}
_LINE_HEIGHT_PERCENT = 120
_PICTURE = "\ufffc"


def style(document: QTextDocument, page: str) -> None:
    """Space and colour a page, and turn each link that leaves the manual into plain text."""
    for block in blocks_of(document):
        _space(block)
    for selection, look in runs_of(document):
        selection.setCharFormat(_styled(look, selection.block(), page, document.defaultFont()))
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _rule(frame)


def runs_of(document: QTextDocument) -> list[tuple[QTextCursor, QTextCharFormat]]:
    """Return each stretch of text that has one format, and each picture, as a selection with that format."""
    runs = []
    for block in blocks_of(document):
        for run in block.textFormats():
            selection = QTextCursor(block)
            selection.setPosition(block.position() + run.start)  # type: ignore[attr-defined]
            selection.setPosition(selection.position() + run.length, QTextCursor.MoveMode.KeepAnchor)  # type: ignore[attr-defined]
            runs.append((selection, selection.charFormat()))
    return runs


def _space(block: QTextBlock) -> None:
    cursor, look = QTextCursor(block), block.blockFormat()
    if look.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        look.setBackground(QColor(colours().window))
        look.setNonBreakableLines(False)
        above, below = 0, 0
    elif cursor.currentTable():
        above, below = 0, 0
    else:
        above, below = (22, 6) if look.headingLevel() > 1 else (3, 3) if block.textList() else (10, 10)
    look.setTopMargin(above)
    look.setBottomMargin(below)
    if _PICTURE not in block.text() and (above or below):
        look.setLineHeight(_LINE_HEIGHT_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    cursor.setBlockFormat(look)


def _styled(look: QTextCharFormat, block: QTextBlock, page: str, font: QFont) -> QTextCharFormat:
    level = block.blockFormat().headingLevel()
    is_code = look.fontFixedPitch() or block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)
    look.clearProperty(QTextFormat.Property.FontSizeAdjustment)
    look.setFontPointSize(font.pointSizeF() * (_HEADING_SCALES.get(level, 1.1) if level else 0.92 if is_code else 1))
    if look.isAnchor():
        is_in_manual = linked_place(look.anchorHref(), page) is not None
        look.setAnchor(is_in_manual)
        look.setFontUnderline(is_in_manual)
        look.setForeground(QColor(colours().accent_text if is_in_manual else colours().text))
        if not is_in_manual:
            look.clearProperty(QTextFormat.Property.AnchorHref)
    return look


def _rule(table: QTextTable) -> None:
    look = table.format()
    look.setBorder(0)
    look.setBorderCollapse(True)
    look.setCellSpacing(0)
    look.setCellPadding(6)
    look.setTopMargin(6)
    look.setBottomMargin(6)
    table.setFormat(look)
    for cell in (table.cellAt(row, column) for row in range(table.rows()) for column in range(table.columns())):
        edge = cell.format().toTableCellFormat()
        edge.setBottomBorder(1)
        edge.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        edge.setBottomBorderBrush(QColor(colours().border))
        cell.setFormat(edge)
