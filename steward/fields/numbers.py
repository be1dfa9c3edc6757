"""Amounts, as people write them."""

import re

_AMOUNT = re.compile(r"(-?)[$€£¥]?(-?)([0-9][0-9.,]*|\.[0-9]+)(k|m|bn?)?[%$€£]?", re.IGNORECASE)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*")
_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9}


def parse_number(cell: str) -> float | None:
    """Return the amount in a cell such as 1,234.50, 1.234,50 or $1.2M, or None.

    A lone comma before three digits groups them, and a lone point is decimal.
    """
    found = _AMOUNT.fullmatch(re.sub(r"[\s']", "", cell[:50]))
    if not found:
        return None
    digits, scale = found[3], _SCALES.get((found[4] or " ")[0].lower(), 1)
    cut = max(digits.rfind("."), digits.rfind(","))
    is_whole = cut < 0 or (_GROUPED.fullmatch(digits) and digits.count(".") != 1)
    whole, fraction = (digits, "") if is_whole else (digits[:cut], digits[cut + 1 :])
    if whole and not (whole.isdigit() or _GROUPED.fullmatch(whole)):
        return None
    return float(f"{re.sub('[.,]', '', whole) or 0}.{fraction or 0}") * scale * (-1 if found[1] or found[2] else 1)
