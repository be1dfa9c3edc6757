"""The ways from the table to the lasting cleaning rules."""

from functools import partial

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.cleaning import (
    offer_replacement,
    offer_spelling_groups,
    offer_standard,
    show_cleaning_rules,
    standards_for,
)
from steward.gui.widgets.menus import Entry, pop_up
from steward.model.kinds import Field
from steward.workspace.table import View, fields_in_capitals

_NAME_CASE = "name case"


def cleaning_entries(parent: QWidget, backend: Backend, field: Field) -> list[Entry]:
    """Return the menu entries that clean a column. Their rules hold for every row, in view or not."""
    return [
        Entry("Replace values…", partial(offer_replacement, parent, backend, field)),
        Entry("Find other spellings…", partial(offer_spelling_groups, parent, backend, field)),
        Entry("Apply a standard…", partial(offer_standard, parent, backend, field), bool(standards_for(field))),
        Entry("Cleaning rules…", partial(show_cleaning_rules, parent, backend)),
    ]


def offer_name_case(button: QWidget, backend: Backend, view: View) -> None:
    """Open the standard for names. Where several columns have names in capitals, first ask which."""
    entries = [
        Entry(f"Set the case of {each.label}…", partial(offer_standard, button, backend, each, _NAME_CASE))
        for each in fields_in_capitals(view)
    ]
    if len(entries) == 1:
        entries[0].chosen()
    elif entries:
        pop_up(button, "Columns with names in capitals", [entries], button.mapToGlobal(button.rect().bottomLeft()))
