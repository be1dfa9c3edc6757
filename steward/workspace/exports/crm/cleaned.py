"""Bringing the cleaning rules to a CRM's cells. Each cell is cleaned where it is, so no address is ever mixed."""

from collections.abc import Mapping

from steward.golden.values import NAME_PARTS
from steward.model.records import SEPARATOR
from steward.model.sources import unguarded
from steward.standardise.replacing import with_part_changed
from steward.workspace.exports.crm.columns import Column
from steward.workspace.exports.crm.context import Comparison


def replaced_cell(of: Comparison, column: Column, cell: str) -> str:
    """Return one of the record's cells with its replacement made, unless filled cells are never overwritten."""
    cleaner, name, value = of.context.cleaner, column.field, unguarded(cell)
    if not cell or of.context.overwrite == "never" or of.record is of.record.as_written:
        return cell
    # A full name follows its parts, and they follow it.
    is_the_value = value == of.record.as_written.values.get(name)
    new = of.record.values.get(name, "") if is_the_value else cleaner.replacer.cell(name, value)
    return cell if new == value else new


def standardised_cells(of: Comparison, old: Mapping[Column, str], new: Mapping[Column, str]) -> dict[Column, str]:
    """Return the cells to be written, each in its field's standard. A locked value stays as it was typed."""
    cleaner, cells = of.context.cleaner, dict(new)
    changeable = [each for each in new if new[each] and not (old[each] and of.context.overwrite == "never")]
    for column in (each for each in changeable if each.field in cleaner.standards):
        name, value = column.field, unguarded(new[column])
        if _is_locked(of, column, value):
            continue
        country, records = _country(of, column, new), [of.record, *of.ranked]
        parts = value.split(SEPARATOR)
        read = [cleaner.read(name, each, country, records, of.record.as_written.phone_region) or each for each in parts]
        if read != parts:
            cells[column] = SEPARATOR.join(read)
    if "full_name" not in of.locks:
        cells |= {each: _with_standard_parts(of, cells[each]) for each in changeable if each.field == "full_name"}
    return cells


def _with_standard_parts(of: Comparison, whole: str) -> str:
    cleaner = of.context.cleaner
    for name in (each for each in NAME_PARTS if each in cleaner.standards and each not in of.locks):
        for part in filter(None, (of.record.values.get(name), of.golden.get(name))):
            if (new := cleaner.standardised(name, part, "", ())) != part:
                whole = with_part_changed(whole, part, new, name)
    return whole


def _is_locked(of: Comparison, column: Column, value: str) -> bool:
    """Return whether a lock decides a cell. Of several phone columns, it decides only the one that holds it."""
    lock = of.locks.get(column.field)
    return lock is not None and (lock.value == value or not of.fields[column.field].several)


def _country(of: Comparison, column: Column, cells: Mapping[Column, str]) -> str:
    """Return the country of the address that a column is part of, as far as that is known."""
    beside = (cell for each, cell in cells.items() if each.field == "country" and each.kind == column.kind and cell)
    is_golden = cells[column] == of.golden.get(column.field) and not of.has_another_address
    return next(beside, of.golden.get("country", "") if is_golden else "")
