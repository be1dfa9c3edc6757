"""Suppression lists, consent columns, and the check of who may be contacted."""

from steward.consent.reading import Answer
from steward.consent.summary import ColumnValues, ValueCount
from steward.workspace.lists.checks import PartialWorkspaceError
from steward.workspace.lists.households import Household
from steward.workspace.lists.list_files import SeveralSheetsError
from steward.workspace.lists.list_tables import WhichRowsError
from steward.workspace.lists.options import EntryOptions, ListReading, ListReport
from steward.workspace.lists.reading import remembered
from steward.workspace.lists.service import FreeMailError

__all__ = [
    "Answer",
    "ColumnValues",
    "EntryOptions",
    "FreeMailError",
    "Household",
    "ListReading",
    "ListReport",
    "PartialWorkspaceError",
    "SeveralSheetsError",
    "ValueCount",
    "WhichRowsError",
    "remembered",
]
