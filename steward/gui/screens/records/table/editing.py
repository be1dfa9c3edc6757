"""Editing, clearing and unlocking one cell, as a lock."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QToolTip

from steward.gui.backend import Backend
from steward.gui.screens.records.bulk import editable_fields
from steward.gui.screens.records.feed import TableFeed
from steward.gui.screens.records.table.grid import Grid
from steward.gui.widgets.text import tooltip
from steward.rules.filters import RECORDS
from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.browse import ClusterView
from steward.workspace.core import Outcome, StaleError

_NARROWEST, _ROOM_TO_TYPE = 220, 40
_NOT_CONSENT = "Consent cannot be edited in the table. To keep someone out of send lists, press X."


class _Cell(NamedTuple):
    """A cell as the steward saw it."""

    entity: int
    name: str
    text: str
    seen: ClusterView


class CellEditor(QLineEdit):
    """The box that opens over a cell. It stays with the cell's entity, wherever a refresh moves that row."""

    def __init__(self, grid: Grid, backend: Backend, feed: TableFeed) -> None:
        super().__init__(grid.viewport())
        self._grid, self._backend, self._feed = grid, backend, feed
        self._cell: _Cell | None = None
        self.setProperty("role", "cell")
        self.setAccessibleName("New value")
        self.hide()

    def seen_at_cursor(self) -> ClusterView | None:
        """Return the entity under the cursor, such that a decision is refused if its row was out of date."""
        view, at, workspace = self._grid.rows.view, self._grid.cursor_at, self._backend.workspace
        if not (view and at and self._feed.is_answered and workspace.entities.remaining([view.entity(at[0])])):
            return None
        (row, name), now = at, workspace.browse.cluster([view.entity(at[0])])
        entity, golden = now.entities[0].entity, now.entities[0].golden.get(name)
        is_as_shown = (entity.id, str(len(entity.members))) == (view.entity(row), view.cell(row, RECORDS))
        if is_as_shown and (golden.value if golden else "") == view.cell(row, name):
            return now
        return replace(now, revision=view.table.revision)

    def edit_at_cursor(self) -> None:
        if cell := self._cell_at_cursor():
            self._grid.scrollTo(self._grid.currentIndex())
            self._open(cell, cell.text)

    def clear_at_cursor(self) -> None:
        if (cell := self._cell_at_cursor()) and cell.text:
            self._save(cell, "")

    def unlock_at_cursor(self) -> None:
        if cell := self._cell_at_cursor():
            self._save(cell, None)

    def follow_rows(self) -> None:
        """Move to where the cell now is, or close if it is no longer in view."""
        if cell := self._cell:
            rows = self._grid.rows
            positions = rows.view.positions([cell.entity]) if rows.view and cell.name in rows.names else []
            if not positions:
                self._close()
                return
            area = self._grid.visualRect(rows.index(positions[0], rows.names.index(cell.name)))
            needed = self.fontMetrics().horizontalAdvance(cell.text[:200]) + _ROOM_TO_TYPE
            area.setWidth(max(area.width(), _NARROWEST, min(needed, self._grid.viewport().width() // 2)))
            area.moveRight(min(area.right(), self._grid.viewport().width() - 1))
            self.setGeometry(area)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._commit()
        elif event.key() == Qt.Key.Key_Escape:
            self._close()
        else:
            super().keyPressEvent(event)
        event.accept()  # or the grid would move its cursor

    def focusNextPrevChild(self, next: bool) -> bool:
        self._commit()
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            self._commit()
        elif event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self._close()

    def _cell_at_cursor(self) -> _Cell | None:
        view, at = self._grid.rows.view, self._grid.cursor_at
        if not (view and at):
            return None
        row, name = at
        if name not in editable_fields(self._backend.workspace):
            field = view.table.fields[name]
            why = _NOT_CONSENT if field.is_consent else f"Steward works out “{field.label}”, so it cannot be edited."
            self._backend.said.emit(why, 0)
            return None
        seen = self.seen_at_cursor()
        return _Cell(view.entity(row), name, view.cell(row, name), seen) if seen else None

    def _open(self, cell: _Cell, text: str) -> None:
        self._cell = cell
        self.setMaxLength(max(self.maxLength(), 2 * len(text)))
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()
        self.follow_rows()

    def _close(self) -> None:
        self._cell = None
        if self.hasFocus():
            self._grid.setFocus()
        self.hide()
        self.clear()

    def _commit(self) -> None:
        cell, text = self._cell, self.text()
        if cell and not self._backend.writing:
            self._close()
            if text.strip() != cell.text.strip():
                self._save(cell, text)

    def _save(self, cell: _Cell, value: str | None) -> None:
        """Lock a value, or unlock the field with None."""
        golden = cell.seen.golden.get(cell.name)
        anchor = golden.lock.record if golden and golden.lock else cell.seen.records[0].id

        def work(workspace: Workspace) -> Outcome:
            with workspace.review.as_seen(cell.seen.seen):
                if value is None:
                    return workspace.review.locks.unlock(anchor, cell.name)
                return workspace.review.locks.edit(anchor, cell.name, value)

        def ask_again(error: StewardError) -> bool:
            if isinstance(error, StaleError) or not value or self._cell or not self._grid.isVisible():
                return False
            self._open(cell, value)
            self._backend.said.emit(f"Not saved. {error}", 0)
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(str(error)), self)
            return True

        self._backend.decide(work, refused=ask_again)
