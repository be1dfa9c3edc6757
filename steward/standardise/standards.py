"""The ready standards: which fields each suits, and how each writes a value."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import phonenumbers

from steward.fields.address import country_name
from steward.fields.domain import clean_domain
from steward.fields.phone import calling_code, numbers_in, phone_key
from steward.model.kinds import Field
from steward.rules.cleaning import PICKLIST, FieldCleaning
from steward.standardise import capitals
from steward.standardise.loose import loose_key
from steward.standardise.places import read_country, states_meant

SENIORITY_AND_DEPARTMENT = "seniority and department"
"""Offered as a standard for the title, though it leaves the title as it is and fills two further fields."""
PHONE_FORMATS = ("e164", "international", "national")
_OF_TYPE = {
    "country": ("country name", "country code", PICKLIST),
    "phone": PHONE_FORMATS,
    "name": ("name case",),
    "company": ("name case", PICKLIST),
    "domain": ("domain",),
    "text": (PICKLIST,),
    "note": (PICKLIST,),
}
_OF_FIELD = {
    "region": ("state code", "state name", PICKLIST),
    "title": (SENIORITY_AND_DEPARTMENT, "name case", PICKLIST),
    "city": ("name case", PICKLIST),
    "street_number": (),
    "address_2": (),
}
_WORDS_BESIDE_A_NUMBER = re.compile(r"[^\W\d_]+")
_FOR_AN_EXTENSION = {"x", "ext", "extension", "poste", "durchwahl", "tel"}
_NOT_ONE_WEBSITE = re.compile(r"[\s,;|]|^[^/]*@")


class Place(NamedTuple):
    """Where a value is, as far as a standard needs to know."""

    country: str = ""
    """The row's country, as written."""
    dialled_from: str = ""
    """The country that its phone number was written for."""
    read_in: str = ""
    """The country that the number will be read for. Only a number of that country can do without its calling code."""


def standards_suiting(field: Field) -> tuple[str, ...]:
    """Return the names of the standards that can be set for a field."""
    return _OF_FIELD.get(field.name, _OF_TYPE.get(field.type, ()))


class Standard:
    """Writes one field's values in the standard that its rules name."""

    def __init__(self, field: str, rules: FieldCleaning) -> None:
        self.name = rules.standard_in_force or ""
        self._field, self._usual_country, self._listed = field, rules.country or "", _picklist(rules.picklist)

    def written(self, value: str, place: Place) -> str | None:
        """Return one value in the standard, or None if it cannot be read."""
        if self.name == PICKLIST:
            return self._listed.get(value) or self._listed.get(loose_key(value))
        if self.name in PHONE_FORMATS:
            return _phone(value, self.name, place)
        if self.name in ("state name", "state code"):
            return _state(value, self.name, place.country or self._usual_country)
        return _anywhere(value, self.name, self._field)


def _picklist(forms: Sequence[str]) -> dict[str, str]:
    """Return the list's forms by themselves, and by their loose key where no two share it."""
    by_key = defaultdict(set)
    for form in map(str.strip, forms):
        by_key[loose_key(form)].add(form)
    alone = {key: form for key, found in by_key.items() if key and len(found) == 1 for form in found}
    return alone | {form: form for found in by_key.values() for form in found}


@lru_cache(maxsize=65536)
def _anywhere(value: str, standard: str, field: str) -> str | None:
    if standard == "name case":
        return (capitals.phrase if field in ("company", "city", "title") else capitals.person_name)(value, field)
    if standard == "domain":
        return None if _NOT_ONE_WEBSITE.search(value) else clean_domain(value) or None
    code = read_country(value)
    return None if not code else code if standard == "country code" else country_name(code)


@lru_cache(maxsize=16384)
def _state(value: str, standard: str, country: str) -> str | None:
    code = read_country(country) if country else ""
    if country and not code:
        return None
    forms = {each.name if standard == "state name" else each.code for each in states_meant(value, code)}
    # Some countries only number their states, and nobody writes "13" for Tokyo.
    return None if len(forms) != 1 or (form := forms.pop()).isdigit() else form


def _phone(value: str, standard: str, place: Place) -> str | None:
    remarks = set(_WORDS_BESIDE_A_NUMBER.findall(value.lower())) - _FOR_AN_EXTENSION
    if remarks or numbers_in(value) != [value] or not (key := phone_key(value, place.dialled_from)).startswith("+"):
        return None
    if standard == "e164":
        return key
    number, formats = phonenumbers.parse(key), phonenumbers.PhoneNumberFormat
    is_at_home = standard == "national" and number.country_code == calling_code(place.read_in)
    # A number that would not be read back as itself could slip past a list.
    for each in (formats.NATIONAL,) * is_at_home + (formats.INTERNATIONAL,):
        if phone_key(written := phonenumbers.format_number(number, each), place.read_in) == key:
            return written
    return key
