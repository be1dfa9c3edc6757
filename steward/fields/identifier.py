"""Numbers that identify someone, such as a passport, tax or member number."""

from steward.fields.field_type import FieldType
from steward.fields.text import clean_text


def clean_identifier(cell: str) -> str:
    """Return an identifier without case, punctuation or leading zeros, or "" for a placeholder such as 99999."""
    # Spreadsheets add ".0" and drop leading zeros.
    code = clean_text(cell.removesuffix(".0")).replace(" ", "").lstrip("0")
    is_filler = (len(code) > 4 and len(set(code)) == 1) or code in ("123456789", "1234567890")
    return "" if is_filler else code


IDENTIFIER_TYPE = FieldType(key=clean_identifier)
