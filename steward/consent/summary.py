"""A consent column's values with their counts and meanings, for a steward to look at."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from steward.consent.reading import ConsentColumn
from steward.fields.consent import A_DATE, BLANK, Meaning, consent_key
from steward.fields.flags import read_flag
from steward.model.entries import OUTSIDE
from steward.model.kinds import OWN_TYPES
from steward.support.wording import counted, joined

_MOST_NAMED = 5
_LONGEST_ANSWER = 12
_ENOUGH_ROWS = _MOST_SPELLINGS = 10


@dataclass(frozen=True)
class ValueCount:
    """One value of a consent column, with its number of rows and its meaning."""

    value: str
    """Its commonest spelling; "" for every sort of blank, and `A_DATE` for every date."""
    rows: int
    meaning: Meaning | None
    """None while it is unknown."""
    is_answered: bool
    """Whether the meaning is the steward's."""

    @property
    def shown(self) -> str:
        """Return the value as it is shown to a steward."""
        return self.value or "(blank)"


@dataclass(frozen=True)
class ColumnValues:
    """The values of one consent column, or of a yes/no column that could be one."""

    source: str
    header: str
    target: str
    is_read: bool
    """False for a yes/no column that is not used."""
    values: list[ValueCount]
    """The unknown ones first, then the commonest."""

    @property
    def unknown(self) -> list[ValueCount]:
        """Return the values that are not understood."""
        return [each for each in self.values if each.meaning is None]

    @property
    def where(self) -> str:
        """Return the name of the column's source, as it is shown to a steward."""
        return "outside files" if self.source == OUTSIDE else self.source


def summed_up(column: ConsentColumn, counts: Iterable[tuple[str, int]]) -> ColumnValues:
    """Return a column's values with their meanings. `counts` are its cells as written, the commonest first."""
    rows, spelling = Counter[tuple[str, Meaning | None]](), dict[tuple[str, Meaning | None], str]()
    for cell, count in counts:
        statement = column.statement(cell)
        is_answered = bool(column.answers) and consent_key(cell) in column.answers
        if column.has_remarks and statement.meaning == Meaning.NOTHING and not is_answered:
            continue  # an ordinary name
        key = consent_key(cell)
        rows[key, statement.meaning] += count
        spelling.setdefault((key, statement.meaning), key if key in (BLANK, A_DATE) else statement.cell.value)
    values = [ValueCount(spelling[each], count, each[1], each[0] in column.answers) for each, count in rows.items()]
    # Among tags and notes, the few that count must not be lost in the many that do not.
    is_free_text = column.is_free_text
    values.sort(key=lambda each: (bool(each.meaning), is_free_text and each.meaning == Meaning.NOTHING, -each.rows))
    return ColumnValues(column.source, column.header, column.target, column.is_read, values)


def is_unused_yes_no(column: ConsentColumn, sample: Sequence[str]) -> bool:
    """Return whether a column that is not read for consent says yes or no, in whatever language."""
    if column.is_read or column.target not in OWN_TYPES or len(set(sample)) > _MOST_SPELLINGS:
        return column.target == "flag" and not column.is_read
    filled = [cell for cell in sample if consent_key(cell) != BLANK]
    keys = set(map(consent_key, filled))
    has_two_words = len(keys) == 2 and all(key.isalpha() and len(key) <= _LONGEST_ANSWER for key in keys)
    is_flag = column.target == "flag" or (len(filled) > 1 and all(read_flag(cell) is not None for cell in filled))
    return is_flag or (column.target == "text" and has_two_words and len(filled) >= _ENOUGH_ROWS)


def about_unknown(columns: Iterable[ColumnValues]) -> list[str]:
    """Return a sentence for each column that has values which are not understood."""
    return [
        f"In “{column.header}”, {joined([f'“{each.value[:40]}”' for each in column.unknown], _MOST_NAMED)} "
        f"{'is' if len(column.unknown) == 1 else 'are'} not understood"
        + (f" ({counted(rows, 'row')})." if (rows := sum(each.rows for each in column.unknown)) else ".")
        for column in columns
        if column.unknown
    ]
