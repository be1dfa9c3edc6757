"""Text with no form of its own: a line such as a job title, and a note."""

from steward.fields.field_type import FieldType
from steward.fields.text import BLANKS, is_placeholder

TEXT_TYPE = FieldType(
    real_values=lambda cell: [] if cell in ("TRUE", "True", "true") or is_placeholder(cell) else [cell]
)
NOTE_TYPE = FieldType(blanks=BLANKS, real_values=lambda cell: [cell])
