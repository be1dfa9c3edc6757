import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QImage, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QTextBrowser, QTextEdit

from steward.gui.manual.pages import Place, anchor_of, blocks_of, linked_place, read_into
from steward.gui.manual.styling import runs_of, style
from steward.gui.theme import colours, font_like
from steward.gui.widgets.timers import timer
from steward.support.data_files import manual_path

_MARGIN = 24
_RESIZING_PAUSE_MS = 60


class PageView(QTextBrowser):
    """One page of the manual, with its pictures no wider than the view."""

    link_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.name, self._position_to_keep = "", 0
        self._marked: Sequence[re.Pattern[str]] = ()
        self.setAccessibleName("Page of the manual")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        # A bar that came and went would change the width that the pictures were fitted to.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.anchorClicked.connect(lambda link: self.link_chosen.emit(linked_place(link.toString(), self.name)))
        self._pause = timer(self, _RESIZING_PAUSE_MS, self._redraw)

    @property
    def position(self) -> int:
        """The number of the block at the top of the view. Unlike a count of pixels, it holds at any width."""
        layout, top = self.document().documentLayout(), self.verticalScrollBar().value()
        in_view = (block for block in blocks_of(self.document()) if layout.blockBoundingRect(block).bottom() > top)
        return next((block.blockNumber() for block in in_view), 0)

    def show_place(self, place: Place, marked: Sequence[re.Pattern[str]] = ()) -> None:
        """Show a page from one of its headings, with some words marked."""
        self.name, self._marked = place.page, marked
        self._draw()
        headings = (block for block in blocks_of(self.document()) if anchor_of(block) == place.anchor)
        self.scroll_to(next((block.blockNumber() for block in headings), 0) if place.anchor else 0)

    def unmark(self) -> None:
        self._marked = ()
        self._mark_words()

    def scroll_to(self, position: int) -> None:
        block, layout = self.document().findBlockByNumber(position), self.document().documentLayout()
        self.setTextCursor(QTextCursor(block))
        layout.documentSize()  # finishes the layout, so that the bar has its whole range
        self.verticalScrollBar().setValue(round(layout.blockBoundingRect(block).top()) if position else 0)

    def loadResource(self, _type: int, _name: QUrl | str) -> None:
        """Load nothing on a page's behalf: its pictures are given to it."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._redraw_soon()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self.isVisible() and event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self._redraw_soon()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Have Tab go to the first link in view. Qt looks from the selection, or else from the top of the page."""
        if forwards and not self.textCursor().hasSelection():
            cursor = QTextCursor(self.document().findBlockByNumber(self.position))
            cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter, QTextCursor.MoveMode.KeepAnchor)
            top = self.verticalScrollBar().value()
            self.setTextCursor(cursor)
            self.verticalScrollBar().setValue(top)
        return super().focusNextPrevChild(forwards)

    def _redraw_soon(self) -> None:
        if not self._pause.isActive():
            self._position_to_keep = self.position
        self._pause.start()

    def _redraw(self) -> None:
        self._draw()
        self.scroll_to(self._position_to_keep)

    def _draw(self) -> None:
        self._pause.stop()
        document = self.document()
        document.setLayoutEnabled(False)
        document.setDefaultFont(font_like(self.font(), 1.08))
        document.setIndentWidth(_MARGIN)
        read_into(document, self.name)
        document.setDocumentMargin(_MARGIN)
        style(document, self.name)
        self._fit_pictures()
        document.setLayoutEnabled(True)
        self._mark_words()

    def _fit_pictures(self) -> None:
        room, density = self.viewport().width() - 2 * _MARGIN - 2, self.devicePixelRatioF()
        for selection, look in runs_of(self.document()):
            if look.isImageFormat():
                shown = look.toImageFormat()
                picture = QImage(manual_path(shown.name()))
                width = min(picture.width(), room)
                # Scaled here, since the document would scale it coarsely.
                picture = picture.scaledToWidth(round(width * density), Qt.TransformationMode.SmoothTransformation)
                self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(shown.name()), picture)
                shown.setWidth(width)
                shown.setHeight(picture.height() / density)
                selection.setCharFormat(shown)

    def _mark_words(self) -> None:
        marks, text = [], self.toPlainText()
        for found in (found for pattern in self._marked for found in pattern.finditer(text)):
            cursor, mark = QTextCursor(self.document()), QTextEdit.ExtraSelection()
            cursor.setPosition(found.start())
            cursor.setPosition(found.end(), QTextCursor.MoveMode.KeepAnchor)
            mark.cursor = cursor  # type: ignore[attr-defined]
            mark.format.setBackground(QColor(colours().mark))  # type: ignore[attr-defined]
            marks.append(mark)
        self.setExtraSelections(marks)
