"""The question before an answer that is too large or too much against the odds for one key."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from steward.gui.comparison.wording import measured_probability, warnings
from steward.gui.widgets.controls import action
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.text import Label, advice, first_lines
from steward.support.wording import counted, percent
from steward.workspace import Workspace
from steward.workspace.browse import ClusterView
from steward.workspace.review import LIKELY, UNLIKELY, how_likely

_MANY_ENTITIES, _MANY_RECORDS = 4, 6
_MOST_NAMED = 10


def is_unlikely(view: ClusterView, workspace: Workspace) -> bool:
    """Return whether Steward rates an item as unlikely, as its row in the queue says."""
    return how_likely(measured_probability(view.item, workspace.rules())) == UNLIKELY


def ask_if_risky(parent: QWidget, view: ClusterView, workspace: Workspace, merge: Callable[[], object]) -> None:
    """Call `merge` at once for a small and likely merge. For any other, call it only if the steward agrees."""
    kind, count, chance = workspace.kind, len(view.entities), measured_probability(view.item, workspace.rules())
    if chance is not None and is_unlikely(view, workspace):
        risk = f"Steward puts the chance that these are one {kind.name} at only {percent(chance)}."
    elif count >= _MANY_ENTITIES or len(view.records) >= _MANY_RECORDS or (count > 2 and view.item is None):
        risk = f"This is a large merge: {counted(len(view.records), 'record')}, which are now {count} {kind.plural}."
    else:
        merge()
        return
    dialog = Dialog(parent, f"Make these {count} {kind.plural} one?", "Yes, merge them (Y)")
    action(dialog, "Merge them", dialog.accept, "Y")
    names = [
        ", ".join(dict.fromkeys(filter(None, [each.label, *map(each.values.get, ("company", "email"))])))
        for each in view.entities
    ]
    others = "If only some belong together, cancel, and press S to split them or a record's number to take it out."
    dialog.lay_out(
        Label(risk, wrap=True),
        Label(first_lines(names, _MOST_NAMED), "info", wrap=True),
        *[Label("\n".join(warnings(view)), "danger", wrap=True)] * bool(warnings(view)),
        *[advice(others)] * (len(view.records) > 2),
        width=600,
    )
    dialog.ask_cautiously(merge)


def ask_if_it_frees(parent: QWidget, view: ClusterView, workspace: Workspace, reject: Callable[[], object]) -> None:
    """Call `reject` at once, unless it lets someone be mailed who is likely to have opted out. Then ask first."""
    chance = measured_probability(view.item, workspace.rules())
    if chance is None or how_likely(chance) != LIKELY or not view.consequences:
        reject()
        return
    dialog = Dialog(parent, "Keep them apart?", "Yes, they are not the same (Y)")
    action(dialog, "Keep them apart", dialog.accept, "Y")
    risk = f"Steward puts the chance that these are one {workspace.kind.name} at {percent(chance)}."
    dialog.lay_out(Label(risk, wrap=True), Label("\n".join(warnings(view)), "danger", wrap=True), width=600)
    dialog.ask_cautiously(reject)
