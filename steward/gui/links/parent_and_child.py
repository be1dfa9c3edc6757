"""The third answer about two companies: that one owns the other."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QRadioButton, QWidget

from steward.gui.links.wording import whereabouts
from steward.gui.widgets.controls import action
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.text import advice, caption
from steward.workspace.entities import GoldenEntity


def ask_which_is_parent(parent: QWidget, two: Sequence[GoldenEntity], then: Callable[[int, int], object]) -> None:
    """Ask which of two companies is the parent, and give `then` the child's id and the parent's."""
    dialog, choices = Dialog(parent, "Which is the parent?", "Link them"), []
    for number, each in enumerate(two, 1):
        choices.append(
            QRadioButton(caption(" · ".join(filter(None, [f"{number}  {each.label}", whereabouts(each)])), 90))
        )
        action(dialog, each.label, choices[-1].click, str(number))
    # A subsidiary's name is usually its parent's with something added.
    usual = choices[len(two[1].label) < len(two[0].label)]
    usual.setChecked(True)
    about = "The other becomes its child. They stay two companies, and are never merged without asking."
    dialog.lay_out(*choices, advice(about), width=560)
    usual.setFocus()
    ids = [each.entity.id for each in two]
    dialog.ask(lambda: then(*(ids[::-1] if choices[0].isChecked() else ids)))
