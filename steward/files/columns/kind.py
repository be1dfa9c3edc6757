"""Guessing whether a table's rows are people, companies or places."""

from collections.abc import Sequence
from dataclasses import dataclass

from steward.fields.crm_ids import salesforce_object
from steward.files.columns import contents
from steward.files.columns.by_values import NAME_FIELDS, fields_by_values, spells_emails
from steward.files.columns.profile import Column, columns_of
from steward.files.headers import Certainty, field_named, is_somebody_elses
from steward.files.table import Table
from steward.files.vocabulary import mentions, phrases, without
from steward.support.wording import joined

_PERSONAL_FIELDS = ("first_name", "last_name", "date_of_birth", "gender", "middle_name", "name_prefix")


@dataclass(frozen=True)
class KindGuess:
    """The kind that a table's rows are taken to be, and why."""

    name: str
    reason: str
    """Worded to follow "because"."""
    is_clear: bool = True
    """Whether the file shows that its rows are people, or that they are not."""


def guess_kind(table: Table) -> str:
    """Return "person", "company" or "place"."""
    return judge_kind(table).name


def judge_kind(table: Table) -> KindGuess:
    """Return a table's kind with the reason. It is "person" unless headers or values show companies or places."""
    columns = columns_of(table)
    fields = _fields(columns)
    if personal := next((fields[each] for each in _PERSONAL_FIELDS if each in fields), None):
        return KindGuess("person", f"it has the column “{personal.header}”")
    name, company = fields.get("full_name"), fields.get("company")
    own_id = next((each for each in columns if each.header.casefold() == "id"), None)
    if name and own_id and own_id.share(lambda cell: salesforce_object(cell) == "Account") > 0.9:
        return KindGuess("company", f"“{own_id.header}” holds the ids of Salesforce accounts")
    if name and (people := _evidence_of_people(name, fields)):
        return KindGuess("person", people)

    named = name or company
    numbered = next((each for each in columns if mentions(each.words, "number_of_a_firm")), None)
    of_companies = next((each for each in columns if mentions(each.words, "of_companies")), numbered)
    venues = _evidence_of_places(named, columns) if "address" in fields else ""
    if name and not venues and (share := name.share(contents.is_organisation)) > 0.3:
        return KindGuess("company", f"{share:.0%} of the names in “{name.header}” are like an organisation's")
    if name and "email" in fields and not venues and name.share(contents.is_organisation) <= 0.1:
        return KindGuess("person", f"it has emails, and “{name.header}” does not read as organisations", False)
    if venues:
        # Branches have company numbers too, but so do suppliers with a delivery site.
        is_clear = named is not None and numbered is None
        return KindGuess("place", f"it has street addresses, and {venues}", is_clear)
    # An email and a company with no name is a mailing list, unless something else describes the company.
    is_mailing_list = not name and "email" in fields and "title" in fields
    if named and not is_mailing_list and (evidence := of_companies or fields.get("domain")):
        first, *rest = ("".join(each.words).removesuffix("id") for each in columns)
        has_a_parent = "email" not in fields and any(each in phrases("references", "parent") for each in rest)
        is_clear = not name or has_a_parent or first in phrases("references", "own_company")
        return KindGuess("company", f"it has “{named.header}” and “{evidence.header}”, and no person's name", is_clear)
    if company and "email" not in fields:
        return KindGuess("company", f"“{company.header}” names organisations, and no header names a person")
    listing = [f"“{each.header}”" for each in columns if mentions(each.words, "of_listings")]
    if name and "address" in fields and len(listing) > 1:
        return KindGuess("place", f"it has street addresses, {joined(listing)}", False)
    return KindGuess("person", "nothing in it shows companies or places", False)


def _fields(columns: Sequence[Column]) -> dict[str, Column]:
    """Return the columns that are plainly a field, were the rows people."""
    fields: dict[str, Column] = {}
    unread = []
    for column in columns:
        guess = field_named(column.words, of_people=True)
        if guess and (guess.certainty is Certainty.NAMED or guess.target in (*_PERSONAL_FIELDS, "title")):
            fields.setdefault(guess.target, column)
        elif guess and guess.target == "company":
            fields.setdefault("company", column)
        elif column.mostly("email") and not is_somebody_elses(column.words, of_people=True):
            fields.setdefault("email", column)
        elif not mentions(column.words, "bookkeeping"):
            unread.append(column)
    has_own_name = False
    for column in columns:
        # "Store name" and "Company address" are nobody's own among people.
        guess = field_named(column.words, of_people=False)
        if guess and guess.certainty is Certainty.NAMED and guess.target == "address":
            fields.setdefault("address", column)
        elif guess and guess.target == "full_name" and "full_name" not in fields:
            has_own_name |= fields.setdefault("company", column) is column
    if fields.keys().isdisjoint(_PERSONAL_FIELDS):
        found = fields_by_values(unread, fields, of_people=True)
        # Beside "Charity name", a column of people is its trustees or its staff, unless the rows' emails are theirs.
        are_others = has_own_name and "email" not in fields
        fields |= {field: each for field, each in found.items() if not (are_others and field in NAME_FIELDS)}
    return fields


def _evidence_of_people(name: Column, fields: dict[str, Column]) -> str:
    if name.share(contents.is_organisation) > 0.5:
        return ""
    if name.share(contents.is_full_name) >= 0.4 or (
        name.share(contents.could_be_full_name) > 0.8 and spells_emails(name, fields.get("email"))
    ):
        return f"“{name.header}” holds people's names"
    if other := fields.get("company") or fields.get("title"):
        return f"it has “{other.header}” beside “{name.header}”"
    guess = field_named(name.words, of_people=True)
    is_personal = guess is None or not guess.is_generic or mentions(without(name.words, "establishment"), "person")
    return f"it has the column “{name.header}”" if is_personal else ""


def _evidence_of_places(name: Column | None, columns: Sequence[Column]) -> str:
    if evidence := next(filter(_describes_a_place, columns), None):
        return f"the column “{evidence.header}”"
    if not name or name.share(contents.has_legal_form) > 0.3:
        return ""
    is_listing = any(mentions(each.words, "of_listings") for each in columns)
    if name.share(contents.is_venue) > (0.05 if is_listing else 0.2):
        return f"“{name.header}” has names like those of shops, restaurants or schools"
    return ""


def _describes_a_place(column: Column) -> bool:
    """Return whether a header is one that places have, and its values bear it out. A "Site" may hold websites."""
    if not mentions(column.words, "of_places") or not {"web", "internet"}.isdisjoint(column.words):
        return False
    if not column.sample:
        return len(column.words) > 1 or not column.table.rows
    are_links = sum(column.shapes[shape] for shape in ("website", "profile")) > 0.3 * len(column.sample)
    return not are_links and not column.is_yes_no
