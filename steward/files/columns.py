"""Guessing what a table holds: its kind, its id column, and the field behind each column."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from steward.fields.dates import ORDERS, parse_date
from steward.files.consent import consent_named, consent_shown
from steward.files.headers import Certainty, Guess, field_named, is_somebody_elses
from steward.files.profile import Column, columns_of
from steward.files.shapes import Shape
from steward.files.table import Table
from steward.files.vocabulary import mentions, phrases, without, words_of
from steward.kinds import Kind

_FIELD_OF_SHAPE: dict[Shape, str] = {"email": "email", "profile": "linkedin_url", "website": "domain", "phone": "phone"}
_DATE_FIELDS = ("created_at", "updated_at", "date_of_birth")
_PERSONAL_FIELDS = {"first_name", "last_name", "middle_name", "name_prefix", "date_of_birth", "gender"}
_OWN_EXPORT_COLUMNS = ("entity_id", "record_count", "suppressed", "changed_since_approval")
_COMPANY_NAME = re.compile(
    r"\b(inc|llc|llp|ltd|limited|plc|corp|corporation|company|co|gmbh|ag|sarl|sas|bv|pty|group|holdings)\.?$",
    re.IGNORECASE,
)
_PLACE_NAME = re.compile(
    r"\b(cafe|café|restaurant|grill|bar|bistro|deli|diner|kitchen|hotel|inn|shop|store|market|school|academy|center"
    r"|centre|clinic|hospital|church|library|museum)\b|\w's\b",
    re.IGNORECASE,
)


def guess_fields(table: Table, kind: Kind) -> dict[str, str]:
    """One of `kind.targets()` for every header."""
    columns = columns_of(table)
    guesses = [_guess(column, kind) for column in columns]
    if "full_name" in kind.fields:
        _settle_bare_name(columns, guesses)
    claims: dict[str, list[tuple[Column, Guess]]] = defaultdict(list)
    for column, guess in zip(columns, guesses, strict=True):
        claims[guess.target].append((column, guess))

    targets = {column.header: guess.target for column, guess in zip(columns, guesses, strict=True)}
    street: Guess | None = None
    for name in sorted(claims.keys() & kind.fields.keys(), key=lambda name: name != "address"):
        field = kind.fields[name]
        fitting = street if field.follows == "address" else None
        ranked = sorted(claims[name], key=lambda claim: _rank(*claim, fitting))
        best = ranked[0][1]
        if name == "address":
            street = best
        for column, guess in ranked[1:]:
            # Beside a plain "Email", a "Teacher email" is probably not the person's own.
            if not (field.several and guess.certainty <= best.certainty):
                targets[column.header] = "note"
    return targets


def guess_id_column(table: Table) -> str | None:
    """The column that holds each row's own id, if one plainly does."""
    ranked = [
        (rank, column.position)
        for column, rank in _id_candidates(table)
        if len(column.values) >= 0.8 * len(table.rows) - 1 and len(set(column.values)) >= 0.8 * len(column.values) - 1
        if column.values or not table.rows
    ]
    return table.headers[min(ranked)[1]] if ranked else None


def guess_kind(table: Table) -> str:
    """ "person", unless the columns clearly show companies or places."""
    columns = columns_of(table)
    named = [(column, guess) for column in columns if (guess := field_named(column.words, of_people=True))]
    fields = {guess.target: column for column, guess in reversed(named) if guess.certainty is Certainty.NAMED}
    if _PERSONAL_FIELDS & {guess.target for _, guess in named} or "title" in fields:
        return "person"

    def has_header(name: str) -> bool:
        return any(mentions(column.words, name) for column in columns)

    of_places = has_header("of_places") and "address" in fields
    if name_column := fields.get("full_name"):
        if "company" in fields or name_column.words not in (("name",), ("nom",), ("nombre",)):
            return "person"
        if name_column.share(_COMPANY_NAME.search) > 0.3:
            return "place" if of_places else "company"
        if "address" in fields and name_column.share(_PLACE_NAME.search) > 0.2:
            return "place"
        if "email" in fields and not has_header("of_companies"):
            return "person"
        return "place" if of_places else "company" if has_header("of_companies") or "domain" in fields else "person"
    if of_places:
        return "place"
    # An email and a company with no name is a mailing list, unless something else describes the company.
    describes_company = has_header("of_companies") or "domain" in fields or "email" not in fields
    return "company" if "company" in fields and describes_company else "person"


def _guess(column: Column, kind: Kind) -> Guess:
    of_people = "full_name" in kind.fields
    if column.header in _OWN_EXPORT_COLUMNS and "entity_id" in column.table.headers:
        return Guess("note")
    consent = consent_named(column)
    if consent and not column.mostly("email"):
        return Guess(consent)
    named = field_named(column.words, of_people)
    if (named is None or named.target in ("email", "phone", "region")) and (shown := consent_shown(column)):
        return Guess(shown)
    if named and (guess := _check_against_values(named, column)):
        if guess.target == "full_name" and not of_people:
            return replace(guess, target="company")
        return guess if guess.target in kind.fields else Guess("note")
    return _guess_unnamed(column, of_people)


def _check_against_values(guess: Guess, column: Column) -> Guess | None:
    """Correct a header that means different things in different programs. None if the values rule it out."""
    target = guess.target
    if not column.sample:
        return guess
    if target == "email_verified":
        return replace(guess, target="email") if column.mostly("email") else guess
    if column.is_yes_no and target not in ("gender", "street_number", "middle_name", "address_2"):
        return None
    if target in ("domain", "linkedin_url") and column.mostly("profile"):
        return replace(guess, target="linkedin_url")
    if target in ("address", "phone") and column.mostly("email"):
        return replace(guess, target="email")
    if target == "title" and column.share(_listed("salutation")) > 0.6:
        return replace(guess, target="name_prefix")
    if target == "region" and column.share(_listed("status")) > 0.6:
        return Guess("note")
    if target in _DATE_FIELDS:
        holds_dates = column.share(lambda value: any(parse_date(value, order) for order in ORDERS)) > 0.3
        return guess if holds_dates or (target == "date_of_birth" and guess.certainty is Certainty.NAMED) else None
    if guess.qualifiers and target == "email":
        return guess if column.share(lambda value: "@" in value) > 0.3 else None
    if guess.qualifiers and target == "phone":
        has_digits = column.share(lambda value: sum(map(str.isdigit, value)) >= 6) > 0.3
        return guess if has_digits and not column.mostly("date") else None
    if target in ("company", "full_name") and column.mostly("number"):
        return Guess("note")
    return None if guess.qualifiers and column.mostly("date") else guess


def _listed(name: str) -> Callable[[str], bool]:
    return lambda value: "".join(words_of(value)) in phrases("words", name)


def _guess_unnamed(column: Column, of_people: bool) -> Guess:
    words = column.words
    is_numbered = mentions(words, "id") or mentions(words, "number")
    somebody_elses = is_somebody_elses(words, of_people)
    if not somebody_elses and (mentions(words, "identifier") or (is_numbered and _identifies(column, of_people))):
        return Guess("identifier")
    if column.mostly("date") or (not column.sample and words[-1:] == ("date",)):
        return Guess("date")
    if mentions(words, "bookkeeping") or "".join(words) in phrases("words", "row_number"):
        return Guess("note")
    if column.is_yes_no and not is_numbered and not mentions(words, "id"):
        return Guess("flag")
    if mentions(words, "id") or words[:3] == ("do", "not", "modify") or words == ("number",):
        return Guess("note") if not column.mostly("email") or somebody_elses else Guess("email", Certainty.SHAPED)
    if somebody_elses:
        # A place's director or fax number describes the place. A person's manager is another person.
        return Guess("note" if of_people else "text")
    for shape, field in _FIELD_OF_SHAPE.items():
        if column.mostly(shape) and _may_be_own(column, shape):
            return Guess(field, Certainty.SHAPED)
    if mentions(words, "date") and column.mostly("number"):
        return Guess("date") if column.share(lambda value: parse_date(value, "dmy")) > 0.6 else Guess("text")
    if words in (("contact",), ("person",), ("attendee",), ("participant",), ("guest",)) and column.mostly("text"):
        return Guess("full_name", Certainty.SHAPED) if of_people else Guess("text")
    return Guess("note" if is_numbered or _counts_rows(column) else "text")


def _may_be_own(column: Column, shape: Shape) -> bool:
    if mentions(column.words, "not_the_field") and not mentions(column.words, "former"):
        return False
    if shape == "website":
        # Links to pages on one site, such as photos or social profiles, would give everyone the same domain.
        return column.share(lambda value: re.search(r"[^/]/[^/]", value)) < 0.3
    # A colleague's address repeats down the column, and an order number can be grouped like a phone number.
    varied = len(set(column.sample)) > len(column.sample) / 2
    return varied and not (shape == "phone" and mentions(column.words, "number") and len(column.words) > 1)


def _identifies(column: Column, of_people: bool) -> bool:
    subject = without(without(column.words, "id"), "number")
    if not of_people and subject == ("account",):
        return mentions(column.words, "number")
    return mentions(subject[-2:], "identifying") and not mentions(subject, "bookkeeping") and "of" not in subject


def _counts_rows(column: Column) -> bool:
    values = column.values
    return len(values) > 2 and any(all(value == str(n) for n, value in enumerate(values, start)) for start in (0, 1))


def _settle_bare_name(columns: list[Column], guesses: list[Guess]) -> None:
    """Beside "Vorname", "Name" is the surname. Beside "Apellidos", "Nombre" is the first name."""
    parts = {
        guess.target: column
        for column, guess in zip(columns, guesses, strict=True)
        if guess.target in ("first_name", "last_name")
    }
    if len(parts) != 1:
        return
    ((present, part),) = parts.items()
    for column, guess in zip(columns, guesses, strict=True):
        if (
            guess.target == "full_name"
            and {"name", "nom", "nombre", "nome", "naam"} & set(column.words)
            and guess.preference >= 100
        ):
            pairs = [(row[part.position].strip(), row[column.position]) for row in column.table.rows[:200]]
            repeats = [piece.casefold() in name.casefold() for piece, name in pairs if piece and name]
            if sum(repeats) <= len(repeats) / 2:
                guesses[column.position] = replace(
                    guess, target="last_name" if present == "first_name" else "first_name"
                )


def _rank(column: Column, guess: Guess, street: Guess | None) -> tuple[int, ...]:
    """Lower is better. The parts of an address are taken from one address: no home city with a work street."""
    other_address = street is not None and _address_label(guess) != _address_label(street)
    sparse = len(column.values) <= len(column.table.rows) / 10
    secondary = mentions(guess.qualifiers, "secondary")
    return guess.certainty, other_address, not column.values, sparse, secondary, guess.preference, column.position


def _address_label(guess: Guess) -> set[str]:
    return set(guess.qualifiers) - {"address", "street", "1"}


def _id_candidates(table: Table) -> Iterator[tuple[Column, int]]:
    """Columns named like the row's own id, each with a rank: lower is surer."""
    of_people = guess_kind(table) == "person"
    for column in columns_of(table):
        words = column.words
        exported_guid = words[:3] == ("do", "not", "modify")
        if not (
            exported_guid
            or mentions(words, "id")
            or mentions(words, "number")
            or mentions(words, "identifier")
            or "".join(words).endswith("id")
        ):
            continue
        phrase = "".join(words[3:] if exported_guid else words)
        if phrase in phrases("words", "row_number"):
            continue
        subject = phrase if exported_guid else "".join(without(without(words, "id"), "number")).removesuffix("id")
        own = (
            phrases("words", "person")
            if of_people
            else phrases("words", "organisation") | phrases("words", "establishment")
        )
        subject = re.sub(
            r"^(record|unique|salesforce|sfdc|sf|hubspot|hsobject|marketo|crm)|(casesafe|18|15)$", "", subject
        )
        is_id = exported_guid or mentions(words, "id") or phrase.endswith("id")
        if is_id and subject == "":
            yield column, 0
        elif is_id and subject in ("contact", "lead", "person", "contactcontact", "leadlead") and of_people:
            yield column, 1
        elif (is_id and subject in own) or (subject in own and _identifies(column, of_people)):
            yield column, 2
        elif phrase in phrases("words", "identifier") or (
            is_id and subject in ("entity", "source", "external") and column.position == 0
        ):
            yield column, 3
