"""Telling whether a column of full names has the family name first."""

from steward.files.columns.contents import is_given_name
from steward.files.columns.profile import Column
from steward.files.headers import puts_family_name_first


def has_family_name_first(column: Column) -> bool:
    """Return whether the header says so, unless the known first names among the values show otherwise."""
    if not puts_family_name_first(column.words):
        return False
    names = [words for cell in column.sample if "," not in cell and len(words := cell.split()) > 1]
    at_start, at_end = (sum(is_given_name(words[place]) for words in names) for place in (0, -1))
    return at_start <= at_end
