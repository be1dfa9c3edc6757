"""Reading an export's rows to show them, in a way that can be given up."""

from collections.abc import Callable
from typing import Any

from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.exports import ExportTable


def preview_of(what: str, rows: int | None, **options: Any) -> Callable[[Workspace, Progress], ExportTable]:
    """For `Backend.read_in_steps`. An export calls its step writing, which a preview never does."""
    return lambda workspace, progress: workspace.exports.preview(
        what, rows=rows, progress=lambda _, done: progress("Counting rows", done), **options
    )
