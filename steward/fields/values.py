"""The table of field types, and reading a cell of any of them."""

from steward.fields.address import COUNTRY_TYPE, POSTCODE_TYPE, STREET_TYPE, country_code
from steward.fields.company import COMPANY_TYPE
from steward.fields.consent import CONSENT_TYPE
from steward.fields.dates import DATE_TYPE
from steward.fields.domain import DOMAIN_TYPE, clean_domain
from steward.fields.email import EMAIL_TYPE
from steward.fields.field_type import FieldType, Locale
from steward.fields.flags import FLAG_TYPE
from steward.fields.free_text import NOTE_TYPE, TEXT_TYPE
from steward.fields.identifier import IDENTIFIER_TYPE
from steward.fields.name import NAME_TYPE, clean_family, clean_given
from steward.fields.phone import PHONE_TYPE, is_region
from steward.fields.profile import PROFILE_TYPE
from steward.fields.text import BLANKS, fold

FIELD_TYPES = {
    "address": STREET_TYPE,
    "company": COMPANY_TYPE,
    "consent": CONSENT_TYPE,
    "country": COUNTRY_TYPE,
    "date": DATE_TYPE,
    "domain": DOMAIN_TYPE,
    "email": EMAIL_TYPE,
    "flag": FLAG_TYPE,
    "identifier": IDENTIFIER_TYPE,
    "name": NAME_TYPE,
    "note": NOTE_TYPE,
    "phone": PHONE_TYPE,
    "postcode": POSTCODE_TYPE,
    "profile": PROFILE_TYPE,
    "text": TEXT_TYPE,
}
"""By the name that `type` gives in resources/fields.toml."""
_OTHER_TYPE = FieldType(blanks=BLANKS)
"""For the other things that a column can be mapped to, such as a mailing status or a year of birth."""


def blanks_of(field_type: str) -> frozenset[str]:
    """Return what systems write in an empty cell of a type."""
    return FIELD_TYPES.get(field_type, _OTHER_TYPE).blanks


def real_values(field_type: str, cell: str) -> list[str]:
    """Return the values in a cell as written, less blanks and placeholders. Emails and phones can be several."""
    declared = FIELD_TYPES.get(field_type, _OTHER_TYPE)
    return [] if cell in declared.blanks else declared.real_values(cell)


def value_key(field_type: str, value: str, locale: Locale) -> str:
    """Return the key of one value, which is the same for two spellings of the same thing."""
    declared = FIELD_TYPES.get(field_type, _OTHER_TYPE)
    if declared.key_in_locale and (key := declared.key_in_locale(value, locale)):
        return key
    return declared.key(value) or fold(value) or value


def key_without_locale(field_type: str, value: str) -> str:
    """Return `value_key` without a locale. Phones and dates, which need one, are keyed as text."""
    return FIELD_TYPES.get(field_type, _OTHER_TYPE).key(value) or fold(value) or value


def standard_form(field_type: str, value: str, locale: Locale) -> str:
    """Return a value as it is written where the rules ask for it standardised. One that cannot be read is kept."""
    return FIELD_TYPES.get(field_type, _OTHER_TYPE).standard_form(value, locale)


def clean_values(field: str, field_type: str, cell: str, locale: Locale, subdomains_apart: bool = False) -> list[str]:
    """Return the key of each real value in a cell. A first or last name loses its titles and further names."""
    if field in ("first_name", "last_name"):
        return [(clean_given if field == "first_name" else clean_family)(cell).main]
    if subdomains_apart and field_type == "domain" and (host := clean_domain(cell, subdomains_apart)):
        return [host]
    return [value_key(field_type, value, locale) for value in real_values(field_type, cell)] if cell else []


def region_of(country: str, usual: str) -> str:
    """Return the code of the country that a row's phones are dialled from: the row's own, or else `usual`."""
    code = country_code(country) if country else ""
    return code if is_region(code) else usual
