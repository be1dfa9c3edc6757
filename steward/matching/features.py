"""From records to the cleaned columns that are compared."""

import re
from collections.abc import Callable, Mapping
from operator import attrgetter

import numpy as np

from steward.fields.address import Street, clean_postcode, clean_street, country_code, unit_of
from steward.fields.company import clean_company, legal_form, with_short_legal_form
from steward.fields.dates import DateOrder, parse_date
from steward.fields.domain import clean_domain, is_shared_host, page_of, registrable
from steward.fields.email import clean_emails, host_of, is_team_inbox, work_domain
from steward.fields.identifier import clean_identifier
from steward.fields.name import (
    CleanName,
    clean_family,
    clean_given,
    gender_in,
    generation_in,
    generation_in_suffix,
    speaks_of_several,
    with_accents,
)
from steward.fields.phone import clean_phones
from steward.fields.profile import clean_profile, is_organisation
from steward.fields.text import clean_text, fold
from steward.fields.values import blanks_of, real_values, region_of
from steward.matching.cells import Cells, SourceCells, T, combine
from steward.matching.columns import Column, Vocabulary
from steward.model.kinds import Kind
from steward.model.records import SEPARATOR
from steward.rules import Matching
from steward.support.progress import Progress, silent

Features = dict[str, Column]
OWN = "own:"
"""Starts the feature and comparison names of a column that keeps its own header."""
_AFTER_A_PAUSE = re.compile(r"(?<=\d)(?:,+|;)(\d{1,6})#?$")
_NAME_FIELDS = ("name_prefix", "first_name", "middle_name", "last_name", "name_suffix")
_USUAL_FEATURES = 22
"""About how many a record has, to measure progress by."""

_CLEANERS: dict[str, tuple[str, Callable[[str], str]]] = {
    "company": ("company", lambda cell: clean_company(with_short_legal_form(cell))),
    "profile": ("linkedin_url", clean_profile),
    "title": ("title", clean_text),
    "postcode": ("postcode", clean_postcode),
    "city": ("city", clean_text),
    "region": ("region", clean_text),
    "national_id": ("national_id", clean_identifier),
}
_FIELD_OF = {feature: field for feature, (field, _) in _CLEANERS.items()} | {
    "given": "first_name",
    "middle": "middle_name",
    "family": "last_name",
    "email": "email",
    "phone": "phone",
    "domain": "domain",
    "building": "address",
    "birth_date": "date_of_birth",
}
"""The field that each feature stands for, where a steward can name one of its values."""


def feature_of(field: str) -> str:
    """Return the name of the feature that holds a field's cleaned values."""
    return next((feature for feature, each in _FIELD_OF.items() if each == field), OWN + field)


def field_of(feature: str) -> str:
    """Return the name of the field that a feature is cleaned from."""
    return _FIELD_OF.get(feature) or feature.removeprefix(OWN)


def extract(
    written: SourceCells, kind: Kind, own_columns: Mapping[str, str], rules: Matching, progress: Progress = silent
) -> Features:
    """Clean the cells, and return the columns to compare. `own_columns` types each further one: text or identifier."""
    features: Features = {}
    blank = Cells([""], np.zeros(len(written.ids), np.int32))

    def cells(field: str) -> Cells[str]:
        progress("Cleaning values", min(len(features) / _USUAL_FEATURES, 0.99))
        found = blank if field in rules.not_compared else written.fields.get(field, blank)
        fillers = blanks_of(kind.fields[field].type if field in kind.fields else "text")
        return found if fillers.isdisjoint(found.distinct) else found.each(lambda cell: "" if cell in fillers else cell)

    def cleaned(field: str, clean: Callable[[str], T], as_written: Callable[[str], T]) -> Cells[T]:
        return cells(field).each(as_written if field in rules.not_cleaned else clean)

    for feature, (field, clean) in _CLEANERS.items():
        features[feature] = _column(cleaned(field, clean, str))
    for header, column_type in own_columns.items():
        clean = clean_identifier if column_type == "identifier" else clean_text
        features[OWN + header] = _column(cleaned(header, clean, str))
    regions = combine(region_of, written.fields.get("country", blank), written.regions)
    phones = (lambda cell, _: split_cell(cell)) if "phone" in rules.not_cleaned else _phones
    features["phone"] = _column_of_several(combine(phones, cells("phone"), regions))
    street = (lambda a, b, c: Street(a, b, rest=c)) if "address" in rules.not_cleaned else clean_street
    features |= _address(combine(street, cells("street_number"), cells("address"), cells("address_2")))

    emails = _column_of_several(cleaned("email", clean_emails, split_cell))
    apart = not rules.subdomains_are_one_account
    websites = cleaned("domain", lambda cell: clean_domain(cell, apart), str)
    hosts = emails.derive(host_of)
    mail_domains = hosts.derive(work_domain).derive(str if apart else registrable)
    from_mail = Cells(mail_domains.values.tolist(), mail_domains.codes % len(mail_domains.values))
    if kind.is_of_people:
        features |= _names(
            cleaned("first_name", clean_given, lambda cell: CleanName(cell, "")),
            cleaned("middle_name", clean_text, str),
            cleaned("last_name", clean_family, lambda cell: CleanName(cell, "")),
            cells("name_suffix").map(generation_in_suffix),
            cells("first_name").map(lambda cell: generation_in(cell.partition(" ")[2])),
        )
        features["group"] = _column(_groups([cells(field) for field in _NAME_FIELDS]))
        features["accented"] = _column(_accented([cells(field) for field in _NAME_FIELDS[1:4]]))
        features["gender"] = _column(_first(cleaned("gender", gender_in, str), cleaned("name_prefix", gender_in, str)))
        trusted = set(rules.trusted_values.get("email", ()))
        features["email"] = emails.without(set(filter(is_team_inbox, emails.values)) - trusted)
        features["profile"] = _without(features["profile"], is_organisation)
        features["work_domain"] = _without(_column(_first(from_mail, websites)), is_shared_host)
        features["birth_date"] = _column(combine(_birth_date, cells("date_of_birth"), written.date_orders))
    else:
        features["email"] = emails
        names = cells("company").map(with_short_legal_form)
        forms = blank if "company" in rules.not_cleaned else names.map(legal_form)
        features["legal_form"] = _column(forms)
        features["registered_name"] = _column(combine(_registered_name, names, forms))
        features["country"] = _column(cleaned("country", country_code, str))
        features["website"] = _column(_first(websites, from_mail))
        lines = cleaned("address", clean_text, lambda cell: "")
        features["address_lines"] = _column(combine(_with_number, cells("street_number"), lines))
        features["site"] = _column(websites)
        features["page"] = _column(cleaned("domain", page_of, lambda cell: ""))
        features["domain"] = _without(features["website"], is_shared_host)
    return features


def split_cell(cell: str) -> tuple[str, ...]:
    """Return the values in a cell that holds several."""
    return tuple(filter(None, cell.split(SEPARATOR)))


def _phones(cell: str, region: str) -> tuple[str, ...]:
    """Return a cell's phone keys, reading digits dialled after a pause as an extension. `clean_phones` drops those."""
    return clean_phones(_AFTER_A_PAUSE.sub(r" x\1", cell) if "," in cell or ";" in cell else cell, region)


def _column(cells: Cells[str], vocabulary: Vocabulary | None = None) -> Column:
    return Column.of(cells.distinct, vocabulary).take(cells.where)


def _column_of_several(cells: Cells[tuple[str, ...]]) -> Column:
    return Column.of_several(cells.distinct).take(cells.where)


def _sharing_a_vocabulary(**several: Cells[str]) -> Features:
    """Return columns with one vocabulary, so that their values can be compared by code."""
    vocabulary = Vocabulary.of(value for cells in several.values() for value in cells.distinct)
    return {name: _column(cells, vocabulary) for name, cells in several.items()}


def _first(*choices: Cells[str]) -> Cells[str]:
    return combine(lambda *cells: next(filter(None, cells), ""), *choices)


def _without(column: Column, is_unwanted: Callable[[str], bool]) -> Column:
    return column.without(filter(is_unwanted, column.values))


def _names(
    givens: Cells[CleanName],
    middles: Cells[str],
    families: Cells[CleanName],
    suffixes: Cells[str],
    after_first: Cells[str],
) -> Features:
    main, further = attrgetter("main"), attrgetter("further")
    middle, generation = _first(middles, givens.map(further)), _first(suffixes, families.map(further), after_first)
    names = _sharing_a_vocabulary(given=givens.map(main), family=families.map(main), middle=middle)
    return names | {"generation": _column(generation)}


def _groups(parts: list[Cells[str]]) -> Cells[str]:
    """Return the sorted words of each name that is a couple's or a club's, and "" for a person's."""
    of_groups = _where_any(speaks_of_several, parts)
    return combine(lambda *cells: " ".join(sorted(set(fold(" ".join(cells)).split()) - {"and", "the"})), *of_groups)


def _accented(parts: list[Cells[str]]) -> Cells[str]:
    """Return each whole name that is written with accents, and "" for any other."""
    return combine(lambda *cells: with_accents(" ".join(cells)), *_where_any(lambda cell: not cell.isascii(), parts))


def _where_any(test: Callable[[str], bool], parts: list[Cells[str]]) -> list[Cells[str]]:
    """Return the parts, left blank in each record where `test` is true of none."""
    kept = np.logical_or.reduce([np.array(each.distinct)[each.where] for each in (part.map(test) for part in parts)])
    return [Cells([*part.distinct, ""], np.where(kept, part.where, len(part.distinct))) for part in parts]


def _address(streets: Cells[Street]) -> Features:
    return {
        "building": _column(streets.map(lambda street: street.name and f"{street.number} {street.name}")),
        "house_number": _column(streets.map(attrgetter("number"))),
        **_sharing_a_vocabulary(street=streets.map(attrgetter("name")), address_rest=streets.map(attrgetter("rest"))),
        "street_qualifiers": _column(streets.map(attrgetter("qualifiers"))),
        "unit": _column(streets.map(unit_of)),
    }


def _with_number(number: str, line: str) -> str:
    return f"{fold(number)} {line}"[:300] if number and line else line[:300]


def _registered_name(cell: str, form: str) -> str:
    """Return all the letters of a name that ends in a legal form, or ""."""
    return fold(cell).replace(" ", "") if form else ""


def _birth_date(cell: str, order: DateOrder) -> str:
    if not real_values("date", cell):
        return ""
    if day := parse_date(cell, order):
        # Apple's address book writes 1604 for a birthday without a year.
        return "" if day.year == 1604 else f"{day.year:04}{day.month:02}{day.day:02}"
    # A mistyped date, such as 1862-71-17, is still nearly right.
    digits = "".join(filter(str.isdigit, cell))
    return digits if len(digits) == 8 and "0000" not in (digits[:4], digits[4:]) else ""
