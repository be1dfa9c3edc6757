"""Finding the columns of names and other fields into which a refusal has been written."""

from collections.abc import Mapping, Sequence

from steward.fields.call_remarks import asks_not_to_call
from steward.fields.glued_refusals import has_glued_refusal, with_glued_refusals
from steward.fields.refusals import may_refuse
from steward.fields.remarks import has_remark
from steward.files.table import Table
from steward.model.kinds import ABOUT_CONSENT, Kind

# Most of their cells are one word with digits or an @, which is no remark and need not be read.
_OF_CODES = ("email", "phone", "linkedin_url", "domain", "national_id")
_ROWS_AT_ONCE = 250


def columns_with_remarks(table: Table, kind: Kind, mapping: Mapping[str, str]) -> set[str]:
    """Return the headers in `mapping` of the fields in which some row may refuse mail or calls, or report a death."""
    targets = {n: mapping[header] for n, header in enumerate(table.headers) if header in mapping}
    cells = {position: set[str]() for position, target in targets.items() if may_have_remarks(kind, target)}
    # Taking all the columns from a few rows at a time is much quicker than going down each.
    for start in range(0, len(table.rows) if cells else 0, _ROWS_AT_ONCE):
        columns = list(zip(*table.rows[start : start + _ROWS_AT_ONCE], strict=False))
        for position, found in cells.items():
            found.update(_with_words(columns[position]) if targets[position] in _OF_CODES else columns[position])
            if targets[position] == "email":
                found.update(with_glued_refusals(columns[position]))
    for position, found in cells.items():
        found.update(row.cells[position] for row in table.set_aside if position < len(row.cells))
    return {
        table.headers[position]
        for position, found in cells.items()
        if any(has_remark(targets[position], cell) for cell in may_refuse(list(found)))
        or (targets[position] == "email" and any(map(has_glued_refusal, found)))
        or (targets[position] == "phone" and any(asks_not_to_call("phone", cell) for cell in found))
    }


def may_have_remarks(kind: Kind, target: str) -> bool:
    """Return whether a column with this target is searched. One that is only kept, by choice, is not."""
    return target in kind.fields and target not in ABOUT_CONSENT


def _with_words(cells: Sequence[str]) -> list[str]:
    joined = "".join(cells)
    if " " in joined or "(" in joined:
        return [cell for cell in filter(None, cells) if " " in cell or "(" in cell or cell.isalpha()]
    return list(filter(str.isalpha, cells))
