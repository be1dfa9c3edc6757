"""Telling a table's header and data from the titles above it and the footer below."""

import re
from dataclasses import dataclass, field

from steward.files.headers import is_known_header
from steward.files.reading import limits
from steward.files.reading.rows import Row, Rows
from steward.files.reading.sections import AMOUNT, Titles, keep_main_sections
from steward.files.shapes import CONTACT_SHAPES, shape_of
from steward.files.table import SetAsideRow
from steward.files.vocabulary import phrases, words_of

_SAMPLE_ROWS = 60
_MOST_FOOTER_ROWS = 12
# Whole phrases, because "Copyright Agency" and "Confidential Couriers" are companies.
_FOOTER_PHRASE = re.compile(
    r"""(copyright\s*)?(©|\(c\))\s*\d{4} | copyright\s+\d{4} | .*\ball\ rights\ reserved
    | confidential(\ information\b|\W+do\ not\b) | grand\ totals?\s*(\(|:|$)
    | (report\ |file\ )?(generated|exported|downloaded)(\ (by|on|at|from)\b|:|\ \d)
    | (printed|created)(\ (by|on|at))?(:|\ \d)
    | \W*end\ of\ (report|file|list|data|export)\b | page\ \d+(\ of\ \d+)?$ | applied\ filters:
    | \(?(total\W*)?[\d,.]+\ (record|row|contact|result|item|entrie)s?(\ (affected|exported|found|selected|total))?\W*$
    | (total|number\ of)\ (records|rows|contacts)\b | (record|row)\ count\b | (total|count):\s*\d""",
    re.VERBOSE | re.IGNORECASE,
)
_TOTAL_WORD = re.compile(r"(sub)?totals?:?|sum:?|summe|gesamt|count:?|confidential", re.IGNORECASE)
_ADDRESS_LIKE = re.compile(r"\w@\w")
_DOMAIN_LIKE = re.compile(r"\w\.\w")
_UNDERLINE = re.compile(r"[\s\-–—=_:+]+")
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass
class Layout:
    """A file's header and data rows, and what was taken out from around them."""

    header: list[str] | None
    """None if the file starts straight away with data."""
    body: Rows
    set_aside: list[SetAsideRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    titles: Titles = field(default_factory=list)


def find_layout(body: Rows) -> Layout:
    """Return the layout, taking all but the data out of `body`. What might be data is set aside, never skipped."""
    limits.check_columns(max(len(_filled(row)) for row in body.between(0, _SAMPLE_ROWS)))
    in_other_sections, notes, titles = keep_main_sections(body)
    rows = body.between(0, _SAMPLE_ROWS)
    start, has_header = _find_start(rows)
    body.remove(0, start + has_header)
    layout = Layout(rows[start].cells if has_header else None, body, in_other_sections, notes, titles)
    for row in rows[:start]:
        if _has_contact_details(row) or len(_filled(row)) >= max(3, len(_filled(rows[start]))):
            layout.set_aside.append(SetAsideRow(row.line, "This row is above the column names.", row.cells))
        else:
            layout.notes.append(f"Skipped line {row.line}, above the table: {_quote(row)}.")
    if not has_header:
        layout.notes.append("The file has no column names, so its first row was read as data.")
    elif not _known_headers(rows[start]):
        layout.notes.append(f"Line {rows[start].line} was taken to be the column names: {_quote(rows[start])}.")
    if has_header and body and _UNDERLINE.fullmatch("".join(body[0].cells)):
        layout.notes.append(f"Skipped line {body[0].line}, under the column names: {_quote(body[0])}.")
        body.remove(0, 1)
    _cut_footer(layout, width=len(rows[start].cells))
    return layout


def _find_start(rows: list[Row]) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether that row is a header."""
    counts = [len(_filled(row)) for row in rows]
    for index, row in enumerate(rows):
        # A data row can hold words such as "Email" and "Mobile" too, but then the true header stands above it.
        if _is_plainly_header(row) and not any(
            counts[above] >= counts[index] and _has_no_gap_above(rows, above + 1) and _is_all_text(rows[above])
            for above in range(index)
        ):
            return index, True

    usual = sorted(counts)[len(counts) // 2]
    if usual == 1 and counts[0] == 1:
        return _find_start_of_list(rows)
    start = next(index for index, row in enumerate(rows) if counts[index] > usual / 2 or _has_contact_details(row))
    if _has_no_gap_above(rows, start) and _known_headers(rows[start - 1]) and not _known_headers(rows[start]):
        return start - 1, True
    if _could_be_header(rows[start], rows[start + 1 :]):
        return start, True
    # With no header to mark where the table begins, a sparse row at the top may be data.
    while _has_no_gap_above(rows, start) and len(rows[start - 1].cells) > 1:
        start -= 1
    return start, False


def _find_start_of_list(rows: list[Row]) -> tuple[int, bool]:
    """Return what `_find_start` does for a single column, where a title, the header and the data are equally wide."""
    for index, row in enumerate(rows[:6]):
        if _known_headers(row):
            return index, True
        if _has_contact_details(row):
            above = rows[max(index - 1, 0)]
            is_label = index > 0 and _is_all_text(above) and not _DOMAIN_LIKE.search(_filled(above)[0])
            return (index - 1, True) if is_label else (0, False)
    return 0, _could_be_header(rows[0], rows[1:])


def _is_plainly_header(row: Row) -> bool:
    known = _known_headers(row)
    return known >= 2 and (_is_all_text(row) or (known >= len(_filled(row)) / 2 and not _has_contact_details(row)))


def _could_be_header(row: Row, below: list[Row]) -> bool:
    # Years and dates can name columns, but a value such as "Mobile" beside a number is more likely data.
    if not _is_all_text(row):
        numbers = [cell for cell in _filled(row) if shape_of(cell) != "text"]
        are_periods = all(_YEAR.fullmatch(cell) or shape_of(cell) == "date" for cell in numbers)
        return are_periods and _known_headers(row) > 0 and not _recurs_below(row, below)
    if _known_headers(row):
        return True
    return not _recurs_below(row, below)


def _recurs_below(row: Row, below: list[Row]) -> bool:
    """Return whether a row is like those under it: it shares a value with them, or lacks an email as they might."""
    for column, cell in enumerate(row.cells):
        beneath = [other.cells[column] for other in below if column < len(other.cells)]
        if cell.strip() and cell in beneath and row.cells not in [other.cells for other in below]:
            return True
        if not cell.strip() and any(shape_of(value) == "email" for value in beneath):
            return True
    return False


def _cut_footer(layout: Layout, width: int) -> None:
    offset = max(0, len(layout.body) - _MOST_FOOTER_ROWS - 2)
    body = _without_constant_columns(layout.body.between(offset, len(layout.body)))
    start = len(body)
    while start > max(0, len(body) - _MOST_FOOTER_ROWS) and _could_be_footer(body[start - 1], width):
        start -= 1
    tail = range(start, len(body))
    phrases = [index for index in tail if _FOOTER_PHRASE.match(_filled(body[index])[0])]
    # "Total" is a company too, so on its own it marks only the last row of a table with several columns.
    if phrases:
        first = next(index for index in tail if _has_footer_mark(body[index]))
    elif tail and width > 1 and _has_footer_mark(body[-1]):
        first = len(body) - 1
    else:
        return
    if phrases and first > max(start, 1) and _has_no_gap_above(body, first) and not _has_no_gap_above(body, first - 1):
        first -= 1  # the report's name
    is_apart = first > 0 and not _has_no_gap_above(body, first)
    for index, row in enumerate(body[first:], first):
        is_short = len(row.cells) < width
        if _has_footer_mark(row):
            is_footer = is_apart or len(phrases) > 1 or (is_short and bool(phrases))
        else:
            is_footer = is_apart and (is_short or len(phrases) > 1)
        if is_footer:
            layout.notes.append(f"Skipped line {row.line}, below the table: {_quote(row)}.")
        else:
            cells = layout.body.cells[offset + index]
            layout.set_aside.append(SetAsideRow(row.line, "This row looks like part of a report's footer.", cells))
    layout.body.remove(offset + first, len(layout.body))


def _without_constant_columns(rows: list[Row]) -> list[Row]:
    """Return the rows less a value that someone added to every row, if it ran on into a footer of several lines."""
    if sum(bool(_FOOTER_PHRASE.match(_filled(row)[0])) for row in rows) < 2:
        return rows
    columns = zip(*(row.cells for row in rows), strict=False)
    same = {position for position, cells in enumerate(columns) if position and len(set(cells)) == 1}
    bare = [Row(line, ["" if n in same else cell for n, cell in enumerate(cells)]) for line, cells in rows]
    return bare if all(map(_filled, bare)) else rows


def _could_be_footer(row: Row, width: int) -> bool:
    if _has_contact_details(row):
        return False
    first, *others = _filled(row)
    if not others:
        return True
    if _FOOTER_PHRASE.match(first) and len(row.cells) < width:
        return True  # a sentence, split at its commas
    return _has_footer_mark(row) and all(
        AMOUNT.fullmatch(cell) or _TOTAL_WORD.fullmatch(cell) or shape_of(cell) == "date" for cell in others
    )


def _has_footer_mark(row: Row) -> bool:
    first = _filled(row)[0]
    return bool(_FOOTER_PHRASE.match(first) or _TOTAL_WORD.fullmatch(first)) or _is_a_total(first)


def _is_a_total(cell: str) -> bool:
    """Return whether a cell is a word for a total, alone or with a figure after a colon."""
    words = words_of(cell)
    has_no_more = len(words) == 1 or re.search(r":\s*\d[\d,. ]*$", cell) is not None
    return has_no_more and "".join(words[:1]) in phrases("words", "total")


def _has_no_gap_above(rows: list[Row], index: int) -> bool:
    """Return whether a row follows another with no empty line between them."""
    if index == 0:
        return False
    above = rows[index - 1]
    return rows[index].line <= above.line + 1 + sum(cell.count("\n") for cell in above.cells)


def _filled(row: Row) -> list[str]:
    return [text for cell in row.cells if (text := cell.strip())]


def _known_headers(row: Row) -> int:
    return sum(map(is_known_header, row.cells))


def _is_all_text(row: Row) -> bool:
    return all(shape_of(cell) == "text" and not _ADDRESS_LIKE.search(cell) for cell in _filled(row))


def _has_contact_details(row: Row) -> bool:
    return any(shape_of(cell) in CONTACT_SHAPES for cell in row.cells)


def _quote(row: Row) -> str:
    text = " ".join(", ".join(_filled(row)).split())
    return f"“{text if len(text) <= 80 else text[:79] + '…'}”"
