"""The whole list as a table."""

from collections.abc import Callable

from steward.model.kinds import Field
from steward.rules.filters import is_linked
from steward.support.errors import StewardError
from steward.support.progress import Progress, silent
from steward.table.health import Issue
from steward.workspace.core.core import Core
from steward.workspace.core.linked_fields import linked_fields
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.service import ListService
from steward.workspace.review.locks import Locks
from steward.workspace.table.edits import BulkEdit, BulkEdits
from steward.workspace.table.fixes import preview_fix
from steward.workspace.table.reading import TableReader
from steward.workspace.table.segments import Segments
from steward.workspace.table.views import View


class TableService:
    """Its parts read and filter the table (`rows`), keep its `segments`, and change many rows at once (`edits`)."""

    def __init__(
        self,
        core: Core,
        entities: EntityService,
        lists: ListService,
        locks: Locks,
        checked_field: Callable[[str], Field],
    ) -> None:
        def editable_field(name: str) -> Field:
            if is_linked(name) and name in linked_fields(core).keys() - core.fields().keys():
                raise StewardError(f"“{name}” comes through a link. To change it, change the company or the link.")
            return checked_field(name)

        self.rows = TableReader(core, entities, lists.checks)
        self.segments = Segments(core, self.rows)
        self.edits = BulkEdits(core, entities, lists, locks, editable_field)

    def preview_fix(self, view: View, issue: Issue, progress: Progress = silent) -> BulkEdit:
        """Return what a health issue's fix would do to the rows in view that have it. `edits.apply` makes it."""
        return preview_fix(self.edits, view, issue, progress)
