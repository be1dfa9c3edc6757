"""What a type of field declares about its values. `values.FIELD_TYPES` lists the types."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

from steward.fields.text import BLANKS, fold, is_placeholder, single_spaced


class Locale(Protocol):
    """How the row that holds a cell writes its phone numbers and dates. A record is one."""

    @property
    def phone_region(self) -> str:
        """Return the code of the country that phone numbers are dialled from."""

    @property
    def date_order(self) -> Literal["dmy", "mdy"]:
        """Return whether the day or the month is written first."""


BLANKS_AND_FALSE = BLANKS | {"FALSE", "False", "false"}
"""Some systems write FALSE in an empty cell. It is an answer in a yes/no column, but it is no job title."""


@dataclass(frozen=True, slots=True)
class FieldType:
    """How the cells of one type are read, compared and written. The defaults suit a line of text."""

    blanks: frozenset[str] = BLANKS_AND_FALSE
    """What systems write in an empty cell."""
    real_values: Callable[[str], list[str]] = lambda cell: [] if is_placeholder(cell) else [cell]
    """Gives the values in a cell that is not one of the blanks, as written, less placeholders."""
    key: Callable[[str], str] = fold
    """Gives what all spellings of one value share. If it gives "", the value is compared as text."""
    key_in_locale: Callable[[str, Locale], str] | None = None
    """Tried before `key`, for a type whose values read differently from country to country."""
    standard_form: Callable[[str, Locale], str] = lambda value, _: single_spaced(value)
    """Gives a value as it is written where the rules say `standardise = true`."""
