"""Giving every row one cell under each header, and setting aside the rows whose cells are under the wrong ones."""

from collections import Counter
from functools import cache

from steward.fields.flags import read_flag
from steward.files.reading import limits
from steward.files.reading.layout import Layout
from steward.files.shapes import shape_of
from steward.files.table import SetAsideRow

_SAMPLE_ROWS = 200
_DISTINCTIVE_SORTS = frozenset({"email", "profile", "website", "phone", "date", "yes/no"})


def align(layout: Layout) -> tuple[list[str], list[list[str]], list[SetAsideRow]]:
    """Return the headers, the rows that fit them, and the rows that do not."""
    body = layout.body.cells
    lengths = Counter(map(len, body))
    header = layout.header or [""] * max(lengths, default=0)
    width = len(header)
    limits.check_cells(width * len(body))
    # Some programs end every row with a separator, and others leave out empty cells at the end.
    usual = {length for length, count in lengths.items() if length > width and count > len(body) / 2} | {width}
    omits_empty_ends = sum(count for length, count in lengths.items() if length < width) > 1_000
    regular = [cells[:width] for cells in body[: 5 * _SAMPLE_ROWS] if len(cells) in usual][:_SAMPLE_ROWS]

    @cache
    def sorts_in(column: int) -> set[str]:
        return {_value_sort(cells[column]) for cells in regular}

    @cache
    def is_in_any_column(sort: str) -> bool:
        return any(sort in sorts_in(column) for column in range(width))

    def is_shifted(cells: list[str]) -> bool:
        """Return whether an email, a date or the like stands beside the column where such values belong."""
        return any(
            sort in _DISTINCTIVE_SORTS and sort not in sorts_in(column) and is_in_any_column(sort)
            for column, sort in enumerate(map(_value_sort, cells[:width]))
        )

    def fits(cells: list[str]) -> bool:
        if len(cells) > width:
            if "".join(cells[width:]).strip():
                return False
            # A space in front of a cell is what is left of a comma that should have been quoted: Acme, Inc.
            was_split = any(cell.startswith(" ") for cell in cells[:width])
            return len(cells) in usual or not (was_split or is_shifted(cells))
        if len(cells) == 1 and width > 2 and shape_of(cells[0]) != "email":
            return False
        return omits_empty_ends or not is_shifted(cells)

    rows, set_aside = [], []
    for line, cells in zip(layout.body.lines, body, strict=True):
        if cells == layout.header:
            set_aside.append(SetAsideRow(line, "This row repeats the column names.", cells))
        elif len(cells) == width:
            rows.append(cells)
        elif fits(cells):
            cells[width:] = [""] * (width - len(cells))
            rows.append(cells)
        else:
            count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
            set_aside.append(SetAsideRow(line, f"This row has {count}, but the header has {width}.", cells))

    used = [column for column in range(width) if header[column].strip() or any(row[column].strip() for row in rows)]
    first, end = (used[0], used[-1] + 1) if used else (0, width)
    limits.check_columns(end - first)
    for row in rows if end - first < width else ():
        del row[end:], row[:first]
    return unique_names(header[first:end]), rows, set_aside


def _value_sort(cell: str) -> str:
    return "yes/no" if read_flag(cell) is not None else shape_of(cell)


def unique_names(header: list[str]) -> list[str]:
    """Return the headers single-spaced, with a name for each blank one and a number for each repeat."""
    written = [" ".join(cell.replace("\ufeff", "").split()) for cell in header]
    reserved = set(written)
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, text in enumerate(written, 1):
        name = base = text or f"Column {position}"
        while name in names or (name != text and name in reserved):
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        names[name] = None
    return list(names)
