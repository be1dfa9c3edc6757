"""How large a file may be. Each limit is far above real use, and is checked before the memory is taken."""

from steward.files.table import UnreadableError

MOST_BYTES = 2_000_000_000
"""Of a file, and of a workbook once unpacked."""
MOST_LINES = 10_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 200_000_000
MOST_CELLS_IN_SHEET = 60_000_000
MOST_CHARACTERS_IN_ROW = 2_000_000

_SPLIT_IT = "Split it into smaller files"


def check_bytes(count: int) -> None:
    """Raise `UnreadableError` for too many bytes."""
    if count > MOST_BYTES:
        raise UnreadableError(f"it is larger than {MOST_BYTES // 10**9} GB. {_SPLIT_IT}")


def check_lines(count: int) -> None:
    """Raise `UnreadableError` for too many lines."""
    if count > MOST_LINES:
        raise UnreadableError(f"it has more than {MOST_LINES:,} lines. {_SPLIT_IT}")


def check_columns(count: int) -> None:
    """Raise `UnreadableError` for too many columns."""
    if count > MOST_COLUMNS:
        raise UnreadableError(f"it has more than {MOST_COLUMNS:,} columns. Export it with fewer")


def check_cells(count: int) -> None:
    """Raise `UnreadableError` for too many cells."""
    if count > MOST_CELLS:
        raise UnreadableError(f"it has more than {MOST_CELLS:,} cells. {_SPLIT_IT}, or export it with fewer columns")


def check_size(rows: int, columns: int) -> None:
    """Raise `UnreadableError` for too many rows, columns or cells."""
    check_columns(columns)
    check_lines(rows)
    check_cells(rows * columns)


def check_row_length(characters: int, line: int) -> None:
    """Raise `UnreadableError` for too long a row."""
    if characters > MOST_CHARACTERS_IN_ROW:
        raise UnreadableError(
            f"the row on line {line:,} has more than {MOST_CHARACTERS_IN_ROW:,} characters. Shorten its longest cell"
        )
