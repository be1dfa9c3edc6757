"""Keeping the table's rows true to the query and the workspace, off the UI thread."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from steward.gui.backend import Backend
from steward.gui.screens.records.query import Query
from steward.model.kinds import Field
from steward.rules.filters import HEALTH, STATUS, SUPPRESSED, ColumnFilter
from steward.support.errors import StewardError
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.table import RETIRED, Segment, Suppression, Table, View

_TIME_TO_PAINT, _NAP = 0.08, 0.005


class Shown(NamedTuple):
    """The rows that answer a query."""

    query: Query
    view: View
    everyone: int
    """How many there are with no filter."""


class TableFeed(QObject):
    """Answers the latest query on one thread, while another works out the suppressed and health columns.

    Only the first thread changes the table. Nothing runs unless the feed has been started.
    """

    asked = Signal()
    arrived = Signal()
    """There are new rows or counts, or reading has failed."""
    segments_counted = Signal()

    def __init__(self, parent: QObject, backend: Backend) -> None:
        super().__init__(parent)
        self._backend, self._reader, self._checker = backend, backend.table_reader, backend.table_checker
        self.query = Query()
        self.fields: Mapping[str, Field] = {}
        self.shown: Shown | None = None
        self.segments: list[Segment] = []
        """As last counted."""
        self.has_failed = False
        self._table: Table | None = None
        self._suppression: Suppression | None = None
        self._counted_at: int | None = None
        self._is_started = self._is_paused = self._must_read = self._had_health = False
        self._painting_until = 0.0
        backend.busy_changed.connect(self._follow_long_work)

    @property
    def is_answered(self) -> bool:
        """Tell whether the rows in view are the query's, though perhaps from before the last change."""
        return self.shown is not None and self.shown.query.has_rows_of(self.query)

    @property
    def is_current(self) -> bool:
        """Tell whether the rows in view are just those that pass the filter now."""
        if not (self.shown and self.is_answered):
            return False
        table = self.shown.view.table
        is_sure = table.is_checked or SUPPRESSED not in self.query.wanted
        return is_sure and table.revision == self._backend.workspace.revision()

    def start(self) -> None:
        """Read what has changed, and go on answering until `stop`."""
        self.fields = self._backend.workspace.table.rows.fields()
        query, self._is_started = self.query.within(self.fields), True
        if query.wanted != self.query.wanted:
            self._backend.said.emit("A filter was taken away, since its column is no longer there.", 0)
        self.query = query
        if self._table and self._table.revision != self._backend.workspace.revision():
            self._checker.stop()
        self.asked.emit()
        self._read()

    def stop(self) -> None:
        if self._is_started:
            self._is_started = False
            self._stop_threads()

    def ask(self, query: Query) -> None:
        if query != self.query:
            self.query = query
            self._read()
            self.asked.emit()

    def change(self, **changes: Any) -> None:
        self.ask(replace(self.query, **changes))

    def filter(self, name: str, condition: ColumnFilter | None) -> None:
        self.ask(self.query.filtering(name, condition))

    def add_facet(self, name: str) -> None:
        """Count a column, and put it first among the facets."""
        self.query = replace(self.query, facets={name: ""} | self.query.facets)
        self._read()
        self.asked.emit()

    def clear_filters(self) -> None:
        self.change(wanted={}, among=None)

    def _stop_threads(self) -> None:
        self._reader.stop()
        self._checker.stop()

    def _follow_long_work(self) -> None:
        """Stand aside for a long write. It needs the processor, and an erasure needs the file to itself."""
        was_paused, self._is_paused = self._is_paused, self._backend.is_writing_long
        if self._is_started and self._is_paused:
            self._stop_threads()
        elif was_paused:
            self._read()

    def _read(self) -> None:
        """Answer the query, after any read that is running. Cancelling that could throw away a long first load."""
        self._must_read, self.has_failed = True, False
        if self._is_started and not self._is_paused and not self._reader.job:
            self._must_read = False
            work = partial(self._answer, self.query, self._suppression)
            self._reader.read(self._backend.workspace.path, work, self._show, self._fail)

    def _answer(self, query: Query, marks: Suppression | None, workspace: Workspace, step: Progress) -> Shown | None:
        """Return the query's rows, or None if they must wait for the first consent check."""
        rows = workspace.table.rows
        self._table = table = rows.load(self._table, step)
        if marks and marks.revision == table.revision and not table.is_checked:
            self._table = table = table.with_suppression(marks.reasons)
        if query.needs_lists and not table.was_checked:
            return None
        known = query.within(table.fields)
        if HEALTH in (*known.wanted, known.sort_by):
            table.health(step)
        unknown = {HEALTH: not table.has_health, SUPPRESSED: not table.is_checked}
        view = rows.view(
            table,
            known.wanted,
            sort_by=known.sort_by,
            descending=known.descending,
            facets={name: search for name, search in known.facets.items() if not unknown.get(name)},
            among=known.among.entities if known.among else None,
            may_check=False,
            progress=step,
        )
        self._table = view.table
        return Shown(known, view, int((~view.table.column(STATUS).having([RETIRED])).sum()))

    def _show(self, shown: Shown | None) -> None:
        if self._must_read:
            self._read()
            return
        self.shown = shown or self.shown
        self.arrived.emit()
        self._painting_until = time.monotonic() + _TIME_TO_PAINT
        if self._table and self._is_started:
            self._fill_in(self._table)

    def _fail(self, _: StewardError) -> bool:
        if self._must_read:
            self._read()
            return True
        self.has_failed = True
        self.arrived.emit()
        return False

    def _fill_in(self, table: Table) -> None:
        """Start on what the rows in view did not have to wait for."""
        in_segments = {name for wanted in self._backend.workspace.rules().segments.values() for name in wanted}
        lacks_health = not table.has_health and (self.query.wants_health or HEALTH in in_segments)
        if not self._checker.job:
            # The health column is slow only the first time, since what is known of each text is kept.
            if lacks_health and (table.is_checked or self._had_health):
                self._check(lambda _, step: table.health(step), self._take_health)
            elif not table.is_checked:
                self._check(lambda workspace, step: workspace.table.rows.suppression(None, step), self._take_marks)
        must_wait = (SUPPRESSED in in_segments and not table.is_checked) or (HEALTH in in_segments and lacks_health)
        if self._counted_at != table.revision and not must_wait and not self._reader.job:
            self._reader.read(
                self._backend.workspace.path,
                lambda workspace, step: workspace.table.segments.counted(table, step),
                partial(self._take_segments, table.revision),
                self._fail,
            )

    def _check(self, work: Callable[[Workspace, Progress], Any], done: Callable[[Any], object]) -> None:
        self._checker.read(self._backend.workspace.path, work, done, lambda _: False, self._give_way)

    def _give_way(self) -> None:
        """Hold the checker while rows are found and painted, since the threads share one interpreter."""
        while self._reader.job or time.monotonic() < self._painting_until:
            time.sleep(_NAP)

    def _take_health(self, _: object) -> None:
        self._had_health = True
        self._read()

    def _take_marks(self, suppression: Suppression) -> None:
        self._suppression = suppression
        self._read()

    def _take_segments(self, revision: int, segments: list[Segment]) -> None:
        self.segments, self._counted_at = segments, revision
        self.segments_counted.emit()
        if self._must_read:
            self._read()
