"""The report's building blocks. They are tables with inline styles, which browsers, mail clients and Qt all draw.

Each function takes plain text as `str`, and escapes it. What it returns is `Html`, which is never escaped again.
"""

import html
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple, NewType

Html = NewType("Html", str)
REPORT_WIDTH = 720
"""In pixels."""
BLUE, GREEN, AMBER, GREY, TRACK = "#2a5fdb", "#1f8a6d", "#d97706", "#8f98a6", "#eceef1"
_INK, _MUTED, _PANEL = "#1b2230", "#5c6778", "#f5f6f8"
_FONTS = "'Segoe UI', 'Helvetica Neue', Arial, sans-serif"
_LAYOUT = 'role="presentation" width="100%" border="0" cellspacing="0" cellpadding="0" style="table-layout:fixed"'


class Bar(NamedTuple):
    """One row of a chart. Its `value` says in words what the bar shows."""

    label: str
    value: str
    end: float
    """From 0 to 1."""
    colour: str = BLUE
    start: float = 0


def document(title: str, parts: Iterable[Html]) -> str:
    """Return a whole page, which refers to no other file."""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width={REPORT_WIDTH + 32}">
<title>{_escaped(title)}</title>
<style>
body {{ -webkit-print-color-adjust: exact; print-color-adjust: exact; }}
@media print {{ body {{ zoom: 0.8; }} }}
</style>
</head>
<body bgcolor="#ffffff" style="color:{_INK};font-family:{_FONTS};font-size:12px">
<div style="max-width:{REPORT_WIDTH}px;margin:0 auto;overflow-wrap:anywhere">
{"".join(parts)}
</div>
</body>
</html>
"""


def title(text: str, below: str) -> Html:
    """Return the page's heading, with a line below it."""
    return Html(_heading(text, 1, 22, 0) + note(below))


def note(text: str) -> Html:
    """Return a line of small print."""
    return Html(f'<p style="margin:2px 0 0 0">{_span(text, 11, _MUTED)}</p>\n{_gap(5)}')


def tiles(figures: Sequence[tuple[str, str, str]]) -> Html:
    """Return large figures side by side. Each is a name, the figure and a detail."""
    cells = (
        f'<td width="24%" valign="top" bgcolor="{_PANEL}" style="padding:8px 10px">{_span(name, 11, is_bold=True)}<br>'
        f"{_span(figure, 22, BLUE, is_bold=True)}<br>{_span(detail, 11, _MUTED)}</td>"
        for name, figure, detail in figures
    )
    return _row('<td width="1%"></td>'.join(cells))


def section(heading: str, *parts: Html) -> Html:
    """Return parts under a heading."""
    return Html(_heading(heading, 2, 15, 14) + "".join(parts))


def side_by_side(left: Html, right: Html) -> Html:
    """Return two sections as columns."""
    one, other = (f'<td width="48%" valign="top">{each}</td>' for each in (left, right))
    return _row(f'{one}<td width="4%"></td>{other}')


def chart(name: str, bars: Iterable[Bar], label_percent: int, value_percent: int, padding: int = 3) -> Html:
    """Return a bar chart as a table, whose labels and values say everything to whoever cannot see the bars."""
    rows = (
        f'<tr><th scope="row" width="{label_percent}%" align="left" valign="middle" '
        f'style="padding:{padding}px 6px {padding}px 0">'
        f"{_span(each.label, 11)}</th>"
        f'<td width="{100 - label_percent - value_percent}%" valign="middle">{_drawn(each)}</td>'
        f'<td width="{value_percent}%" align="right" valign="middle">{_span(each.value, 11)}</td></tr>\n'
        for each in bars
    )
    attributes = _LAYOUT.replace('role="presentation"', f'aria-label="{_escaped(name)}"')
    return Html(f"<table {attributes}>\n{''.join(rows)}</table>\n")


def _heading(text: str, level: int, pixels: int, above: int) -> str:
    # Qt would draw an <h2> at a size of its own.
    words = _span(text, pixels, is_bold=True)
    return f'{_gap(above)}<p role="heading" aria-level="{level}" style="margin:0">{words}</p>\n'


def _gap(pixels: int) -> str:
    """Return an empty line, since Qt drops a margin beside a table."""
    return f'<div style="font-size:{pixels}px;line-height:{pixels}px">&nbsp;</div>' if pixels else ""


def _drawn(bar: Bar) -> str:
    start = min(round(100 * bar.start), 99)
    # Anything at all is worth a sliver.
    end = max(round(100 * bar.end), start + 1) if bar.end > bar.start else start
    stretches = ((start, TRACK), (end - start, bar.colour), (100 - end, TRACK))
    cells = "".join(
        f'<td width="{width}%" bgcolor="{colour}" style="font-size:8px;line-height:9px">&nbsp;</td>'
        for width, colour in stretches
        if width
    )
    return f'<table aria-hidden="true" {_LAYOUT}><tr>{cells}</tr></table>'


def _row(cells: str) -> Html:
    return Html(f"<table {_LAYOUT}><tr>{cells}</tr></table>\n")


def _span(text: str, pixels: int, colour: str = _INK, is_bold: bool = False) -> str:
    style = f"font-size:{pixels}px;color:{colour};font-weight:{700 if is_bold else 400}"
    return f'<span dir="auto" style="{style}">{_escaped(text)}</span>'


def _escaped(text: str) -> str:
    """Return text for HTML, without the control characters and broken code points that no page can hold."""
    return html.escape("".join(" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in text))
