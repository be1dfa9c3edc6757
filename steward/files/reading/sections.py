"""Reading a report in sections, each with a title and column names of its own."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from steward.fields.consent import mailing_meaning
from steward.fields.remarks import names_a_refusal
from steward.fields.text import is_placeholder
from steward.files.headers import is_known_header
from steward.files.reading.limits import MOST_COLUMNS
from steward.files.reading.rows import Row, Rows
from steward.files.shapes import CONTACT_SHAPES, shape_of
from steward.files.table import SetAsideRow
from steward.files.vocabulary import mentions, words_of
from steward.support.wording import joined

_MOST_BREAKS = 500
_ROWS_JUDGED = 20
_MOST_TITLE_LINES = _MOST_TOTAL_LINES = 3
AMOUNT = re.compile(r"\W{0,2}(\d{1,6}|\d{1,3}([,. ]\d{3}){1,2})([.,]\d+)?\W{0,2}")
_ENDS_IN_A_FIGURE = re.compile(rf"[:=]\s*{AMOUNT.pattern}$")

Titles = list[tuple[int, str]]
"""The line on which each section starts, in order, and its title or ""."""


@dataclass(frozen=True)
class _Section:
    start: int
    """The index of its title or, without one, of its header."""
    header: int
    end: int


def keep_main_sections(rows: Rows) -> tuple[list[SetAsideRow], list[str], Titles]:
    """Leave in `rows` one header and the rows of every section that has it.

    Return the other rows, notes, and the titles if they tell the rows apart or may refuse mail.
    """
    lone, after_gaps = _breaks(rows)
    sections = _sections(rows, lone, after_gaps)
    if len(sections) < 2 or sections[0].start > _ROWS_JUDGED:
        return [], *(_take_out_groups(rows, sections[0], lone, after_gaps) if len(sections) == 1 else ([], []))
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
    titled = {each: _text_of(rows, each) for each in sections}
    do_titles_count = len({titled[each] for each in kept}) > 1 or any(map(names_a_refusal, titled.values()))
    by_line = [(rows.lines[each.start], titled[each]) for each in sections if do_titles_count]
    totals = {each: _totals_before(rows, each.end, each.header + 1) for each in kept}
    notes += _about_skipped(rows, [n for each in kept for n in totals[each]], "totals")
    for each in reversed(sections):
        if each in kept:
            rows.remove(totals[each].start, each.end)
        rows.remove(each.start, each.end if each not in kept else each.header + (each is not kept[0]))
    return set_aside, notes, by_line


def refuses_whole_table(title: str) -> bool:
    """Return whether the title of a whole table, or its sheet's name, may say that none of its people be mailed."""
    # "Unsubscribed: 12" is a figure or a filter, and bounces are listed with their own reason.
    return names_a_refusal(title) and not re.search(r"[:=]|bounce|call", title, re.IGNORECASE)


def title_at(titles: Titles, line: int) -> str:
    """Return the title of the section that a line is in, or ""."""
    place = bisect(titles, line, key=lambda each: each[0])
    return titles[place - 1][1] if place else ""


def with_title(row: SetAsideRow, titles: Titles) -> SetAsideRow:
    """Return a row that was set aside, with its title as its last cell if it has an address that could be refused."""
    title = title_at(titles, row.line)
    return replace(row, cells=[*row.cells, title]) if title and "@" in "".join(row.cells) else row


def _take_out_groups(rows: Rows, table: _Section, lone: set[int], after_gaps: set[int]) -> tuple[list[str], Titles]:
    """Take the titles and totals out of a table that has its column names only once. Return notes, and the titles."""
    first, heading = table.header + 1, _text_of(rows, table)
    refuses_all = refuses_whole_table(heading)
    inside = sorted(n for n in lone if n >= first) if len(_names(rows[table.header])) > 2 else []
    sure = {
        n for n in inside if n + 1 < len(rows) and (n == first or n in after_gaps or mailing_meaning(_words(rows[n])))
    }
    totals = {
        n for start in {*sure, *after_gaps} for n in _totals_before(rows, start, first) if _names_a_total(rows[n])
    }
    sure -= totals
    if not any(names_a_refusal(_words(rows[n])) for n in sure):
        sure = set()  # they may as well be people of whom only the name is known
    titles, title = [(0, heading)] * refuses_all, heading * refuses_all
    for n in inside if sure else ():
        if n in sure:
            title = _words(rows[n])
            titles.append((rows.lines[n], title))
        elif n not in totals and names_a_refusal(title):
            # A new title, or somebody's name? The rows below are asked about.
            titles.append((rows.lines[n], f"After {title}"))
    notes = _about_skipped(rows, sorted(sure), "titles") + _about_skipped(rows, sorted(totals), "totals")
    for n in sorted(sure | totals, reverse=True):
        rows.remove(n, n + 1)
    return notes, titles


def _totals_before(rows: Rows, end: int, first: int) -> range:
    """Return the indexes of the totals with which the rows from `first` up to `end` finish."""
    start = end
    while start > max(first, end - _MOST_TOTAL_LINES) and _is_a_total(rows[start - 1]):
        start -= 1
    return range(start, end)


def _is_a_total(row: Row) -> bool:
    """Return whether a row is a label with figures, as "Totaal Tennis: 4" is. A colon shows it in any language."""
    label, *others = _filled(row)
    if not all(map(AMOUNT.fullmatch, others)) or shape_of(label) != "text":
        return False
    has_figure = bool(others) or any(map(str.isdigit, label))
    return _ENDS_IN_A_FIGURE.search(_words(row)) is not None or (has_figure and _names_a_total(row))


def _names_a_total(row: Row) -> bool:
    words = words_of(_filled(row)[0])
    return mentions(words[:2], "total") or mentions(words[-1:], "total")


def _about_skipped(rows: Rows, skipped: list[int], what: str) -> list[str]:
    lines = joined([str(rows.lines[n]) for n in skipped], 10)
    return [f"Skipped as {what}: {'line' if len(skipped) == 1 else 'lines'} {lines}."] if skipped else []


def _breaks(rows: Rows) -> tuple[set[int], set[int]]:
    """Return the indexes of the rows that could be titles, and of those that follow an empty line."""
    cells, lines = rows.cells, rows.lines
    titles = {n for n, each in enumerate(cells) if (len(each) < 2 or not each[1]) and not any(each[2:])}
    after_gaps = {n for n, (above, line) in enumerate(pairwise(lines), 1) if line > above + 1}
    if len(titles) > len(cells) / 2 + 2:
        return set(), set()  # a list of one column
    titles = {n for n in titles if shape_of(cells[n][0]) == "text"}
    after_gaps = {n for n in after_gaps if "\n" not in "".join(cells[n - 1])}
    for n in {0, *after_gaps}:
        # A title may be indented, or have its number of rows beside it.
        label, *others = _filled(rows[n])
        is_counted = len(others) == 1 and len(cells[n]) > 2 and others[0].isdecimal() and _heads_columns(rows, n + 1)
        if shape_of(label) == "text" and (is_counted or not others):
            titles.add(n)
    return titles, after_gaps


def _sections(rows: Rows, titles: set[int], after_gaps: set[int]) -> list[_Section]:
    cells = rows.cells
    breaks = sorted(({0} | {n + 1 for n in titles} | after_gaps) - titles - {len(cells)})[:_MOST_BREAKS]
    found = {_names(rows[n]) for n in breaks if _is_header(_names(rows[n]), cells[n + 1 : n + 2])}
    headers = [n for n in breaks if _names(rows[n]) in found]
    starts = [_start_of_title(rows, n, titles, after_gaps) for n in headers]
    return list(map(_Section, starts, headers, [*starts[1:], len(cells)]))


def _start_of_title(rows: Rows, header: int, titles: set[int], after_gaps: set[int]) -> int:
    """Return the index of a header's title. It has several lines only if an empty line shows where it begins."""
    for start in range(header - 1, header - 1 - _MOST_TITLE_LINES, -1):
        if start not in titles or (start < header - 1 and _names_a_total(rows[start])):
            break
        if start == 0 or start in after_gaps:
            return start
    return header - (header - 1 in titles)


def _heads_columns(rows: Rows, index: int) -> bool:
    return index < len(rows) and _is_header(_names(rows[index]), rows.cells[index + 1 : index + 2])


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
    return f"“{title[:40]}” ({line})" if (title := _text_of(rows, section)) else line


def _text_of(rows: Rows, section: _Section) -> str:
    """Return a section's title, or "". Of several lines, a plain status or one that may refuse mail is the title."""
    lines = [_filled(row)[0] for row in rows.between(section.start, section.header)]
    return next((each for each in lines if mailing_meaning(each) or names_a_refusal(each)), "".join(lines[-1:]))


def _words(row: Row) -> str:
    return " ".join(_filled(row))


def _filled(row: Row) -> list[str]:
    return [text for cell in row.cells if (text := cell.strip())]
