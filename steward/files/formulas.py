"""Keeping a spreadsheet from running a CSV cell as a formula, and getting the cell back afterwards."""

import re
from collections.abc import Sequence

# Apostrophes already in front get one more, so that taking one off always restores the cell.
_FORMULA = re.compile(r"'*(?:[\t\r\n]| *[=+\-@＝＋－＠])")
_MAY_START_A_FORMULA = re.compile("\0[^\\w\0]")
_PHONE = r"\+[0-9(][0-9 \u00a0().\-/]{5,}(?:(?:x|ext\.?) ?[0-9]+)?"
# Digits can call nothing, and an apostrophe would corrupt them when the file is loaded into a CRM.
_HARMLESS = re.compile(rf"-[0-9]+(?:[.,][0-9]+)*|{_PHONE}(?:[;,] ?{_PHONE})*", re.IGNORECASE)
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_PROTECTED = re.compile(r"'(?:[\t\r\n]| *[=+\-@＝＋－＠])")


def neutralise(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def neutralise_all(cells: Sequence[str]) -> Sequence[str]:
    if not _MAY_START_A_FORMULA.search("\0" + "\0".join(cells)):
        return cells
    return [cell if cell[:1].isalnum() else neutralise(cell) for cell in cells]


def restore(cell: str) -> str:
    """Undo `neutralise`, and the ="007" with which other programs protect leading zeros."""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    text = _TEXT_FORMULA.fullmatch(cell)
    return text[1] if text else cell


def may_need_restoring(text: str) -> bool:
    return ("=" in text and '="' in text) or ("'" in text and _PROTECTED.search(text) is not None)
