"""Drawing the report's HTML as a PDF."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QGuiApplication,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
)

from steward.support.errors import StewardError
from steward.workspace.exports import REPORT_WIDTH

_MARGIN_MM = 16


def pdf_of(html: str) -> bytes:
    """Return a page of HTML as one A4 page with real text, made smaller if that is what it takes to fit."""
    if not QFontDatabase.families():
        raise StewardError("This computer has no fonts to make a PDF with. Save the report as .html instead.")
    font, document = QFont(), QTextDocument()
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # hinting spaces letters for a screen
    # Any spacing keeps Qt from joining letters, and a search for "Office" would miss a joined "ffi".
    font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 0.02)
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.setHtml(html)
    document.setDocumentMargin(0)
    document.setTextWidth(REPORT_WIDTH)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
    writer.setCreator("Steward")
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(*[_MARGIN_MM] * 4), QPageLayout.Unit.Millimeter)
    size = document.size()
    scale = min(writer.width() / size.width(), writer.height() / size.height())
    with QPainter(writer) as painter:
        painter.translate((writer.width() - scale * size.width()) / 2, 0)
        painter.scale(scale, scale)
        document.drawContents(painter)
    # Qt 6.8.0 leaves the list of the file's properties unclosed. The mend has the same length, so no offset moves.
    return bytes(buffer.data().data()).replace(b"/Trapped /False\n2\n", b"/Trapped/False\n>>\n", 1)


@contextmanager
def qt_without_a_window() -> Iterator[None]:
    """Start as much of Qt as `pdf_of` needs, for a command. On Linux there may be no display."""
    app = QGuiApplication(["steward", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])
    try:
        yield
    finally:
        app.shutdown()
