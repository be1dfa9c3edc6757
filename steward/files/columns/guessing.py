"""Guessing the field behind each column of a table, from its header and its values."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from steward.fields.consent import MAILING_STATUS, OPTED_IN, STANDING, STATUS, Meaning, gives_a_standing, usual_meaning
from steward.fields.dates import is_date, parse_date
from steward.fields.domain import clean_domain
from steward.fields.remarks import SECTION
from steward.files.columns import contents
from steward.files.columns.by_values import fields_by_values
from steward.files.columns.consent import (
    consent_by_header,
    consent_by_values,
    is_reason_for_opting_out,
    names_customers,
)
from steward.files.columns.date_parts import birth_date_parts
from steward.files.columns.dates import date_field_named, likeliest_birth_dates
from steward.files.columns.ids import names_id, names_identifier
from steward.files.columns.profile import Column, columns_of
from steward.files.columns.references import reference_named
from steward.files.headers import Certainty, Guess, field_named, is_somebody_elses
from steward.files.shapes import Shape
from steward.files.table import Table
from steward.files.vocabulary import mentions, phrases, words_of
from steward.model.kinds import BIRTH_PARTS, Kind

_FIELD_OF_SHAPE: dict[Shape, str] = {"email": "email", "profile": "linkedin_url", "website": "domain", "phone": "phone"}
_NOT_AN_EMAIL = {"phone", "mobile", "cell", "number", "address", "street", "postal", "mailing"}
_DATE_FIELDS = ("created_at", "updated_at", "date_of_birth", "email_verified_at")
_NAME_WORDS = ("name", "nom", "nombre", "nome", "naam")
_OWN_EXPORT_COLUMNS = ("entity_id", "record_count", "suppressed", "changed_since_approval")
_WELL_FILLED = 0.3


@dataclass(frozen=True)
class ColumnGuesses:
    """What each column of a table is taken to hold, and which of the guesses are weak."""

    targets: dict[str, str]
    """One of `Kind.targets` for every header."""
    by_values: list[str]
    """The headers whose field only the values gave away."""
    not_understood: list[str]
    """The headers of well-filled columns that neither header nor values explain."""


def guess_fields(table: Table, kind: Kind) -> dict[str, str]:
    """Return one of `kind.targets()` for every header."""
    return judge_columns(table, kind).targets


def judge_columns(table: Table, kind: Kind) -> ColumnGuesses:
    """Return a target for every column, from its header and its values."""
    columns = columns_of(table)
    guesses = [_as_reference(column, _guess(column, kind), kind) for column in columns]
    if "date_of_birth" in kind.fields:
        parts = birth_date_parts(columns)
        for column in (each for each in columns if each.header in parts):
            # A year alone is no date, but may still tell namesakes apart.
            is_whole = len(parts) == len(BIRTH_PARTS)
            guesses[column.position] = Guess(parts[column.header]) if is_whole else Guess("text", Certainty.UNKNOWN)
    if kind.is_of_people:
        _settle_bare_name(columns, guesses)
    _fill_in_by_values(columns, guesses, kind)
    claims: dict[str, list[tuple[Column, Guess]]] = defaultdict(list)
    for column, guess in zip(columns, guesses, strict=True):
        claims[guess.target].append((column, guess))

    targets = {column.header: guess.target for column, guess in zip(columns, guesses, strict=True)}
    street: Guess | None = None
    for name in sorted(claims.keys() & kind.fields.keys(), key=lambda name: name != "address"):
        field = kind.fields[name]
        fitting = street if field.unit == "address" else None
        ranked = sorted(claims[name], key=lambda claim: _rank(claim[0], claim[1], fitting))
        best = ranked[0][1]
        if name == "address":
            street = best
        for column, guess in ranked[1:]:
            # Beside a plain "Email", a "Teacher email" is probably not the person's own.
            if not (field.several and guess.certainty <= best.certainty):
                # A passport number beside a tax number identifies its holder just as well.
                is_another_number = name == "national_id" and guess.certainty is Certainty.NAMED
                targets[column.header] = "identifier" if is_another_number else "note"
    if {"opted_out", OPTED_IN, MAILING_STATUS}.isdisjoint(targets.values()):
        targets |= {column.header: "opted_out" for column in columns if is_reason_for_opting_out(column)}
    judged = [(column, guess, targets[column.header]) for column, guess in zip(columns, guesses, strict=True)]
    return ColumnGuesses(
        targets,
        [
            each.header
            for each, guess, target in judged
            if guess.certainty is Certainty.SHAPED and target in kind.fields
        ],
        [
            each.header
            for each, guess, target in judged
            if guess.certainty is Certainty.UNKNOWN and target == guess.target and each.filled_share >= _WELL_FILLED
        ],
    )


def _fill_in_by_values(columns: list[Column], guesses: list[Guess], kind: Kind) -> None:
    """Give the fields that no header names to the columns whose values show them."""
    guessed = list(zip(columns, guesses, strict=True))
    known = {guess.target: column for column, guess in reversed(guessed) if guess.target in kind.fields}
    unread = [column for column, guess in guessed if guess.target == "text" or _may_be_a_field(column, guess, kind)]
    for field, column in fields_by_values(unread, known, kind.is_of_people).items():
        guesses[column.position] = Guess(field, Certainty.SHAPED)
    if "date_of_birth" in kind.fields and {"date_of_birth", *BIRTH_PARTS}.isdisjoint(each.target for each in guesses):
        dates = [column for column, guess in guessed if guess == Guess("date", Certainty.UNKNOWN)]
        if born := likeliest_birth_dates(dates):
            guesses[born.position] = Guess("date_of_birth", Certainty.SHAPED)


def _may_be_a_field(column: Column, guess: Guess, kind: Kind) -> bool:
    """Return whether a column is taken for tags only since a few cells refuse mail, which names can too."""
    is_unexplained = guess.target == STATUS and _guess_unnamed(column, kind.is_of_people).target == "text"
    return is_unexplained and column.share(lambda cell: usual_meaning(STATUS, "", cell) == Meaning.NOTHING) > 0.6


def _guess(column: Column, kind: Kind) -> Guess:
    of_people = kind.is_of_people
    if column.header in _OWN_EXPORT_COLUMNS and "entity_id" in column.table.headers:
        return Guess("note")
    if column.header == SECTION:
        return Guess(consent_by_values(column, False) or STATUS)
    consent = consent_by_header(column)
    if consent and not column.mostly("email"):
        return Guess(consent)
    if kind.name == "company" and gives_a_standing(column.header, column.values()):
        return Guess(STANDING)
    named = field_named(column.words, of_people)
    if (named is None or named.target in ("email", "phone", "region")) and (
        shown := consent_by_values(column, bool(named))
    ):
        unnamed = _guess_unnamed(column, of_people)
        # One remark among names does not make them tags.
        return unnamed if shown == STATUS and not named and unnamed.target in kind.fields else Guess(shown)
    if named and (guess := _check_against_values(named, column)):
        if guess.target == "full_name" and not of_people:
            return replace(guess, target="company")
        if guess.target == "national_id" and of_people and mentions(column.words, "number_of_a_firm"):
            return Guess("note")  # all its staff share it
        return guess if guess.target in kind.fields else Guess("note")
    unnamed = _guess_unnamed(column, of_people)
    is_a_type = kind.name == "company" and unnamed.target in ("text", "note") and names_customers(column)
    return Guess(STANDING) if is_a_type else unnamed


def _as_reference(column: Column, guess: Guess, kind: Kind) -> Guess:
    """Return the guess, unless the column holds the ids of other records. One that bears on consent stays so."""
    target = reference_named(column, kind) if guess.target in ("note", "text", "identifier", "company") else None
    return Guess(target) if target else guess


def _check_against_values(guess: Guess, column: Column) -> Guess | None:
    """Correct a header that means different things in different programs. None if the values rule it out."""
    target = guess.target
    if not column.sample:
        return guess
    if target.startswith("email_") and guess.is_generic and not _NOT_AN_EMAIL.isdisjoint(column.words):
        return None
    if target in ("email_verified", "email_bounced"):
        return replace(guess, target="email") if column.mostly("email") else guess
    if column.is_yes_no and target not in ("gender", "street_number", "middle_name", "address_2"):
        return None
    if target in ("domain", "linkedin_url") and column.mostly("profile"):
        return replace(guess, target="linkedin_url")
    if target == "domain" and guess.is_generic and not _are_own_sites(column):
        return None
    if target in ("address", "phone") and column.mostly("email"):
        return replace(guess, target="email")
    if target == "title" and column.share(_listed("salutation")) > 0.6:
        return replace(guess, target="name_prefix")
    if target == "region" and column.share(_listed("status")) > 0.6:
        return Guess("note")
    if target in _DATE_FIELDS:
        holds_dates = column.share(is_date) > 0.3
        return guess if holds_dates or (target == "date_of_birth" and guess.certainty is Certainty.NAMED) else None
    if guess.qualifiers and target == "email":
        return guess if column.share(lambda value: "@" in value) > 0.3 else None
    if guess.qualifiers and target == "phone":
        has_digits = column.share(lambda value: sum(map(str.isdigit, value)) >= 6) > 0.3
        return guess if has_digits and not column.mostly("date") else None
    if target in ("company", "full_name") and column.mostly("number"):
        return Guess("note")
    if target == "full_name" and column.share(contents.is_handle) > 0.6:
        return None
    return None if guess.qualifiers and column.mostly("date") else guess


def _listed(name: str) -> Callable[[str], bool]:
    return lambda value: "".join(words_of(value)) in phrases("words", name)


def _guess_unnamed(column: Column, of_people: bool) -> Guess:
    words = column.words
    somebody_elses = is_somebody_elses(words, of_people)
    if not somebody_elses and names_identifier(words, of_people):
        return Guess("identifier")
    if _holds_dates(column):
        if words == ("date",):
            return Guess("created_at", Certainty.SHAPED)
        field = date_field_named(column) if column.sample else None
        is_known = of_people or field != "date_of_birth"
        return Guess(field, Certainty.MENTIONED) if field and is_known else Guess("date", Certainty.UNKNOWN)
    if mentions(tuple(word for word in words if not word.isdigit()), "bookkeeping"):
        return Guess("note")
    if not somebody_elses:
        for shape, field in _FIELD_OF_SHAPE.items():
            if column.mostly(shape) and _may_be_own(column, shape):
                return Guess(field, Certainty.SHAPED)
    if names_id(words) or "".join(words) in phrases("words", "row_number") or _counts_rows(column):
        return Guess("note")
    if column.is_yes_no:
        return Guess("flag")
    if _is_a_tally(column):
        return Guess("note")
    if somebody_elses:
        # A place's director or fax number describes the place. A person's manager is another person.
        return Guess("note" if of_people else "text")
    if "".join(words) in phrases("words", "subject" if of_people else "organisation_subject") and column.mostly("text"):
        return Guess("full_name" if of_people else "company", Certainty.SHAPED)
    return Guess("note" if mentions(words, "number") else "text", Certainty.UNKNOWN)


def _is_a_tally(column: Column) -> bool:
    """Return whether a column is a "number" of things. Unlike a house's or a member's, that is often 0 or 1."""
    is_numeric = mentions(column.words, "number") and column.share(str.isdecimal) > 0.9
    return is_numeric and column.share(lambda cell: cell in ("0", "1")) > 0.3


def _holds_dates(column: Column) -> bool:
    if column.mostly("date"):
        return True
    if not column.sample:
        return column.words[-1:] == ("date",)
    is_named = mentions(column.words, "date") or date_field_named(column) is not None
    return is_named and column.share(lambda value: parse_date(value, "dmy")) > 0.6


def _may_be_own(column: Column, shape: Shape) -> bool:
    if mentions(column.words, "not_the_field") and not mentions(column.words, "former"):
        return False
    if shape == "website":
        return _are_own_sites(column)
    # A colleague's address repeats down the column, and an order number can be grouped like a phone number.
    varied = len(set(column.sample)) > len(column.sample) / 2
    return varied and not (shape == "phone" and mentions(column.words, "number") and len(column.words) > 1)


def _are_own_sites(column: Column) -> bool:
    # Links to pages on one site, such as photos or social profiles, would give everyone the same domain.
    hosts = {clean_domain(value).partition("/")[0] for value in column.sample}
    are_pages = column.share(lambda value: re.search(r"[^/]/[^/]", value)) >= 0.3
    return not are_pages or len(hosts) > max(len(set(column.sample)) / 2, 1)


def _counts_rows(column: Column) -> bool:
    counts_up = (all(value == str(n) for n, value in enumerate(column.values(), start)) for start in (0, 1))
    return len(column.sample) > 2 and any(counts_up)


def _settle_bare_name(columns: list[Column], guesses: list[Guess]) -> None:
    """Change the guess for "Name" beside "Vorname" to the surname, and for "Nombre" beside "Apellidos" likewise."""
    parts = {
        guess.target: column
        for column, guess in zip(columns, guesses, strict=True)
        if guess.target in ("first_name", "last_name")
    }
    if len(parts) != 1:
        return
    ((present, part),) = parts.items()
    for column, guess in zip(columns, guesses, strict=True):
        if guess.target == "full_name" and guess.is_generic and column.words[-1] in _NAME_WORDS:
            pairs = [(row[part.position].strip(), row[column.position]) for row in column.table.rows[:200]]
            repeats = [piece.casefold() in name.casefold() for piece, name in pairs if piece and name]
            if sum(repeats) <= len(repeats) / 2:
                guesses[column.position] = replace(
                    guess, target="last_name" if present == "first_name" else "first_name"
                )


def _rank(column: Column, guess: Guess, street: Guess | None) -> tuple[int, ...]:
    """Return a sort key for the columns that claim one field, the best lowest.

    The parts of an address are taken from one address: no home city with a work street.
    """
    other_address = street is not None and _address_label(guess) != _address_label(street)
    empty, sparse = not any(column.values()), column.filled_share <= 0.1
    secondary = mentions(guess.qualifiers, "secondary")
    return guess.certainty, other_address, empty, sparse, secondary, guess.preference, column.position


def _address_label(guess: Guess) -> set[str]:
    return set(guess.qualifiers) - {"address", "street", "1"}
