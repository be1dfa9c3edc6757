"""One text for each value, whether Bulk or REST gave it, and the way back."""

from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal

_NUMBERS = ("currency", "double", "int", "long", "percent")


def reader(field_type: str) -> Callable[[str], str]:
    """Return what evens out a type of field's text. It does not take an empty cell."""
    return _moment if field_type == "datetime" else _number if field_type in _NUMBERS else _text


def from_json(value: str | bool | None) -> str:
    """Return a REST value as Bulk would write it. Its numbers must have been parsed as text."""
    return str(value).lower() if isinstance(value, bool) else value or ""


def to_json(field_type: str, cell: str) -> str | None:
    """Return a cell as REST takes it. Raise `ValueError` for one that would spoil the request for every record."""
    if not cell:
        return None
    try:
        return datetime.fromisoformat(cell).date().isoformat() if field_type == "date" else reader(field_type)(cell)
    except ArithmeticError:
        raise ValueError(field_type) from None


def _moment(cell: str) -> str:
    moment = datetime.fromisoformat(cell)
    moment = moment.astimezone(UTC) if moment.tzinfo else moment
    return moment.isoformat(timespec="seconds")[:19] + "Z"


def _number(cell: str) -> str:
    """Return plain digits, since Salesforce writes 12 as 12.0, and large numbers as 1.2E7."""
    if not (number := Decimal(cell)).is_finite():
        raise ValueError(cell)
    return f"{number.normalize():f}"


def _text(cell: str) -> str:
    return cell.replace("\r\n", "\n").replace("\0", "")
