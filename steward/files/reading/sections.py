"""Reading a report in sections, each with a title and column names of its own."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from steward.fields.text import is_placeholder
from steward.files.headers import is_known_header
from steward.files.reading.limits import MOST_COLUMNS
from steward.files.reading.rows import Row, Rows
from steward.files.shapes import CONTACT_SHAPES, shape_of
from steward.files.table import SetAsideRow

_MOST_BREAKS = 500
_ROWS_JUDGED = 20


@dataclass(frozen=True)
class _Section:
    start: int
    """The index of its title or, without one, of its header."""
    header: int
    end: int


def keep_main_sections(rows: Rows) -> tuple[list[SetAsideRow], list[str]]:
    """Leave in `rows` one header and the rows of every section that has it. Return the other rows, and notes."""
    sections = _sections(rows)
    if len(sections) < 2 or sections[0].start > _ROWS_JUDGED:
        return [], []
    sizes: Counter[tuple[str, ...]] = Counter()
    with_contacts = set()
    for each in sections:
        sizes[names := _names(rows[each.header])] += each.end - each.header - 1
        first_rows = rows.cells[each.header + 1 : min(each.end, each.header + 1 + _ROWS_JUDGED)]
        if any(shape_of(cell) in CONTACT_SHAPES - {"phone"} for cells in first_rows for cell in cells):
            with_contacts.add(names)
    # A summary can be as long as a short list, but has nobody's email in it.
    main = max(sizes, key=lambda names: sizes[names] * (3 if names in with_contacts else 1))
    kept = [each for each in sections if _names(rows[each.header]) == main]

    set_aside = [
        SetAsideRow(row.line, "This row is in a section with other columns.", row.cells)
        for each in sections
        if each not in kept
        for row in rows.between(each.header + 1, each.end)
    ]
    titles = [_title(rows, each) for each in kept[:5]] + [f"{len(kept) - 5} more"] * (len(kept) > 5)
    notes = [f"The file has {len(sections)} sections. Rows were read from: {', '.join(titles)}."]
    for each in reversed(sections):
        rows.remove(each.start, each.end if each not in kept else each.header + (each is not kept[0]))
    return set_aside, notes


def _sections(rows: Rows) -> list[_Section]:
    cells, lines = rows.cells, rows.lines
    titles = {n for n, each in enumerate(cells) if (len(each) < 2 or not each[1]) and not any(each[2:])}
    after_gaps = {n for n, (above, line) in enumerate(pairwise(lines), 1) if line > above + 1}
    if len(titles) > len(cells) / 2 + 2:
        return []  # a list of one column
    titles = {n for n in titles if shape_of(cells[n][0]) == "text"}
    after_gaps = {n for n in after_gaps if "\n" not in "".join(cells[n - 1])}
    breaks = sorted(({0} | {n + 1 for n in titles} | after_gaps) - titles - {len(cells)})[:_MOST_BREAKS]
    found = {_names(rows[n]) for n in breaks if _is_header(_names(rows[n]), cells[n + 1 : n + 2])}
    headers = [n for n in breaks if _names(rows[n]) in found]
    starts = [n - (n - 1 in titles) for n in headers]
    return list(map(_Section, starts, headers, [*starts[1:], len(cells)]))


def _is_header(names: tuple[str, ...], below: list[list[str]]) -> bool:
    """Return whether a row heads a section. This is strict, since data can hold the words "Email" and "Mobile"."""
    if not 1 < len(names) <= MOST_COLUMNS or any(shape_of(name) != "text" or is_placeholder(name) for name in names):
        return False
    known = set(filter(is_known_header, names))
    shapes = {name: shape_of(cell) for cells in below for name, cell in zip(names, cells, strict=False)}
    over_values = {name for name, shape in shapes.items() if shape not in ("text", "blank")}
    return len(known) > len(names) / 2 or bool(known & over_values)


def _names(header: Row) -> tuple[str, ...]:
    """Return a header's names, less the blanks with which a spreadsheet pads it to the widest section."""
    names = [cell.strip() for cell in header.cells]
    while not names[-1]:
        names.pop()
    return tuple(names)


def _title(rows: Rows, section: _Section) -> str:
    line = f"line {rows.lines[section.header]}"
    return f"“{rows.cells[section.start][0].strip()[:40]}” ({line})" if section.start < section.header else line
