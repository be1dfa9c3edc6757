"""Refusing cleaning rules that could touch consent, or that do not fit their field."""

from steward.consent.activity import says_inactive
from steward.fields.address import country_code
from steward.fields.dates import is_date
from steward.fields.email import addresses_in
from steward.golden.values import ABOUT_THE_EMAIL
from steward.model.kinds import ABOUT_CONSENT, Field
from steward.rules.cleaning import FieldCleaning
from steward.standardise.standards import SENIORITY_AND_DEPARTMENT, standards_suiting
from steward.support.errors import StewardError
from steward.support.wording import joined
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.core.core import Core


def check_not_consent(core: Core, field: Field) -> None:
    """Raise `StewardError` if a field bears on who may be contacted."""
    readers = consent_readers(core.store).values()
    # A remark among names or notes is read from the cell as written, which neither a rule nor a lock changes.
    read = {each.source.field_names[c.position] for each in readers for c in each.columns if not c.has_remarks}
    if field.is_consent or field.name in ABOUT_CONSENT or field.name in read:
        why = "it is read for consent. Use the Suppression screen to say what its values mean"
    elif field.name in ABOUT_THE_EMAIL:
        why = "it says what is known of an address, and goes with that address"
    else:
        return
    raise StewardError(f"{field.label} cannot be changed in bulk or by a rule: {why}.")


def check_fits(field: Field, rules: FieldCleaning) -> None:
    """Raise `StewardError` if a standard does not suit the field, or a new value is not of its type.

    Raise too if a replacement would make someone who is inactive active.
    """
    for old, new in rules.replace.items():
        if says_inactive(field.name, old) and not says_inactive(field.name, new):
            raise StewardError(f"“{old}” in {field.label} keeps people off the send list, so no rule can change it.")
    for standard in filter(None, (rules.standard_in_force, SENIORITY_AND_DEPARTMENT * rules.seniority_and_department)):
        check_suits(field, standard)
    if rules.country and country_code(rules.country) != rules.country:
        raise StewardError(f"“{rules.country}” is not a country code. Use two letters, such as US, GB or DE.")
    for new in filter(None, map(str.strip, rules.replace.values())):
        if field.type == "email" and addresses_in(new) != [new]:
            raise StewardError(f"“{new}” is not one email address.")
        if field.type == "date" and not is_date(new):
            raise StewardError(f"“{new}” is not a date. Write it as year-month-day, such as 1984-03-27.")


def check_suits(field: Field, standard: str) -> None:
    """Raise `StewardError` unless a standard can be set for the field."""
    if standard not in (suiting := standards_suiting(field)):
        choices = f"It can have {joined([f'“{each}”' for each in suiting])}." if suiting else "It can have none."
        raise StewardError(f"{field.label} has no standard called “{standard}”. {choices}")
