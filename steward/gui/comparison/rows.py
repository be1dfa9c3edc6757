"""Which fields the side-by-side grid shows, and in what order."""

from typing import NamedTuple

from steward.fields.crm_ids import is_unmistakable
from steward.gui.comparison.cells import disputes_in, is_record_date
from steward.model.kinds import Kind
from steward.workspace.browse import ClusterView, FieldRow

_ALWAYS_IN_VIEW = 12
"""No other column's difference pushes a field that tells who someone is beyond this row."""
_UNFOLDED = 16
_READ_AT_A_GLANCE = 60


class ArrangedRows(NamedTuple):
    """The rows in view, in order, and those that are folded away."""

    shown: list[FieldRow]
    folded: list[FieldRow]


def arranged(view: ClusterView, kind: Kind) -> ArrangedRows:
    """Order the fields: disputed, pinned, those that differ, those that agree, and then what only one record has."""
    by_name = {row.field.name: row for row in view.rows}
    first = [*(each.lock.field for each in disputes_in(view)), *view.pinned]
    top = [by_name[name] for name in dict.fromkeys(first) if name in by_name]
    rest = [row for row in view.rows if row.field.name not in first]
    filled = [row for row in rest if any(row.cells) or _is_locked(row)]
    empty = [row for row in rest if not (any(row.cells) or _is_locked(row))]
    if len(view.records) == 1:
        return ArrangedRows(top + filled, empty)
    telling = [row for row in filled if _is_telling(row, kind)]
    # A name is read as a whole, so its parts stay together.
    name_differs = any(row.differs for row in telling if row.field.type == "name")
    leading = [row for row in telling if _stands_out(row) or (name_differs and row.field.type == "name")]
    others = sorted((row for row in filled if not _is_telling(row, kind)), key=lambda row: _rank(row, kind))
    differing = sum(map(_stands_out, others))
    plain = sum(_stands_out(row) and _is_plain(row) for row in others)
    early = min(plain, max(_ALWAYS_IN_VIEW - len(top) - len(telling), 0))
    rows = [*top, *leading, *others[:early], *(row for row in telling if row not in leading), *others[early:]]
    shown = max(_UNFOLDED, len(top) + len(telling) + differing)
    return ArrangedRows(rows[:shown], rows[shown:] + empty)


def telling_rows(view: ClusterView, kind: Kind) -> list[FieldRow]:
    """Return the pinned fields, and those that tell the records apart or show them to be one."""
    return [row for row in view.rows if row.field.name in view.pinned or _is_telling(row, kind)]


def is_identifying(row: FieldRow, kind: Kind) -> bool:
    """Tell whether a field says who or where someone is, as a name does and an owner or a flag does not."""
    field = row.field
    is_bookkeeping = is_record_date(row) or field.type in ("consent", "flag", "note")
    return field.type == "identifier" or (field.name in kind.fields and not is_bookkeeping)


def _is_locked(row: FieldRow) -> bool:
    return bool(row.golden and row.golden.lock)


def _is_opted_out(row: FieldRow) -> bool:
    return row.field.is_consent and any("yes" in keys for keys in row.keys)


def _is_telling(row: FieldRow, kind: Kind) -> bool:
    is_name_or_email = row.field.type in ("email", "company") or row.field.name in ("first_name", "last_name")
    compared = sum(map(bool, row.keys)) > (0 if is_name_or_email else 1)
    return _is_locked(row) or _is_opted_out(row) or (is_identifying(row, kind) and compared)


def _stands_out(row: FieldRow) -> bool:
    return _is_opted_out(row) or (row.differs and not is_record_date(row))


def _is_plain(row: FieldRow) -> bool:
    """Tell whether a row can be read at a glance, as an owner can and a long note or a CRM's id cannot."""
    return not any(len(cell) > _READ_AT_A_GLANCE or (cell.isalnum() and is_unmistakable(cell)) for cell in row.cells)


def _rank(row: FieldRow, kind: Kind) -> tuple[bool, ...]:
    """Sort the other fields: differences, who someone is, the team's own columns, and last what says least."""
    field = row.field
    is_minor = field.is_consent or (field.unit == "address" and field.name != "city")
    is_minor = is_minor or (is_record_date(row) and field.name in kind.fields)
    return not _stands_out(row), not _is_plain(row), is_minor, not is_identifying(row, kind)
