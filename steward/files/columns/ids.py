"""Telling a row's own id from foreign keys, row numbers, and numbers that identify a person across lists."""

import re
from collections.abc import Mapping

from steward.files.columns.kind import guess_kind
from steward.files.columns.profile import Column, columns_of
from steward.files.headers import is_somebody_elses
from steward.files.table import Table
from steward.files.vocabulary import Words, mentions, phrases, without
from steward.model.kinds import SAME_AS

_DYNAMICS_PREFIX = ("do", "not", "modify")
_LEAST_FILLED_AND_DISTINCT = 0.8
_SHORTEST_ABBREVIATION, _LONGEST_ID, _FEWEST_ROWS = 2, 40, 3
_NUMBER_ENDINGS = ("nummer", "numero", "nr")


def guess_id_column(table: Table, kind: str | None = None) -> str | None:
    """Return the header of the column that holds each row's own id, or None. `kind` is guessed unless given."""
    of_people = (kind or guess_kind(table)) == "person"
    ranked = [
        (rank, column.position)
        for column in columns_of(table)
        if (rank := _rank(column, of_people)) is not None and _tells_rows_apart(column)
    ]
    return table.headers[min(ranked)[1]] if ranked else None


def possible_id_columns(table: Table, mapping: Mapping[str, str]) -> list[str]:
    """Return the headers of the columns that are no field, and have a code of its own in every row."""
    return [
        column.header
        for column in (columns_of(table) if len(table.rows) >= _FEWEST_ROWS else ())
        if mapping[column.header] in ("text", "note", "identifier", SAME_AS)
        and "".join(column.words) not in phrases("words", "row_number")
        and column.share(_is_a_code) > 0.9
        and column.filled_share == 1
        and len(table.distinct_in(column.position)) == len(table.rows)
    ]


def names_id(words: Words) -> bool:
    """Return whether a header names an id of anything: the row itself, its owner, its account."""
    subject = subject_of_id(words)
    if subject is None or words[:3] == _DYNAMICS_PREFIX or mentions(words, "id"):
        return subject is not None
    # Run together, it takes a known subject to tell ACCOUNTID from "Paid".
    subjects = ("person", "organisation", "establishment", "bookkeeping", "somebody_else")
    return not subject or any(subject in phrases("words", name) for name in subjects)


def names_identifier(words: Words, of_people: bool) -> bool:
    """Return whether a header names a number that follows the entity from list to list, such as "Member No"."""
    if mentions(words, "identifier"):
        return not mentions(words, "date")
    subject = without(without(words, "id"), "number")
    if subject == words or "of" in subject or mentions(subject, "bookkeeping"):
        return False
    # People share an account with their household or their employer.
    if subject == ("account",):
        return not of_people and mentions(words, "number")
    if of_people and (mentions(subject, "supplier") or words == ("registration", "id")):
        return False
    subject = tuple(word for word in without(subject, "qualifier") if word.isalpha() and word != "card") or subject
    return any("".join(subject[-length:]) in phrases("words", "identifying") for length in (1, 2))


def _rank(column: Column, of_people: bool) -> int | None:
    """Return how surely a header names the row's own id, lower being surer, or None if it does not."""
    words = column.words
    if "".join(words) in phrases("words", "row_number"):
        return None
    subject = subject_of_id(words)
    is_an_accounts = not of_people and (subject or subject_of_number(words)) in phrases("references", "account")
    if subject is None:
        is_own_number = names_identifier(words, of_people) and (column.position == 0 or _is_only_subject(words))
        is_numbering = _is_numbering_of_subject(column, of_people) or (is_an_accounts and column.position == 0)
        return 3 if is_own_number else 5 if is_numbering else None
    if not subject:
        return 0
    if of_people and subject in ("contact", "lead", "person"):
        return 1
    own_names = ("person",) if of_people else ("organisation", "establishment")
    if any(subject in phrases("words", name) for name in own_names):
        return 2
    if subject in phrases("words", "entry") or (is_an_accounts and column.position == 0):
        return 3
    # "Source ID" and "External ID" are as often the ids of something else.
    return 4 if subject in ("entity", "source", "external", "rec") and column.position == 0 else None


def _is_numbering_of_subject(column: Column, of_people: bool) -> bool:
    """Return whether a first column is a number of members or the like, even if shortened as in "Mitgl.-Nr."."""
    words = tuple(word for word in column.words if word not in ("n", "de", "d", "du", "di"))
    subject = "".join(without(words, "number"))
    ending = next((each for each in _NUMBER_ENDINGS if subject.endswith(each)), "")
    is_a_number = bool(ending) or subject != "".join(words) or column.words[:1] == ("n",)
    subject = subject.removesuffix(ending)
    if (
        column.position
        or not is_a_number
        or len(subject) < _SHORTEST_ABBREVIATION
        or is_somebody_elses(words, of_people)
    ):
        return False
    lists = ("identifying", "numbered", "person") if of_people else ("numbered", "supplier", "organisation")
    known = {each for name in lists for each in phrases("words", name)}
    if of_people:
        known -= {*phrases("words", "supplier"), "registration"}
    # "Kd.-Nr." keeps only some of the letters.
    pattern = re.compile(".*".join(subject) if "." in column.header else subject + "s?$" * (len(subject) < 4))
    return any(map(pattern.match, known))


def _is_a_code(cell: str) -> bool:
    is_short = len(cell) <= _LONGEST_ID and " " not in cell
    return is_short and any(map(str.isdigit, cell)) and not re.fullmatch(r".*\d[.,]\d+|.*[@/].*[a-z]", cell)


def subject_of_id(words: Words) -> str | None:
    """Return what a header names the id of: "contact" for "Contact ID", "" for "Record ID", None for no id."""
    if words[:3] == _DYNAMICS_PREFIX:
        subject = words[3:]
    elif mentions(words, "id"):
        subject = without(words, "id")
    elif len(words) == 1 and words[0].endswith("id"):
        subject = (words[0].removesuffix("id"),)
    elif words[:1] == ("record",) and without(words[1:], "number") == () and len(words) > 1:
        subject = ()
    else:
        return None
    return "".join(dict.fromkeys(without(without(subject, "system"), "number")))


def subject_of_number(words: Words) -> str:
    """Return what a header names the number of, such as "firmen" for "Firmen-Nr" and "Firmennummer", or else ""."""
    rest = without(tuple(word for word in words if word != "n"), "number")
    subject = "".join(without(rest, "system"))
    if rest != words:
        return subject
    return next((subject.removesuffix(each) for each in _NUMBER_ENDINGS if subject.endswith(each)), "")


def _is_only_subject(words: Words) -> bool:
    return "".join(without(words, "number")).removesuffix("nummer") in phrases("words", "person")


def _tells_rows_apart(column: Column) -> bool:
    """Return whether nearly every row has a value of its own. A few ids may be blank or repeated."""
    values: set[str] = set()
    for cells in column.batches():
        values.update(map(str.strip, cells))
    rows, distinct = len(column.table.rows), len(values) - ("" in values)
    return distinct >= _LEAST_FILLED_AND_DISTINCT * rows or distinct >= max(rows - 2, 0.6 * rows)
