"""Keeping a spreadsheet from running a CSV cell as a formula, and getting the cell back afterwards."""

import re

_FORMULA_START = r"(?:[\t\r\n]| *[=+\-@＝＋－＠])"
# Apostrophes already in front get one more, so that taking one off always restores the cell.
_FORMULA = re.compile(f"'*{_FORMULA_START}")
_PHONE = r"\+[0-9(][0-9 \u00a0().\-/]{5,}(?:(?:x|ext\.?) ?[0-9]+)?"
# Digits can call nothing, and an apostrophe would corrupt them when the file is loaded into a CRM.
_HARMLESS = re.compile(rf"-[0-9]+(?:[.,][0-9]+)*|{_PHONE}(?:[;,] ?{_PHONE})*", re.IGNORECASE)
_LINE_WITH_A_FORMULA = re.compile(rf"\n(?![\w\n])(?=(?!'*\n){_FORMULA.pattern})(?!(?i:{_HARMLESS.pattern})\n)")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_PROTECTED = re.compile(f"'{_FORMULA_START}")


def neutralise(cell: str) -> str:
    """Return a cell with an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def has_a_formula(lines: str) -> bool:
    """Return whether `neutralise` would change any of some cells, each of which is one line."""
    return _LINE_WITH_A_FORMULA.search(f"\n{lines}\n") is not None


def restore(cell: str) -> str:
    """Undo `neutralise`, and the ="007" with which other programs protect leading zeros."""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    text = _TEXT_FORMULA.fullmatch(cell)
    return text[1] if text else cell


def may_need_restoring(text: str) -> bool:
    """Return whether `restore` could change a cell of this text. It is quicker than trying each."""
    return ("=" in text and '="' in text) or ("'" in text and _PROTECTED.search(text) is not None)
