"""Finding the columns of names and other fields into which a refusal has been written."""

from collections.abc import Mapping

from steward.fields.refusals import may_refuse
from steward.fields.remarks import has_remark
from steward.files.columns.profile import Column, columns_of
from steward.files.table import Table
from steward.model.kinds import ABOUT_CONSENT, Kind

# Most of their cells are one word with digits or an @, which is no remark and need not be read.
_OF_CODES = ("email", "phone", "linkedin_url", "domain", "national_id")


def columns_with_remarks(table: Table, kind: Kind, mapping: Mapping[str, str]) -> set[str]:
    """Return the headers of the fields in which some row may refuse mail or report a death."""
    return {
        column.header
        for column in columns_of(table)
        if may_have_remarks(kind, mapping[column.header]) and _has_remarks(column, mapping[column.header])
    }


def may_have_remarks(kind: Kind, target: str) -> bool:
    """Return whether a column with this target is searched. One that is only kept, by choice, is not."""
    return target in kind.fields and target not in ABOUT_CONSENT


def _has_remarks(column: Column, target: str) -> bool:
    table = column.table
    if target in _OF_CODES:
        cells = [cell for batch in column.batches() for cell in batch if _may_have_words(cell)]
    else:
        cells = list(table.distinct_in(column.position))
    cells += [row.cells[column.position] for row in table.set_aside if column.position < len(row.cells)]
    return any(has_remark(target, cell) for cell in may_refuse(cells))


def _may_have_words(cell: str) -> bool:
    return " " in cell or "(" in cell or not ("@" in cell or "/" in cell)
