"""Copying cells to the clipboard. Nobody who is suppressed leaves the table unmarked."""

from collections.abc import Mapping
from itertools import chain

from PySide6.QtGui import QGuiApplication

from steward.gui.backend import Backend
from steward.gui.screens.records.wording import cell_text, value_label
from steward.model.entities import BETWEEN_NAMES
from steward.rules.filters import HEALTH, SUPPRESSED
from steward.support.errors import StewardError
from steward.support.progress import Progress, reporting, silent
from steward.support.wording import counted
from steward.workspace import Workspace
from steward.workspace.table import OTHER_CONTACTS, View, as_pasted

_CELLS_AT_ONCE = 5000
_CHANGED = "Nothing was copied, since the table was catching up with a change. Copy again."


def copy_cells(backend: Backend, view: View, spans: list[range], names: list[str], with_headings: bool) -> None:
    """Put some rows' cells on the clipboard as tab-separated text, and say what was copied."""

    def copy(result: tuple[str, str]) -> None:
        QGuiApplication.clipboard().setText(result[0])
        backend.said.emit(result[1], 0)

    def work(workspace: Workspace, progress: Progress) -> tuple[str, str]:
        reasons = None
        if needs_lists:
            entities = [entity for span in spans for entity in view.entities_in(span)]
            revision, reasons = workspace.table.rows.suppression(entities, progress, names)
            if revision != view.table.revision:
                raise StewardError(_CHANGED)
        if HEALTH in names:
            view.table.health(progress)
        return _copied(view, spans, names, with_headings, reasons, progress)

    needs_lists = not view.table.is_checked or any(name in OTHER_CONTACTS for name in names)
    is_known = not needs_lists and (HEALTH not in names or view.table.has_health)
    if view.table.revision != backend.workspace.revision():
        backend.failed.emit(_CHANGED)
    elif is_known and sum(map(len, spans)) * len(names) <= _CELLS_AT_ONCE:
        copy(_copied(view, spans, names, with_headings, None, silent))
    else:
        backend.read_in_steps("Copying", work, copy)


def _copied(
    view: View,
    spans: list[range],
    names: list[str],
    with_headings: bool,
    reasons: Mapping[int, str] | None,
    progress: Progress,
) -> tuple[str, str]:
    """Return the text, and a sentence on it. `reasons` are by entity, and stand in for the suppressed column."""

    def why_suppressed(row: int) -> str:
        found = (
            view.names(row, SUPPRESSED) if reasons is None else reasons.get(view.entity(row), "").split(BETWEEN_NAMES)
        )
        return ", ".join(value_label(SUPPRESSED, each, {}) for each in found if each)

    rows = list(chain.from_iterable(spans))
    whys = list(map(why_suppressed, rows))
    suppressed = sum(map(bool, whys))
    is_added = suppressed > 0 and SUPPRESSED not in names
    names = [*names, SUPPRESSED] if is_added else names
    lines = [as_pasted(view.table.fields[name].label for name in names)] if with_headings else []
    for row, why in zip(reporting(rows, "Copying", progress), whys, strict=True):
        mark = why and f"Suppressed: {why}"
        lines.append(as_pasted(mark if name == SUPPRESSED else cell_text(view, row, name) for name in names))
    said = f"Copied {counted(len(rows), 'row')}{', with headings' * with_headings}."
    if suppressed:
        where = "an added last column" if is_added else "the Suppressed column"
        said += f" {suppressed:,} suppressed, and marked in {where}. For a mailing, export a send list."
    return "\n".join(lines), said
