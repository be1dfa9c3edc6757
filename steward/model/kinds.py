"""What a workspace holds (people, companies or places) and the fields that describe them."""

from dataclasses import dataclass
from functools import cache

from steward.fields.consent import (
    CUSTOMER,
    DECEASED,
    MAILING_STATUS,
    ON_HOLD,
    OPPORTUNITY,
    OPTED_IN,
    STANDING,
    STATUS,
    UNCLEAR,
)
from steward.support.data_files import resource_toml
from steward.support.errors import StewardError

KIND_NAMES = ("person", "company", "place")
OTHERS = {"email": "other_emails", "phone": "other_phones"}
"""Where a golden record keeps the values that did not survive."""

# These columns hold the ids of other records. They are never compared.
SAME_AS, ACCOUNT_ID, PARENT_ID = "same_as", "account_id", "parent_id"
REFERENCES = {
    SAME_AS: "Id of a duplicate to merge",
    ACCOUNT_ID: "Id of their account",
    PARENT_ID: "Id of its parent company",
}
# A column that is none of the kind's fields keeps its own header, and has one of these types.
OWN_TYPES = {
    "text": "Other text (may help matching)",
    "identifier": "Identifier (helps matching)",
    "date": "Other date",
    "flag": "Other yes/no",
    "note": "Keep, but do not match on it",
} | REFERENCES
# These keep their own headers too, and together give the date of birth.
BIRTH_PARTS = {"birth_year": "Year of birth", "birth_month": "Month of birth", "birth_day": "Day of birth"}
# These keep their own headers too, and are read for consent.
CONSENT_TYPES = {
    OPTED_IN: "Opted in (needs a yes)",
    UNCLEAR: "Consent, either way round",
    MAILING_STATUS: "Mailing status",
    STATUS: "Sales stage or tags",
    ON_HOLD: "On hold (Yes means not now)",
    DECEASED: "Deceased",
    CUSTOMER: "Is a customer",
    OPPORTUNITY: "Has an open opportunity",
    STANDING: "Account type (customer, competitor…)",
}
ABOUT_CONSENT = frozenset({"opted_out", "do_not_call", "email_bounced", *CONSENT_TYPES})


@dataclass(frozen=True)
class Field:
    """One thing that is known of a person, company or place. Its `type` is a key of `fields.values.FIELD_TYPES`."""

    name: str
    label: str
    type: str
    several: bool = False
    """Whether more than one column of a file can feed it."""
    unit: str = ""
    """Fields of one unit survive together, so that a street never gets another address's postcode."""
    tells_apart: bool = False
    """Whether two records that differ here have two different units, such as two addresses."""
    is_derived: bool = False
    """Whether a cleaning rule works it out from another golden value, so that no record has it."""
    is_reference: bool = False
    """Whether it holds the ids of other records, which change whenever a CRM merges those."""

    @property
    def is_consent(self) -> bool:
        """Return whether it holds an opt-out."""
        return self.type == "consent"


@dataclass(frozen=True)
class Kind:
    """People, companies or places, with their fields by name."""

    name: str
    plural: str
    fields: dict[str, Field]

    @property
    def is_of_people(self) -> bool:
        """Return whether its records are people."""
        return "first_name" in self.fields

    @property
    def references(self) -> tuple[str, ...]:
        """Return those of `REFERENCES` that its records can have."""
        return SAME_AS, ACCOUNT_ID if self.is_of_people else PARENT_ID

    def targets(self) -> dict[str, str]:
        """Return everything that a column can be mapped to, with its label."""
        labels = {name: field.label for name, field in self.fields.items()}
        own = {name: label for name, label in OWN_TYPES.items() if name not in REFERENCES or name in self.references}
        return labels | (BIRTH_PARTS if "date_of_birth" in self.fields else {}) | CONSENT_TYPES | own


@cache
def load_kind(name: str) -> Kind:
    """Return the kind that resources/kinds/<name>.toml describes. Raise `StewardError` if there is none."""
    if name not in KIND_NAMES:
        raise StewardError(f"There is no kind called {name!r}. Choose {', '.join(KIND_NAMES)}.")
    kind, catalogue = resource_toml(f"kinds/{name}"), resource_toml("fields")
    fields = {
        field: Field(name=field, **catalogue[field] | kind.get("field_changes", {}).get(field, {}))
        for field in kind["fields"]
    }
    return Kind(name, kind["plural"], fields)
