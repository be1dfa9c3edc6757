"""From records to the cleaned columns that are compared."""

from collections.abc import Callable, Mapping, Sequence

from steward.fields.address import Street, clean_postcode, clean_street
from steward.fields.company import clean_company
from steward.fields.dates import DateOrder, parse_date
from steward.fields.domain import clean_domain, is_shared_host, page_of, registrable
from steward.fields.email import clean_emails, is_team_inbox, mailbox_key, work_domain
from steward.fields.identifier import clean_identifier
from steward.fields.name import CleanName, clean_family, clean_given, gender_in, generation_in
from steward.fields.phone import clean_phones
from steward.fields.profile import clean_profile, is_organisation
from steward.fields.text import clean_text
from steward.fields.values import phone_region
from steward.kinds import Kind
from steward.matching.columns import Cell, Cleaned, Column, clean_each
from steward.progress import Progress, silent
from steward.records import SEPARATOR, Record
from steward.rules import Matching

Features = dict[str, Column]
OWN = "own:"
"""Starts the feature and comparison names of a column that keeps its own header."""

_CLEANERS: dict[str, tuple[str, Callable[[str], str]]] = {
    "company": ("company", clean_company),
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
    return next((feature for feature, each in _FIELD_OF.items() if each == field), OWN + field)


def field_of(feature: str) -> str:
    return _FIELD_OF.get(feature) or feature.removeprefix(OWN)


def extract(
    records: Sequence[Record], kind: Kind, own_columns: Mapping[str, str], rules: Matching, progress: Progress = silent
) -> Features:
    """`own_columns` gives the type, "text" or "identifier", of each further column to compare."""
    features: Features = {}

    def cells(field: str) -> list[str]:
        progress("Cleaning values", min(len(features) / 22, 1))
        return [""] * len(records) if field in rules.not_compared else [each.values.get(field, "") for each in records]

    def cleaned(field: str, clean: Callable[[str], Cleaned], as_written: Callable[[str], Cleaned]) -> list[Cleaned]:
        return clean_each(cells(field), as_written if field in rules.not_cleaned else clean)

    def in_context(field: str, contexts: list[Cell], clean: Callable[[str, Cell], Cleaned]) -> list[Cleaned]:
        return clean_each(list(zip(cells(field), contexts, strict=True)), lambda both: clean(*both))

    for feature, (field, clean) in _CLEANERS.items():
        features[feature] = Column.of(cleaned(field, clean, str))
    for header, column_type in own_columns.items():
        clean = clean_identifier if column_type == "identifier" else clean_text
        features[OWN + header] = Column.of(cleaned(header, clean, str))
    phones = (lambda cell, _: several(cell)) if "phone" in rules.not_cleaned else clean_phones
    features["phone"] = Column.of_several(in_context("phone", _regions(records), phones))
    street = (lambda a, b, c: Street(a, b, rest=c)) if "address" in rules.not_cleaned else clean_street
    lines = list(zip(cells("street_number"), cells("address"), cells("address_2"), strict=True))
    features |= _address(clean_each(lines, lambda line: street(*line)))

    emails = Column.of_several(cleaned("email", clean_emails, several))
    apart = not rules.subdomains_are_one_account
    websites = cleaned("domain", lambda cell: clean_domain(cell, apart), str)
    mail_domains = emails.derive(work_domain).derive(str if apart else registrable)
    from_mail = mail_domains.values[mail_domains.codes]
    if "first_name" in kind.fields:
        features |= _names(
            cleaned("first_name", clean_given, lambda cell: CleanName(cell, "")),
            cleaned("middle_name", clean_text, str),
            cleaned("last_name", clean_family, lambda cell: CleanName(cell, "")),
            clean_each(cells("name_suffix"), generation_in),
            clean_each(cells("first_name"), lambda cell: generation_in(cell.partition(" ")[2])),
        )
        genders = zip(cleaned("gender", gender_in, str), cleaned("name_prefix", gender_in, str), strict=True)
        features["gender"] = Column.of([stated or by_salutation for stated, by_salutation in genders])
        trusted = {mailbox_key(address) for address in rules.trusted_values.get("email", ())}
        features["email"] = emails.without(lambda address: is_team_inbox(address) and address not in trusted)
        features["profile"] = features["profile"].without(is_organisation)
        employers = Column.of([mail or site for mail, site in zip(from_mail, websites, strict=True)])
        features["work_domain"] = employers.without(is_shared_host)
        orders = [record.date_order for record in records]
        features["birth_date"] = Column.of(in_context("date_of_birth", orders, _birth_date))
    else:
        features["email"] = emails
        features["website"] = Column.of([site or mail for mail, site in zip(from_mail, websites, strict=True)])
        features["site"] = Column.of(websites)
        features["page"] = Column.of(cleaned("domain", page_of, lambda cell: ""))
        features["domain"] = features["website"].without(is_shared_host)
    return features


def several(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, cell.split(SEPARATOR)))


def _regions(records: Sequence[Record]) -> list[str]:
    known: dict[tuple[str, str], str] = {}
    places = [(record.values.get("country", ""), record.region) for record in records]
    for place, record in zip(places, records, strict=True):
        if place not in known:
            known[place] = phone_region(record)
    return [known[place] for place in places]


def _names(
    givens: list[CleanName], middles: list[str], families: list[CleanName], suffixes: list[str], after_first: list[str]
) -> Features:
    given, family = [name.main for name in givens], [name.main for name in families]
    middle = [own or name.further for own, name in zip(middles, givens, strict=True)]
    generation = [a or name.further or b for a, name, b in zip(suffixes, families, after_first, strict=True)]
    # One vocabulary, so that a first name can be compared with a last or middle name by code.
    vocabulary = {*given, *family, *middle}
    names = {"given": given, "family": family, "middle": middle}
    return {name: Column.of(cells, vocabulary) for name, cells in names.items()} | {"generation": Column.of(generation)}


def _address(streets: list[Street]) -> Features:
    lines_vocabulary = {street.name for street in streets} | {street.rest for street in streets}
    return {
        "building": Column.of([street.name and f"{street.number} {street.name}" for street in streets]),
        "house_number": Column.of([street.number for street in streets]),
        "street": Column.of([street.name for street in streets], lines_vocabulary),
        "address_rest": Column.of([street.rest for street in streets], lines_vocabulary),
        "street_qualifiers": Column.of([street.qualifiers for street in streets]),
        "unit": Column.of([street.unit for street in streets]),
    }


def _birth_date(cell: str, order: DateOrder) -> str:
    day = parse_date(cell, order)
    if day:
        digits = f"{day.year:04}{day.month:02}{day.day:02}"
        return "" if digits in ("19000101", "18991230", "00010101", "99991231") else digits
    # A mistyped date, such as 1862-71-17, is still nearly right.
    digits = "".join(filter(str.isdigit, cell))
    return digits if len(digits) == 8 and digits.strip("0") else ""
