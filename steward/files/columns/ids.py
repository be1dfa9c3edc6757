"""Telling a row's own id from foreign keys, row numbers, and numbers that identify a person across lists."""

from steward.files.columns.kind import guess_kind
from steward.files.columns.profile import Column, columns_of
from steward.files.table import Table
from steward.files.vocabulary import Words, mentions, phrases, without

_DYNAMICS_PREFIX = ("do", "not", "modify")
_LEAST_FILLED_AND_DISTINCT = 0.8


def guess_id_column(table: Table, kind: str | None = None) -> str | None:
    """Return the header of the column that holds each row's own id, or None. `kind` is guessed unless given."""
    of_people = (kind or guess_kind(table)) == "person"
    ranked = [
        (rank, column.position)
        for column in columns_of(table)
        if (rank := _rank(column, of_people)) is not None and _tells_rows_apart(column)
    ]
    return table.headers[min(ranked)[1]] if ranked else None


def names_id(words: Words) -> bool:
    """Return whether a header names an id of anything: the row itself, its owner, its account."""
    subject = _subject_of_id(words)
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
    subject = _subject_of_id(words)
    if subject is None:
        is_own_number = names_identifier(words, of_people) and (column.position == 0 or _is_only_subject(words))
        return 3 if is_own_number else None
    if not subject:
        return 0
    if of_people and subject in ("contact", "lead", "person"):
        return 1
    own_names = ("person",) if of_people else ("organisation", "establishment")
    if any(subject in phrases("words", name) for name in own_names):
        return 2
    if subject in phrases("words", "entry"):
        return 3
    # "Source ID" and "External ID" are as often the ids of something else.
    return 4 if subject in ("entity", "source", "external", "rec") and column.position == 0 else None


def _subject_of_id(words: Words) -> str | None:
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


def _is_only_subject(words: Words) -> bool:
    return "".join(without(words, "number")).removesuffix("nummer") in phrases("words", "person")


def _tells_rows_apart(column: Column) -> bool:
    """Return whether nearly every row has a value of its own. A few ids may be blank or repeated."""
    values: set[str] = set()
    for cells in column.batches():
        values.update(map(str.strip, cells))
    rows, distinct = len(column.table.rows), len(values) - ("" in values)
    return distinct >= _LEAST_FILLED_AND_DISTINCT * rows or distinct >= max(rows - 2, 0.6 * rows)
